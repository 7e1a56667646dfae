// Looking for someone, or a room, in a lobby too large to read through.

import { link, session } from "../net/session.js";
import { field } from "../ui/widgets.js";

const PEOPLE_READ = 40;
const ROOMS_READ = 12;
const TYPING_MS = 300;

let timer = 0;

/** @param {{target: HTMLInputElement}} event */
function oninput({ target }) {
  session.search = target.value;
  clearTimeout(timer);
  timer = setTimeout(() => link.send(["find", session.search]), TYPING_MS);
}

export const searchBox = () =>
  (session.search || session.counts[0] > PEOPLE_READ || session.counts[1] > ROOMS_READ) &&
  field("Find a room or a person", {
    type: "search",
    value: session.search,
    maxlength: 50,
    oninput,
  });

/** @param {...string} texts */
export function matches(...texts) {
  const text = texts.join(" ").toLowerCase();
  return session.search
    .toLowerCase()
    .split(" ")
    .every((word) => text.includes(word));
}

/** @param {number} shown @param {number} total */
export const share = (shown, total) => (shown < total ? `${shown} of ${total}` : `${shown}`);
