// What the server has told us, and the way to speak to it.

import { Screens } from "../stream/screens.js";
import { redraw } from "../ui/dom.js";
import { toast } from "../ui/overlays.js";
import { Link } from "./link.js";
import { route, tokens } from "./route.js";
import { newSecret, store, stored } from "./stored.js";

const PROTOCOL = 1;
const CHAT_LINES_MAX = 200;

/** Anyone on the network can read plain HTTP, so no password is asked for or sent there. */
export const encrypted = location.protocol === "https:";

export const session = {
  server: "",
  me: -1,
  name: "",
  host: false,
  /** What a host is told of it. */
  internet: { state: "closed", text: "", invitedOnly: false, password: false },
  /** The link has dropped, and is being tried again. */
  lost: false,
  /** @type {Game[]} */
  games: [],
  /** @type {Map<number, Person>} */
  people: new Map(),
  /** @type {Map<number, Room>} */
  rooms: new Map(),
  /** How many people and rooms there are. A crowd's lists hold only some. */
  counts: [0, 0],
  search: "",
  /** @type {?Room} */
  room: null,
  /** The match on show. It outlasts its room, so that the result is seen. @type {?Scene} */
  scene: null,
  /** @type {{name: string, text: string, inRoom: boolean, byHost: boolean, at: number}[]} */
  chat: [],
};

/** What the next hello says beyond who we are. */
export const entry = { name: "", password: "", knock: false, pairedSecret: newSecret() };

/** Whether the page only looks on, and so needs no name. */
export const visiting = () =>
  route.follow ||
  route.watch !== null ||
  Boolean((route.match || route.tournament) && !route.room && !stored.name);

function hello() {
  store({});
  const name = visiting() || tokens.pair ? "" : entry.name || stored.name;
  const secret = Uint8Array.from(tokens.pair ? entry.pairedSecret : stored.secret);
  const token = Uint8Array.from(name && name === stored.name ? stored.token : []);
  const password = encrypted ? entry.password : "";
  const ticket = tokens.pair || tokens.invite;
  const who = [name, secret, password, token, [], ticket, entry.knock];
  // A television looks through every room for the best to show.
  const find = route.follow ? null : session.search || `${route.watch ?? route.room ?? ""}`;
  return ["hello", PROTOCOL, "page", ...who, true, true, link.pass, find];
}

/** @type {Map<string, ((...fields: any[]) => unknown)[]>} */
const listeners = new Map();

/** @param {string} tag @param {(...fields: any[]) => unknown} listener */
export function on(tag, listener) {
  listeners.set(tag, [...(listeners.get(tag) ?? []), listener]);
}

/**
 * A refusal that no listener answers with true is shown as it is.
 * @param {string} tag The request's.
 * @param {(code: string, text: string) => unknown} listener
 */
export const onRefused = (tag, listener) => on(`refused ${tag}`, listener);

/** @param {string} tag @param {any[]} fields */
const tell = (tag, fields) => (listeners.get(tag) ?? []).map((listener) => listener(...fields));

/** @param {Message} message */
function receive(message) {
  if (screens.receive(message)) return;
  tell(message[0], message.slice(1));
  redraw();
}

export const link = new Link(hello, receive, () => {
  session.lost = true;
  redraw();
});
export const screens = new Screens((message) => link.send(message));

/** @param {Message} message */
export function send(...message) {
  if (!link.send(message) && !link.sendOnArrival(message)) toast("There is no connection just now");
}

/** @param {string} id */
export const gameOf = (id) => session.games.find((game) => game.id === id);

export const owning = () => session.room?.owner === session.me;

/** @returns {Place | undefined} */
export const myPlace = () => session.room?.seats.find((place) => place.person === session.me);

/** Everyone else who is in the room. @param {Room} room */
export const othersIn = (room) =>
  [...session.people.values()].filter((it) => it.room === room.id && it.id !== session.me);

/** @param {Room} room */
export const watchersOf = (room) =>
  othersIn(room).filter((it) => !room.seats.some((place) => place.person === it.id));

async function fetchGames() {
  try {
    session.games = await (await fetch("api/games")).json();
    redraw();
  } catch {
    setTimeout(fetchGames, 2000);
  }
}

on("welcome", (_protocol, _version, server, me, token, name, host) => {
  Object.assign(session, { server, me, name, host, lost: false });
  if (name) store({ name, token: [...token], ...(tokens.pair && { secret: entry.pairedSecret }) });
  session.people.clear();
  session.rooms.clear();
  screens.reset();
});

on("directory", (people, rooms, peopleGone, roomsGone, counts) => {
  session.counts = counts ?? session.counts;
  for (const person of people) session.people.set(person.id, person);
  for (const room of rooms) session.rooms.set(room.id, room);
  for (const id of peopleGone) session.people.delete(id);
  for (const id of roomsGone) session.rooms.delete(id);
});

on("internet", (state, text, _page, _nearby, invitedOnly, password) => {
  session.internet = { state, text, invitedOnly, password };
});

on("scene", (scene) => {
  if (scene || !session.scene?.outcome) session.scene = scene;
});

on("chat", (name, text, inRoom, byHost) => {
  session.chat = [
    ...session.chat.slice(1 - CHAT_LINES_MAX),
    { name, text, inRoom, byHost, at: Date.now() },
  ];
});

on("refused", (tag, code, text) => {
  if (!tell(`refused ${tag}`, [code, text]).includes(true)) toast(text);
});

fetchGames();
