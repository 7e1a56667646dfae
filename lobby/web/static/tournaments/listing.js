// A server's tournaments: the unfinished ones in the lobby, and all on a screen of their own.

import { redirect } from "../net/route.js";
import { on, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { bar, panel, primary, row } from "../ui/widgets.js";
import { capital, date } from "../ui/words.js";
import { listings } from "./news.js";
import { planEvening } from "./planner.js";
import { takesEntries } from "./standing.js";
import { stateOf } from "./words.js";

const IN_LOBBY_MAX = 3;

/** What a visitor is to enter once they have a name. @type {?number} */
let wish = null;

/** @param {number} id */
export function enter(id) {
  if (session.name) send("enter", id);
  else wish = id;
  location.hash = session.name ? `tournament=${id}` : "";
}

on("welcome", () => {
  if (wish === null || !session.name) return;
  send("enter", wish);
  redirect(`tournament=${wish}`);
  wish = null;
});

/** @param {Listing} listing */
const isIn = (listing) => listing.entrants.includes(session.name);

/** @param {Listing} listing */
function card(listing) {
  const { id, name, format, games, state, created } = listing;
  const [text, colour] = stateOf(listing);
  const over = state === "finished";
  return h(
    "li.card.listing",
    { key: id },
    h(
      "div.split",
      h("bdi.yellow", `★ ${name}`),
      over ? h("small", date(created)) : h("span", { class: colour }, text),
    ),
    over && h("p", { class: colour }, capital(text)),
    h("small", `${capital(format)}: ${games.join(", ")}`),
    row(
      takesEntries(listing) && !isIn(listing) && primary("Enter", () => enter(id)),
      h(
        "a.button",
        { href: `#tournament=${id}` },
        over ? "Results" : isIn(listing) ? "✓ Entered: open it" : "Open",
      ),
    ),
  );
}

/** With the reader's own first. */
export function lobbyPanel() {
  const shown = listings
    .filter((it) => it.state !== "finished")
    .sort((a, b) => Number(a.paused) - Number(b.paused) || Number(isIn(b)) - Number(isIn(a)))
    .slice(0, IN_LOBBY_MAX);
  return shown.length > 0 && h("section.panel", h("ul.list", shown.map(card)));
}

export const listView = () =>
  h(
    "main.tournament",
    bar(h("a.button", { href: "#" }, "◀ Lobby"), "Tournaments"),
    h(
      "div.scrolling",
      panel(
        "A games night with a winner",
        primary("New tournament", planEvening),
        h("ul.list", listings.map(card)),
        !listings.length && h("p.empty", "None yet. Open one, and everyone sees it in the lobby."),
      ),
    ),
  );
