// A room between matches: its seats, its game, and getting ready.

import { encrypted, gameOf, myPlace, othersIn, owning, send, session } from "../net/session.js";
import { shelveButton, teachButton } from "../programs/profiles.js";
import { h } from "../ui/dom.js";
import { closeSheets, openSheet } from "../ui/overlays.js";
import {
  bar,
  button,
  field,
  form,
  note,
  panel,
  primary,
  row,
  submit,
  toggle,
} from "../ui/widgets.js";
import { few, titleOf } from "../ui/words.js";
import { hostButton } from "./announcement.js";
import { chatView } from "./chat.js";
import { invite } from "./invitations.js";
import { leave } from "./joining.js";
import { isFree } from "./lobby.js";
import { recordButtons } from "./records.js";
import { askToRemove, rotationAdvice, seatsView, turnButton } from "./seats.js";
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
    game.controls?.extended_how && [
      h("h2", "Extended mode"),
      h("small", game.controls.extended_how),
      table(
        Object.entries(game.controls.extended).map(([key, words]) => [
          key,
          words.map((it) => it || "-").join(" · "),
        ]),
      ),
    ],
    h("small", game.credit),
  ]);
}

/** @param {Room} room */
export function chooseWhomToRemove(room) {
  openSheet("Remove someone", () =>
    othersIn(room).map((it) => button(it.name, () => askToRemove(it), { key: it.id })),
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

/** The players whom the next match waits for. @param {Room} room */
const notReady = (room) =>
  room.seats
    .filter((it) => it.person !== null && it.person !== room.owner && !it.ready)
    .map((it) => it.name);

/** What the next match waits for, in words, or "". @param {Room} room */
export function awaited(room) {
  if (room.starting || (!owning() && room.queue.includes(session.me))) return rotationAdvice(room);
  const game = gameOf(room.setup.game);
  const short =
    (game ? modeOf(game, room.setup.mode).least : 0) -
    room.seats.filter((it) => !isFree(it)).length;
  if (short > 0)
    return `It needs ${short} more: ${owning() ? "invite a friend, or add a bot" : "a friend or a bot"}.`;
  if (notReady(room).length)
    return `Waiting for ${few(notReady(room).map((name) => (name === session.name ? "you" : name)))}.`;
  return owning()
    ? ""
    : `Waiting for ${session.people.get(room.owner)?.name ?? "the owner"} to start.`;
}

/** @param {Room} room */
function goButton(room) {
  if (!owning() || (room.starting && myPlace())) return turnButton(room);
  return primary("Start", () => send("start"), { disabled: Boolean(awaited(room)) });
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
        setup.files.profile && h("small.green", "★ It keeps score"),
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
        room.setup.files.program && h("div.row.wrap", teachButton(room), shelveButton(room)),
        seatsView(
          room,
          button("Settings", () => openRoomSettings(room)),
        ),
        h("div.row.wrap", recordButtons(), hostButton()),
      ),
      h("aside.stack", panel("Chat", chatView())),
    ),
    h("footer.go", note(awaited(room) || "All set!"), goButton(room)),
  );
}
