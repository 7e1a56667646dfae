// Where the reader stands in a tournament, and what it counts down to.

import { session } from "../net/session.js";

/** The reader's number as an entrant, or -1. @param {Tournament} it */
export const myNumber = (it) => it.entrants.findIndex(({ person }) => person === session.me);

/** @param {Tournament} it */
export const entered = (it) => it.entrants[myNumber(it)]?.withdrawn === false;

/** @param {Tournament} it */
export const inCharge = (it) => session.host || it.organiser === session.me;

/** @param {Listing} listing */
export const takesEntries = ({ state, format, round }) =>
  state !== "finished" && (format === "league" || !round);

/** @param {Round} round */
export const drawnIn = ({ heats, byes }) => [...heats.flatMap((heat) => heat.entrants), ...byes];

/** @param {Tournament} it */
export const myHeat = (it) =>
  it.open_heats.find(({ heat }) => it.rounds.at(-1)?.heats[heat].entrants.includes(myNumber(it)));

/** Who goes on from a round of a knockout. @param {Tournament} it @param {number} number */
export function goingOn({ rounds, table }, number) {
  if (!rounds[number].through) return [];
  if (rounds[number + 1]) return drawnIn(rounds[number + 1]);
  return table.filter((row) => !row.out).map((row) => row.entrant);
}

/** @param {Tournament} it @param {OpenHeat[]} heats @returns {?{what: string, seconds: number}} */
export function countdown(it, heats) {
  if (it.listing.paused || session.lost) return null;
  const gone = Math.floor((performance.now() - it.heardAt) / 1000);
  if (it.seconds_left !== null)
    return { what: "draw in", seconds: Math.max(0, it.seconds_left - gone) };
  if (!heats.length) return null;
  const gathering = heats.filter((heat) => heat.gathering);
  const left = (gathering.length ? gathering : heats).map((heat) => heat.seconds_left);
  return {
    what: gathering.length ? "starts within" : "ends within",
    seconds: Math.max(0, Math.max(...left) - gone),
  };
}
