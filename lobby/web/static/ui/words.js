// Figures and phrases, as they are shown.

export const TICKS_PER_SECOND = 50;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) => text && capital(text) + (/[.?!…]$/.test(text) ? "" : ".");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** With "and 3 more" for those past the `most`. @param {string[]} names */
export const few = (names, most = 3) =>
  listed(
    names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names,
  );

/** @param {number} seconds */
export const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} seconds */
export const lasting = (seconds) =>
  seconds < 5400
    ? counted(Math.max(1, Math.round(seconds / 60)), "minute")
    : counted(Math.round(seconds / 3600), "hour");

/** @param {number} unixTime */
export const date = (unixTime) =>
  new Date(unixTime * 1000).toLocaleString([], {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });

/** @param {{title: string, mode: string}} match */
export const titleOf = ({ title, mode }) => (mode === "race" ? `${title} race` : title);

/** @param {string} text For comparing: without case or accents. */
export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {number} place */
export function ordinal(place) {
  const suffixes = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd" });
  return place + (suffixes[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th");
}
