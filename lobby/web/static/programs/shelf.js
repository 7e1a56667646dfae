// The host's library, a page at a time. It is fetched when first needed.

import { gameOf, link, on, onRefused } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { openSheet } from "../ui/overlays.js";
import { button, field, row } from "../ui/widgets.js";
import { counted, sentence } from "../ui/words.js";

/**
 * @typedef {{name: string, title: string, seen: boolean, game: string,
 *   picture: Uint8Array<ArrayBuffer>, fault: string, scored: boolean, players: number,
 *   keys: string[], measure: string, record: ?{name: string, value: number}}} Item
 */

const PAGE = 12;
const WORDS_MAX = 100;
const TYPING_MS = 200;
const RETRY_MS = 1000;

/** While the shelf is open. @type {?{words: string, start: number}} */
let wanted = null;
/** @type {?{words: string, start: number, total: number, items: Item[]}} */
let page = null;
let trouble = "";
let timer = 0;

function search(delay = 0) {
  clearTimeout(timer);
  timer = setTimeout(
    () => wanted && link.send(["search", wanted.words, wanted.start, PAGE]),
    delay,
  );
}

on("welcome", () => search());
on("shelf", (words, start, total, items) => {
  if (words === wanted?.words) [page, trouble] = [{ words, start, total, items }, ""];
});
on("item", (/** @type {Item} */ item) => {
  if (page) page.items = page.items.map((it) => (it.name === item.name ? item : it));
});
onRefused("search", (code, text) => {
  if (code === "rate") search(RETRY_MS);
  else trouble = text;
  return true;
});

/** @type {WeakMap<Item, HTMLCanvasElement>} */
const pictures = new WeakMap();

/** On a canvas, since the page's policy lets an image come only from a URL of ours. @param {Item} item */
function pictureOf(item) {
  if (!item.picture.length) return h("span.picture", item.seen ? "?" : "…");
  const canvas = pictures.get(item) ?? document.createElement("canvas");
  if (!pictures.has(item)) {
    pictures.set(item, Object.assign(canvas, { className: "picture" }));
    createImageBitmap(new Blob([item.picture])).then((image) => {
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d")?.drawImage(image, 0, 0);
    }, redraw);
  }
  return canvas;
}

/** @param {Item} item */
function factsOf({ seen, fault, game, scored, players, keys, measure, record }) {
  if (fault || !seen) return h("small", sentence(fault) || "Looking into it…");
  const machine = gameOf(game)?.title ?? "Either computer";
  return [
    h("small.cyan", scored ? `${machine} · ${counted(players, "player")}, or a race` : machine),
    keys.length > 0 && h("small", `Keys: ${keys.join(" ")}`),
    record
      ? h("small.yellow", `★ ${measure}: ${record.value} by `, h("bdi", record.name))
      : h("small", scored ? "★ No record yet" : "Score not taught yet"),
  ];
}

/** @param {(name: string) => void} open */
function shelfView(open) {
  /** @param {{target: HTMLInputElement}} event */
  function oninput({ target }) {
    wanted = { words: target.value, start: 0 };
    search(TYPING_MS);
  }
  /** @param {string} arrow @param {string} label @param {number} start */
  function turn(arrow, label, start) {
    const onclick = () => {
      wanted = { words: wanted?.words ?? "", start };
      search();
      document.querySelector(".sheet > .stack")?.scrollTo(0, 0);
    };
    const disabled = start < 0 || start >= (page?.total ?? 0);
    return button(arrow, onclick, { disabled, "aria-label": label });
  }
  /** @param {Item} item */
  const card = (item) =>
    h(
      "button.game",
      {
        key: item.name,
        type: "button",
        "aria-label": item.name,
        title: item.name,
        onclick: () => open(item.name),
      },
      pictureOf(item),
      h("span", h("bdi.white", item.title), factsOf(item)),
    );
  const { words = "", start = 0, total = 0, items = [] } = page ?? {};
  const none = words
    ? "No program has that in its name."
    : "It is empty. The host can put programs in the library folder.";
  return [
    field("Search", { type: "search", value: wanted?.words, maxlength: WORDS_MAX, oninput }),
    h("div.games.shelf", items.map(card)),
    (trouble || !total) && h("p.empty", sentence(trouble) || (page ? none : "Looking…")),
    total > PAGE &&
      h(
        "footer",
        row(
          turn("◀", "Previous page", start - PAGE),
          h("small.fixed", `${start + 1} to ${start + items.length} of ${total}`),
          turn("▶", "Next page", start + PAGE),
        ),
      ),
  ];
}

/** @param {(name: string) => void} open */
export function openShelf(open) {
  [wanted, page, trouble] = [{ words: "", start: 0 }, null, ""];
  search();
  openSheet(
    "The host's shelf",
    () => shelfView(open),
    () => (wanted = null),
  );
}
