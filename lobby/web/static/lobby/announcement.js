// What the host says to everyone, over whatever screen is up, and the way to the host's controls.

import { on, session } from "../net/session.js";
import { h, redraw } from "../ui/dom.js";
import { onceFetched, part } from "../ui/files.js";
import { button } from "../ui/widgets.js";

const hostPart = part(() => import("./host.js"));

const SHOWN_MS = 12_000;

let text = "";
let timer = 0;

function putAway() {
  text = "";
  redraw();
}

on("chat", (_name, said, _inRoom, byHost) => {
  if (!byHost) return;
  clearTimeout(timer);
  [text, timer] = [said, setTimeout(putAway, SHOWN_MS)];
});

export const announcementView = () =>
  text &&
  h("p.announcement", { role: "alert", onclick: putAway }, h("b", "Host"), " ", h("bdi", text));

export const hostButton = () =>
  session.host && button("Host…", () => onceFetched(hostPart(), (it) => it.openHostControls()));
