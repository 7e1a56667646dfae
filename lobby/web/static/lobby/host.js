// What the host can do to the whole server. It is fetched when first needed.

import { on, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { closeSheet, openSheet, toast } from "../ui/overlays.js";
import { button, field, form, note, person, row, toggle } from "../ui/widgets.js";
import { capital } from "../ui/words.js";
import { CHAT_MAX } from "./chat.js";

/** @import {Child} from "../ui/dom.js" */

/** @type {Record<string, string>} */
const WARNINGS = {
  kick: "They are disconnected, and may join again.",
  ban: "They are disconnected, and kept out until you unban them.",
  close: "Everyone in it is sent back to the lobby.",
};

/** @type {string[]} */
let banned = [];
/** Each has what `withdraw` takes, and then words. @type {string[][]} */
let linksOut = [];

on("administered", (/** @type {string} */ action, /** @type {string} */ text) => {
  const lines = text.split("\n").filter(Boolean);
  if (action === "bans") banned = lines;
  else if (action === "invitations") linksOut = lines.map((line) => line.split(/: (.*)/));
  else if (!["announce", "internet", "allow"].includes(action)) toast(text);
  if (action === "withdraw") send("admin", "invitations");
  if (action === "ban" || action === "unban") send("admin", "bans");
});

/** @param {string} action @param {string} name @param {string} [argument] */
function askFirst(action, name, argument = name) {
  const label = capital(action);
  function act() {
    closeSheet();
    send("admin", action, argument);
  }
  const question = () => [
    h("p", WARNINGS[action]),
    row(button("Cancel", closeSheet), button(label, act, { class: "danger" })),
  ];
  return button(`${label}…`, () => openSheet(`${label} ${name}?`, question), {
    "aria-label": `${label} ${name}`,
  });
}

/** @param {string} title @param {Child[][]} lines Each a name, and then buttons. @param {string} none */
const section = (title, lines, none) => [
  h("h2", title),
  h(
    "ul.list",
    lines.map(([name, ...buttons]) => h("li.seat", h("span.who", name), buttons)),
  ),
  !lines.length && note(none),
];

/** @param {Record<string, string>} values @param {HTMLFormElement} it */
function announce({ text }, it) {
  if (text.trim()) send("admin", "announce", text.trim());
  it.reset();
}

function internetView() {
  const { state, text, invitedOnly, password } = session.internet;
  const failed = state === "refused" || state === "nat";
  /** @param {string} wish */
  const ask = (wish) => send("admin", "internet", wish);
  return [
    h("h2", "The internet"),
    state !== "closed" && h("p", { class: failed && "orange", role: "status" }, text),
    failed &&
      form(
        ({ url }) => ask(url),
        note("Run Cloudflare Tunnel or Tailscale Funnel beside the server: see docs/internet.md."),
        row(
          field("The tunnel's address", { name: "url", type: "url", required: true }),
          h("button.button.fixed", "Use it"),
        ),
      ),
    state === "closed"
      ? button("Open to the internet", () => ask("on"))
      : button("Switch off", () => ask("off")),
    !password &&
      toggle("Only the invited may come in", invitedOnly, (only) =>
        send("admin", "allow", only ? "invited" : "anyone"),
      ),
  ];
}

function controlsView() {
  const others = [...session.people.values()].filter((it) => it.name && it.id !== session.me);
  const names = [...new Set(others.map((it) => it.name))].sort((a, b) => a.localeCompare(b));
  /** @param {string} name */
  const unban = (name) =>
    button("Unban", () => send("admin", "unban", name), { "aria-label": `Unban ${name}` });
  return [
    form(
      announce,
      row(
        field("Say to everyone", { name: "text", maxlength: CHAT_MAX, enterkeyhint: "send" }),
        h("button.button.primary.fixed", "Announce"),
      ),
      h("small", "It shows over everyone's screen, in a match too, marked as the host's."),
    ),
    section(
      "People",
      names.map((name) => [person(name), askFirst("kick", name), askFirst("ban", name)]),
      "Nobody else is here.",
    ),
    section(
      "Rooms",
      [...session.rooms.values()].map(({ id, name }) => [
        h("bdi", name),
        askFirst("close", name, String(id)),
      ]),
      "No rooms.",
    ),
    section(
      "Banned",
      banned.map((name) => [person(name), unban(name)]),
      "Nobody is banned.",
    ),
    section(
      "Invitations",
      linksOut.map(([which, words]) => [
        h("bdi", words),
        button("Withdraw", () => send("admin", "withdraw", which)),
      ]),
      "None are out.",
    ),
    internetView(),
  ];
}

export function openHostControls() {
  send("admin", "bans");
  send("admin", "invitations");
  openSheet("The host's controls", controlsView);
}
