// The address bar. Tokens are taken out of it at once, and kept for as long as the tab.

const TOKENS = ["invite", "key", "pair", "cert"];

/** @type {Record<string, string>} */
export const tokens = {};

export const route = {
  /** A room to play in. @type {?number} */
  room: null,
  /** A room to watch, with no name. @type {?number} */
  watch: null,
  follow: false,
  match: "",
  /** A tournament to show, or to go back to from a heat or a replay. @type {?number} */
  tournament: null,
  tab: "",
};

/** @param {string} hash */
function show(hash) {
  history.replaceState({ tokens }, "", hash ? `#${hash}` : location.pathname + location.search);
}

export function readRoute() {
  const parts = new URLSearchParams(location.hash.slice(1));
  Object.assign(tokens, history.state?.tokens);
  for (const name of TOKENS) {
    tokens[name] = parts.get(name) ?? tokens[name] ?? "";
    parts.delete(name);
  }
  const hash = parts.toString().replace(/=(&|$)/g, "$1");
  /** @param {RegExp} pattern */
  const number = (pattern) => Number(hash.match(pattern)?.[1]) || null;
  route.room = number(/(?:^|&)room=(\d{1,12})(?:&|$)/);
  route.watch = number(/^room-(\d{1,12})(?:&|$)/);
  route.follow = parts.has("follow");
  route.match = parts.get("match") ?? "";
  route.tournament = number(/(?:^|&)tournament=(\d{1,12})(?:&|$)/);
  route.tab = hash;
  show(hash);
}

/** Goes somewhere in place of here, so that Back does not return. @param {string} hash */
export function redirect(hash) {
  if (location.hash.slice(1) === hash) return;
  show(hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {string} name */
export function forgetToken(name) {
  tokens[name] = "";
  show(location.hash.slice(1));
}

readRoute();
