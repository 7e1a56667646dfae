// Giving a heat another result.

import { send } from "../net/session.js";
import { h } from "../ui/dom.js";
import { closeSheets, openSheet, toast } from "../ui/overlays.js";
import { dial, field, form, person, submit } from "../ui/widgets.js";
import { TICKS_PER_SECOND } from "../ui/words.js";
import { roundName } from "./words.js";

const WHOLE = /^(\d{1,12}|\d{1,3}(,\d{3}){1,3})$/;
const SECONDS = /^\d{1,5}([.,]\d{1,2})?$/; // Some phones' number keys have only a comma.
/** @type {Mark} */
const LEVEL = { place: 1, points: 0, stage: 0, ticks: 0 };

/** @param {string[]} names @param {(?Mark)[]} marks @param {(marks: (?Mark)[]) => void} done */
function byPlace(names, marks, done) {
  const places = [...names.map((_, seat) => seat + 1), 0];
  /** @param {number} seat @param {number} place */
  const change = (seat, place) =>
    (marks[seat] = place ? { ...LEVEL, place, points: marks[seat]?.points ?? 0 } : null);
  return form(
    () => done(marks),
    h("small", "Give each their place. Equals can share one."),
    names.map((name, seat) =>
      dial(name, places, marks[seat]?.place ?? 0, (place) => change(seat, place), {
        shown: (place) => String(place || "absent"),
      }),
    ),
    h("footer", submit("Correct it")),
  );
}

/** @param {string} name @param {string[]} typed @returns {?Mark | string} A string says what is wrong. */
function scored(name, [points, levels, seconds]) {
  if (!points) return null;
  if (!WHOLE.test(points) || !WHOLE.test(levels || "0"))
    return `the points and levels of ${name} must be whole numbers`;
  if (!SECONDS.test(seconds || "0")) return `the seconds of ${name} must be a number, such as 83.5`;
  return {
    place: 1,
    points: Number(points.replaceAll(",", "")),
    stage: Number(levels.replaceAll(",", "")),
    ticks: Math.round(Number(seconds.replace(",", ".")) * TICKS_PER_SECOND),
  };
}

/** @param {string[]} names @param {(?Mark)[]} marks @param {(marks: (?Mark)[]) => void} done */
function byScore(names, marks, done) {
  const columns = ["Points", "Levels", "Seconds"];
  /** @param {Record<string, string>} values */
  function check(values) {
    const given = names.map((name, seat) =>
      scored(
        name,
        columns.map((column) => values[column + seat].trim()),
      ),
    );
    const fault = given.find((it) => typeof it === "string");
    if (fault) toast(fault);
    else done(given.filter((it) => typeof it !== "string"));
  }
  const rows = marks.map((mark, seat) => {
    const values = [mark?.points, mark?.stage, mark?.ticks ? mark.ticks / TICKS_PER_SECOND : ""];
    return [
      person(names[seat]),
      columns.map((column, n) =>
        field(`${column} of ${names[seat]}`, {
          name: column + seat,
          value: values[n],
          inputmode: "decimal",
          placeholder: n ? "" : "absent",
        }),
      ),
    ];
  });
  return form(
    check,
    h(
      "small",
      "The scores give the places. Leave the points empty for someone who was absent, and the seconds for someone whose game had not ended.",
    ),
    h(
      "div.scores",
      columns.map((column) => h("small", column)),
      rows,
    ),
    h("footer", submit("Correct it")),
  );
}

/** @param {Tournament} it @param {number} number @param {number} index */
export function correct(it, number, index) {
  const { heats, plan } = it.rounds[number];
  const names = heats[index].entrants.map((entrant) => it.entrants[entrant].name);
  const marks = [...(heats[index].marks ?? names.map(() => LEVEL))];
  /** @param {(?Mark)[]} given */
  function done(given) {
    send("correct", it.listing.id, number, index, given);
    closeSheets();
  }
  const view = it.by_score[plan] ? byScore : byPlace;
  openSheet(`${roundName(it, number)}, heat ${index + 1}`, () => view(names, marks, done));
}
