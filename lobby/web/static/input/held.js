// The keys that are down, whichever finger, keyboard or gamepad holds them.

import { link, on } from "../net/session.js";

/** For each key, who holds it. @type {Map<string, Set<unknown>>} */
const holders = new Map();

/**
 * @param {"key" | "machine"} kind A computer's key, or one of the emulated machine's own.
 * @param {string} name
 * @param {unknown} holder
 * @param {boolean} down
 */
export function hold(kind, name, holder, down) {
  const all = holders.get(`${kind} ${name}`) ?? new Set();
  holders.set(`${kind} ${name}`, all);
  const before = all.size > 0;
  if (down) all.add(holder);
  else all.delete(holder);
  if (before !== all.size > 0) link.send([kind, name, down]);
}

/** @param {"key" | "machine"} kind @param {string} name @param {unknown} [holder] */
export function isHeld(kind, name, holder) {
  const all = holders.get(`${kind} ${name}`);
  return Boolean(holder === undefined ? all?.size : all?.has(holder));
}

export function releaseAll() {
  if ([...holders.values()].some((all) => all.size)) link.send(["release"]);
  holders.clear();
}

/** A new connection knows of no keys, and takes them once it shows a match. */
let untold = false;

on("welcome", () => (untold = true));

on("scene", (scene) => {
  if (!scene || !untold) return;
  untold = false;
  for (const [key, all] of holders) if (all.size) link.send([...key.split(/ (.*)/, 2), true]);
});

addEventListener("blur", releaseAll);
addEventListener("pagehide", releaseAll);
document.addEventListener("visibilitychange", releaseAll);
