// Making a tournament: its name, its format and its rounds.

import { bring } from "../lobby/programs.js";
import { ROOM_NAME_MAX, fit, gamesView, modeOf, optionsView, range } from "../lobby/setup.js";
import { gameOf, on, onRefused, send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { closeSheet, closeSheets, closeSheetsAbove, openSheet, toast } from "../ui/overlays.js";
import { button, dial, field, fileButton, form, note, submit } from "../ui/widgets.js";
import { counted, sentence, titleOf } from "../ui/words.js";
import { listings } from "./news.js";
import { FORMATS } from "./words.js";

/** @import {Program} from "../lobby/programs.js" */

const PLANNER = "New tournament";
const ROUNDS_MAX = 20;
const MINUTES = [...range(1, 15), ...range(20, 120, 5)];
const [CLOCK_MINUTES, TURN_MINUTES] = [5, 15];
/** A race's option, for which a round has its own minutes. */
const TIME_LIMIT = "minutes";

/** The tournaments that there were when the server was asked for another. @type {?number[]} */
let before = null;

on("tournament", (/** @type {Tournament} */ { listing, organiser }) => {
  if (!before || before.includes(listing.id) || organiser !== session.me) return;
  if (listing.state !== "open") return;
  closeSheets();
  location.hash = `tournament=${listing.id}`;
});
on("welcome", () => (before = null));
onRefused("organise", () => void (before = null));

/** Fills in what a plan may leave out. @param {PlannedRound} round */
function completed(round) {
  const { setup } = round;
  const game = gameOf(setup.game);
  if (!game) return round;
  const mode = modeOf(game, setup.mode || "race");
  setup.title ||= game.title;
  setup.seats ||= mode.most;
  fit(setup, mode);
  round.minutes ||= game.in_turns ? TURN_MINUTES : CLOCK_MINUTES;
  return round;
}

/** @param {Program} program */
const roundOf = ({ game, title, files, setup }) =>
  completed({
    setup: { game, title, files, mode: "", options: {}, ...setup, seats: 0 },
    minutes: 0,
  });

/** @param {PlannedRound} round @param {string[]} notes @param {(round: PlannedRound) => void} keep */
function editRound(round, notes, keep) {
  const game = gameOf(round.setup.game);
  if (!game) return;
  const unscored = () => "program" in round.setup.files && !("profile" in round.setup.files);
  /** @param {File} file */
  const bringProfile = (file) => bring(file, "profile", (it) => (round.setup = roundOf(it).setup));
  function done() {
    closeSheet();
    keep(round);
  }
  openSheet(round.setup.title, () =>
    form(
      done,
      notes.map((text) => note(sentence(text))),
      unscored() &&
        note("Without a profile to keep its score, the round is a tie until you correct it."),
      h(
        "div.options",
        dial(
          "Time limit",
          [...new Set([...MINUTES, round.minutes])].sort((a, b) => a - b),
          round.minutes,
          (it) => (round.minutes = it),
          {
            shown: (it) => `${it} min`,
          },
        ),
        optionsView(game, round.setup, "Most in a heat", [TIME_LIMIT]),
        unscored() && fileButton("Profile from a file…", bringProfile),
        "profile" in round.setup.files && h("p.green", "✓ A profile keeps its score"),
      ),
      h("footer", submit("Use this round")),
    ),
  );
}

/** @param {Plan} plan */
function addRound({ rounds }) {
  /** @param {Program} program */
  const chosen = (program) =>
    editRound(roundOf(program), program.notes, (round) => {
      rounds.push(round);
      closeSheetsAbove(PLANNER);
    });
  openSheet("Add a round", () => gamesView(chosen));
}

/** @param {Plan} plan @param {PlannedRound} round @param {number} number */
function roundView({ rounds }, round, number) {
  const edit = () => editRound(structuredClone(round), [], (it) => (rounds[number] = it));
  const raise = () => rounds.splice(number - 1, 2, round, rounds[number - 1]);
  const label = h(
    "span",
    h("bdi.white", `${number + 1}. ${titleOf(round.setup)}`),
    h("small", `${counted(round.setup.seats, "seat")} · up to ${round.minutes} min`),
  );
  return h(
    "li.planned",
    button(label, edit, { class: "item", "aria-label": `Change round ${number + 1}` }),
    button("▲", raise, { disabled: !number, "aria-label": `Play round ${number + 1} earlier` }),
    button("×", () => rounds.splice(number, 1), { "aria-label": `Remove round ${number + 1}` }),
  );
}

/** @param {Plan} original It is left as it is. */
export function openPlanner(original) {
  const plan = structuredClone(original);
  plan.rounds.forEach(completed);
  function open() {
    if (before || !plan.rounds.length) return;
    before = listings.map((it) => it.id);
    send("organise", { ...plan, name: plan.name.trim() });
  }
  /** @param {{target: HTMLInputElement}} event */
  const oninput = ({ target }) => (plan.name = target.value);
  const view = () =>
    form(
      open,
      field("The tournament's name", { value: plan.name, maxlength: ROOM_NAME_MAX, oninput }),
      dial("Format", Object.keys(FORMATS), plan.format, (it) => (plan.format = it)),
      h("small", FORMATS[plan.format]),
      h(
        "ol.list",
        plan.rounds.map((round, number) => roundView(plan, round, number)),
      ),
      plan.rounds.length < ROUNDS_MAX && button("Add a round", () => addRound(plan)),
      h(
        "footer",
        h(
          "button.button.primary",
          { disabled: Boolean(before) || !plan.rounds.length },
          before ? "Opening…" : "Open for entries",
        ),
      ),
    );
  openSheet(PLANNER, view, () => (before = null));
}

export async function planEvening() {
  try {
    openPlanner(await (await fetch("api/evening")).json());
  } catch {
    toast("there is no connection just now");
  }
}
