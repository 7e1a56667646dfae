// The sheets that show an invitation or a pairing code. They are fetched when first needed.

import { on, owning, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { openSheet, toast } from "../ui/overlays.js";
import { button, field, note, qrCode } from "../ui/widgets.js";
import { lasting } from "../ui/words.js";

/** @type {?{code: string, seconds: number, qr: string[]}} */
let pairing = null;

on("pairing", (code, seconds, _link, qr) => (pairing = { code, seconds, qr }));

/** @param {?number} room @param {Map<?number, Invitation>} invitations */
export function invite(room, invitations) {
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
