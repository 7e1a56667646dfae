// What the organiser can do to a tournament.

import { send, session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { choice, confirm, openSheet } from "../ui/overlays.js";
import { button } from "../ui/widgets.js";
import { correct } from "./correction.js";
import { follow, news } from "./news.js";
import { inCharge } from "./standing.js";
import { roundName } from "./words.js";

/** @import {Child} from "../ui/dom.js" */

/** Only the latest round can be played again, or the one before while that has not begun. */
const RERUN_ROUNDS = 2;

/** A sheet that keeps up with the tournament. @param {string} title @param {number} id @param {(it: Tournament) => Child} view */
function sheetOn(title, id, view) {
  openSheet(title, () => {
    const it = news.get(id);
    return it && view(it);
  });
}

/** @param {number} id @param {typeof correct} chosen @param {number} [latest] Of the rounds. */
function chooseHeat(id, chosen, latest) {
  /** @param {Tournament} it @param {number} number @param {Heat} heat @param {number} index */
  function item(it, number, heat, index) {
    const title = `${roundName(it, number)}, heat ${index + 1}`;
    const label = h(
      "span.two-lines",
      h("bdi.white", title),
      h("small.orange", heat.marks ? heat.corrected && "corrected" : "not over"),
      h("small", heat.entrants.map((entrant) => it.entrants[entrant].name).join(", ")),
    );
    return button(label, () => chosen(it, number, index), { class: "item", "aria-label": title });
  }
  sheetOn("Which heat?", id, (it) =>
    it.rounds
      .map(({ heats }, number) => heats.map((heat, index) => item(it, number, heat, index)))
      .reverse()
      .slice(0, latest),
  );
}

/** @type {typeof correct} */
function rerun(it, number, index) {
  const text = "Its result so far is dropped, and its players are called to their seats.";
  confirm("Play it again?", text, "Play it again", () =>
    send("rerun", it.listing.id, number, index),
  );
}

/** By name, since before the first draw the numbers move up when someone withdraws. @param {number} id @param {string} name */
function strike(id, name) {
  confirm(`Take ${name} out?`, "Their results stand, but they play no further.", "Take out", () => {
    const number = news.get(id)?.entrants.findIndex((it) => it.name === name) ?? -1;
    if (number >= 0) send("strike", id, number);
  });
}

/** @param {number} id */
const chooseEntrant = (id) =>
  sheetOn("Take someone out", id, ({ listing }) =>
    listing.entrants.map((name) => button(name, () => strike(id, name), { key: name })),
  );

/** @param {number} id */
const chooseHeir = (id) =>
  sheetOn("Hand over", id, ({ organiser }) => {
    const others = [...session.people.values()].filter((it) => it.connected && it.id !== organiser);
    return [
      h("p", others.length ? "Who is to organise it from now on?" : "Nobody else is here."),
      others.map((it) => choice(it.name, () => send("hand over", id, it.id))),
    ];
  });

/** @param {Tournament} it */
function finishButton({ listing, rounds }) {
  const [title, text, verb] = rounds.some(({ heats }) => heats.every((heat) => heat.marks))
    ? ["End the tournament?", "The rounds that are over count, and the table is final.", "End it"]
    : ["Call the tournament off?", "No round is over, so nothing of it is kept.", "Call it off"];
  const ask = () => confirm(title, text, verb, () => send("finish", listing.id));
  return button(`${verb}…`, ask, { class: "danger" });
}

/** @param {Tournament} it */
function menuView(it) {
  const { id, state, paused, round, entrants } = it.listing;
  const unfinished = state !== "finished";
  const waits = state === "interval" || it.open_heats.some((heat) => heat.gathering);
  return h(
    "div.menu",
    paused && choice("Go on", () => send("go", id), "primary"),
    unfinished && round > 0 && !paused && choice("Pause", () => send("hold", id)),
    waits && !paused && choice("Stop waiting", () => send("go", id)),
    round > 0 && button("Play a heat again…", () => chooseHeat(id, rerun, RERUN_ROUNDS)),
    round > 0 && button("Correct a result…", () => chooseHeat(id, correct)),
    unfinished && entrants.length > 0 && button("Take someone out…", () => chooseEntrant(id)),
    button("Hand over…", () => chooseHeir(id)),
    unfinished && finishButton(it),
  );
}

/** For whoever is in charge. @param {number} id */
export function organiseButton(id) {
  const it = follow(id);
  return (
    it && inCharge(it) && button("Organise…", () => sheetOn("Run the tournament", id, menuView))
  );
}
