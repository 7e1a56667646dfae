// A room between matches: its seats, its game, and getting ready.

import {
  encrypted,
  gameOf,
  myPlace,
  othersIn,
  owning,
  send,
  session,
  watchersOf,
} from "../net/session.js";
import { h } from "../ui/dom.js";
import { closeSheets, confirm, openSheet } from "../ui/overlays.js";
import {
  bar,
  button,
  field,
  form,
  mark,
  note,
  panel,
  person,
  primary,
  row,
  submit,
  tint,
  toggle,
} from "../ui/widgets.js";
import { listed, titleOf } from "../ui/words.js";
import { chatView } from "./chat.js";
import { invite } from "./invitations.js";
import { leave } from "./joining.js";
import { isFree } from "./lobby.js";
import { ROOM_NAME_MAX, changeOptions, chooseGame, modeOf, pictureOf, valueText } from "./setup.js";

/** @param {Game} game */
export function openHelp(game) {
  /** @param {string[][]} pairs */
  const table = (pairs) =>
    h(
      "dl",
      pairs.map(([term, meaning]) => [h("dt", term), h("dd", meaning)]),
    );
  openSheet(game.title, () => [
    h("p", game.guide || game.blurb),
    table(game.legend),
    h("h2", "On a keyboard"),
    table(game.keys),
    h("small", game.credit),
  ]);
}

/** @param {Room} room */
export function chooseWhomToRemove(room) {
  /** @param {Person} it */
  const remove = (it) =>
    confirm(`Remove ${it.name}?`, "They cannot come back to this room.", "Remove", () =>
      send("remove", it.id),
    );
  openSheet("Remove someone", () =>
    othersIn(room).map((it) => button(it.name, () => remove(it), { key: it.id })),
  );
}

/** @param {Room} room */
export function openRoomSettings(room) {
  let locked = room.locked;
  /** @param {Record<string, string>} values */
  function save({ name, password }) {
    const unlock = room.locked && !locked;
    const lock = locked && !room.locked && !password;
    send("settings", name.trim(), unlock ? "" : password || null, lock || null);
    closeSheets();
  }
  openSheet("This room", () => [
    form(
      save,
      field("The room's name", {
        name: "name",
        value: room.name,
        required: true,
        maxlength: ROOM_NAME_MAX,
      }),
      toggle("Locked: by invitation", locked, (it) => (locked = it)),
      encrypted &&
        locked &&
        field("A password too, if you like", {
          name: "password",
          type: "password",
          autocomplete: "new-password",
        }),
      submit("Save"),
    ),
    othersIn(room).length > 0 && button("Remove someone…", () => chooseWhomToRemove(room)),
  ]);
}

/** @param {Room} room @param {Place} place @param {number} seat */
function seatView(room, place, seat) {
  const mine = place.person === session.me;
  const away = place.person !== null && session.people.get(place.person)?.connected === false;
  const state = away
    ? h("small.red", "away")
    : place.person === room.owner
      ? h("small.yellow", "★ owner")
      : place.ready && h("small.green", "✓ ready");
  return h(
    "li.seat",
    {
      style: tint(place.colour),
      class: mine ? "mine" : place.ghost ? "ghost" : isFree(place) && "free",
    },
    h("span.seated", mark(seat), h("bdi", isFree(place) ? "Free" : place.name)),
    state,
    place.ghost && h("small", "a recorded run"),
    isFree(place) && button("Sit", () => send("sit", seat)),
    owning() &&
      place.person === null &&
      !place.ghost &&
      button(place.bot ? "Remove" : "Add bot", () => send("bot", seat, !place.bot)),
    mine && (room.watchable || owning()) && button("Stand", () => send("stand")),
  );
}

/** The players whom the next match waits for. @param {Room} room */
const notReady = (room) =>
  room.seats
    .filter((it) => it.person !== null && it.person !== room.owner && !it.ready)
    .map((it) => it.name);

/** What the next match waits for, in words, or "". @param {Room} room */
export function awaited(room) {
  const game = gameOf(room.setup.game);
  const short =
    (game ? modeOf(game, room.setup.mode).least : 0) -
    room.seats.filter((it) => !isFree(it)).length;
  if (short > 0)
    return `It needs ${short} more: ${owning() ? "invite a friend, or add a bot" : "a friend or a bot"}.`;
  if (notReady(room).length)
    return `Waiting for ${listed(notReady(room).map((name) => (name === session.name ? "you" : name)))}.`;
  return owning()
    ? ""
    : `Waiting for ${session.people.get(room.owner)?.name ?? "the owner"} to start.`;
}

/** @param {Room} room */
function goButton(room) {
  const place = myPlace();
  if (owning()) return primary("Start", () => send("start"), { disabled: Boolean(awaited(room)) });
  if (!place) return null;
  return place.ready
    ? button("✓ Ready", () => send("ready", false))
    : primary("Ready", () => send("ready", true));
}

/** @param {Room} room */
export function gameView({ setup }) {
  const game = gameOf(setup.game);
  if (!game) return null;
  const options = modeOf(game, setup.mode)
    .options.filter((it) => setup.options[it.key] !== "")
    .map((it) => `${it.label} ${valueText(it, setup.options[it.key])}`);
  return h(
    "section.panel",
    h(
      "div.game",
      pictureOf(game),
      h(
        "span",
        h("h2", { dir: "auto" }, titleOf(setup)),
        h("small", options.join(" · ") || game.blurb),
      ),
    ),
    row(
      owning() && [button("Game", chooseGame), button("Options", () => changeOptions(setup))],
      button(owning() ? "Help" : "How to play", () => openHelp(game)),
    ),
  );
}

/** @param {Room} room */
export function roomView(room) {
  const watchers = [...(myPlace() ? [] : [session.name]), ...watchersOf(room).map((it) => it.name)];
  return h(
    "main.waiting-room",
    bar(
      button("◀ Leave", leave),
      room.name,
      button("Invite", () => invite(room.id)),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        gameView(room),
        h(
          "section.panel",
          h(
            "ol.list",
            room.seats.map((place, seat) => seatView(room, place, seat)),
          ),
          watchers.length > 0 && h("p.names", h("span.note", "Watching:"), watchers.map(person)),
          owning() && button("Settings", () => openRoomSettings(room)),
        ),
      ),
      h("aside.stack", panel("Chat", chatView())),
    ),
    h("footer.go", note(awaited(room) || "All set!"), goButton(room)),
  );
}
