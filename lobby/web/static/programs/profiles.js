// What keeps a program's score: the profiles that this browser remembers, and the way to a lesson.

import { on, owning, send, session } from "../net/session.js";
import { store, stored } from "../net/stored.js";
import { redraw } from "../ui/dom.js";
import { onceFetched, part } from "../ui/files.js";
import { toast } from "../ui/overlays.js";
import { button } from "../ui/widgets.js";

const lessonPart = part(() => import("./lesson.js"));

/** @param {Files} files */
const keyOf = ({ program }) =>
  [...(program?.hash ?? [])].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {Files} files The program's. @param {Uint8Array} profile */
export function remember(files, profile) {
  store({}); // Another tab may have learnt one.
  store({
    profiles: {
      ...stored.profiles,
      [keyOf(files)]: btoa(Array.from(profile, (byte) => String.fromCharCode(byte)).join("")),
    },
  });
}

/** @param {Files} files */
export function remembered(files) {
  const kept = files.program && stored.profiles[keyOf(files)];
  return kept ? Uint8Array.from(atob(kept), (char) => char.charCodeAt(0)) : null;
}

/** @type {?Lesson} */
let lesson = null;
/** @type {?typeof import("./lesson.js")} */
let screens = null;

on("lesson", (match, score, lives, over, start) => {
  if (!lesson)
    onceFetched(lessonPart(), (it) => {
      screens = it;
      redraw();
    });
  lesson = { match, score, lives, over, start };
});
on("shelved", (name) => toast(`it is on the shelf as ${name}`));

/** The parts of a match's screen that a lesson changes, if it is one. @param {Scene} scene */
export const lessonIn = (scene) =>
  lesson?.match === scene.match && !scene.outcome && owning()
    ? screens?.lessonViews(scene, lesson)
    : null;

/** @param {Room} room */
export const shelveButton = ({ id, setup }) =>
  session.host && setup.files.program && button("Keep on the shelf", () => send("shelve", id));

/** @param {Room} room */
export const teachButton = ({ setup: { files } }) =>
  owning() &&
  files.program &&
  button(files.profile ? "Teach it again" : "Teach it to keep score", () => send("teach", "begin"));
