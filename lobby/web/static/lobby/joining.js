// Getting in to a room and out of it, and keeping the address bar on the room that we are in.

import { forgetToken, redirect, route, tokens } from "../net/route.js";
import { link, myPlace, on, onRefused, send, session, visiting } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, closeSheets, confirm, openSheet, toast } from "../ui/overlays.js";
import { note, primary } from "../ui/widgets.js";
import { sentence } from "../ui/words.js";
import { KNOCK_MS, passwordForm } from "./gate.js";
import { lastMatchIn } from "./records.js";

/** @typedef {{id: number, watch: boolean, knocking: boolean}} Wish */

/** The room that is being asked for. @type {?Wish} */
let wanted = null;
/** Whether it was asked for with a password. */
let guessed = false;
/** No `room` has come since the welcome. */
let arriving = true;
/** Why a watcher has no room to look at. */
export let absence = "";

/** @param {string} password */
function ask(password = "") {
  guessed = password !== "";
  if (wanted) link.send(["join", wanted.id, password, wanted.watch, tokens.key, wanted.knocking]);
}

/** @param {number} id @param {boolean} watch */
export function join(id, watch) {
  [wanted, absence] = [{ id, watch, knocking: false }, ""];
  ask();
}

/** What it costs to give up the seat now, or "". */
export function costOfLeaving() {
  if (session.room?.state !== "playing" || !myPlace()) return "";
  if (session.room.tournament)
    return "Your heat goes on without you. Until it ends, you can take your seat again.";
  return session.room.rated
    ? "This match is rated: if you go, you lose it to everyone who stays. You could propose to adjourn it."
    : "You give up your seat, and the others play on.";
}

/** @param {string} title @param {string} yes @param {() => unknown} act */
export function givingUpSeat(title, yes, act) {
  if (costOfLeaving()) confirm(title, costOfLeaving(), yes, act);
  else act();
}

export function leave() {
  givingUpSeat("Leave the match?", "Leave", () => {
    session.scene = null;
    if (session.room) send("leave");
  });
}

/** Of the room that we are in, if any. A heat's leads back to its tournament. */
function address() {
  const { room } = session;
  const tournament = room ? room.tournament : route.tournament;
  return [room && `room=${room.id}`, tournament && `tournament=${tournament}`]
    .filter(Boolean)
    .join("&");
}

/** Goes to the room that the address names. */
export function followLink() {
  const id = route.watch ?? route.room;
  if (arriving || !link.welcomed || route.follow || route.match) return;
  // A phone that was locked in one heat may wake up in the next.
  if (route.tournament && session.room?.tournament && myPlace()) redirect(address());
  else if (id !== null && id !== session.room?.id && id !== wanted?.id) {
    if (costOfLeaving()) redirect(address());
    givingUpSeat("Go to the other room?", "Go", () => join(id, visiting()));
  } else if (session.room && !visiting() && !wanted) redirect(address());
}

/** @param {string} text */
function giveUp(text) {
  [wanted, absence] = [null, text];
  if (visiting() && (route.follow || !route.tournament)) return;
  if (text) toast(text);
  redirect(address());
}

/** @param {string} trouble */
function askAtTheDoor(trouble) {
  const asked = wanted;
  const knock = () => {
    if (asked) asked.knocking = true;
    ask();
  };
  closeSheetsKeeping(asked);
  openSheet(
    session.rooms.get(asked?.id ?? 0)?.name ?? "Locked",
    () =>
      asked?.knocking
        ? [h("p.waiting", "Waiting for the owner to let you in"), choice("Stop knocking", () => {})]
        : [
            h("p", sentence(trouble) || "This room is locked."),
            passwordForm(ask),
            primary("Knock", knock),
            note("Its owner can let you in, or show you a code to scan."),
          ],
    () => wanted && wanted === asked && giveUp(visiting() ? "this room is locked" : ""),
  );
}

/** @param {?Wish} asked */
function closeSheetsKeeping(asked) {
  wanted = null;
  closeSheets();
  wanted = asked;
}

onRefused("join", (code, text) => {
  const asked = wanted;
  if (!asked) return true;
  if (route.follow) wanted = null;
  else if (code === "knock") setTimeout(() => wanted === asked && ask(), KNOCK_MS);
  else if (code === "password" || code === "ticket" || code === "declined") {
    asked.knocking = false;
    forgetToken("key");
    askAtTheDoor(code === "password" && !guessed ? "" : text);
  } else if (session.rooms.has(asked.id)) giveUp(text);
  else if (route.tournament) giveUp("");
  else {
    closeSheetsKeeping(asked);
    lastMatchIn(asked.id, (match) => {
      wanted = null;
      if (match) redirect(`match=${match.id}`);
      else giveUp("that room has closed");
    });
  }
  return true;
});

on("welcome", () => {
  if (link.pass.length) return; // We are only moving, and what we asked for is asked again.
  arriving = true;
  wanted = null;
});

/** The room in which a seat is held for this player, whose token is gone. */
function roomWithOurSeat() {
  const away = [...session.people.values()].filter(
    (it) => it.name === session.name && !it.connected,
  );
  return away.find((it) => it.room !== null)?.room ?? null;
}

on("room", (/** @type {?Room} */ room, /** @type {string} */ reason) => {
  const before = session.room;
  session.room = room;
  if (room?.id !== before?.id) {
    if (room) wanted = null;
    if (before || !arriving) closeSheets();
    if (room || arriving || before?.tournament || !session.scene?.outcome) session.scene = null;
    session.chat = session.chat.filter((line) => !line.inRoom);
  }
  if (arriving) {
    arriving = false;
    const held = !room && route.room === null && !visiting() && !route.match && roomWithOurSeat();
    if (held) join(held, false);
    else followLink();
  } else if (room) {
    if (room.id !== before?.id && !visiting()) redirect(address());
  } else if (before && !wanted && !route.match) giveUp(reason);
});
