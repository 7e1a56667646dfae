// The server's routes. docs/web.md describes them.

const STANDINGS = 255;
const SILENCE_MS = 12000;

export class Refusal extends Error {
  constructor({ code, error }) {
    super(error);
    this.code = code;
  }
}

// By "server" or a room's id. They last as long as the tab, where the browser allows that.
const passwords = new Map();

export function setPassword(key, password) {
  passwords.set(key, password);
  try {
    sessionStorage.setItem(`password-${key}`, password);
  } catch (_) { /* The map will do. */ }
}

function password(key) {
  try {
    return passwords.get(key) || sessionStorage.getItem(`password-${key}`) || "";
  } catch (_) {
    return "";
  }
}

// Runs `use(response, heard)`, and gives up if `signal` fires or `heard` is not called for long.
async function request(path, signal, room, use) {
  const headers = {};
  if (password("server")) headers.Authorization = `Bearer ${encodeURIComponent(password("server"))}`;
  if (room && password(room)) headers["Zedcade-Room-Password"] = encodeURIComponent(password(room));
  const link = new AbortController();
  const abort = () => link.abort();
  let timer;
  const heard = () => {
    clearTimeout(timer);
    timer = setTimeout(abort, SILENCE_MS);
  };
  if (signal.aborted) abort();
  signal.addEventListener("abort", abort);
  heard();
  try {
    const response = await fetch(`api/${path}`, { headers, signal: link.signal });
    if (!response.ok) throw new Refusal(await response.json());
    return await use(response, heard);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    abort();
  }
}

export const get = (path, signal) => request(path, signal, null, (response) => response.json());

// Until the room closes, or `standings` returns false.
export function watch(room, signal, standings, picture) {
  return request(`rooms/${room}/watch`, signal, room, async (response, heard) => {
    const reader = response.body.getReader();
    let held = new Uint8Array(0);
    for (;;) {
      const { value, done } = await reader.read();
      if (done) return;
      heard();
      const joined = new Uint8Array(held.length + value.length);
      joined.set(held);
      joined.set(value, held.length);
      held = joined;
      while (held.length >= 4) {
        const end = 4 + new DataView(held.buffer, held.byteOffset).getUint32(0);
        if (held.length < end) break;
        const [part, body] = [held[4], held.subarray(5, end)];
        held = held.subarray(end);
        if (part !== STANDINGS) picture(part, body);
        else if (standings(JSON.parse(new TextDecoder().decode(body))) === false) return;
      }
    }
  });
}
