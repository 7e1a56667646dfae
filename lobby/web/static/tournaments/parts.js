// The table, heats and podium, for a phone and for the television.

import { session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { person } from "../ui/widgets.js";
import { clock, counted } from "../ui/words.js";
import { countdown, goingOn, myNumber } from "./standing.js";
import { heatName, result, tieBreak } from "./words.js";

/** @import {Child} from "../ui/dom.js" */

const MEDALS = ["", "gold", "silver", "bronze"];
const HURRY_S = 10;
const ON_A_STEP_MAX = 3;

/** @param {Tournament} it @param {OpenHeat[]} heats */
export function timer(it, heats) {
  const left = countdown(it, heats);
  return (
    left &&
    h(
      "p.timer",
      { role: "timer" },
      h("small", left.what),
      h("strong", { class: left.seconds <= HURRY_S && "orange" }, clock(left.seconds)),
    )
  );
}

/** @param {Tournament} it @param {number} number */
function absence({ entrants, listing }, number) {
  if (entrants[number].withdrawn) return h("small.red", "left");
  return entrants[number].person === null && listing.state !== "finished" && h("small.red", "away");
}

/** @param {Tournament} it */
export const entrantsView = (it) =>
  h(
    "ul.entrants",
    it.entrants.map(({ name }, number) =>
      h(
        "li.line",
        { key: name, class: number === myNumber(it) && "own" },
        person(name),
        absence(it, number),
      ),
    ),
  );

/** @param {Tournament} it */
export const planView = ({ plan, rounds, next, listing }) =>
  h(
    "ol.plan",
    plan.rounds.map(({ setup, minutes }, number) =>
      h(
        "li.line",
        {
          class: number === (listing.state === "playing" ? rounds.at(-1)?.plan : next) && "yellow",
        },
        h("span.place", number + 1),
        h("bdi", setup.title),
        h("small", `${minutes} min`),
      ),
    ),
  );

/**
 * @param {Tournament} it
 * @param {TableRow[]} rows
 * @param {number} columns For the latest rounds.
 * @param {(row: TableRow) => string} [why] How a tie-break is shown.
 */
export function tableView(it, rows, columns, why = tieBreak) {
  const league = it.listing.format === "league";
  const shown = [...it.rounds.keys()].slice(Math.max(0, it.rounds.length - columns));
  const lines = rows.map((row) =>
    h(
      "li.line",
      { class: `${row.entrant === myNumber(it) ? "own" : ""} ${row.out ? "out" : ""}` },
      h("span.place", { class: MEDALS[row.place] }, row.place),
      person(it.entrants[row.entrant].name),
      absence(it, row.entrant),
      row.tie_break && h("small.why", why(row)),
      shown.map((number) => h("span.figure", row.by_round[number] ?? "-")),
      league && h("span.figure.total", row.points),
    ),
  );
  const heading = h(
    "li.line.heading",
    h("bdi", shown.length ? `${league ? "Points" : "Places"} by round` : ""),
    shown.map((number) => h("span.figure", number + 1)),
    league && h("span.figure.total", "All"),
  );
  return h("ol.table", shown.length > 0 && heading, lines);
}

/** @param {Tournament} it @param {number} number Of its round. @param {number} index @param {Child} [action] */
export function heatView(it, number, index, action) {
  const round = it.rounds[number];
  const heat = round.heats[index];
  const through = goingOn(it, number);
  const open = !heat.marks && it.open_heats.find((one) => one.heat === index);
  const seats = (open && open.gathering && session.rooms.get(open.room ?? 0)?.seats) || [];
  const lines = heat.entrants
    .map((entrant, seat) => ({ entrant, mark: heat.marks?.[seat] ?? null }))
    .sort(
      (a, b) =>
        (a.mark?.place ?? heat.entrants.length + 1) - (b.mark?.place ?? heat.entrants.length + 1),
    )
    .map(({ entrant, mark }) => {
      const { name } = it.entrants[entrant];
      const goesOn = heat.marks && through.includes(entrant);
      const beaten = heat.marks && round.through > 0 && !goesOn;
      const why = beaten && it.table.find((row) => row.entrant === entrant)?.tie_break;
      return h(
        "li.line",
        { class: `${entrant === myNumber(it) ? "own" : ""} ${beaten ? "out" : ""}` },
        heat.marks && h("span.place", { class: MEDALS[mark?.place ?? 0] }, mark?.place),
        person(name),
        why && why.startsWith("out") && h("small.cut", why),
        heat.marks
          ? h("small.result", result(mark, it.by_score[round.plan], heat))
          : absence(it, entrant),
        seats.some((seat) => seat.name === name && seat.ready) && h("span.green", "✓"),
        heat.marks && round.through > 0 && h("span.onward", goesOn && "▶"),
      );
    });
  return h(
    "li.heat",
    { key: `${number} ${index}` },
    h(
      "header",
      h("h3", heatName(it, number, index)),
      heat.corrected && h("small.orange", "corrected"),
      open && !open.gathering && h("small.live", "live"),
      action,
    ),
    h("ol", lines),
  );
}

/** @param {string} title @param {Tournament} it @param {number[]} entrants */
export const groupView = (title, it, entrants) =>
  entrants.length > 0 &&
  h(
    "li.heat",
    h("header", h("h3", title)),
    h(
      "ol",
      entrants.map((entrant) => h("li.line", person(it.entrants[entrant].name))),
    ),
  );

/** The first three places, with whoever shares one. @param {Tournament} it */
export function podiumView({ table, entrants, listing }) {
  const steps = [1, 2, 3].map((place) => {
    const rows = table.filter((row) => row.place === place);
    const named = rows.length > ON_A_STEP_MAX ? rows.slice(0, ON_A_STEP_MAX - 1) : rows;
    return (
      rows.length > 0 &&
      h(
        "li",
        { class: `${MEDALS[place]} ${rows.length > 1 ? "shared" : ""}` },
        named.map((row) => h("bdi", entrants[row.entrant].name)),
        named !== rows && h("small", `and ${rows.length - named.length} more`),
        h(
          "div.step",
          h("strong", place === 1 ? "★ 1 ★" : place),
          listing.format === "league" && h("small", counted(rows[0].points, "point")),
        ),
      )
    );
  });
  return h("ol.podium", steps);
}
