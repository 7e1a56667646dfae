// The records of tournaments in docs/protocol.md, for the type checker.
// No browser fetches this file.

/**
 * @typedef {{setup: Setup, minutes: number}} PlannedRound
 * @typedef {{name: string, format: string, rounds: PlannedRound[]}} Plan
 * @typedef {{id: number, name: string, format: string, state: string, paused: boolean,
 *   organiser: string, entrants: string[], games: string[], round: number, winners: string[],
 *   created: number}} Listing
 * @typedef {{place: number, points: number, stage: number, ticks: number, left?: boolean}} Mark
 * @typedef {{entrants: number[], marks: ?(?Mark)[], match: string, corrected: boolean}} Heat
 * @typedef {{plan: number, heats: Heat[], byes: number[], through: number}} Round
 * @typedef {{entrant: number, place: number, points: number, by_round: (?number)[],
 *   tie_break: string, out: boolean}} TableRow
 * @typedef {{heat: number, room: ?number, gathering: boolean, seconds_left: number}} OpenHeat
 * @typedef {{listing: Listing, plan: Plan, by_score: boolean[], organiser: ?number,
 *   entrants: {name: string, person: ?number, withdrawn: boolean}[], rounds: Round[],
 *   table: TableRow[], open_heats: OpenHeat[], closest: ?number, next: ?number,
 *   seconds_left: ?number, heardAt: number}} Tournament `heardAt` is the page's own.
 */
