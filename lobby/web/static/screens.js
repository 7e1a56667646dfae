// A match's pictures: one, or one for each racer, as large as the stage allows.

import { byId, element, fill, person } from "./dom.js";

const [WIDTH, HEIGHT] = [320, 240];
const SHARP_SHARE = 0.85; // A whole number of device pixels to a dot is worth this much size.

class Screen {
  constructor(index) {
    this.canvas = element("canvas");
    [this.canvas.width, this.canvas.height] = [WIDTH, HEIGHT];
    this.canvas.setAttribute("aria-label", "The match, live");
    this.caption = element("figcaption");
    this.figure = element("figure", "", this.canvas, this.caption);
    this.figure.onclick = () => enlarge(enlarged === null ? index : null);
    this.figure.onkeydown = (event) => event.key === "Enter" && this.figure.click();
  }

  // Pictures that come while one is being decoded replace each other, so no queue builds up.
  async paint(png) {
    this.next = png;
    if (this.busy) return;
    this.busy = true;
    try {
      while (this.next) {
        const blob = new Blob([this.next], { type: "image/png" });
        this.next = null;
        const bitmap = await createImageBitmap(blob);
        this.canvas.getContext("2d").drawImage(bitmap, 0, 0);
        bitmap.close();
      }
    } finally {
      this.busy = false;
    }
  }
}

let screens = [];
let enlarged = null;

export function reset(count) {
  screens = Array.from({ length: count }, (_, index) => new Screen(index));
  for (const screen of screens) if (count > 1) screen.figure.tabIndex = 0;
  byId("screens").textContent = "";
  byId("screens").append(...screens.map((screen) => screen.figure));
  byId("screens").classList.toggle("race", count > 1);
  enlarge(null);
}

export function paint(index, png) {
  if (screens[index]) screens[index].paint(png);
}

export function label(seats) {
  screens.forEach(({ caption }, index) => {
    const { name, score } = seats[index] || { name: "" };
    fill(caption, person(name), score && element("span", "points", score.points));
  });
}

function enlarge(index) {
  enlarged = index;
  screens.forEach(({ figure }, at) => (figure.hidden = index !== null && at !== index));
  arrange();
}

export function arrange() {
  const stage = byId("stage");
  const count = Math.max(enlarged === null ? screens.length : 1, 1);
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const [gap, caption] = screens.length > 1 ? [0.2 * rem, 1.3 * rem] : [0, 0];
  const upright = matchMedia("(max-aspect-ratio: 1/1)").matches;
  const height = upright ? innerHeight * 0.7 : stage.clientHeight;
  let [scale, columns] = [0, 1];
  for (let across = 1; across <= count; across++) {
    const down = Math.ceil(count / across);
    const fits = Math.min(
      (stage.clientWidth - gap * (across - 1)) / across / WIDTH,
      ((height - gap * (down - 1)) / down - caption) / HEIGHT,
    );
    if (fits > scale) [scale, columns] = [fits, across];
  }
  const whole = Math.floor(scale * devicePixelRatio) / devicePixelRatio;
  if (whole >= scale * SHARP_SHARE && devicePixelRatio < 2) scale = whole;
  const grid = byId("screens");
  grid.style.gridTemplateColumns = `repeat(${columns}, ${Math.floor(WIDTH * scale)}px)`;
  grid.classList.toggle("shrunk", scale * devicePixelRatio < 1);
}

addEventListener("resize", arrange);
