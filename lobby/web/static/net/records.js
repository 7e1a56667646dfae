// The records of docs/protocol.md and docs/pictures.md, for the type checker.
// No browser fetches this file.

/**
 * @typedef {any[]} Message A tag, then fields.
 * @typedef {{id: number, name: string, room: ?number, connected: boolean}} Person
 * @typedef {Record<string, {hash: Uint8Array, size: number}>} Files
 * @typedef {{game: string, mode: string, seats: number, options: Record<string, string | number>,
 *   files: Files, title: string}} Setup
 * @typedef {{name: string, short: string, colour: number, person: ?number, bot: boolean,
 *   ready: boolean, proposal: string, ghost: boolean}} Place
 * @typedef {{points: number, stage: number, note: string}} Score
 * @typedef {{headline: string, reason: string, winners: number[], scores: Score[],
 *   places: number[]}} Result
 * @typedef {{id: number, name: string, setup: Setup, state: string, owner: number, seats: Place[],
 *   spectators: number, locked: boolean, watchable: boolean, paused: boolean, rated: boolean,
 *   tournament: ?number, queue: number[], rotation: string, starting: boolean}} Room
 * @typedef {{game: string, title: string, measure: string, variant: string,
 *   leaders: {name: string, value: number, note: string, match: string, seat: number}[]}} Board
 * @typedef {{id: string, game: string, title: string, mode: string, names: string[],
 *   ticks: number}} Played
 * @typedef {Played & {ended: number, result: ?Result, cut_short: boolean,
 *   replay: boolean, mine: boolean, kept: boolean}} Finished
 * @typedef {Played & {when: number, room: ?number}} Adjourned
 * @typedef {{link: string, address: string, qr: string[], seconds: ?number,
 *   ways: {label: string, page: string}[]}} Invitation
 */

/**
 * @typedef {{name: string, short: string, colour: number, score: ?Score, place: ?number,
 *   presence: string, ready: boolean, awaited: boolean, bars?: number}} SceneSeat
 * @typedef {{key: string, label: string, enabled: boolean}} SceneButton
 * @typedef {{first: number, last: number, tick: number, paused: boolean, speed: number,
 *   caveat: string}} ReplayPosition
 * @typedef {{match: string, game: string, mode: string, title: string, screens: number[],
 *   seat: ?number, phase: string, seconds_left: ?number, slow: boolean, notice: string,
 *   typing: boolean, stick: string, seats: SceneSeat[], buttons: SceneButton[], entered: string[],
 *   sealed: boolean, outcome: ?Result, replay: ?ReplayPosition, recap: string[],
 *   reviewing: boolean, idle_commands: string[]}} Scene
 * @typedef {{state: string, value: ?number, advice: string}} Finding
 * @typedef {{match: string, score: Finding, lives: Finding, over: Finding, start: ?number}} Lesson
 */

/**
 * @typedef {{key: string, label: string, help: string, default: string | number, kind: string,
 *   low: number, high: number, stride: number, zero: string, choices: string[]}} GameOption
 * @typedef {{mode: string, least: number, most: number, colours: number[],
 *   options: GameOption[]}} GameMode
 * @typedef {{sticks: string[], keys: string[], typed: boolean, fire: boolean,
 *   layout: string[][][], extras: string[][], extended: Record<string, string[]>,
 *   extended_how: string}} Controls
 * @typedef {{id: string, title: string, blurb: string, credit: string, guide: string,
 *   keys: string[][], legend: string[][], commands: Record<string, string>, roles: string[],
 *   takes_inserts: boolean,
 *   in_turns: boolean, modes: GameMode[], controls: ?Controls}} Game
 */
