// One tournament: what is next and when, its table, and its heats. Afterwards, its results.

import { chatView } from "../lobby/chat.js";
import { invite } from "../lobby/invitations.js";
import { join } from "../lobby/joining.js";
import { link, on, send, session } from "../net/session.js";
import { download } from "../ui/files.js";
import { h } from "../ui/dom.js";
import { confirm, openSheet } from "../ui/overlays.js";
import { bar, button, note, panel, primary, row } from "../ui/widgets.js";
import { enter } from "./listing.js";
import { follow, missing } from "./news.js";
import { organiseButton } from "./organiser.js";
import {
  entrantsView,
  groupView,
  heatView,
  planView,
  podiumView,
  tableView,
  timer,
} from "./parts.js";
import { openPlanner } from "./planner.js";
import { entered, inCharge, myHeat, myNumber, takesEntries } from "./standing.js";
import { FORMATS, advice, headline, roundName } from "./words.js";

const ROUNDS_IN_TABLE = 4;

/** The round that the reader has turned to, until another is drawn. */
let turned = { id: 0, drawn: 0, number: 0 };
/** The room that a visitor has asked to leave. @type {?Room} */
let leaving = null;

on("exported", download);

/** @param {Tournament} it @param {number} room */
function watch(it, room) {
  if (session.name) join(room, true);
  else location.hash = `room-${room}&tournament=${it.listing.id}`;
}

/** @param {Tournament} it */
function actions(it) {
  const { id, state, paused, entrants } = it.listing;
  const [seat, { closest }] = [entered(it) && myHeat(it)?.room, it];
  const goOn = () => send("go", id);
  const mayEnter = !entered(it) && (takesEntries(it.listing) || myNumber(it) >= 0);
  return [
    paused && (inCharge(it) || (entered(it) && it.organiser === null)) && primary("Go on", goOn),
    seat
      ? primary("Take my seat", () => join(seat, false))
      : closest && primary("Watch a heat", () => watch(it, closest)),
    mayEnter && primary("Enter", () => enter(id)),
    inCharge(it) && state === "open" && primary("Begin", goOn, { disabled: entrants.length < 2 }),
    inCharge(it) && it.seconds_left !== null && button("Draw now", goOn),
  ].filter(Boolean);
}

/** @param {Tournament} it */
function whatNext(it) {
  const [own, buttons] = [myHeat(it), actions(it)];
  return h(
    "section.panel.next",
    h("div", h("p.yellow", { dir: "auto" }, headline(it)), h("small", advice(it))),
    timer(it, own ? [own] : it.open_heats),
    buttons.length > 0 && row(buttons),
  );
}

/** @param {Tournament} it @param {number} number @param {number} index */
function heatAction(it, number, index) {
  const { marks, match, entrants } = it.rounds[number].heats[index];
  const href = `#match=${match}&tournament=${it.listing.id}`;
  if (marks) return match && h("a.button", { href }, "▶ Replay");
  const room = it.open_heats.find((one) => one.heat === index)?.room;
  return room ? !entrants.includes(myNumber(it)) && button("Watch", () => watch(it, room)) : null;
}

/** The reader's own comes first, since there may be 32. @param {Tournament} it @param {number} number */
function heatsView(it, number) {
  const { heats, byes } = it.rounds[number];
  /** @param {number} index */
  const own = (index) => Number(heats[index].entrants.includes(myNumber(it)));
  return h(
    "ul.heats",
    [...heats.keys()]
      .sort((a, b) => own(b) - own(a))
      .map((index) => heatView(it, number, index, heatAction(it, number, index))),
    groupView("Bye", it, byes),
  );
}

/** One round at a time. @param {Tournament} it */
function roundsView(it) {
  const [id, drawn] = [it.listing.id, it.rounds.length];
  if (turned.id !== id || turned.drawn !== drawn) turned = { id, drawn, number: drawn - 1 };
  const { number } = turned;
  const { through } = it.rounds[number];
  /** @param {string} arrow @param {string} label @param {number} to */
  const turn = (arrow, label, to) =>
    button(arrow, () => (turned.number = to), { disabled: !it.rounds[to], "aria-label": label });
  return h(
    "section.panel",
    h(
      "header.turning",
      turn("◀", "The round before", number - 1),
      h("h2", { dir: "auto" }, roundName(it, number)),
      turn("▶", "The round after", number + 1),
    ),
    through > 0 &&
      h(
        "small",
        `The best ${through > 1 ? `${through} of each heat go` : "of each heat goes"} on.`,
      ),
    heatsView(it, number),
  );
}

/** @param {Tournament} it */
function panels(it) {
  const { format, state } = it.listing;
  const plan = panel("Rounds", planView(it), h("small", FORMATS[format]));
  if (!it.rounds.length) {
    const nobody = h("p.empty", "Nobody yet. Everyone sees it in the lobby.");
    return [
      panel(`Entrants (${it.entrants.length})`, it.entrants.length ? entrantsView(it) : nobody),
      plan,
    ];
  }
  const table = h("section.panel", tableView(it, it.table, ROUNDS_IN_TABLE));
  const heatsFirst = format === "knockout" || state === "playing";
  return heatsFirst ? [roundsView(it), table] : [table, roundsView(it)];
}

/** @param {Tournament} it */
function tools(it) {
  const { id, state } = it.listing;
  const text = "You are left out of the rounds to come. Your results so far stand.";
  const withdraw = () => confirm("Withdraw?", text, "Withdraw", () => send("enter", id, false));
  const playing = entered(it) && !it.table.some((one) => one.entrant === myNumber(it) && one.out);
  return h(
    "div.menu",
    it.rounds.length > 0 &&
      ["csv", "json"].map((kind) =>
        button(`Download ${kind.toUpperCase()}`, () => send("export", id, kind)),
      ),
    session.name && [
      button("Chat", () => openSheet("Chat", () => chatView(true))),
      state === "finished"
        ? button("Play this plan again", () => openPlanner(it.plan))
        : [button("Invite", () => invite(null)), playing && button("Withdraw…", withdraw)],
    ],
  );
}

/** @param {number} id */
export function tournamentView(id) {
  const it = follow(id);
  if (session.room && !session.name && session.room !== leaving && link.send(["leave"]))
    leaving = session.room;
  const absent = missing.has(id)
    ? note("This tournament has been called off, or never was.")
    : h("p.waiting", "Asking the server");
  return h(
    "main.tournament",
    bar(
      h("a.button", { href: "#", "aria-label": "Lobby" }, "◀"),
      it?.listing.name ?? "Tournament",
      organiseButton(id),
    ),
    h(
      "div.scrolling",
      it
        ? [
            it.listing.state === "finished" ? podiumView(it) : whatNext(it),
            h("div.halves", panels(it)),
            tools(it),
          ]
        : h("section.panel", absent),
    ),
  );
}
