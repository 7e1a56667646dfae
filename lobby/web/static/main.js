// Which screen is up, and what it needs from the server.

import { giveKeysTo } from "./input/devices.js";
import { announcementView } from "./lobby/announcement.js";
import { enter, gateView } from "./lobby/gate.js";
import { knockView } from "./lobby/invitations.js";
import { followLink } from "./lobby/joining.js";
import { lobbyHidden, lobbyView } from "./lobby/lobby.js";
import { roomView } from "./lobby/room.js";
import { matchOnShow, matchView } from "./match/match.js";
import { replayView, watchReplay } from "./match/replay.js";
import { focus } from "./match/stage.js";
import { televisionView } from "./match/television.js";
import { readRoute, route } from "./net/route.js";
import { link, on, screens, session, visiting } from "./net/session.js";
import { stored } from "./net/stored.js";
import { fetchingView, inHeat, tournaments } from "./tournaments/news.js";
import { h, onRedraw, patch, redraw } from "./ui/dom.js";
import { fetchEveryPart } from "./ui/files.js";
import { closeSheets, sheetIsOpen, sheetView, toastsView } from "./ui/overlays.js";

const [page, overlays] = document.querySelectorAll("body > div");
const spacious = matchMedia("(min-width: 900px) and (min-height: 500px)");

/** The `look` that the server has. */
let looking = "";

/** Asks for no more pictures and sound than can be seen and heard. */
function look() {
  const { scene } = session;
  const playing = scene && scene.seat !== null && !scene.outcome;
  const lane = focus.match === scene?.match ? focus.lane : null;
  const watching = scene ? scene.seat === null : visiting();
  let what = watching && lane === null && (route.follow || spacious.matches) ? "all" : "own";
  if (playing && stored.controllerOnly) what = "controller";
  if (document.hidden) what = "none";
  const message = ["look", what, lane, stored.sound && (what === "own" || what === "all")];
  if (String(message) !== looking && link.send(message)) looking = String(message);
}

function screen() {
  const gate = gateView();
  const scene = matchOnShow();
  const elsewhere = route.tournament !== null || route.tab === "tournaments";
  const inLobby = !(gate || route.match || visiting() || scene || session.room || elsewhere);
  if (!inLobby) lobbyHidden();
  if (gate || !(route.match || (scene && !visiting()))) giveKeysTo(null);
  if (gate) return gate;
  watchReplay(route.match);
  if (route.match) return replayView();
  if (route.follow || route.watch !== null) return televisionView();
  if (scene && !visiting()) return matchView(scene);
  if (session.room && !visiting()) return (inHeat()?.heatRoomView ?? roomView)(session.room);
  if (route.tournament) return tournaments()?.tournamentView(route.tournament) ?? fetchingView();
  return elsewhere ? (tournaments()?.listView() ?? fetchingView()) : lobbyView();
}

onRedraw(() => {
  patch(page, screen());
  page.toggleAttribute("inert", sheetIsOpen());
  const lost =
    session.lost && session.me >= 0 && h("p.toast.waiting", { role: "alert" }, "Reconnecting");
  patch(overlays, [
    sheetView(),
    h("div.notices", announcementView(), knockView(), lost, toastsView()),
  ]);
  document.title = [!route.match && session.room?.name, session.server, "Zedcade"]
    .filter(Boolean)
    .slice(0, 2)
    .join(" - ");
  look();
});

on("welcome", () => {
  looking = "";
});

on("servers", (servers) => servers.length > 1 && fetchEveryPart());

addEventListener("hashchange", ({ isTrusted }) => {
  if (isTrusted) closeSheets();
  readRoute();
  enter();
  followLink();
  redraw();
});
for (const gesture of ["pointerup", "touchend"])
  addEventListener(gesture, () => screens.unlockSound());
document.addEventListener("visibilitychange", redraw);
spacious.addEventListener("change", redraw);

enter();
redraw();
