// A match's pictures, as large and as sharp as their space allows.

import { link, screens } from "../net/session.js";
import { h, patch, redraw } from "../ui/dom.js";
import { seated, tint } from "../ui/widgets.js";

const [WIDTH, HEIGHT] = [320, 240];
const GAP = 4;
// Uneven pixels show on a coarse screen, so there a whole multiple is worth this much less size.
const WHOLE_SHARE = 0.8;

const stage = document.createElement("div");
stage.className = "stage";
let space = { width: 0, height: 0 };
new ResizeObserver(([{ contentRect }]) => {
  space = contentRect;
  redraw();
}).observe(stage);

/** The lane that a watcher has chosen, as the server numbers them. */
export const focus = { match: "", lane: /** @type {?number} */ (null) };

/** A second time lets go of it. @param {Scene} scene @param {number} lane */
export function choose(scene, lane) {
  Object.assign(focus, {
    match: scene.match,
    lane: focus.match === scene.match && focus.lane === lane ? null : lane,
  });
}

/** @param {number} count @param {number} caption Its height. */
function arrange(count, caption) {
  const grids = Array.from({ length: count }, (_, n) => {
    const [columns, rows] = [n + 1, Math.ceil(count / (n + 1))];
    const across = (space.width - GAP * (columns - 1)) / columns;
    const down = (space.height - GAP * (rows - 1)) / rows - caption;
    return {
      columns,
      scale: Math.max(0, Math.min(across / WIDTH, down / HEIGHT)) * devicePixelRatio,
    };
  });
  const { columns, scale } = grids.reduce((best, grid) => (grid.scale > best.scale ? grid : best));
  const whole = devicePixelRatio < 2 && Math.floor(scale) >= scale * WHOLE_SHARE;
  return {
    columns,
    width: (WIDTH * (whole ? Math.floor(scale) : scale)) / devicePixelRatio,
    shrunk: scale < 1,
  };
}

/** @param {MouseEvent & {currentTarget: HTMLElement}} event */
function tap({ clientX, clientY, currentTarget }) {
  const box = currentTarget.getBoundingClientRect();
  const [x, y] = [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
  link.send([
    "tap",
    Math.min(WIDTH - 1, Math.max(0, Math.floor(x * WIDTH))),
    Math.min(HEIGHT - 1, Math.max(0, Math.floor(y * HEIGHT))),
  ]);
}

/** @param {Scene} scene */
function banner({ phase, seconds_left: left, replay }) {
  if (replay) return null;
  if (phase === "countdown")
    return h("p.banner", { key: left }, h("strong", left || 1), "Get ready");
  return phase === "paused" && h("p.banner", h("strong", "Paused"));
}

/** @param {Scene} scene */
export function stageView(scene) {
  const several = scene.screens.length > 1;
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const { columns, width, shrunk } = arrange(scene.screens.length || 1, several ? 1.3 * rem : 0);
  const lanes = scene.screens.map((lane) => {
    const racer = scene.mode === "race" && lane !== scene.seat ? scene.seats[lane] : null;
    const onclick = racer ? () => choose(scene, lane) : scene.buttons.length > 0 && tap;
    return h(
      "figure",
      { key: lane, onclick, style: racer && tint(racer.colour) },
      screens.canvas(lane),
      racer &&
        h(
          "figcaption.split",
          seated(lane, racer.colour, racer.short),
          several && h("span.points", racer.score?.points),
        ),
    );
  });
  const style = { "--columns": columns, "--width": `${width}px` };
  const look = `${several ? "several" : ""} ${shrunk ? "shrunk" : ""}`;
  patch(stage, [h("div.screens", { style, class: look }, lanes), banner(scene)]);
  return stage;
}
