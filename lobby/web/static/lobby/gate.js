// Getting in to the server: a name, and where it is locked a ticket, a knock or a password.

import { forgetToken, route, tokens } from "../net/route.js";
import { encrypted, entry, link, on, session, visiting } from "../net/session.js";
import { newSecret, store, stored } from "../net/stored.js";
import { h } from "../ui/dom.js";
import { closeSheets } from "../ui/overlays.js";
import { button, field, form, logo, note, primary, submit } from "../ui/widgets.js";
import { sentence } from "../ui/words.js";

export const KNOCK_MS = 2000;
const NAME_MAX = 20;
const PASSING = ["timeout", "slow", "shutdown", "rate", "fault"];

/** Why we are not in: a goodbye's code, "pair", or "" while there is nothing to ask. */
let obstacle = "";
let explanation = "";
/** Whether the link is a nameless one. @type {?boolean} */
let asVisitor = null;
let typingCode = false;
/** The server has said that it has no password to ask for. */
let uninvited = false;

/** @param {string} code @param {string} text */
function stop(code, text = "") {
  link.close();
  closeSheets();
  [obstacle, explanation, entry.knock, session.lost] = [code, text, false, false];
}

function connect() {
  [obstacle, explanation, session.me] = ["", "", -1];
  link.open();
}

/** Connects as whoever the address now calls for. */
export function enter() {
  if (asVisitor === visiting() && !tokens.pair && !(obstacle && tokens.invite)) return;
  asVisitor = visiting();
  session.room = session.scene = null;
  if (tokens.pair && stored.name) stop("pair");
  else if (asVisitor || entry.name || stored.name || tokens.pair) connect();
  else stop("name");
}

export function changeName() {
  link.send(["bye"]);
  stop("name");
}

function knock() {
  entry.knock = true;
  link.open();
}

function withoutPairing() {
  forgetToken("pair");
  asVisitor = null;
  enter();
}

on("welcome", () => {
  [obstacle, entry.name, entry.knock, entry.pairedSecret] = ["", "", false, newSecret()];
  typingCode = false;
  forgetToken("pair");
  forgetToken("invite");
});

on("goodbye", (code, text) => {
  if (code === "knock") obstacle = code;
  if (code === "knock" || PASSING.includes(code)) {
    session.lost = code !== "knock";
    link.open(KNOCK_MS);
    return;
  }
  const pairing = tokens.pair;
  const unprompted = code === "uninvited" || (code === "password" && !entry.password);
  uninvited = code === "uninvited" || (uninvited && code !== "password");
  stop(pairing ? "name" : code, unprompted ? "" : text);
  if (code === "ticket") forgetToken(pairing ? "pair" : "invite");
  entry.password = ""; // Sent again, a wrong one would use up this address's guesses.
  if (code === "kicked" || code === "banned") store({ token: [] });
});

function nameForm() {
  /** @param {Record<string, string>} values */
  function go({ name, code }) {
    if (typingCode) tokens.pair = code.trim();
    else if (name.trim()) entry.name = name.trim();
    else return;
    connect();
  }
  const common = { required: true, autofocus: true, enterkeyhint: "go", spellcheck: "false" };
  return [
    typingCode
      ? form(
          go,
          h("p", 'On your other device, tap your name and then "Play on another device".'),
          field("Its code", { ...common, key: "code", name: "code", autocapitalize: "characters" }),
          submit("Carry on"),
        )
      : form(
          go,
          h("p", "What shall we call you?"),
          field("Your name", {
            ...common,
            name: "name",
            maxlength: NAME_MAX,
            value: entry.name || stored.name,
          }),
          submit(route.room ? "Join the game" : "Play"),
        ),
    h(
      "div.row.quiet",
      button(typingCode ? "Type a name" : "I have a code", () => (typingCode = !typingCode)),
      h("a.button", { href: route.room ? `#room-${route.room}` : "#follow" }, "Just watch"),
    ),
  ];
}

/** @param {(password: string) => unknown} given */
export const passwordForm = (given) =>
  encrypted &&
  form(
    ({ password }) => given(password),
    field("Password", {
      name: "password",
      type: "password",
      required: true,
      autocomplete: "current-password",
    }),
    submit("Go in"),
  );

function question() {
  switch (obstacle) {
    case "":
      return h(
        "p.waiting",
        session.lost ? "The server does not answer. Trying again" : "Connecting",
      );
    case "name":
      return nameForm();
    case "pair":
      return [
        h(
          "p",
          `This browser plays as ${stored.name}. The code would make it another player, and ${stored.name} would be lost here.`,
        ),
        primary(`Stay ${stored.name}`, withoutPairing),
        button("Use the code", connect),
      ];
    case "password":
    case "uninvited":
    case "ticket":
    case "declined":
      return [
        h("p", uninvited ? "This server admits only the invited." : "This server is locked."),
        !uninvited &&
          passwordForm((password) => {
            entry.password = password;
            connect();
          }),
        primary("Knock", knock),
        note("The host can let you in, or send you a link."),
      ];
    case "knock":
      return [
        h("p.waiting", "Waiting for the host to let you in"),
        button("Stop knocking", () => stop("password")),
      ];
    case "displaced":
      return [h("p", "You are playing in another tab or window."), primary("Play here", connect)];
    default:
      return primary("Try again", connect);
  }
}

/** Null once we are in. A dropped link leaves the screen as it was. */
export function gateView() {
  if (!obstacle && session.me >= 0) return null;
  const why =
    obstacle !== "displaced" &&
    explanation &&
    h("p.orange", { role: "alert" }, sentence(explanation));
  return h("main.gate", logo(), h("div.panel", { key: obstacle }, why, question()));
}
