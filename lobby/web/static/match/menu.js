// The menu of a match: this device's settings, one's seat, and what the owner can do.

import { TYPED_MAX, type } from "../input/devices.js";
import { hostButton } from "../lobby/announcement.js";
import { invite } from "../lobby/invitations.js";
import { givingUpSeat, leave } from "../lobby/joining.js";
import { insert, mayInsert } from "../lobby/programs.js";
import { chooseWhomToRemove, openHelp, openRoomSettings } from "../lobby/room.js";
import { turnButton, whoWatches } from "../lobby/seats.js";
import {
  gameOf,
  link,
  myPlace,
  othersIn,
  owning,
  send,
  session,
  watchersOf,
} from "../net/session.js";
import { store, stored } from "../net/stored.js";
import { shelveButton } from "../programs/profiles.js";
import { inHeat } from "../tournaments/news.js";
import { h } from "../ui/dom.js";
import { choice, closeSheets, openSheet } from "../ui/overlays.js";
import { button, dial, fileButton, form, note, seated, submit, toggle } from "../ui/widgets.js";

const NOBODY = -1;

export const soundToggle = () => toggle("Sound", stored.sound, (sound) => store({ sound }));

export function fullScreenButton() {
  const flip = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  return document.fullscreenEnabled && choice("Full screen", flip);
}

/** The seats that a watcher could take now. @param {Room} room */
function openSeats(room) {
  if (myPlace() || room.state !== "playing" || room.setup.mode === "race") return [];
  return [...room.seats.keys()].filter((n) => room.seats[n].person === null);
}

/** @param {Room} room */
function chooseSeat(room) {
  const places = room.seats;
  openSheet("Take a seat", () =>
    openSeats(room).map((n) =>
      choice(seated(n, places[n].colour, places[n].name || "Free"), () => send("sit", n)),
    ),
  );
}

/** @param {Room} room */
function chooseHeir(room) {
  /** @param {?number} heir */
  const stand = (heir) => () =>
    givingUpSeat("Give up your seat?", "Give it up", () => send("stand", heir));
  openSheet("Hand over your seat", () => [
    watchersOf(room).map((it) => it.connected && choice(it.name, stand(it.id))),
    choice("To nobody: I will watch", stand(null)),
  ]);
}

/** @param {Room} room @param {Scene} scene */
function chooseWinner(room, scene) {
  openSheet("Who has won?", () => [
    room.rated &&
      h(
        "p.orange",
        "This match is rated: if you end it alone, you lose it to everyone still here.",
      ),
    scene.seats.map(
      (it, n) => it.name && choice(seated(n, it.colour, it.name), () => send("command", "end", n)),
    ),
    choice("Nobody", () => send("command", "end", NOBODY)),
  ]);
}

function openTyping() {
  /** @param {Record<string, string>} values */
  function go({ text }) {
    closeSheets();
    type(text.endsWith("\n") ? text : `${text}\n`);
  }
  const box = {
    name: "text",
    rows: 3,
    maxlength: TYPED_MAX,
    autofocus: true,
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": "Text",
  };
  openSheet("Type or paste", () =>
    form(
      go,
      note("The machine types this at its prompt."),
      h("textarea.field", box),
      submit("Type it"),
    ),
  );
}

/** @param {Scene} scene @param {Controls} controls */
function machineItems(scene, controls) {
  /** @param {string} stick */
  function change(stick) {
    store({ sticks: { ...stored.sticks, [scene.title]: stick } });
    link.send(["stick", stick]);
  }
  return [
    controls.sticks.length > 1 &&
      dial("Pad", controls.sticks, scene.stick, change, { help: "Choose the same in the game" }),
    controls.typed && button("Type or paste…", openTyping),
  ];
}

/** @param {Room} room @param {Scene} scene @param {Game} game */
function matchItems(room, scene, game) {
  const alone = owning() && !room.rated;
  const proposal = myPlace()?.proposal;
  return [
    openSeats(room).length > 0 && button("Take a seat…", () => chooseSeat(room)),
    !myPlace() && turnButton(room),
    myPlace() && scene.mode !== "race" && button("Hand over my seat…", () => chooseHeir(room)),
    owning() && choice(room.paused ? "Resume" : "Pause", () => send("pause", !room.paused)),
    owning() &&
      Object.entries(game.commands)
        .filter(([kind]) => !scene.idle_commands.includes(kind))
        .map(([kind, label]) => choice(label, () => send("command", kind))),
    mayInsert() && fileButton("Put in a tape or disk…", insert, true),
    proposal && choice("Withdraw my proposal", () => send("propose", "")),
    (alone || myPlace()) &&
      proposal !== "adjourn" &&
      choice(alone ? "Adjourn" : "Propose to adjourn", () => send("propose", "adjourn")),
    !alone &&
      myPlace() &&
      proposal !== "end" &&
      choice("Propose to end", () => send("propose", "end")),
    owning() && button("End the match…", () => chooseWinner(room, scene)),
  ];
}

function menuView() {
  const { room, scene } = session;
  const game = scene && gameOf(scene.game);
  const playing = room?.state === "playing" && scene && game;
  return h(
    "div.menu",
    scene?.seat !== null &&
      playing && [
        game.controls && machineItems(scene, game.controls),
        toggle("Controller only", stored.controllerOnly, (controllerOnly) =>
          store({ controllerOnly }),
        ),
        game.controls && toggle("Touch controls", stored.touch, (touch) => store({ touch })),
      ],
    soundToggle(),
    fullScreenButton(),
    game && button("How to play", () => openHelp(game)),
    room && button("Invite", () => invite(room.id)),
    room?.tournament
      ? inHeat()?.organiseButton(room.tournament)
      : playing && matchItems(room, scene, game),
    room && owning() && button("Room settings", () => openRoomSettings(room)),
    room &&
      owning() &&
      othersIn(room).length > 0 &&
      button("Remove someone…", () => chooseWhomToRemove(room)),
    room && shelveButton(room),
    hostButton(),
    choice(room?.tournament ? "To the table" : "Leave the room", leave, "danger"),
  );
}

export const openMenu = () =>
  openSheet(session.room?.name ?? "Menu", () => [
    menuView(),
    h("small", whoWatches(session.room, Infinity)),
  ]);
