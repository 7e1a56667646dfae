// The list of rooms, and the leaderboards.

import { byId, element, fill, person } from "./dom.js";

const STATES = { playing: "Live", waiting: "Waiting", finished: "Finished" };

function roomRow(room) {
  const names = room.names.flatMap((name, index) => [index ? ", " : "", person(name)]);
  const facts = [
    `${room.players}/${room.seats} players`,
    room.spectators && `${room.spectators} watching`,
    room.locked && "locked",
    !room.watchable && "no spectators",
  ];
  const row = element(
    room.watchable ? "a" : "div",
    "room",
    element("span", "heading",
      element("bdi", "title", room.name),
      element("span", `state ${room.state}`, STATES[room.state] || room.state)),
    element("span", "heading about",
      element("span", "game", element("bdi", "", room.title), room.mode === "race" && " race"),
      element("span", "facts", facts.filter(Boolean).join(", "))),
    element("span", "names", ...names),
  );
  if (room.watchable) row.href = `#room-${room.id}`;
  return row;
}

export function showRooms(rooms) {
  const live = (room) => room.state === "playing";
  const rows = [...rooms].sort((a, b) => live(b) - live(a) || a.id - b.id).map(roomRow);
  const none = element("p", "empty", "No rooms are open yet. They show here as soon as they are.");
  fill(byId("rooms"), ...(rows.length ? rows : [none]));
}

function boardPanel({ title, measure, variant, leaders }) {
  const rows = leaders.map(({ name, value, note }, index) =>
    element("li", "", element("span", "place", index + 1), person(name),
      element("span", "note", note), element("span", "points", value)));
  return element(
    "section",
    "panel",
    element("div", "heading", element("h2", "", title), element("span", "note", variant || measure)),
    rows.length ? element("ol", "leaders", ...rows) : element("p", "empty", "Nobody yet."),
  );
}

export function showBoards(boards) {
  const none = { title: "Leaderboards", measure: "", leaders: [] };
  fill(byId("boards"), ...(boards.length ? boards : [none]).map(boardPanel));
}
