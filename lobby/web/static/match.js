// One room: its players, their scores, and what is going on.

import { byId, element, fill, person, sentence } from "./dom.js";
import * as screens from "./screens.js";

const HURRY_S = 10;

let match;

// Where players share a picture, the game gives them colours, and others here would mislead.
function seatRow({ name, score, place, presence, ready }, race) {
  if (!name) return element("li", "free", "Free seat");
  const state = ready ? element("span", "ready", "✓ ready") : element("span", "note", score && score.note);
  const absent = presence && presence !== "here";
  return element(
    "li",
    "",
    element("span", "who", place && element("span", "place", place), race ? person(name) : element("bdi", "", name)),
    element("span", "points", score && score.points),
    state,
    element("span", absent ? `presence ${presence}` : "", absent && presence),
  );
}

export function announce(heading, detail, overPicture = false) {
  const banner = byId("banner");
  banner.hidden = !heading;
  banner.classList.toggle("aloft", overPicture);
  fill(banner, element("strong", "", heading), detail && element("p", "", detail));
}

function headline({ room, seats, outcome, phase, seconds_left: left, screens: count }) {
  if (outcome) {
    const winner = outcome.winners.length === 1 && seats.length > 1 && seats[outcome.winners[0]];
    return [winner ? `${winner.name} wins` : "Game over", sentence(outcome.reason), count > 0];
  }
  if (room.state !== "playing") return ["Waiting", "The match shows here once it starts."];
  if (phase === "countdown") return [String(left || 1), "Get ready"];
  return [phase === "paused" ? "Paused" : "", "", true];
}

export function showStandings(standings) {
  const { room, seats, seconds_left: left, phase, viewers } = standings;
  if (standings.match !== match) screens.reset(standings.screens);
  match = standings.match;
  document.title = `${room.name} - Zedcade`;
  byId("room").textContent = room.name;
  byId("game").textContent = room.title + (room.mode === "race" ? " race" : "");
  const timed = Number.isInteger(left) && phase !== "countdown";
  byId("clock").textContent = timed ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "";
  byId("clock").classList.toggle("hurry", left <= HURRY_S);
  const ranked = [...seats].sort((a, b) => (a.place || 0) - (b.place || 0));
  fill(byId("seats"), ...ranked.map((seat) => seatRow(seat, room.mode === "race")));
  byId("notice").textContent = standings.notice || "";
  byId("audience").textContent = `${viewers + room.spectators} watching`;
  screens.label(seats);
  announce(...headline(standings));
}

export function clear() {
  match = undefined;
  for (const id of ["room", "game", "clock", "seats", "notice", "audience"]) byId(id).textContent = "";
  screens.reset(0);
  announce("");
}

byId("full").hidden = !document.fullscreenEnabled;
byId("full").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
