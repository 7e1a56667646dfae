// Modules that are fetched when first needed, and files for the player to keep.

import { toast } from "./overlays.js";

const DOWNLOAD_MS = 60_000;

/** @template T @param {Promise<T>} module @param {(module: T) => unknown} use */
export const onceFetched = (module, use) =>
  module.then(use, () => toast("that part of the page did not come: reload it"));

/** @param {string} name @param {Uint8Array<ArrayBuffer>} data */
export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
