// The last turn, to read and to watch again while planning the next.

import { link, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, openSheet } from "../ui/overlays.js";
import { button } from "../ui/widgets.js";

const REVIEW_KEY = "V";

/** @param {Scene} scene */
const mayReview = ({ buttons, recap }) => recap.length > 0 && buttons.at(-1)?.key === REVIEW_KEY;

/** Its buttons, but for that one. @param {Scene} scene */
export const orderButtons = (scene) =>
  mayReview(scene) ? scene.buttons.slice(0, -1) : scene.buttons;

function review() {
  for (const down of [true, false]) link.send(["key", REVIEW_KEY, down]);
}

/** @param {Scene} scene */
function openRecap({ recap: [summary, ...lines] }) {
  openSheet("The last round", () => [
    h("p.yellow", summary),
    h(
      "ol.recap",
      lines.map((line) => h("li", line)),
    ),
    session.scene &&
      mayReview(session.scene) &&
      h("footer", choice("▶ Watch again", review, "primary")),
  ]);
}

/** @param {Scene} scene */
export const recapButton = (scene) =>
  scene.recap.length > 0 && !scene.outcome && button("Recap", () => openRecap(scene));

/** @param {Scene} scene */
export const reviewNotice = ({ reviewing }) =>
  reviewing && [h("span", "The last round, again"), button("Stop", review)];
