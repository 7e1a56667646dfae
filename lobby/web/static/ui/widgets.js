// The parts that screens are made of.

import { h } from "./dom.js";
import { folded } from "./words.js";

/** @import {Child, Children, Props} from "./dom.js" */

const PEOPLE = ["cyan", "green", "pink", "orange", "blue", "red", "yellow"];
const PAGE = 30;
const QUIET_ZONE = 4;

/** @param {Child} label @param {(event: Event) => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props) =>
  h("button.button", { type: "button", onclick, ...props }, label);

/** @param {Child} label @param {(event: Event) => unknown} onclick @param {Props} [props] */
export const primary = (label, onclick, props) =>
  button(label, onclick, { class: "primary", ...props });

/** @param {Children} children */
export const row = (...children) => h("div.row", children);

/** @param {Children} children */
export const note = (...children) => h("p.note", children);

/** @param {Child} title @param {Children} children */
export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** @param {Child} left @param {Child} title @param {Children} right */
export const bar = (left, title, ...right) =>
  h("header.bar", left, h("h1", { dir: "auto" }, title), right, h("span.stripes"));

export const logo = () => h("img.logo", { src: "logo.png", alt: "Zedcade" });

/** Somebody outside a seat, in the colour that the window gives their name. @param {string} name */
export function person(name) {
  const sum = [...name].reduce((total, char) => total + (char.codePointAt(0) ?? 0), 0);
  return h("bdi", { class: PEOPLE[sum % PEOPLE.length] }, name);
}

/** The style that gives `mark` and `.seated` their colour. @param {number} colour */
export const tint = (colour) => ({ "--seat": `#${colour.toString(16).padStart(6, "0")}` });

/** @param {number} seat */
export const mark = (seat) => h("span.mark", seat + 1);

/** A name with its seat's colour and mark. @param {number} seat @param {number} colour @param {string} name */
export const seated = (seat, colour, name) =>
  h("span.seated", { style: tint(colour) }, mark(seat), h("bdi", name));

/** @param {string} label @param {Props} props */
export const field = (label, props) =>
  h("input.field", {
    "aria-label": label,
    placeholder: label,
    autocomplete: "off",
    dir: "auto",
    ...props,
  });

/** @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit @param {Children} children */
export function form(submit, ...children) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  function onsubmit(event) {
    event.preventDefault();
    submit(
      Object.fromEntries([...new FormData(event.target)].map(([name, it]) => [name, String(it)])),
      event.target,
    );
  }
  return h("form", { onsubmit }, children);
}

/** @param {string} label */
export const submit = (label) => h("button.button.primary", label);

/** @param {string} label @param {boolean} on @param {(on: boolean) => unknown} change */
export const toggle = (label, on, change) =>
  button([h("span", label), h("span.box", on && "✓")], () => change(!on), {
    class: "toggle",
    role: "switch",
    "aria-label": label,
    "aria-checked": String(on),
  });

/**
 * One of several values, with an arrow on each side.
 * @template T
 * @param {string} label
 * @param {T[]} values
 * @param {T} value
 * @param {(value: T) => unknown} change
 * @param {{help?: string, shown?: (value: T) => string}} [how]
 */
export function dial(label, values, value, change, { help = "", shown = String } = {}) {
  /** @param {string} arrow @param {string} word @param {T | undefined} next */
  const step = (arrow, word, next) =>
    button(arrow, () => change(/** @type {T} */ (next)), {
      disabled: next === undefined,
      "aria-label": `${label}: ${word}`,
    });
  const at = values.indexOf(value);
  return h(
    "div.dial",
    h("span", label, help && h("small", help)),
    step("◀", "previous", values[at - 1]),
    h("output", shown(value)),
    step("▶", "next", values[at + 1]),
  );
}

/** @param {string} label @param {(file: File, ...others: File[]) => unknown} chosen */
export function fileButton(label, chosen, multiple = false) {
  /** @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    if (target.files?.[0]) chosen(target.files[0], ...[...target.files].slice(1));
    target.value = ""; // Or the same file could not be chosen twice.
  }
  return h("label.button", label, h("input.unseen", { type: "file", multiple, onchange }));
}

/** A long list, which is searched as you type and shown a page at a time. */
export class Finder {
  query = "";
  shown = PAGE;

  /**
   * @template T
   * @param {T[]} items
   * @param {(item: T) => string} textOf
   * @param {(item: T) => Child} rowOf
   * @param {?() => void} fetchMore Null once the server has no more.
   * @param {string} none
   */
  view(items, textOf, rowOf, fetchMore, none) {
    const words = folded(this.query).split(" ").filter(Boolean);
    /** @param {string} text */
    const wanted = (text) => words.every((word) => text.includes(word));
    const found = words.length ? items.filter((item) => wanted(folded(textOf(item)))) : items;
    if (found.length <= this.shown) fetchMore?.();
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => Object.assign(this, { query: target.value, shown: PAGE });
    return [
      items.length > 0 && field("Search", { type: "search", value: this.query, oninput }),
      h("ul.list", found.slice(0, this.shown).map(rowOf)),
      !found.length &&
        h("p.empty", fetchMore ? "Looking…" : items.length ? "Nothing matches." : none),
      found.length > this.shown && button("More", () => (this.shown += PAGE)),
    ];
  }
}

/** @type {WeakMap<string[], HTMLCanvasElement>} */
const codes = new WeakMap();

/** @param {string[]} rows Of "0" and "1". */
export function qrCode(rows) {
  let canvas = codes.get(rows);
  if (!canvas) {
    codes.set(rows, (canvas = document.createElement("canvas")));
    canvas.width = canvas.height = rows.length + 2 * QUIET_ZONE;
    const pen = canvas.getContext("2d");
    rows.forEach((dots, y) =>
      [...dots].forEach(
        (dot, x) => dot === "1" && pen?.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1),
      ),
    );
  }
  return h("div.qr", { role: "img", "aria-label": "QR code" }, canvas);
}
