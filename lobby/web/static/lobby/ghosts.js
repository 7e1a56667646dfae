// Racing against a recorded run.

import { gameOf, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, closeSheets, openSheet } from "../ui/overlays.js";
import { button, note } from "../ui/widgets.js";

const HINT = "Race the same course against a ghost of that run.";

/** @param {() => unknown} act */
const beatButton = (act) =>
  session.name &&
  button(
    "Beat this",
    () => {
      closeSheets();
      act();
    },
    { class: "beat", title: HINT },
  );

/** @param {Board["leaders"][0]} leader */
export const beatLeader = ({ match, seat }) => match && beatButton(() => send("beat", match, seat));

/** With only one run in it, nothing is asked. @param {Finished} match */
export function beatMatch({ id, game, names, result, replay }) {
  if (!replay || !result || !gameOf(game)?.modes.some((it) => it.mode === "race")) return null;
  const seats = [...names.keys()].filter((seat) => names[seat]);
  seats.sort((a, b) => result.places[a] - result.places[b]);
  /** @param {number} seat */
  const run = (seat) =>
    choice(
      [h("bdi", names[seat]), h("span.points", result.scores[seat]?.points)],
      () => send("beat", id, seat),
      "toggle",
    );
  return beatButton(() =>
    seats.length === 1
      ? send("beat", id, seats[0])
      : openSheet("Whose run?", () => [note(HINT), seats.map(run)]),
  );
}
