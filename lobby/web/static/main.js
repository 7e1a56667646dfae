// Which view is up, and keeping it going through passwords, closed rooms and lost links.

import { Refusal, get, setPassword, watch } from "./api.js";
import { byId, sentence, show } from "./dom.js";
import { showBoards, showRooms } from "./lobby.js";
import { announce, clear, showStandings } from "./match.js";
import { paint } from "./screens.js";

const POLL_MS = 2000;
const RESULT_MS = 8000; // For which a result stays up before the next match is sought.

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

function complain(text) {
  byId("trouble").hidden = !text;
  byId("trouble").textContent = text;
}

async function lobby(signal) {
  const server = await get("server", signal);
  byId("server").textContent = server.name;
  document.title = `${server.name} - Zedcade`;
  for (let round = 0; ; round++) {
    showRooms(await get("rooms", signal));
    if (round % 3 === 0) showBoards(await get("leaderboards", signal));
    complain("");
    show("lobby");
    await sleep(POLL_MS);
  }
}

function room(id, signal, stay = () => true) {
  const standings = (latest) => {
    complain("");
    show("match");
    showStandings(latest);
    return stay(latest);
  };
  return watch(id, signal, standings, paint);
}

// For a television: whichever open match has the most people, then the next.
async function follow(signal) {
  const open = (await get("rooms", signal)).filter((r) => r.state === "playing" && r.watchable && !r.locked);
  const [best] = open.sort((a, b) => b.players + b.spectators - a.players - a.spectators);
  if (best) {
    let playedAt = Date.now();
    await room(best.id, signal, (standings) => {
      if (standings.room.state === "playing") playedAt = Date.now();
      return Date.now() - playedAt < RESULT_MS;
    });
  } else {
    complain("");
    show("match");
    clear();
    byId("room").textContent = "Following the action";
    announce("Stand by", "The next match shows here once it starts.");
    await sleep(POLL_MS);
  }
}

function ask(refusal, key, signal) {
  const [form, field] = [document.querySelector("#gate form"), byId("password")];
  setPassword(key, ""); // Sent again, a wrong one would use up this address's guesses.
  byId("question").textContent = sentence(refusal.message);
  byId("give-up").hidden = key === "server";
  field.value = "";
  complain("");
  show("gate");
  field.focus();
  return new Promise((answered) => {
    signal.addEventListener("abort", answered, { once: true });
    form.onsubmit = (event) => {
      event.preventDefault();
      setPassword(key, field.value);
      answered();
    };
  });
}

async function run(signal) {
  const [, id] = location.hash.match(/^#room-(\d{1,12})$/) || [];
  while (!signal.aborted) {
    try {
      await (id ? room(id, signal) : location.hash === "#follow" ? follow(signal) : lobby(signal));
    } catch (error) {
      if (signal.aborted) return;
      const code = error instanceof Refusal && error.code;
      if (code === "password" || (code === "room-password" && id)) {
        await ask(error, code === "password" ? "server" : id, signal);
      } else if (id && (code === "missing" || code === "private")) {
        complain("");
        show("match");
        byId("audience").textContent = "";
        // A room that closes as its match ends leaves the result up.
        if (!byId("banner").classList.contains("aloft") || byId("banner").hidden) {
          announce("Closed", sentence(error.message));
        }
        return;
      } else {
        complain(code ? sentence(error.message) : "The server does not answer. Trying again…");
        await sleep(POLL_MS);
      }
    }
  }
}

let current = new AbortController();

// A page that is out of sight asks for nothing, so the server draws nothing for it.
function restart() {
  current.abort();
  current = new AbortController();
  if (!document.hidden) run(current.signal);
}

addEventListener("hashchange", () => {
  clear();
  restart();
});
document.addEventListener("visibilitychange", restart);
restart();
