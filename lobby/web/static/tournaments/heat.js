// A heat's room, which the server runs, and its time limit.

import { chatView } from "../lobby/chat.js";
import { leave } from "../lobby/joining.js";
import { gameView } from "../lobby/room.js";
import { route } from "../net/route.js";
import { myPlace, on, send, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { toast } from "../ui/overlays.js";
import { bar, button, mark, note, panel, primary, tint } from "../ui/widgets.js";
import { clock, counted } from "../ui/words.js";
import { follow } from "./news.js";
import { organiseButton } from "./organiser.js";
import { timer } from "./parts.js";
import { countdown, entered, myHeat } from "./standing.js";

setInterval(() => route.tournament && !document.hidden && redraw(), 500);

/** The last heat's room that the reader was told of. @type {?number} */
let told = null;

// The server takes nobody out of a match.
on("tournament", (/** @type {Tournament} */ it) => {
  const room = entered(it) && myHeat(it)?.room;
  if (!room || room === told || room === session.room?.id) return;
  if (session.room?.state !== "playing" || !myPlace()) return;
  told = room;
  toast(`Your heat in ${it.listing.name} has been drawn. Leave this match to play it.`);
});

/** @param {Tournament} it */
const thisHeat = (it) => it.open_heats.filter((heat) => heat.room === session.room?.id);

/** What is left of the time limit, during its match, unless that shows it. @param {Scene} scene */
export function heatClock(scene) {
  if (scene.outcome || scene.phase === "countdown") return null;
  if (scene.mode === "race" && scene.phase === "running" && scene.seconds_left !== null)
    return null;
  const it = follow(session.room?.tournament ?? 0);
  const left = it && countdown(it, thisHeat(it));
  const what = left?.what.replace("starts", "goes on");
  return left && h("span.limit", { role: "timer" }, h("small", what), " ", clock(left.seconds));
}

/** @param {Place} place @param {number} seat */
function seatView(place, seat) {
  const here = place.person !== null && session.people.get(place.person)?.connected;
  return h(
    "li.seat",
    { style: tint(place.colour), class: place.person === session.me && "mine" },
    h("span.seated", mark(seat), h("bdi", place.name)),
    here ? place.ready && h("small.green", "✓ ready") : h("small.red", "not here"),
  );
}

/** @param {Room} room @param {Tournament} [it] */
function advice(room, it) {
  if (room.state !== "waiting")
    return room.state === "playing" ? "It is on." : "This heat is over.";
  if (it?.listing.paused) return "The tournament is paused.";
  const minutes = it?.plan.rounds[it.rounds.at(-1)?.plan ?? 0].minutes;
  const lasts = minutes ? `, and lasts up to ${counted(minutes, "minute")}` : "";
  return `It starts when all are ready${lasts}.`;
}

/** @param {Room} room */
export function heatRoomView(room) {
  const id = room.tournament ?? 0;
  const [it, place] = [follow(id), room.state === "waiting" && myPlace()];
  return h(
    "main.waiting-room.heat-room",
    bar(button("◀ Table", leave), room.name),
    h(
      "div.columns",
      h(
        "div.stack",
        gameView(room),
        h(
          "section.panel",
          note(advice(room, it)),
          h("ol.list", room.seats.map(seatView)),
          organiseButton(id),
        ),
      ),
      h("aside.stack", panel("Chat", chatView())),
    ),
    h(
      "footer.go",
      it && timer(it, thisHeat(it)),
      place &&
        (place.ready
          ? button("✓ Ready", () => send("ready", false))
          : primary("Ready", () => send("ready", true), { class: "primary calling" })),
    ),
  );
}
