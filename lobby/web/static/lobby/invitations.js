// Letting others in, by a code to scan or by answering their knock, and carrying oneself elsewhere.

import { on, owning, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { openSheet, toast } from "../ui/overlays.js";
import { button, field, note, person, primary, qrCode, row } from "../ui/widgets.js";
import { lasting } from "../ui/words.js";

/** By room, or null for the server's. @type {Map<?number, Invitation>} */
export const invitations = new Map();
/** @type {{id: unknown, name: string, room: ?number}[]} */
let knocks = [];
/** @type {?{code: string, seconds: number, qr: string[]}} */
let pairing = null;

on("invitation", (room, link, address, qr, seconds, ways) =>
  invitations.set(room, { link, address, qr, seconds, ways }),
);
on("pairing", (code, seconds, _link, qr) => (pairing = { code, seconds, qr }));
on("knocks", (list) => (knocks = list));
on("welcome", () => (knocks = []));

/** @param {?number} room */
export function invite(room) {
  invitations.delete(room);
  send("invite", room);
  const withdraw = () => {
    send("withdraw", room);
    toast("the old link no longer works");
  };
  openSheet("Invite friends", () => {
    const invitation = invitations.get(room);
    if (!invitation) return h("p.waiting", "Making a code");
    const { qr, address, link, seconds, ways } = invitation;
    const mine = session.host || (room !== null && owning());
    return h(
      "div.invitation",
      qrCode(qr),
      h(
        "div.stack",
        h("p", "Scan this, or go to ", h("span.address", address)),
        ways.map(({ label, page }, other) => [
          ways.length > 1 && h("small", label),
          field(other ? label : "Link", {
            readonly: true,
            value: page + new URL(link).hash,
            onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
          }),
        ]),
        seconds !== null && note(`It lets anyone in for ${lasting(seconds)}.`),
        seconds !== null && mine && button("Withdraw it", withdraw),
      ),
    );
  });
}

export function pair() {
  pairing = null;
  send("pair");
  openSheet("Play on another device", () =>
    pairing
      ? h(
          "div.invitation",
          qrCode(pairing.qr),
          h(
            "div.stack",
            h(
              "p",
              'Scan this there, or choose "I have a code" and type ',
              h("span.address", pairing.code),
            ),
            note(
              `Whoever uses it becomes ${session.name}, so show nobody else. It works once, within ${lasting(pairing.seconds)}.`,
            ),
          ),
        )
      : h("p.waiting", "Making a code"),
  );
}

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
