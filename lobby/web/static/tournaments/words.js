// How a tournament reads.

import { TICKS_PER_SECOND, counted, listed } from "../ui/words.js";
import { drawnIn, entered, inCharge, myHeat, myNumber } from "./standing.js";

/** @type {Record<string, string>} */
export const FORMATS = {
  league: "Everyone plays every round, and the most points win.",
  knockout: "The best of each heat go on. The last round is the final.",
};

/** In a few words, with their colour. @param {Listing} listing */
export function stateOf({ state, paused, winners, entrants, format, round, games }) {
  if (state === "finished") return [`won by ${listed(winners) || "nobody"}`, "cyan"];
  if (paused) return ["paused", "yellow"];
  if (state === "open") return [`${entrants.length} entered`, "green"];
  return [`round ${round}${format === "league" ? ` of ${games.length}` : ""}`, "orange"];
}

/** @param {Tournament} it @param {number} number */
const isFinal = (it, number) => it.listing.format === "knockout" && !it.rounds[number].through;

/** Of one that has been drawn. @param {Tournament} it @param {number} number */
export const roundName = (it, number) =>
  `${isFinal(it, number) ? "Final" : `Round ${number + 1}`}: ${it.listing.games[it.rounds[number].plan]}`;

/** @param {Tournament} it @param {number} number @param {number} heat */
export const heatName = (it, number, heat) =>
  isFinal(it, number) ? "The final" : `Heat ${heat + 1}`;

/** Such as "1:03.40". @param {number} ticks */
function stopwatch(ticks) {
  const seconds = ticks / TICKS_PER_SECOND;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
}

/**
 * With the time, where that has split equal scores.
 * @param {?Mark} mark @param {boolean} byScore @param {Heat} heat
 */
export function result(mark, byScore, heat) {
  if (!mark) return "absent";
  if (mark.left) return "left";
  if (!byScore) return "";
  const { points, stage, ticks } = mark;
  if (ticks && heat.marks?.some((it) => it?.points === points && it.ticks !== ticks))
    return `${points} in ${stopwatch(ticks)}`;
  return stage ? `${counted(stage, "level")}, ${points}` : String(points);
}

/** @param {TableRow} row */
export const tieBreak = ({ tie_break: why }) =>
  !why || why.startsWith("out") ? why : `ahead by ${why}`;

/** @param {Tournament} it */
export function headline(it) {
  const { state, format, organiser, games, paused } = it.listing;
  if (state === "finished") return "The final results";
  if (!it.rounds.length) return `A ${format}, organised by ${organiser}`;
  const text =
    state === "interval" && it.next !== null
      ? `Next: ${games[it.next]}`
      : roundName(it, it.rounds.length - 1);
  return paused ? `Paused. ${text}` : text;
}

/** @param {Tournament} it */
export function advice(it) {
  const { state, paused, organiser, entrants } = it.listing;
  const [me, latest] = [myNumber(it), it.rounds.at(-1)];
  if (!latest) {
    if (!inCharge(it))
      return entered(it) ? `You are in. ${organiser} will begin it.` : "Come and play.";
    return entrants.length < 2 ? "It takes two to begin." : "Begin when everyone has entered.";
  }
  if (paused) return "Nothing happens until it goes on. You can close the page meanwhile.";
  if (me >= 0 && !entered(it)) return "You have withdrawn. Your results stand.";
  if (it.table.some((row) => row.entrant === me && row.out))
    return "You are out, and can watch the rest.";
  if (state === "interval") {
    if (it.seconds_left === null) return "Waiting for entrants to come back.";
    return entered(it) ? "You will be brought to your seat." : "The draw is coming.";
  }
  const left = `${counted(it.open_heats.length, "heat")} to finish.`;
  if (latest.byes.includes(me)) return `You have a bye. ${left}`;
  if (myHeat(it)) return "Your heat is on, and your seat is kept.";
  if (drawnIn(latest).includes(me)) return `Your heat is over. ${left}`;
  return entered(it) ? `You play from the next round. ${left}` : left;
}
