// A real keyboard and gamepads, by the names of shared/input/keys.py.

import { link, screens } from "../net/session.js";
import { redraw } from "../ui/dom.js";
import { closeSheet, sheetIsOpen } from "../ui/overlays.js";
import { hold, releaseAll } from "./held.js";

/** @typedef {{shortcuts: Record<string, () => unknown>, playing: boolean, typed: boolean}} Listener */

/** The match that has the keys. @type {?Listener} */
let listener = null;

/** @param {?Listener} next */
export function giveKeysTo(next) {
  if (listener?.playing && !next?.playing) releaseAll();
  listener = next;
}

const SHIFTED = '~!@#$%^&*()_+{}|:"<>?';
const UNSHIFTED = "`1234567890-=[]\\;',./";
/** @type {Record<string, string>} */
const NAMES = { " ": "SPACE", Enter: "RETURN", Shift: "SHIFT", Control: "CTRL", Alt: "ALT" };

/** By what is printed on it, whatever Shift does. @param {KeyboardEvent} event */
function nameOf({ key, code }) {
  const [, place, what] = code.match(/^(Digit|Numpad|Key)(\w)$/) ?? [];
  if (place === "Numpad") return `NUM_${what}`;
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (place === "Digit" || (place && !/^[!-~]$/.test(key))) return what;
  if (["Shift", "Control", "Alt"].includes(key))
    return (code.endsWith("Right") ? "R" : "L") + NAMES[key];
  if (key.length === 1 && SHIFTED.includes(key)) return UNSHIFTED[SHIFTED.indexOf(key)];
  return NAMES[key] ?? key.replace("Arrow", "").toUpperCase();
}

/** The name that each key had when it went down. @type {Map<string, string>} */
const pressed = new Map();

addEventListener("keydown", (event) => {
  screens.unlockSound();
  const name = nameOf(event);
  if (name === "ESCAPE" && sheetIsOpen()) return closeSheet();
  if (!listener || event.metaKey) return;
  const shortcut = listener.shortcuts[name];
  const browsers =
    /^F(1\d|[4-9])$/.test(name) || (event.ctrlKey && (!listener.typed || name === "V"));
  if (!shortcut && (!listener.playing || browsers || name === "TAB")) return;
  event.preventDefault();
  if (shortcut) {
    if (!event.repeat) shortcut();
    return redraw();
  }
  if (!pressed.has(event.code) || !event.repeat) pressed.set(event.code, name);
  if (!event.repeat) hold("key", name, event.code, true);
  const altGr = event.getModifierState("AltGraph");
  if (listener.typed && [...event.key].length === 1 && (altGr || !event.ctrlKey))
    link.send(["text", event.key]);
});

addEventListener("keyup", (event) => {
  const name = pressed.get(event.code);
  if (!name) return;
  if (listener?.playing) event.preventDefault(); // Or Alt would open the browser's menu.
  pressed.delete(event.code);
  hold("key", name, event.code, false);
});

addEventListener("paste", (event) => {
  if (listener?.playing && listener.typed) type(event.clipboardData?.getData("text") ?? "");
});

export const TYPED_MAX = 15_000; // Characters that surely fit in a message.

/** @param {string} text */
export const type = (text) => link.send(["text", text.slice(0, TYPED_MAX)]);

// In the order of the standard mapping.
const BUTTONS =
  "A B X Y LEFTSHOULDER RIGHTSHOULDER LEFTTRIGGER RIGHTTRIGGER BACK START LEFTSTICK RIGHTSTICK UP DOWN LEFT RIGHT".split(
    " ",
  );
const PUSHED = 0.5;

/** @type {Set<string>} */
let padsHold = new Set();
let polling = false;

/** Outside play, a gamepad walks through the buttons. @param {string} name */
function inMenus(name) {
  const stops = /** @type {HTMLElement[]} */ ([
    ...document.querySelectorAll("a, input, button:enabled"),
  ]).filter((it) => it.offsetParent && !it.closest("[inert]"));
  const at = stops.findIndex((it) => it === document.activeElement);
  if (name === "PAD_DOWN" || name === "PAD_RIGHT") stops[(at + 1) % stops.length]?.focus();
  else if (name === "PAD_UP" || name === "PAD_LEFT") stops.at(Math.max(at, 0) - 1)?.focus();
  else if (name === "PAD_A") stops[at]?.click();
  else if (name === "PAD_B" || name === "PAD_START") closeSheet();
}

function poll() {
  const pads = navigator.getGamepads().filter((pad) => pad !== null);
  const now = new Set(
    pads.flatMap(({ buttons, axes: [x, y] }) => {
      const stick = { LEFT: -x, RIGHT: x, UP: -y, DOWN: y };
      const pushed = Object.entries(stick).flatMap(([name, far]) => (far > PUSHED ? name : []));
      return [...BUTTONS.filter((_, n) => buttons[n]?.pressed), ...pushed].map(
        (name) => `PAD_${name}`,
      );
    }),
  );
  for (const name of padsHold) if (!now.has(name)) hold("key", name, "gamepad", false);
  for (const name of now) {
    if (padsHold.has(name)) continue;
    if (listener?.shortcuts[name]) listener.shortcuts[name]();
    else if (listener?.playing) hold("key", name, "gamepad", true);
    else inMenus(name);
    redraw();
  }
  padsHold = now;
  polling = pads.length > 0;
  if (polling) requestAnimationFrame(poll);
}

// A browser that keeps gamepads for secure pages never sends this.
addEventListener("gamepadconnected", () => polling || poll());
