// Teaching a profile, on the server's machine. Nothing covers the picture while a number is read
// from it, so the digits are the page's own and not the phone's. It is fetched when first needed.

import { stageView } from "../match/stage.js";
import { gameOf, on, onRefused, send, session } from "../net/session.js";
import { store, stored } from "../net/stored.js";
import { h, redraw } from "../ui/dom.js";
import { download } from "../ui/files.js";
import { choice, closeSheets, openSheet, toast } from "../ui/overlays.js";
import { button, dial, field, form, note, row, submit } from "../ui/widgets.js";
import { TICKS_PER_SECOND, clock, sentence } from "../ui/words.js";
import { remember } from "./profiles.js";

/** @typedef {"score" | "lives"} Topic */

const ANSWER_MS = 500;
const DIGITS_MAX = 12;
const OWN_KEYS = "own keys";
const STICK = ["Up", "Down", "Left", "Right", "Fire"];
const USUAL_KEYS = ["Q", "A", "O", "P", "M"];
/** @type {Record<string, string>} */
const WINS = { highest: "highest score", lowest: "lowest score", fastest: "first to a score" };

/** @type {Lesson} */
let lesson;
/** @type {Record<Topic, number[]>} */
let samples = { score: [], lives: [] };
/** @type {?{topic: Topic, text: string, problem: string}} */
let asking = null;
/** The program's, while its profile is being made. @type {?Files} */
let learning = null;

/** As a screen may show it: 00120, or 12,500. @param {string} text */
const wholeNumber = (text) =>
  /^(\d{1,12}|\d{1,3}([,.' ]\d{3}){1,3})$/.test(text.trim())
    ? Number(text.replace(/\D/g, ""))
    : null;

/** @param {Topic} topic */
function ask(topic) {
  asking = { topic, text: "", problem: "" };
  send("pause", true);
}

function playOn() {
  asking = null;
  send("pause", false);
  redraw();
}

function answer() {
  const mine = asking;
  if (!mine) return;
  const value = wholeNumber(mine.text);
  mine.problem = value === null ? "Type a whole number, such as 120." : "";
  if (value === null) return;
  mine.text = "";
  samples[mine.topic].push(value);
  send("teach", mine.topic, value);
  // A number that fits nothing is best put right while it is still on the screen.
  setTimeout(
    () => asking === mine && lesson[mine.topic].state !== "nothing" && playOn(),
    ANSWER_MS,
  );
}

/** @param {Scene} scene @param {NonNullable<typeof asking>} it */
function askingView(scene, it) {
  const { topic } = it;
  const { state, advice } = lesson[topic];
  const problem = it.problem || (state === "nothing" && sentence(advice));
  const question = topic === "score" ? "What score do you see?" : "How many lives are left?";
  /** @param {string} digit */
  const key = (digit) => button(digit, () => (it.text = (it.text + digit).slice(0, DIGITS_MAX)));
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => (it.text = target.value);
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.key === "Escape" && playOn();
  function takeBack() {
    samples[topic].pop();
    send("teach", `undo ${topic}`);
  }
  return h(
    "main.asking",
    stageView(scene),
    form(
      answer,
      h("small", { class: problem ? "red" : "yellow" }, problem || `Paused. ${question}`),
      field(`The ${topic}`, {
        value: it.text,
        inputmode: "none",
        autofocus: true,
        oninput,
        onkeydown,
      }),
      h(
        "div.digits",
        [..."123456789"].map(key),
        button("◀", () => (it.text = it.text.slice(0, -1)), { "aria-label": "Delete" }),
        key("0"),
        submit("OK"),
      ),
      row(
        (samples[topic].length > 0 || state === "nothing") &&
          button(`Take back ${samples[topic].at(-1) ?? "the last"}`, takeBack),
        button("Cancel", playOn),
      ),
    ),
  );
}

/** @param {Controls} controls @param {string[][]} keys Each player's. @param {number} seat @param {string} label */
function keysView(controls, keys, seat, label) {
  const own = keys[seat].length > 1;
  /** @param {string} stick */
  const change = (stick) => (keys[seat] = stick === OWN_KEYS ? [...USUAL_KEYS] : [stick]);
  /** @param {string} part @param {number} n */
  function chooser(part, n) {
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => (keys[seat][n] = target.value);
    const names = controls.keys.map((name) => h("option", name));
    return h(
      "label",
      h("small", part),
      h("select.field", { value: keys[seat][n], onchange }, names),
    );
  }
  return [
    dial(label, [...controls.sticks, OWN_KEYS], own ? OWN_KEYS : keys[seat][0], change),
    own && h("div.own-keys", STICK.map(chooser)),
  ];
}

/** @param {Scene} scene */
function finish(scene) {
  const controls = gameOf(scene.game)?.controls;
  if (lesson.score.state !== "found" || !controls)
    return toast(`the score has not been found yet. ${lesson.score.advice}`);
  const { sticks } = controls;
  const keys = [0, 1, 2, 3].map((seat) => [sticks[seat % sticks.length]]);
  const usual = String(keys[0]);
  if (sticks.includes(scene.stick)) keys[0] = [scene.stick];
  let [wins, players] = ["highest", 1];
  /** @param {Record<string, string>} values */
  function keep({ target = "0" }) {
    if (wholeNumber(target) === null) return toast("type the score to reach, as a whole number");
    const chosen = keys.slice(0, players);
    learning = session.room?.setup.files ?? null;
    // With none, a profile that is being taught again keeps the keys that it had.
    send("learn", { wins, target: wholeNumber(target) }, String(chosen) === usual ? [] : chosen);
  }
  const view = () =>
    form(
      keep,
      dial("Winner", Object.keys(WINS), wins, (it) => (wins = it), { shown: (it) => WINS[it] }),
      wins === "fastest" &&
        field("Score to reach", { name: "target", inputmode: "numeric", required: true }),
      dial("Players at once", [1, 2, 3, 4], players, (it) => (players = it)),
      keys
        .slice(0, players)
        .map((_, seat) =>
          keysView(controls, keys, seat, players > 1 ? `Player ${seat + 1}` : "The pad works"),
        ),
      lesson.start === null &&
        h("small.orange", "No start is marked: races begin at switching on."),
      lesson.over.state !== "found" &&
        h("small.orange", "No game over is known: races end if the score is cleared, or on time."),
      h(
        "footer",
        learning ? h("p.waiting", "Playing up to the start") : submit("Keep the profile"),
      ),
    );
  learning = null;
  send("pause", true);
  openSheet("Finish the profile", view, () => !learning && session.room?.paused && playOn());
}

onRefused("learn", () => void (learning = null));
on("learnt", (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer>} */ profile) => {
  const files = learning ?? session.room?.setup.files;
  if (files) remember(files, profile);
  // The stick that was chosen for the lesson would overrule the profile's keys.
  const { [session.room?.setup.title ?? ""]: _chosen, ...sticks } = stored.sticks;
  store({ sticks });
  closeSheets();
  openSheet("It keeps score now", () => [
    h("p", "This room is now a race for score."),
    note("This browser remembers the profile for this program. Its file works on any server."),
    row(
      button("Download", () => download(name, profile)),
      choice("To the room", () => {}, "primary"),
    ),
  ]);
});

function adviceNow() {
  const { score, lives, over, start } = lesson;
  if (score.state !== "found") {
    if (samples.score.length) return sentence(score.advice);
    return start === null
      ? "Get past the menus. As a game begins, tap Start here."
      : "Score some points. Then tap Score, and type what you see.";
  }
  if (lives.state !== "found" && samples.lives.length) return sentence(lives.advice);
  return `The green score should follow the game's. ${sentence(over.advice)}`;
}

/** @param {Topic} topic */
function stateOf(topic) {
  const { state, value } = lesson[topic];
  if (state === "found") return h("small.green", `✓ ${value ?? "-"}`);
  if (state === "nothing") return h("small.red", "not found");
  if (samples[topic].length) return h("small.orange", "once more");
  return h("small", topic === "lives" ? "optional" : "not yet");
}

/** @param {Scene} scene @param {Lesson} latest */
export function lessonViews(scene, latest) {
  if (latest.match !== lesson?.match) [samples, asking] = [{ score: [], lives: [] }, null];
  const { start, over, score } = (lesson = latest);
  const shortcuts = {
    F4: () => send("teach", "start"),
    TAB: () => ask("score"),
    F5: () => ask("lives"),
    F6: () => send("teach", "over"),
    F8: () => finish(scene),
  };
  /** @param {string} label @param {keyof shortcuts} key @param {import("../ui/dom.js").Child} state */
  const step = (label, key, state) =>
    button([h("span", label), state], shortcuts[key], { "aria-label": label, title: key });
  const marked = start !== null && h("small.green", `✓ ${clock(start / TICKS_PER_SECOND)}`);
  const ending = over.state === "nothing" ? "no sign" : "not yet";
  return {
    shortcuts,
    question: asking && askingView(scene, asking),
    advice: adviceNow(),
    steps: h(
      "div.steps",
      step("Start here", "F4", marked || h("small", "not yet")),
      step("Score", "TAB", stateOf("score")),
      step("Lives", "F5", stateOf("lives")),
      step(
        "Game over",
        "F6",
        over.state === "found" ? h("small.green", "✓ known") : h("small", ending),
      ),
      button("Finish", shortcuts.F8, { class: score.state === "found" && "primary" }),
    ),
  };
}
