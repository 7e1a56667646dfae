// A match, for someone who plays in it or watches from its room.

import { giveKeysTo } from "../input/devices.js";
import { releaseAll } from "../input/held.js";
import { entered, extraKey, fire, keyboard, keyboardAdvice, orders, pad } from "../input/touch.js";
import { chatLine, chatView } from "../lobby/chat.js";
import { leave } from "../lobby/joining.js";
import { awaited, openHelp } from "../lobby/room.js";
import { rotationAdvice, turnButton, whoWatches } from "../lobby/seats.js";
import { gameOf, link, myPlace, on, owning, send, session } from "../net/session.js";
import { stored } from "../net/stored.js";
import { lessonIn } from "../programs/profiles.js";
import { inHeat } from "../tournaments/news.js";
import { h, redraw } from "../ui/dom.js";
import { openSheet, sheetIsOpen } from "../ui/overlays.js";
import { button, note, primary, row, tint } from "../ui/widgets.js";
import { listed, titleOf } from "../ui/words.js";
import { openMenu } from "./menu.js";
import { orderButtons, recapButton, reviewNotice } from "./recap.js";
import { stageView } from "./stage.js";
import { resultOf, roster, situation, timeLeft } from "./standings.js";

const CHAT_SHOWN_MS = 6000;
const EXTRAS_BESIDE_FIRE = 2;
// A thumb that is still on Fire must not press whatever takes its place.
const RESULT_GUARD_MS = 700;
const ADVICE_SHOWN_MS = 10_000;

let keysShown = false;
/** The match whose result has been put away, to get back to the room. */
let dismissed = "";
/** The match that has been told which stick this player likes. */
let stickChosenFor = "";
let ended = { match: "", at: 0 };
/** Whether the owner has asked for a rematch, which waits for the others. */
let rematchAfter = "";
/** When this player was told of their slow link, which they are once. @type {?number} */
let advisedAt = null;

on("chat", () => setTimeout(redraw, CHAT_SHOWN_MS));
on("welcome", () => (stickChosenFor = ""));
on("scene", (/** @type {?Scene} */ scene) => {
  if (scene?.outcome && ended.match !== scene.match) {
    ended = { match: scene.match, at: Date.now() };
    setTimeout(redraw, RESULT_GUARD_MS + 1);
  }
  if (!scene || scene.seat === null || scene.outcome || stickChosenFor === scene.match) return;
  [stickChosenFor, keysShown] = [scene.match, false];
  const stick = stored.sticks[scene.title];
  if (gameOf(scene.game)?.controls?.sticks.includes(stick)) link.send(["stick", stick]);
});

/** The match to show in place of the room or the lobby, if any. */
export function matchOnShow() {
  const { room, scene } = session;
  if (!scene || scene.replay || scene.match === dismissed) return null;
  return (room ? room.state !== "waiting" : scene.outcome) ? scene : null;
}

const openChat = () => openSheet("Chat", () => chatView(true));

function flipKeys() {
  releaseAll();
  keysShown = !keysShown;
}

/** @param {Scene} scene @param {?Controls} controls */
function controlsView(scene, controls) {
  if (!controls) return orders(orderButtons(scene));
  const more = controls.layout.length > 0 || controls.extras.length > EXTRAS_BESIDE_FIRE;
  const flip = more && button(keysShown ? "Pad" : "Keys", flipKeys, { class: "flip" });
  if (keysShown) return { keys: keyboard(controls), flip };
  if (!stored.touch) return { flip };
  const extras = controls.extras.slice(0, EXTRAS_BESIDE_FIRE).map(extraKey);
  return { left: pad(), right: h("div.triggers", extras, controls.fire && fire()), flip };
}

/** Something that this player can answer with one tap. @param {Scene} scene */
function offer({ seat, seats }) {
  const proposers = session.room?.seats.filter((it) => it.proposal) ?? [];
  const what = proposers.find((it) => it.proposal !== myPlace()?.proposal)?.proposal;
  if (seat === null || !myPlace()) return null;
  if (seats[seat].presence === "bot")
    return [h("span", "A bot plays for you"), primary("Take over", () => send("sit", seat))];
  if (session.room?.paused && owning())
    return [h("span", "Paused"), primary("Resume", () => send("pause", false))];
  if (!what)
    return proposers.length > 0 && h("span", `You have proposed to ${myPlace()?.proposal}`);
  const names = proposers.filter((it) => it.proposal === what).map((it) => it.short);
  return [
    h("span", `${listed(names)} would ${what}`),
    primary("Agree", () => send("propose", what)),
  ];
}

/** The window runs ahead of the server, and the page must wait for it. @param {Scene} scene */
function slowLinkAdvice({ seat, seats, phase }) {
  if (seat === null || phase !== "running" || ![1, 2].includes(seats[seat].bars ?? 0)) return "";
  if (advisedAt === null) setTimeout(redraw, ADVICE_SHOWN_MS + 1);
  advisedAt ??= Date.now();
  return Date.now() - advisedAt < ADVICE_SHOWN_MS
    ? "Slow link: Zedcade's window would feel quicker"
    : "";
}

/** @param {Scene} scene @param {string} words */
function statusView(scene, words) {
  const line = session.chat.at(-1);
  const said = line && !line.byHost && Date.now() - line.at < CHAT_SHOWN_MS && chatLine(line);
  const plan = scene.entered.length > 0 && !scene.sealed && entered(scene);
  const idle = words ? h("span", words) : h("span.note", whoWatches(session.room, 2));
  return h("div.status", reviewNotice(scene) || offer(scene) || said || plan || idle);
}

/** @param {Scene} scene */
function afterwards(scene) {
  const { room } = session;
  const props = { inert: Date.now() - ended.at < RESULT_GUARD_MS };
  if (!room)
    return h(
      "div.afterwards",
      props,
      resultOf(scene),
      note("The room has closed."),
      primary("Back to the lobby", leave),
    );
  if (room.tournament)
    return h("div.afterwards", props, resultOf(scene), primary("To the table", leave));
  const back = button("To the room", () => (dismissed = scene.match));
  if (room.rotation !== "off")
    return h(
      "div.afterwards",
      props,
      resultOf(scene),
      h("small", room.starting ? rotationAdvice(room) : "The seats change in a moment."),
      row((room.starting || !myPlace()) && turnButton(room), back),
    );
  const asked = myPlace()?.ready || rematchAfter === scene.match;
  const rematch = () => {
    send("rematch");
    if (!myPlace()) rematchAfter = scene.match;
  };
  return h(
    "div.afterwards",
    props,
    resultOf(scene),
    asked && h("small", awaited(room)),
    row(
      (owning() || myPlace()) &&
        primary(asked ? "✓ Ready" : "Rematch", rematch, { disabled: asked }),
      back,
    ),
  );
}

/** @param {Scene} scene */
export function matchView(scene) {
  const game = gameOf(scene.game);
  const playing = scene.seat !== null && !scene.outcome;
  /** @type {Partial<Record<"left" | "right" | "keys" | "flip", import("../ui/dom.js").Child>>} */
  const { left, right, keys, flip } = playing && game ? controlsView(scene, game.controls) : {};
  const lesson = lessonIn(scene);
  if (lesson?.question) {
    giveKeysTo(null);
    return lesson.question;
  }
  const hint = keys && game?.controls ? keyboardAdvice(game.controls) : "";
  const words =
    lesson?.advice ?? (situation(scene) || hint || (game?.in_turns ? "" : slowLinkAdvice(scene)));
  const pause = () => owning() && send("pause", !session.room?.paused);
  const shortcuts = {
    ESCAPE: openMenu,
    PAD_START: openMenu,
    F1: () => game && openHelp(game),
    F2: pause,
    PAD_BACK: pause,
    ...(playing && { TAB: openChat }),
    ...lesson?.shortcuts,
  };
  giveKeysTo(sheetIsOpen() ? null : { shortcuts, playing, typed: Boolean(game?.controls?.typed) });
  const blind = playing && stored.controllerOnly && !game?.in_turns;
  const looks = {
    thumbs: playing && stored.touch && !keys,
    typing: keys,
    blind,
    over: scene.outcome,
    turns: game?.in_turns,
  };
  return h(
    "main.match",
    {
      class: Object.entries(looks)
        .flatMap(([name, so]) => (so ? name : []))
        .join(" "),
      style: scene.seat !== null && tint(scene.seats[scene.seat].colour),
    },
    h(
      "header.bar",
      button("Menu", openMenu),
      h("h1", { dir: "auto" }, titleOf(scene)),
      timeLeft(scene),
      inHeat()?.heatClock(scene),
      flip,
      recapButton(scene),
      button("Chat", openChat),
    ),
    blind
      ? h(
          "div.elsewhere",
          scene.phase === "countdown"
            ? h("strong", scene.seconds_left || 1)
            : "Eyes on the big screen!",
        )
      : stageView(scene),
    lesson?.steps ?? roster(scene.seats, Boolean(scene.outcome), scene),
    scene.outcome ? afterwards(scene) : statusView(scene, words),
    left && h("div.left", left),
    right && h("div.right", { class: !left && "alone" }, right),
    keys && h("div.keys", keys),
  );
}
