// A tournament on the big screen: its entries, draws, closest heats, table and podium.

import { join } from "../lobby/joining.js";
import { link, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { heatClock } from "./heat.js";
import { follow, listings } from "./news.js";
import {
  entrantsView,
  groupView,
  heatView,
  planView,
  podiumView,
  tableView,
  timer,
} from "./parts.js";
import { goingOn } from "./standing.js";
import { FORMATS, headline, roundName, tieBreak } from "./words.js";

/** @import {Child} from "../ui/dom.js" */

const PODIUM_MS = 60_000; // At least: it stays until there is something else to show.
const TURN_MS = 15_000;
const ASK_AGAIN_MS = 1000;
const UNDER_PODIUM_MAX = 18;
const LEADERS_MAX = 3;

// The board is measured in hundred-and-eighths of the screen's height, as in tournaments.css.
const [WIDTH, HEIGHT] = [142, 84];
const SIZES = [6, 5, 4, 3, 2.4, 2, 1.6];
const LEGIBLE = 3;
// These are in letters' heights.
const [LINE, HEAT_EDGES, HEAT_WIDTH, NAME_WIDTH] = [1.4, 2.2, 9, 11.5];

/** The tournament that was last on, and when it was seen to end. @type {?{id: number, endedAt: number}} */
let last = null;
let askedAt = 0;
/** When a match that is no heat was last seen being played. */
let liveAt = 0;

/** One that is being played comes before any other match, and one that waits after them. */
function choose() {
  const unfinished = listings.filter((it) => it.state !== "finished");
  const running = unfinished.filter((it) => it.round && !it.paused);
  const current = listings.find((it) => it.id === last?.id);
  if (last && current?.state === "finished") last.endedAt ||= Date.now();
  else if (last) last.endedAt = 0;
  if (running.length) return running.find((it) => it === current) ?? running[0];
  if (last?.endedAt && Date.now() - last.endedAt < PODIUM_MS) return current;
  const live = [...session.rooms.values()].some(
    (it) => it.watchable && !it.locked && !it.tournament && it.state === "playing" && !it.paused,
  );
  if (live) liveAt = Date.now();
  if (live && last?.endedAt) last = null;
  if (Date.now() - liveAt < TURN_MS) return undefined; // Its result is seen, too.
  return unfinished.find((it) => !it.paused) ?? current ?? unfinished[0];
}

/** One column if it can be large, or else the largest letters in which so many lines fit. @param {number} count */
function fitLines(count, height = HEIGHT) {
  const fits = SIZES.map((size) => ({
    size,
    columns: Math.ceil(count / Math.floor(height / (size * LINE) - 1)) || 1,
  }));
  return (
    fits.find(({ size, columns }) => columns === 1 && size > LEGIBLE) ??
    fits.find(({ size, columns }) => columns * size * NAME_WIDTH <= WIDTH) ??
    fits[fits.length - 1]
  );
}

/** @param {number} size @param {number} columns */
const sized = (size, columns) => ({ style: { "--size": size, "--columns": columns } });

/** @param {Tournament} it @param {TableRow[]} rows */
function tableBoard(it, rows, height = HEIGHT) {
  const { size, columns } = fitLines(rows.length, height);
  const reasons = columns > 1 ? [...new Set(rows.map(tieBreak).filter(Boolean))] : [];
  /** Where columns are narrow, a tie-break is a footnote. @param {string} reason */
  const sign = (reason) => "*".repeat(reasons.indexOf(reason) + 1) || reason;
  const each = Math.ceil(rows.length / columns);
  const spare = WIDTH / columns / size - NAME_WIDTH;
  const figures = columns > 1 ? 0 : Math.floor(spare / 4);
  const tables = Array.from({ length: columns }, (_, n) =>
    tableView(it, rows.slice(n * each, (n + 1) * each), figures, (row) => sign(tieBreak(row))),
  );
  return h(
    "div.board",
    { ...sized(size, columns), class: columns > 1 && "narrow" },
    tables,
    h(
      "p.footnotes",
      reasons.map((it) => h("small", `${sign(it)} ${it}`)),
    ),
  );
}

/** @typedef {{title: string, cards: Child[], lines: number}} Stage `lines` are its longest card's. */

/** @param {Tournament} it @param {number} number @returns {Stage} */
function stageOf(it, number) {
  const { heats, byes } = it.rounds[number];
  const longest = Math.max(...heats.map((heat) => heat.entrants.length));
  return {
    title: roundName(it, number),
    cards: [
      ...heats.map((_, index) => heatView(it, number, index)),
      ...groups("Bye", it, byes, longest),
    ],
    lines: longest,
  };
}

/** @param {string} title @param {Tournament} it @param {number[]} entrants @param {number} each */
const groups = (title, it, entrants, each) =>
  Array.from({ length: Math.ceil(entrants.length / each) }, (_, n) =>
    groupView(title, it, entrants.slice(n * each, (n + 1) * each)),
  );

/** @param {Stage[]} stages @param {number} size @returns {number[]} How many columns each needs. */
const columnsOf = (stages, size) =>
  stages.map(({ cards, lines }) => {
    const height = HEIGHT / size - (stages.length > 1 ? LINE : 0);
    return Math.ceil(cards.length / Math.floor(height / (lines * LINE + HEAT_EDGES)));
  });

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b);

/** Side by side: as many of the choices as can be read from a sofa. @param {Stage[][]} choices The fullest first. */
function heatsBoard(choices, cardWidth = HEAT_WIDTH) {
  const fits = choices.map((stages) => ({
    stages,
    size: SIZES.find((size) => sum(columnsOf(stages, size)) * size * cardWidth <= WIDTH) ?? 1,
  }));
  const { stages, size } = fits.find((it) => it.size >= LEGIBLE) ?? fits[fits.length - 1];
  const columns = columnsOf(stages, size);
  return h(
    "div.board.stages",
    sized(size, sum(columns)),
    stages.map(({ title, cards }, n) =>
      h(
        "section",
        { key: title, style: { "--columns": columns[n] } },
        stages.length > 1 && h("h2", { dir: "auto" }, title),
        h("ul.heats", cards),
      ),
    ),
  );
}

/** @param {Tournament} it */
function bracketBoard(it) {
  const stages = [...it.rounds.keys()].map((number) => stageOf(it, number));
  const through = it.listing.state === "interval" ? goingOn(it, stages.length - 1) : [];
  const next = {
    title: headline(it),
    cards: [groupView("Through", it, through)],
    lines: through.length,
  };
  const choices = stages.map((_, from) => [
    ...stages.slice(from),
    ...(through.length ? [next] : []),
  ]);
  return heatsBoard([...choices, stages.slice(-1)], NAME_WIDTH);
}

/** @param {Tournament} it */
function entriesBoard(it) {
  const { size, columns } = fitLines(it.entrants.length + 2);
  return h(
    "div.entries",
    sized(size, columns),
    h("h2", it.entrants.length ? `${it.entrants.length} entered` : "Scan the code, and tap Enter"),
    entrantsView(it),
  );
}

/** A long table takes turns with the podium. @param {Tournament} it */
function finalBoard(it) {
  const rest = it.table.filter((row) => row.place > 3);
  const turn = Math.floor((Date.now() - (last?.endedAt || Date.now())) / TURN_MS);
  if (rest.length > UNDER_PODIUM_MAX && turn % 3 === 2) return tableBoard(it, it.table);
  return [podiumView(it), rest.length > 0 && tableBoard(it, rest.slice(0, UNDER_PODIUM_MAX), 30)];
}

/** @param {Tournament} it */
function board(it) {
  const { state, format, paused } = it.listing;
  if (!it.rounds.length) return entriesBoard(it);
  if (state === "finished") return finalBoard(it);
  if (state === "playing" && !paused) {
    const stage = stageOf(it, it.rounds.length - 1);
    const results = it.rounds.at(-1)?.heats.some((heat) => heat.marks);
    return heatsBoard([[stage]], results ? NAME_WIDTH : HEAT_WIDTH);
  }
  return format === "knockout" ? bracketBoard(it) : tableBoard(it, it.table);
}

/** @param {Tournament} it @param {Child} code @param {Child} tools */
const boardView = (it, code, tools) =>
  h(
    "main.show",
    h(
      "header",
      h(
        "div",
        h("h1", { dir: "auto" }, it.listing.name),
        h("p.yellow", { dir: "auto" }, headline(it)),
      ),
      timer(it, it.open_heats),
      h("span.stripes"),
    ),
    h("section", { key: `${it.listing.state} ${it.rounds.length}` }, board(it)),
    h("aside", code, planView(it), h("small", FORMATS[it.listing.format]), tools),
  );

/** Beside a heat. @param {Tournament} it */
function asideView(it) {
  const others = it.open_heats.filter((heat) => heat.room !== session.room?.id).length;
  const seats = session.room?.seats.length ?? 0;
  const leaders = it.listing.format === "league" && it.rounds.length > 1 && seats <= 4;
  return h(
    "div.meanwhile",
    leaders &&
      !session.scene?.outcome && [
        h("h2", "The table so far"),
        tableView(it, it.table.slice(0, LEADERS_MAX), 0),
      ],
    others > 0 && h("small", `${counted(others, "other heat")} to finish`),
  );
}

/** What the television is to show of a tournament, if anything. It goes to the closest heat. */
export function onShow() {
  const id = link.welcomed && listings.length ? choose()?.id : last?.id;
  if (!id) return null;
  if (last?.id !== id) last = { id, endedAt: 0 };
  const it = follow(id);
  if (!it) return null;
  const room = session.room?.tournament === id ? session.room : null;
  const over = room?.state === "finished"; // It closes once its result has been seen.
  if (it.closest && it.closest !== room?.id && !over && Date.now() - askedAt > ASK_AGAIN_MS) {
    askedAt = Date.now();
    join(it.closest, true);
  }
  return {
    watching: over || it.open_heats.some((heat) => heat.room === room?.id && !heat.gathering),
    clock: heatClock,
    aside: () => asideView(it),
    /** @param {Child} code @param {Child} tools */
    view: (code, tools) => boardView(it, code, tools),
  };
}
