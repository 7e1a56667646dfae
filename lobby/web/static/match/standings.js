// Who is in a match and how they stand, what it waits for, and its result.

import { session } from "../net/session.js";
import { h } from "../ui/dom.js";
import { mark, tint } from "../ui/widgets.js";
import { clock, listed, ordinal, sentence } from "../ui/words.js";
import { choose } from "./stage.js";

const HURRY_S = 10;

/** @param {SceneSeat} seat @param {boolean} over */
function stateOf({ presence, ready, awaited }, over) {
  if (over) return null;
  if (presence === "away" || presence === "lagging") return h("small.state.red", presence);
  if (ready) return h("small.state.green", "✓", h("span.roomy", " ready"));
  return awaited && h("small.state.yellow", h("span.roomy", "thinking"), "…");
}

/** @param {SceneSeat} seat */
function barsOf({ bars = 0 }) {
  if (session.lost) return null;
  const quality = ["", "poor", "fair", "good"][bars];
  const label = `A ${quality} link`;
  return (
    bars > 0 && h("i.bars", { class: quality, role: "img", "aria-label": label, title: label })
  );
}

/** @param {SceneSeat[]} seats @param {boolean} over @param {?Scene} [scene] */
export function roster(seats, over, scene) {
  const ranked = [...seats.entries()].sort(([, a], [, b]) => (a.place ?? 0) - (b.place ?? 0));
  const rows = ranked.map(([number, seat]) => {
    if (seat.presence === "free" && !seat.name) return null;
    const onclick = scene?.mode === "race" && (() => choose(scene, number));
    const ghost = session.room?.seats.some((it) => it.ghost && it.name === seat.name);
    return h(
      "li",
      {
        style: tint(seat.colour),
        class: ghost ? "ghost" : number === scene?.seat && "mine",
        onclick,
      },
      seat.place && h("small.place", ordinal(seat.place)),
      h("span.seated", mark(number), h("bdi.tight", seat.short), h("bdi.roomy", seat.name)),
      stateOf(seat, over),
      !over && barsOf(seat),
      h("span.points", seat.score?.points),
      h(
        "small.remark",
        [seat.place && seats.length > 1 && ordinal(seat.place), seat.score?.note]
          .filter(Boolean)
          .join(" · "),
      ),
    );
  });
  return h(
    "ol.roster",
    { class: `${over ? "final" : ""} ${rows.filter(Boolean).length > 4 ? "crowded" : ""}` },
    rows,
  );
}

/** @param {Scene} scene */
export const timeLeft = ({ seconds_left: left, phase, outcome }) =>
  left !== null &&
  phase !== "countdown" &&
  !outcome &&
  h("span.clock", { class: left <= HURRY_S && "red" }, clock(left));

/** One line on what is going on. @param {Scene} scene */
export function situation({ seats, seat, notice, slow, phase }) {
  const awaited = seats.filter((it) => it.awaited && !it.ready);
  if (phase === "paused") return "Paused";
  if (phase === "countdown") return "";
  if (notice) return notice;
  if (seat !== null && awaited.includes(seats[seat])) return "Your move";
  if (awaited.length === 1) return `Waiting for ${awaited[0].name}`;
  if (awaited.length) return `Waiting for ${listed(awaited.map((it) => it.short))}`;
  return slow ? "The server is running slowly" : "";
}

/** @param {{outcome: ?Result, seats: SceneSeat[]}} match */
export function resultOf({ outcome, seats }) {
  if (!outcome) return null;
  const { headline, reason, winners } = outcome;
  return h(
    "div.verdict",
    { role: "status", style: winners.length === 1 && tint(seats[winners[0]].colour) },
    h("strong", headline),
    h("small", sentence(reason)),
  );
}
