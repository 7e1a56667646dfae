// What the server keeps: leaders, past matches and adjourned ones.

import { gameOf, link, on, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { confirm, openSheet } from "../ui/overlays.js";
import { Finder, button, note, panel, person, primary, row } from "../ui/widgets.js";
import { TICKS_PER_SECOND, clock, counted, date, listed, ordinal, titleOf } from "../ui/words.js";
import { beatLeader, beatMatch } from "./ghosts.js";

const PLACES_SHOWN = 4;

/** @type {?Board[]} */
let boards = null;
/** @type {Adjourned[]} */
let adjourned = [];
/** @type {Finished[]} */
let past = [];
let morePast = true;
let fetching = false;
const finder = new Finder();

/** Who waits for each `history`: the server answers in order. @type {((matches: Finished[], more: boolean) => void)[]} */
let asking = [];
let refused = false;

/** @param {unknown[]} fields @param {typeof asking[0]} answer */
function history(fields, answer) {
  if (link.send(["history", ...fields])) asking.push(answer);
}

/** @param {number} room @param {(match?: Finished) => void} answer */
export const lastMatchIn = (room, answer) => history(["", room], ([match]) => answer(match));

/** @param {string} id @param {(match?: Finished) => void} answer */
export const findMatch = (id, answer) => history(["", null, id], ([match]) => answer(match));

on("welcome", () => ([asking, fetching] = [[], false]));
on("matches", (matches, _before, more) => {
  refused = false;
  asking.shift()?.(matches, more);
});
on("refused", (tag) => {
  if (tag !== "history") return;
  refused = true;
  asking.shift()?.([], false);
});
on("boards", (list) => (boards = list));
on("adjourned", (list) => (adjourned = list));
on("kept", (id, kept) =>
  past.forEach((match) => match.id === id && Object.assign(match, { kept })),
);

export const refreshBoards = () => link.send(["leaders"]);
export const refreshAdjourned = () => session.name && link.send(["adjourned"]);

export function refreshPast() {
  [past, morePast] = [[], true];
}

function fetchPast() {
  if (fetching || !link.welcomed) return;
  const list = past;
  fetching = true;
  history([list.at(-1)?.id ?? ""], (matches, more) => {
    fetching = false;
    if (list === past) [past, morePast] = [[...list, ...matches], more];
  });
}

/** @param {Board} board @param {number} rows */
function boardView({ title, measure, variant, leaders }, rows) {
  const lines = leaders
    .slice(0, rows)
    .map((leader, index) =>
      h(
        "li",
        h("span.note", index + 1),
        h("span", person(leader.name), " ", h("small", leader.note)),
        h("span.points", leader.value),
        beatLeader(leader),
      ),
    );
  return panel(title, note([measure, variant].filter(Boolean).join(" · ")), h("ol.leaders", lines));
}

/** @param {number} [most] Of boards. @param {number} [rows] */
export const boardsView = (most, rows = Infinity) =>
  (boards ?? [])
    .filter((board) => board.leaders.length)
    .slice(0, most)
    .map((board) => boardView(board, rows));

export function leadersView() {
  const shown = boardsView();
  return shown.length
    ? h("div.boards", shown)
    : panel("Leaders", h("p.empty", boards ? "Nobody yet. Be the first!" : "Looking…"));
}

/** @param {Finished} match */
export const keepButton = (match) =>
  match.mine &&
  match.replay &&
  button(match.kept ? "★ Kept" : "Keep", () => send("keep", match.id, !match.kept), {
    title: "A replay that you keep is never cleared away",
  });

/** @param {Played} match */
const lengthOf = ({ game, ticks }) =>
  gameOf(game)?.in_turns ? counted(ticks, "turn") : clock(ticks / TICKS_PER_SECOND);

/** With the scores, and the times that broke a tie. @param {Finished} match */
function placesOf({ names, result }) {
  if (!result) return h("small", listed(names.filter(Boolean)));
  const { places, scores } = result;
  const scored = scores.some((it) => it.points);
  const lines = [...places.keys()]
    .filter((seat) => names[seat])
    .sort((a, b) => places[a] - places[b])
    .map((seat) =>
      h(
        "li",
        h("span.note", ordinal(places[seat])),
        h("span", person(names[seat]), " ", h("small", scores[seat].note)),
        scored && h("span.points", scores[seat].points),
      ),
    );
  const rest = lines.splice(PLACES_SHOWN);
  return h(
    "div.places",
    h("ol", lines),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ol", rest)),
  );
}

/** @param {Finished} match */
const pastRow = (match) =>
  h(
    "li.card",
    { key: match.id },
    h("div.split", h("span.white", titleOf(match)), h("small", date(match.ended))),
    h(
      "div.split",
      h("p.yellow", match.result?.headline ?? "Left unfinished"),
      h("small", lengthOf(match)),
    ),
    placesOf(match),
    row(
      h("a.button", { href: `#match=${match.id}` }, match.replay ? "▶ Replay" : "Result"),
      beatMatch(match),
      keepButton(match),
    ),
  );

export const pastView = () =>
  panel(
    "Past matches",
    finder.view(
      past,
      (it) => [titleOf(it), ...it.names].join(" "),
      pastRow,
      morePast ? fetchPast : null,
      refused ? "They cannot be read just now." : "None has been played yet.",
    ),
  );

/** For those in a room, who have no tabs. */
export const recordButtons = () => [
  button("Leaders", () => {
    refreshBoards();
    openSheet("Records", leadersView);
  }),
  button("Past matches", () => {
    refreshPast();
    openSheet("Records", pastView);
  }),
];

/** @param {Adjourned} match */
function adjournedRow(match) {
  const text = "It leaves your list, and ends once all its players have discarded it.";
  return h(
    "li.card",
    { key: match.id },
    h("div.split", h("span.white", titleOf(match)), h("small", date(match.when))),
    h("small", listed(match.names.filter(Boolean))),
    row(
      primary("Resume", () => send("resume", match.id)),
      button("Discard", () =>
        confirm("Discard this match?", text, "Discard", () => send("discard", match.id)),
      ),
    ),
  );
}

export const adjournedView = () =>
  adjourned.length > 0 && panel("Adjourned", h("ul.list", adjourned.map(adjournedRow)));
