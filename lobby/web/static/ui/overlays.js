// What lies over a screen: sheets, which wait for an answer, and toasts, which do not.

import { h, redraw } from "./dom.js";
import { button, row } from "./widgets.js";
import { sentence } from "./words.js";

/** @import {Child} from "./dom.js" */

const TOAST_MS = 5000;

/** @type {{title: string, view: () => Child, closed?: () => void}[]} */
const sheets = [];
/** @type {Map<string, number>} */
const toasts = new Map();

export const sheetIsOpen = () => sheets.length > 0;

/** @param {string} title @param {() => Child} view @param {() => void} [closed] */
export function openSheet(title, view, closed) {
  sheets.push({ title, view, closed });
  redraw();
}

export function closeSheet() {
  sheets.pop()?.closed?.();
  redraw();
}

export function closeSheets() {
  while (sheets.length) closeSheet();
}

/** @param {string} title Of the one that is to be on top. */
export function closeSheetsAbove(title) {
  while (sheets.length && sheets.at(-1)?.title !== title) closeSheet();
}

/** A button that closes every sheet, and then acts. @param {Child} label @param {() => unknown} act @param {string} [look] */
export function choice(label, act, look) {
  const onclick = () => {
    closeSheets();
    act();
  };
  return button(label, onclick, { class: look });
}

/** @param {string} title @param {string} text @param {string} yes @param {() => unknown} act */
export function confirm(title, text, yes, act) {
  openSheet(title, () => [
    h("p", text),
    row(button("Cancel", closeSheet), choice(yes, act, "danger")),
  ]);
}

/** @param {string} text */
export function toast(text) {
  clearTimeout(toasts.get(text));
  const expire = () => {
    toasts.delete(text);
    redraw();
  };
  toasts.set(text, setTimeout(expire, TOAST_MS));
  redraw();
}

export function sheetView() {
  const sheet = sheets.at(-1);
  if (!sheet) return null;
  /** @param {Event} event */
  const onclick = (event) => event.target === event.currentTarget && closeSheet();
  return h(
    "div.shade",
    { key: sheet, onclick },
    h(
      "section.sheet.panel",
      {
        role: "dialog",
        "aria-modal": "true",
        "aria-label": sheet.title,
        tabindex: -1,
        autofocus: true,
      },
      h(
        "header",
        h("h2", { dir: "auto" }, sheet.title),
        button(sheets.length > 1 ? "Back" : "Close", closeSheet),
      ),
      h("div.stack", sheet.view()),
    ),
  );
}

export const toastsView = () =>
  [...toasts.keys()].slice(-3).map((text) => h("p.toast", { role: "alert" }, sentence(text)));
