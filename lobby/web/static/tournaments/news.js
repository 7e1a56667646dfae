// What the server has told us of tournaments. Their screens are fetched when first needed.

import { link, on, onRefused, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { part } from "../ui/files.js";
import { button } from "../ui/widgets.js";

/** Newest first. @type {Listing[]} */
export let listings = [];
/** By id. @type {Map<number, Tournament>} */
export const news = new Map();
/** Those that the server does not have, or no longer. @type {Set<number>} */
export const missing = new Set();
/** @type {?number} */
let followed = null;

on("welcome", () => {
  [listings, followed] = [[], null];
  missing.clear();
});
on("tournaments", (/** @type {Listing[]} */ list) => {
  // One that has come or gone is asked for again.
  if (list.some((it) => it.id === followed) !== listings.some((it) => it.id === followed))
    followed = null;
  listings = list;
});
on("tournament", (/** @type {Tournament} */ it) => {
  news.set(it.listing.id, { ...it, heardAt: performance.now() });
  missing.delete(it.listing.id);
});
onRefused("follow", () => Boolean(missing.add(followed ?? 0)));

/** Keeps it up to date, in place of the last. @param {number} id */
export function follow(id) {
  if (id !== followed && link.send(["follow", id])) followed = id;
  return missing.has(id) ? undefined : news.get(id);
}

/** @type {?typeof import("./screens.js")} */
let screens = null;
let asked = false;
let failed = false;

async function fetchScreens() {
  const style = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: "tournaments/tournaments.css",
  });
  const styled = new Promise((loaded, lost) => {
    style.addEventListener("load", loaded);
    style.addEventListener("error", lost);
  });
  document.head.append(style);
  try {
    [screens] = await Promise.all([import("./screens.js"), styled]);
  } catch {
    failed = true;
  }
  redraw();
}

/** Null until they have come. */
export function tournaments() {
  if (!asked) fetchScreens();
  asked = true;
  return screens;
}

part(tournaments);

/** The same, while there is one to show. */
export const anyTournaments = () =>
  listings.some((it) => it.state !== "finished") ? tournaments() : screens;

/** The same, in a heat's room. */
export const inHeat = () => (session.room?.tournament ? tournaments() : null);

/** A browser does not ask twice for a module that it failed to fetch. */
export const fetchingView = () =>
  h("main.gate", failed ? button("Try again", () => location.reload()) : h("p.waiting", "Looking"));
