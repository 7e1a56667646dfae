// Choosing a game and its options, for a new room or for the one that we own.

import { gameOf, link, owning, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, closeSheets, openSheet, toast } from "../ui/overlays.js";
import { button, dial, field, fileButton, form, note, row, submit, toggle } from "../ui/widgets.js";
import { capital, counted, sentence } from "../ui/words.js";
import { bring, browse, insert, mayInsert } from "./programs.js";

/** @import {Program} from "./programs.js" */

export const ROOM_NAME_MAX = 40;
const USUAL_SEATS = 4;
const RETRY_MS = 5000;
/** @type {Record<string, string>} */
const MODES = { shared: "one screen", race: "race" };
/** The files that a player may have to hand, apart from those that an option names. @type {Record<string, string>} */
const ROLES = { rom: "ROM", tape: "Tape of saves" };

/** @param {Game} game @param {string} [mode] */
export const modeOf = (game, mode) => game.modes.find((it) => it.mode === mode) ?? game.modes[0];

/** A busy server may not have drawn it in time. @param {{target: HTMLImageElement}} event */
function askAgain({ target }) {
  setTimeout(() => target.isConnected && target.setAttribute("src", target.src), RETRY_MS);
}

/** @param {Game} game */
export const pictureOf = (game) =>
  h("img.picture", {
    src: `api/games/${game.id}.png`,
    alt: "",
    width: 320,
    height: 240,
    onerror: askAgain,
  });

/** @param {GameOption} option @param {string | number} value */
export const valueText = (option, value) =>
  (value === 0 && option.zero) || (value === "" ? "none" : String(value));

/** @param {number} low @param {number} high */
export function range(low, high, stride = 1) {
  return Array.from({ length: Math.ceil((high - low) / stride) + 1 }, (_, step) =>
    Math.min(high, low + step * stride),
  );
}

/** Brings the seats and options within what the mode allows. @param {Setup} setup @param {GameMode} mode */
export function fit(setup, mode) {
  setup.mode = mode.mode;
  setup.seats = Math.max(mode.least, Math.min(mode.most, setup.seats));
  setup.options = Object.fromEntries(
    mode.options.map((it) => [it.key, setup.options[it.key] ?? it.default]),
  );
}

/** @param {Setup} setup @param {GameOption} option */
function optionView(setup, option) {
  const { key, kind, label, help } = option;
  const value = setup.options[key];
  /** @type {(string | number)[]} */
  const values =
    kind === "number"
      ? range(option.low, option.high, option.stride)
      : kind === "file"
        ? ["", ...option.choices]
        : option.choices;
  const all = [...new Set([...values, value])];
  if (kind === "number") all.sort((a, b) => Number(a) - Number(b));
  /** @param {string | number} chosen */
  function change(chosen) {
    setup.options[key] = chosen;
    delete setup.files[key];
  }
  return dial(label, all, value, change, { help, shown: (it) => valueText(option, it) });
}

/** A file that goes with the game, such as a level or a ROM. @param {Setup} setup @param {string} role */
function roleView(setup, role) {
  const label = ROLES[role] ?? capital(role);
  if (role in setup.files && !(role in setup.options))
    return toggle(label, true, () => delete setup.files[role]);
  return fileButton(`${label} from a file…`, (file) =>
    bring(file, role, ({ files }) => {
      Object.assign(setup.files, files);
      if (role in setup.options) setup.options[role] = file.name.replace(/\.\w+$/, "").slice(0, 40);
    }),
  );
}

/** @param {Game} game @param {Setup} setup @param {string} seats Their label. @param {string[]} [hidden] Options' keys. */
export function optionsView(game, setup, seats, hidden = []) {
  const mode = modeOf(game, setup.mode);
  const how = {
    shown: (/** @type {GameMode} */ it) => MODES[it.mode],
    help: mode.mode === "race" ? "A copy each: the best result wins" : "Everyone in the same game",
  };
  return [
    game.modes.length > 1 && dial("Mode", game.modes, mode, (it) => fit(setup, it), how),
    dial(seats, range(mode.least, mode.most), setup.seats, (count) => (setup.seats = count)),
    mode.options.map((option) => !hidden.includes(option.key) && optionView(setup, option)),
    game.roles
      .filter((role) => role in ROLES || role in setup.options)
      .map((role) => roleView(setup, role)),
  ];
}

/** How many people might want a seat. */
const peopleHere = () =>
  [...session.people.values()].filter((it) => it.name && it.room === (session.room?.id ?? null))
    .length;

/** A race with the program's profile, or plain play. @param {Game} game @param {Setup} setup @param {Program} program @param {boolean} scored */
function keepScore(game, setup, program, scored) {
  const race = scored ? program.setup : null;
  setup.files = { ...(race ?? program).files };
  setup.options = { ...race?.options };
  fit(setup, modeOf(game, race?.mode));
}

/** @param {Game} game @param {Setup} setup @param {Program} program */
function scoreView(game, setup, program) {
  /** @param {Program} scored */
  const take = (scored) => keepScore(game, setup, Object.assign(program, scored), true);
  return [
    program.setup &&
      toggle("Race for score", "profile" in setup.files, (on) =>
        keepScore(game, setup, program, on),
      ),
    fileButton("Profile from a file…", (file) => bring(file, "profile", take)),
    program.elsewhere && choice(`Run it on the ${program.elsewhere[0]}`, program.elsewhere[1]),
  ];
}

/** @param {Game} game @param {Setup} setup @param {Program} [program] If it has just been chosen. */
function openOptions(game, setup, program) {
  const room = { name: "", locked: false, watchable: true };
  function done() {
    if (!session.room)
      return send("create", setup, room.name.trim(), "", room.watchable, room.locked);
    send("configure", setup);
    closeSheets();
  }
  fit(setup, modeOf(game, setup.mode));
  let { mode } = setup;
  openSheet(setup.title, () => {
    if (mode !== setup.mode) {
      setup.seats = Math.max(setup.seats, peopleHere());
      fit(setup, modeOf(game, (mode = setup.mode)));
    }
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => (room.name = target.value);
    return form(
      done,
      program?.notes.map((text) => note(sentence(text))),
      h(
        "div.options",
        program?.files.program && scoreView(game, setup, program),
        optionsView(game, setup, "Seats"),
        !session.room && [
          field("Name the room", { maxlength: ROOM_NAME_MAX, value: room.name, oninput }),
          toggle("Locked: by invitation", room.locked, (locked) => (room.locked = locked)),
          toggle("Others may watch", room.watchable, (watchable) => (room.watchable = watchable)),
        ],
      ),
      h("footer", submit(session.room ? "Use these" : "Open the room")),
    );
  });
}

/** @param {Program} program */
function propose(program) {
  const { game: id, title, files, setup: race } = program;
  const game = gameOf(id);
  if (!game) return;
  const crowd = session.room && peopleHere() > modeOf(game).most;
  const mode = race || crowd ? "race" : "";
  const seats = Math.max(USUAL_SEATS, peopleHere());
  const options = { ...race?.options };
  openOptions(
    game,
    { game: id, mode, seats, options, files: { ...(race?.files ?? files) }, title },
    program,
  );
}

/** @param {Setup} setup */
export function changeOptions(setup) {
  const game = gameOf(setup.game);
  if (game)
    openOptions(game, { ...setup, options: { ...setup.options }, files: { ...setup.files } });
}

/** @param {Game} game @param {typeof propose} chosen */
function gameCard(game, chosen) {
  const [least, most] = [
    Math.min(...game.modes.map((it) => it.least)),
    Math.max(...game.modes.map((it) => it.most)),
  ];
  return h(
    "button.game",
    {
      type: "button",
      "aria-label": game.title,
      onclick: () => chosen({ game: game.id, title: game.title, files: {}, notes: [] }),
    },
    pictureOf(game),
    h(
      "span",
      h("span.white", game.title),
      h("small", game.blurb),
      h("small.cyan", `${least} to ${counted(most, "player")}`),
    ),
  );
}

/** @param {typeof propose} chosen */
export function gamesView(chosen) {
  return [
    h(
      "div.games",
      session.games.map((game) => gameCard(game, chosen)),
    ),
    h(
      "footer",
      row(
        fileButton("Open a file", (...files) => bring(files, null, chosen), true),
        button("Library", () => browse(chosen)),
      ),
    ),
  ];
}

export const chooseGame = () => openSheet("Choose a game", () => gamesView(propose));

addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault(); // Or the browser would leave the game, to show the file.
  const room = session.room;
  if (mayInsert()) insert(...files);
  else if (link.welcomed && (!room || (owning() && room.state !== "playing")))
    bring(files, null, propose);
  else toast("to play a file, drop it on the lobby or on your own room");
});
