// Modules that are fetched when first needed, and files for the player to keep.

import { toast } from "./overlays.js";

const DOWNLOAD_MS = 60_000;

/** @type {?(() => unknown)[]} */
let unfetched = [];

/** A part of the page that most visits never need. @template T @param {() => T} get */
export function part(get) {
  if (unfetched) unfetched.push(get);
  else queueMicrotask(get);
  return get;
}

/** For a page that may outlive the server that it came from. */
export function fetchEveryPart() {
  Promise.allSettled((unfetched ?? []).map((get) => get()));
  unfetched = null;
}

/** @template T @param {Promise<T>} module @param {(module: T) => unknown} use */
export const onceFetched = (module, use) =>
  module.then(use, () => toast("that part of the page did not come: reload it"));

/** @param {string} name @param {Uint8Array<ArrayBuffer>} data */
export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
