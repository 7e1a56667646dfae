// The lobby: rooms, people and chat, with the records behind tabs.

import { route } from "../net/route.js";
import { gameOf, link, session } from "../net/session.js";
import { anyTournaments } from "../tournaments/news.js";
import { h } from "../ui/dom.js";
import { choice, openSheet } from "../ui/overlays.js";
import { bar, button, note, panel, person, primary, row, seated } from "../ui/widgets.js";
import { titleOf } from "../ui/words.js";
import { hostButton } from "./announcement.js";
import { chatView } from "./chat.js";
import { changeName } from "./gate.js";
import { invite, pair } from "./invitations.js";
import { join } from "./joining.js";
import {
  adjournedView,
  leadersView,
  pastView,
  refreshAdjourned,
  refreshBoards,
  refreshPast,
} from "./records.js";
import { matches, searchBox, share } from "./search.js";
import { chooseGame, pictureOf } from "./setup.js";

/** @import {Child} from "../ui/dom.js" */

/** @type {{hash: string, label: string, view: () => Child, opened: () => unknown}[]} */
const TABS = [
  { hash: "", label: "Rooms", view: roomsView, opened: refreshAdjourned },
  { hash: "chat", label: "Chat", view: roomsView, opened: refreshAdjourned },
  { hash: "leaders", label: "Leaders", view: leadersView, opened: refreshBoards },
  { hash: "past", label: "Past", view: pastView, opened: refreshPast },
];

/** The tab whose lists are fresh. @type {?typeof TABS[0]} */
let fresh = null;
let linesRead = session.chat.at(-1);

/** Any other screen is up, so the lobby's lists will need fetching again. */
export function lobbyHidden() {
  fresh = null;
}

/** @param {Place} place */
export const isFree = (place) => place.person === null && !place.bot;

/** @param {Room} room */
function stateOf(room) {
  if (room.state !== "playing") return h("span.green", "waiting");
  return room.paused ? h("span.note", "paused") : h("span.live", "live");
}

/** @param {Room} room @param {Child} [actions] */
export function roomCard(room, actions) {
  const taken = room.seats.filter((place) => !isFree(place)).length;
  const facts = [
    titleOf(room.setup),
    `${taken} of ${room.seats.length} seats`,
    room.spectators && `${room.spectators} watching`,
    room.locked && "locked",
  ];
  const game = gameOf(room.setup.game);
  return h(
    "li.card.room",
    { key: room.id },
    game && pictureOf(game),
    h("div.split", h("bdi.white", room.name), stateOf(room)),
    h("small", facts.filter(Boolean).join(" · ")),
    h(
      "p.names",
      room.seats.map((place, seat) => !isFree(place) && seated(seat, place.colour, place.short)),
    ),
    actions,
  );
}

/** @param {Room} room */
function waysIn(room) {
  const seat = room.state !== "playing" && !room.tournament && room.seats.some(isFree);
  return row(
    seat && primary("Join", () => join(room.id, false)),
    !seat && room.rotation !== "off" && primary("Queue", () => join(room.id, false)),
    room.watchable && button("Watch", () => join(room.id, room.state !== "playing")),
  );
}

function roomsView() {
  const rooms = [...session.rooms.values()].filter(
    (it) =>
      `${it.id}` === session.search ||
      matches(it.name, it.setup.title, ...it.seats.map((place) => place.name)),
  );
  const total = session.counts[1];
  return [
    anyTournaments()?.lobbyPanel(),
    adjournedView(),
    searchBox(),
    panel(
      rooms.length < total ? `Rooms (${share(rooms.length, total)})` : "Rooms",
      h(
        "ul.list",
        rooms.map((room) => roomCard(room, waysIn(room))),
      ),
      !rooms.length &&
        h(
          "p.empty",
          total ? "No room matches." : "No rooms yet. Open one, and your friends can join it.",
        ),
      h(
        "footer",
        row(
          button("New room", chooseGame, { class: !rooms.length && "primary" }),
          button("Invite", () => invite(null)),
          hostButton(),
        ),
      ),
    ),
    h("a.button", { href: "#tournaments" }, "★ Tournaments"),
  ];
}

/** @param {Person} someone */
function doing({ id, room, connected }) {
  if (id === session.me) return "you";
  if (!connected) return "away";
  const where = room === null ? undefined : session.rooms.get(room);
  if (where?.state !== "playing") return where ? "in a room" : "";
  return where.seats.some((place) => place.person === id) ? "playing" : "watching";
}

function peopleView() {
  const people = [...session.people.values()]
    .filter((it) => matches(it.name))
    .sort((a, b) => a.name.localeCompare(b.name));
  return panel(
    `People (${share(people.length, session.counts[0])})`,
    h(
      "ul.people",
      people.map((it) => h("li.split", person(it.name), h("small", doing(it)))),
    ),
  );
}

function openProfile() {
  openSheet(session.name, () => [
    note("This browser remembers you, with your results and ratings."),
    button("Play on another device", pair),
    choice("Change my name", changeName),
    choice("Be the television", () => (location.hash = "follow")),
  ]);
}

export function lobbyView() {
  const tab = TABS.find((it) => it.hash === route.tab) ?? TABS[0];
  if (!link.welcomed) fresh = null;
  else if (fresh !== tab) (fresh = tab).opened();
  if (tab.hash === "chat") linesRead = session.chat.at(-1);
  const unread = linesRead !== session.chat.at(-1);
  const tabs = TABS.map((it) =>
    h(
      "a",
      {
        href: `#${it.hash}`,
        class: `to-${it.hash} ${it.hash === "chat" && unread ? "unread" : ""}`,
        "aria-current": it === tab && "page",
      },
      it.label,
    ),
  );
  return h(
    "main.lobby",
    { class: tab.hash === "chat" && "chatting" },
    bar(
      null,
      session.server,
      button(person(session.name), openProfile, { class: "me", "aria-label": "You" }),
    ),
    h("nav.tabs", tabs),
    h(
      "div.columns",
      h("div.stack", { key: tab.view }, tab.view()),
      h("aside.stack", peopleView(), panel("Chat", chatView())),
    ),
  );
}
