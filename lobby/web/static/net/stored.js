// What the browser remembers of its player.

// Servers under different paths of one site are different servers.
const KEY = `zedcade${new URL(".", location.href).pathname.slice(0, -1)}`;

const usual = () => ({
  version: 1,
  secret: newSecret(),
  name: "",
  /** Shared by all tabs, so that scanning the code again leads back to the seat. @type {number[]} */
  token: [],
  sound: true,
  controllerOnly: false,
  touch: matchMedia("(any-pointer: coarse)").matches,
  /** What the pad works, by the program's title. @type {Record<string, string>} */
  sticks: {},
  /** In base64, by the hash of their program. @type {Record<string, string>} */
  profiles: {},
  /** Which computer a listing that suits both is for, oldest first. @type {[string, string][]} */
  machines: [],
});

/** @typedef {ReturnType<typeof usual>} Stored */

export function newSecret() {
  return [...crypto.getRandomValues(new Uint8Array(32))];
}

/** @returns {Partial<Stored>} */
function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}");
  } catch {
    return {}; // Storage is switched off. The player lasts as long as the tab.
  }
}

export const stored = usual();

/** Takes in what other tabs have stored, too. @param {Partial<Stored>} changes */
export function store(changes) {
  Object.assign(stored, read(), changes);
  try {
    localStorage.setItem(KEY, JSON.stringify(stored));
  } catch {
    // As above.
  }
}

store({});
