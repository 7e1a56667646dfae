// Who sits, who waits and who watches in a room, and how that changes between matches.

import { redirect, route } from "../net/route.js";
import { myPlace, on, owning, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, closeSheets, confirm, openSheet } from "../ui/overlays.js";
import { button, dial, mark, note, person, primary, row, seated, tint } from "../ui/widgets.js";
import { few, ordinal } from "../ui/words.js";
import { isFree } from "./lobby.js";

/** @type {Record<string, string>} */
const ROTATIONS = {
  off: "Seats stay as they are",
  "winner stays": "The last placed give way to the queue",
  "in turn": "Those who have played longest give way",
};
const ABREAST_FROM = 7;

/** Whether the room last needed this player at their seat. */
let needed = false;

// Someone who is reading the records, or watching a replay, must not miss their turn.
on("room", (/** @type {?Room} */ room) => {
  const before = needed;
  const seat = room?.seats.find((it) => it.person === session.me);
  needed = Boolean(room && seat && (room.starting || room.state === "playing"));
  if (!room || !needed || before) return;
  closeSheets();
  if (route.match) queueMicrotask(() => redirect(`room=${room.id}`));
  if (room.starting && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
});

/** Everyone in it without a seat, the queue first. @param {Room} room */
function unseated(room) {
  /** @param {Person} it */
  const turn = (it) => (room.queue.includes(it.id) ? room.queue.indexOf(it.id) : room.queue.length);
  return [...session.people.values()]
    .filter((it) => it.room === room.id && !room.seats.some((place) => place.person === it.id))
    .sort((a, b) => turn(a) - turn(b));
}

/** In a line, or "". @param {?Room} room @param {number} [most] Of names. */
export function whoWatches(room, most) {
  const names = room ? unseated(room).map((it) => it.name || "a visitor") : [];
  return names.length ? `Watching: ${few(names, most)}` : "";
}

/** @param {{id: number, name: string}} someone */
export const askToRemove = ({ id, name }) =>
  confirm(`Remove ${name}?`, "They cannot come back to this room.", "Remove", () =>
    send("remove", id),
  );

/** @param {Room} room @param {Person} someone */
function giveSeat(room, { id, name }) {
  const free = room.seats.findIndex(isFree);
  if (free >= 0) return send("reseat", id, free);
  openSheet(`Give ${name} a seat`, () => [
    note("In whose place?"),
    room.seats.map(
      (it, n) => !it.ghost && choice(seated(n, it.colour, it.name), () => send("reseat", id, n)),
    ),
  ]);
}

/** @param {Room} room @param {Place} place @param {number} seat */
function seatView(room, place, seat) {
  const { person: id, name } = place;
  const mine = id === session.me;
  const state =
    id !== null && session.people.get(id)?.connected === false
      ? h("small.red", "away")
      : id === room.owner && !room.starting
        ? h("small.yellow", "★ owner")
        : place.ready && h("small.green", "✓", h("span.word", " ready"));
  /** @param {number} who */
  const manage = (who) =>
    openSheet(name, () => [
      choice("Stand down", () => send("reseat", who)),
      button("Remove…", () => askToRemove({ id: who, name })),
    ]);
  return h(
    "li.seat",
    {
      style: tint(place.colour),
      class: mine ? "mine" : place.ghost ? "ghost" : isFree(place) && "free",
    },
    h("span.seated", mark(seat), h("bdi", isFree(place) ? "Free" : name)),
    state,
    place.ghost && h("small", "a recorded run"),
    isFree(place) && button("Sit", () => send("sit", seat)),
    owning() &&
      id === null &&
      !place.ghost &&
      button(place.bot ? "Remove" : "Add bot", () => send("bot", seat, !place.bot)),
    mine && (room.watchable || owning()) && button("Stand", () => send("stand")),
    owning() &&
      id !== null &&
      !mine &&
      button("…", () => manage(id), { "aria-label": `Manage ${name}` }),
  );
}

/** @param {Room} room @param {Person} someone */
function watcherView(room, someone) {
  const { id, name, connected } = someone;
  const turn = room.queue.indexOf(id) + 1;
  return h(
    "li.seat",
    { key: id },
    h("span.who", name ? person(name) : h("span.note", "A visitor")),
    connected ? turn > 0 && h("small.cyan", `${ordinal(turn)} in line`) : h("small.red", "away"),
    owning() &&
      name &&
      button("Seat", () => giveSeat(room, someone), { "aria-label": `Give ${name} a seat` }),
    owning() && id === session.me && button(turn ? "Unqueue" : "Queue", () => send("queue", !turn)),
  );
}

/** The owner's way to fill many seats at once. @param {Room} room */
function filler(room) {
  const free = [...room.seats.keys()].filter((seat) => isFree(room.seats[seat]));
  const people = unseated(room).filter((it) => it.name && it.connected);
  if (free.length < 2) return null;
  const seatAll = () =>
    people.slice(0, free.length).forEach((it, n) => send("reseat", it.id, free[n]));
  return people.length
    ? button("Seat everyone", seatAll)
    : button("Fill with bots", () => free.forEach((seat) => send("bot", seat)));
}

/** @param {Room} room @param {import("../ui/dom.js").Child} settings */
export function seatsView(room, settings) {
  const watchers = unseated(room);
  const look = { class: room.seats.length + watchers.length >= ABREAST_FROM && "many" };
  const help = ROTATIONS[room.rotation];
  /** @param {string} rotation */
  const rotate = (rotation) => send("settings", null, null, null, rotation);
  return h(
    "section.panel",
    h(
      "ol.list",
      look,
      room.seats.map((place, seat) => seatView(room, place, seat)),
    ),
    watchers.length > 0 && note(room.queue.length ? "Waiting and watching:" : "Watching:"),
    h(
      "ul.list",
      look,
      watchers.map((it) => watcherView(room, it)),
    ),
    owning() && room.watchable
      ? dial("Rotation", Object.keys(ROTATIONS), room.rotation, rotate, { help })
      : room.rotation !== "off" && h("small", `Rotation: ${room.rotation}. ${help}.`),
    owning() && row(filler(room), settings),
  );
}

/** What comes next for this person, in a room that has rotated. @param {Room} room */
export function rotationAdvice(room) {
  const turn = room.queue.indexOf(session.me) + 1;
  if (myPlace()?.ready) return "It starts when all are ready, or within 20 s.";
  if (myPlace()) return "You play next! It starts within 20 s.";
  return turn ? `You are ${ordinal(turn)} in line.` : "The next match starts within 20 s.";
}

/** Ready for someone with a seat, and the queue for anyone else. @param {Room} room */
export function turnButton(room) {
  const place = myPlace();
  if (place?.ready) return button("✓ Ready", () => send("ready", false));
  if (place)
    return primary(
      "Ready",
      () => send("ready", true),
      room.starting ? { class: "primary due" } : {},
    );
  if (room.queue.includes(session.me)) return button("Leave the queue", () => send("queue", false));
  const free = room.state !== "playing" && room.seats.some(isFree);
  return primary(free ? "Take a seat" : "Queue for a seat", () => send("queue"));
}
