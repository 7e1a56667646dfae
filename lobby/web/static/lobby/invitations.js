// Letting others in, by a code to scan or by answering their knock, and carrying oneself elsewhere.

import { on, send } from "../net/session.js";
import { h } from "../ui/dom.js";
import { onceFetched, part } from "../ui/files.js";
import { button, person, primary, row } from "../ui/widgets.js";

const codesPart = part(() => import("./codes.js"));

/** By room, or null for the server's. @type {Map<?number, Invitation>} */
export const invitations = new Map();
/** @type {{id: unknown, name: string, room: ?number}[]} */
let knocks = [];

on("invitation", (room, link, address, qr, seconds, ways) =>
  invitations.set(room, { link, address, qr, seconds, ways }),
);
on("knocks", (list) => (knocks = list));
on("welcome", () => (knocks = []));

/** @param {?number} room */
export const invite = (room) => onceFetched(codesPart(), (it) => it.invite(room, invitations));

export const pair = () => onceFetched(codesPart(), (it) => it.pair());

/** The first who waits. The rest follow as each is answered. */
export function knockView() {
  if (!knocks.length) return null;
  const [{ id, name, room }] = knocks;
  return h(
    "div.knock.panel",
    { key: id, role: "alert" },
    h(
      "p",
      name ? person(name) : "A screen",
      room === null ? " is knocking" : " knocks at your room",
      knocks.length > 1 && ` (+${knocks.length - 1})`,
    ),
    row(
      button("No", () => send("admit", id, false)),
      primary("Let in", () => send("admit", id, true)),
    ),
  );
}
