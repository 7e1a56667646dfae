// Controls for thumbs: a sliding pad, fire, a turn's orders, and the machine's own keyboard.

import { link } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { capital } from "../ui/words.js";
import { hold, isHeld } from "./held.js";

/** @import {Child} from "../ui/dom.js" */

const DEAD_ZONE = 0.16; // Of the pad's radius.
// A direction counts within this cosine of it, so diagonals are narrow: most games have none.
const REACH = Math.cos((54 * Math.PI) / 180);
const TAP_MS = 70; // A machine misses a key that is down for less.
const SHIFTS = ["SHIFT", "CTRL"];
/** @type {Record<string, {x: number, y: number, arrow: string}>} */
const DIRECTIONS = {
  UP: { x: 0, y: -1, arrow: "▲" },
  LEFT: { x: -1, y: 0, arrow: "◀" },
  RIGHT: { x: 1, y: 0, arrow: "▶" },
  DOWN: { x: 0, y: 1, arrow: "▼" },
};
/** @type {Record<string, string>} */
const CAPS = { RETURN: "Ent", SHIFT: "Sft", CTRL: "Ctl", SPACE: "Spc" };

// Followed on the document, so that a finger still lets go if its control has gone.
/** @type {Map<number, {move?: (event: PointerEvent) => void, lift: () => void}>} */
const fingers = new Map();

addEventListener("pointermove", (event) => fingers.get(event.pointerId)?.move?.(event));
for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
  addEventListener(ending, ({ pointerId }) => {
    fingers.get(pointerId)?.lift();
    if (fingers.delete(pointerId)) redraw();
  });
}

/** @param {Event} event */
const refuse = (event) => event.preventDefault();
/** Stops Safari's magnifier and double-tap zoom, and the menu of a long press. */
const undisturbed = { ontouchstart: refuse, ontouchend: refuse, oncontextmenu: refuse };

function buzz() {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(6);
}

/** @param {PointerEvent & {currentTarget: HTMLElement}} first */
function steer(first) {
  const box = (
    first.currentTarget.firstElementChild ?? first.currentTarget
  ).getBoundingClientRect();
  /** @param {number} x @param {number} y */
  function push(x, y) {
    const far = Math.hypot(x, y);
    for (const [name, way] of Object.entries(DIRECTIONS)) {
      const down = far > (DEAD_ZONE * box.width) / 2 && (x * way.x + y * way.y) / far > REACH;
      if (down === isHeld("key", `PAD_${name}`, first.pointerId)) continue;
      hold("key", `PAD_${name}`, first.pointerId, down);
      if (down) buzz();
      redraw();
    }
  }
  /** @param {PointerEvent} event */
  const move = (event) =>
    push(event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2);
  fingers.set(first.pointerId, { move, lift: () => push(0, 0) });
  move(first);
}

export function pad() {
  const arms = Object.entries(DIRECTIONS).map(([name, { arrow }]) =>
    h("span", { class: `${name} ${isHeld("key", `PAD_${name}`) ? "down" : ""}` }, arrow),
  );
  return h(
    "div.thumb",
    { onpointerdown: steer, "aria-label": "Direction pad", ...undisturbed },
    h("div.pad", arms),
  );
}

/** How to let go of each key that was tapped too briefly to be let go at once. @type {Set<() => void>} */
const lingering = new Set();

// Or in quick typing one key would run into the next.
addEventListener("pointerdown", () => lingering.forEach((release) => release()), true);

/**
 * A key that is down for as long as a finger is on it.
 * @param {"key" | "machine"} kind
 * @param {string} name
 * @param {Child} label
 * @param {string} look
 * @param {() => void} [lifted]
 */
function key(kind, name, label, look, lifted) {
  /** @param {PointerEvent} event */
  function onpointerdown({ pointerId }) {
    const [press, since] = [Symbol(), performance.now()];
    const release = () => {
      if (!lingering.delete(release)) return;
      hold(kind, name, press, false);
      lifted?.();
      redraw();
    };
    hold(kind, name, press, true);
    buzz();
    const lift = () => {
      lingering.add(release);
      setTimeout(release, since + TAP_MS - performance.now());
    };
    fingers.set(pointerId, { lift });
  }
  const props = {
    onpointerdown,
    role: "button",
    "data-key": name,
    class: `${look} ${isHeld(kind, name) ? "down" : ""}`,
  };
  return h("span.button", { ...props, ...undisturbed }, label);
}

export const fire = () => key("key", "PAD_A", "Fire", "fire");

/** @param {string[]} extra Its name and label. */
export const extraKey = ([name, label]) => key("machine", name, label, "extra");

/** Both shifts have been pressed, so that the next key gives one of its extended words. */
let extending = false;

const unlatch = () => SHIFTS.forEach((it) => hold("machine", it, "latch", false));

/** @param {Controls} controls */
export const keyboardAdvice = ({ extended_how: how }) =>
  how && (extending ? how : "Sft and then Ctl show more words");

/** @param {string[]} cap Its name, and what else is on it. @param {Controls} controls */
function machineKey([name, usual], { extended, extended_how: how }) {
  const words = extending && extended[name];
  const legend = words ? words[Number(isHeld("machine", "CTRL"))] : usual;
  const label = [h("span", CAPS[name] ?? name), h("small", legend)];
  if (!SHIFTS.includes(name))
    return key("machine", name, label, "cap", () => {
      unlatch();
      extending = false;
    });
  // A shift stays down for the next key, as one thumb cannot hold two.
  function onpointerdown() {
    hold("machine", name, "latch", !isHeld("machine", name, "latch"));
    if (!how || !SHIFTS.every((it) => isHeld("machine", it, "latch"))) return;
    extending = !extending;
    const release = () => {
      if (lingering.delete(release)) unlatch();
      redraw();
    };
    lingering.add(release);
    setTimeout(release, TAP_MS);
  }
  return h(
    "span.button.cap",
    {
      onpointerdown,
      role: "button",
      "data-key": name,
      class: isHeld("machine", name) && "down",
      ...undisturbed,
    },
    label,
  );
}

/** @param {Controls} controls */
export const keyboard = (controls) =>
  controls.layout.length
    ? h(
        "div.keyboard",
        controls.layout.map((caps) =>
          h(
            "div",
            caps.map((cap) => machineKey(cap, controls)),
          ),
        ),
      )
    : h("div.extras", controls.extras.map(extraKey));

/** One of a turn's orders or answers. @param {SceneButton} order */
function orderButton({ key: name, label, enabled }) {
  function onclick() {
    for (const down of [true, false]) link.send(["key", name, down]);
    buzz();
  }
  const sends = name === "RETURN" || name === "Y";
  const props = {
    type: "button",
    onclick,
    disabled: !enabled,
    "data-key": name,
    class: `${name in DIRECTIONS ? name : ""} ${sends ? "primary" : ""}`,
  };
  return h(
    "button.button",
    props,
    name in DIRECTIONS ? [DIRECTIONS[name].arrow, h("small", label)] : capital(label),
  );
}

/** What has been entered for this turn. @param {Scene} scene */
export function entered({ entered: labels, buttons }) {
  const keys = new Map(buttons.map((it) => [it.label, it.key]));
  const signs = labels.map((label) => DIRECTIONS[keys.get(label) ?? ""]?.arrow ?? label);
  return h(
    "ol.entered",
    signs.map((sign) => h("li", sign)),
  );
}

/** Those on the arrows go under the left thumb, and the rest under the right. @param {SceneButton[]} buttons */
export function orders(buttons) {
  const arrows = buttons.filter((it) => it.key in DIRECTIONS);
  return {
    left: arrows.length > 0 && h("div.arrows", arrows.map(orderButton)),
    right:
      buttons.length > 0 &&
      h("div.orders", buttons.filter((it) => !arrows.includes(it)).map(orderButton)),
  };
}
