// A past match: its result, and its replay with seeking.

import { giveKeysTo } from "../input/devices.js";
import { findMatch, keepButton } from "../lobby/records.js";
import { modeOf } from "../lobby/setup.js";
import { route } from "../net/route.js";
import { gameOf, link, on, onRefused, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { sheetIsOpen } from "../ui/overlays.js";
import { button, note, row } from "../ui/widgets.js";
import { TICKS_PER_SECOND, clock, date, sentence, titleOf } from "../ui/words.js";
import { stageView } from "./stage.js";
import { resultOf, roster } from "./standings.js";

const SPEEDS = [1, 2, 4, 8];
const SKIP_SHARE = 0.05;

/** The match that the server has been asked for. */
let asked = "";
/** @type {?Finished} */
let match = null;
let trouble = "";
/** Where the slider is while it is being dragged. @type {?number} */
let dragged = null;

on("welcome", () => (asked = ""));
on("kept", (id, kept) => match && match.id === id && (match.kept = kept));
onRefused("replay", (_code, text) => {
  trouble = text;
  return true;
});

/** @param {string} id Or "", to stop. */
export function watchReplay(id) {
  if (id === asked || !link.welcomed) return;
  if (asked) link.send(["replay", ""]);
  if (session.scene?.replay || id) session.scene = null;
  [asked, match, trouble] = [id, null, ""];
  if (!id) return;
  findMatch(id, (found) => {
    if (asked !== id) return;
    match = found ?? null;
    if (found?.replay) link.send(["replay", id]);
    else trouble = found ? "its replay is no longer kept" : "this server has no such match";
  });
}

/** The final standings, where there is no replay to give them. @param {Finished} finished @returns {SceneSeat[]} */
function seatsOf({ game: id, mode, names, result }) {
  const game = gameOf(id);
  return names.map((name, seat) => {
    const colour = (game && modeOf(game, mode).colours[seat]) ?? 0xffffff;
    const score = result?.scores[seat] ?? null;
    return {
      name,
      short: name,
      colour,
      score,
      place: result?.places[seat] ?? null,
      presence: name ? "here" : "free",
      ready: false,
      awaited: false,
    };
  });
}

/** @param {ReplayPosition} position @param {boolean} inTurns */
function transport({ first, last, tick, paused, speed, caveat }, inTurns) {
  /** @param {number} to */
  const seek = (to) => link.send(["seek", Math.max(first, Math.min(last, to)), paused, speed]);
  const skip = Math.ceil((last - first) * SKIP_SHARE);
  const over = tick >= last && paused;
  const flip = () => link.send(["seek", over ? first : null, !paused, speed]);
  const shortcuts = { SPACE: flip, LEFT: () => seek(tick - skip), RIGHT: () => seek(tick + skip) };
  giveKeysTo(sheetIsOpen() ? null : { shortcuts, playing: false, typed: false });
  /** @param {number} at */
  const time = (at) => (inTurns ? at : clock(at / TICKS_PER_SECOND));
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => (dragged = target.valueAsNumber);
  /** @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    seek(target.valueAsNumber);
    dragged = null;
  }
  return [
    h("input.slider", {
      type: "range",
      min: first,
      max: last,
      value: dragged ?? tick,
      oninput,
      onchange,
      "aria-label": "Position",
    }),
    row(
      button(over ? "Again" : paused ? "Play" : "Pause", flip),
      h("small.time", `${time(dragged ?? tick)} / ${time(last)}`),
      button(
        `${speed}x`,
        () =>
          link.send(["seek", null, paused, SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]]),
        { "aria-label": "Speed" },
      ),
    ),
    caveat && h("small.orange", sentence(caveat)),
  ];
}

export function replayView() {
  const scene = session.scene?.replay ? session.scene : null;
  return h(
    "main.match.over",
    h(
      "header.bar",
      h(
        "a.button",
        { href: route.tournament ? `#tournament=${route.tournament}` : "#past" },
        "◀ Back",
      ),
      h("h1", { dir: "auto" }, match && titleOf(match)),
      match && keepButton(match),
    ),
    scene
      ? stageView(scene)
      : h(
          "div.elsewhere",
          trouble ? note(sentence(trouble)) : h("p.waiting", "Fetching the replay"),
        ),
    scene ? roster(scene.seats, true, scene) : match && roster(seatsOf(match), true),
    h(
      "div.afterwards",
      match && resultOf({ outcome: match.result, seats: seatsOf(match) }),
      match && h("small", date(match.ended)),
      scene?.replay && transport(scene.replay, Boolean(gameOf(scene.game)?.in_turns)),
    ),
  );
}
