// The big screen: one room, or whichever is worth watching, with the code to join.

import { invitations } from "../lobby/invitations.js";
import { absence, join } from "../lobby/joining.js";
import { roomCard } from "../lobby/lobby.js";
import { boardsView, refreshBoards } from "../lobby/records.js";
import { route } from "../net/route.js";
import { link, on, onRefused, screens, session } from "../net/session.js";
import { store, stored } from "../net/stored.js";
import { anyTournaments } from "../tournaments/news.js";
import { h, redraw } from "../ui/dom.js";
import { button, logo, panel, qrCode } from "../ui/widgets.js";
import { sentence, titleOf } from "../ui/words.js";
import { fullScreenButton } from "./menu.js";
import { stageView } from "./stage.js";
import { resultOf, roster, situation, timeLeft } from "./standings.js";

const RESULT_MS = 12_000;
const REFRESH_MS = 10_000; // The code may have been withdrawn, and the leaders may have changed.
const ROOMS_SHOWN = 4;

/** The last result, and when it was first seen. @type {?{scene: Scene, at: number}} */
let result = null;
let refreshedAt = 0;
let askedAt = 0;
/** When the room's match was last seen being played. */
let playedAt = 0;

on("scene", (/** @type {?Scene} */ scene) => {
  if (scene?.outcome && result?.scene.match !== scene.match)
    [result, refreshedAt] = [{ scene, at: Date.now() }, 0];
});
on("welcome", () => (refreshedAt = 0));
onRefused("invite", () => route.follow || route.watch !== null);
setInterval(() => (route.follow || route.watch !== null) && redraw(), 500);

const resultIsFresh = () => result !== null && Date.now() - result.at < RESULT_MS;

/** A live match comes first, then one that is about to be, and a paused one last. @param {Room} room */
const interest = (room) => (room.state !== "playing" ? 1 : room.paused ? 0 : 2);

/** @param {Room} room */
const crowd = (room) =>
  room.seats.filter((place) => place.person !== null).length + room.spectators;

function follow() {
  const { room, scene } = session;
  const now = Date.now();
  if (room?.state === "playing") playedAt = now;
  const lastTurnShowing =
    room?.state === "finished" && scene && !scene.outcome && now - playedAt < RESULT_MS;
  if (resultIsFresh() || lastTurnShowing || now - askedAt < 1000) return;
  const open = [...session.rooms.values()].filter((it) => it.watchable && !it.locked);
  const [best] = open.sort((a, b) => interest(b) - interest(a) || crowd(b) - crowd(a));
  // A paused match is still worth more than a room in which nothing has begun.
  const stay =
    room && best && (room.paused ? interest(best) < 2 : interest(best) <= interest(room));
  if (!best || best.id === room?.id || stay) return;
  askedAt = now;
  join(best.id, true);
}

function code() {
  const invitation = invitations.get(null);
  return (
    invitation &&
    h(
      "div.code",
      qrCode(invitation.qr),
      h("p", "Scan to play", h("span.address", invitation.address)),
    )
  );
}

function tools() {
  const silent = !(stored.sound && screens.sounding);
  return h(
    "div.row.tools",
    route.tournament
      ? h("a.button", { href: `#tournament=${route.tournament}` }, "◀ Table")
      : h(
          "a.button",
          { href: route.watch !== null && session.room ? `#room=${route.watch}` : "#" },
          "Join in",
        ),
    button(silent ? "Sound on" : "Mute", () => store({ sound: silent }), {
      class: silent && "primary",
    }),
    fullScreenButton(),
  );
}

function standBy() {
  const rooms = route.follow
    ? [...session.rooms.values()].sort((a, b) => interest(b) - interest(a))
    : session.room
      ? [session.room]
      : [];
  const empty = route.follow ? "The next match shows here once it starts." : sentence(absence);
  return h(
    "main.stand-by",
    h("div.stack", logo(), h("h1", { dir: "auto" }, session.server), code(), tools()),
    h(
      "div.stack",
      result && panel("Last match", resultOf(result.scene)),
      panel(
        route.follow || session.room ? "Stand by" : "Closed",
        h(
          "ul.list",
          rooms.slice(0, ROOMS_SHOWN).map((room) => roomCard(room)),
        ),
        !rooms.length && h("p.empty", empty),
      ),
      rooms.length < 3 && boardsView(1, 5),
    ),
  );
}

/** The match on show, if any. */
function showing() {
  const { room, scene } = session;
  if (scene?.outcome)
    return resultIsFresh() || (!route.follow && room?.state !== "waiting") ? scene : null;
  return room && room.state !== "waiting" ? scene : null;
}

export function televisionView() {
  const night = route.follow ? anyTournaments()?.onShow() : null;
  if (link.welcomed && route.follow && !night) follow();
  if (link.welcomed && Date.now() - refreshedAt > REFRESH_MS) {
    refreshedAt = Date.now();
    link.send(["invite", null]);
    refreshBoards();
  }
  const scene = showing();
  if (night && !(scene && night.watching)) return night.view(code(), tools());
  if (!scene) return standBy();
  // A quick rematch takes the picture, but the result before it stays for its time.
  const shown = scene.outcome ? scene : !night && resultIsFresh() && result?.scene;
  return h(
    "main.television",
    stageView(scene),
    h(
      "aside",
      h(
        "header",
        h("h2", { dir: "auto" }, titleOf(scene)),
        h("small", { dir: "auto" }, session.room?.name),
        timeLeft(scene),
        night?.clock(scene),
      ),
      shown && [shown !== scene && h("small", "Last match"), resultOf(shown)],
      roster(scene.seats, Boolean(scene.outcome), scene),
      h("p.status", !scene.outcome && situation(scene)),
      night?.aside(),
      code(),
      tools(),
    ),
  );
}
