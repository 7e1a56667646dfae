// Programs: a file from this device, or one of the host's library. The server says what it is.

import { link, on, onRefused, send } from "../net/session.js";
import { remember, remembered } from "../programs/profiles.js";
import { h, redraw } from "../ui/dom.js";
import { onceFetched } from "../ui/files.js";
import { closeSheet, openSheet, toast } from "../ui/overlays.js";
import { button } from "../ui/widgets.js";

/** @typedef {{game: string, title: string, files: Files, notes: string[], setup?: ?Setup}} Program */

const PART = 60_000;
const MIB_MAX = 8;

/**
 * @type {?{ask: (machine: ?string, member: ?string) => void, found: (program: Program) => void,
 *   answers: Record<string, string>, question: ?{about: string, text: string, choices: string[][]},
 *   progress: string, profile?: Uint8Array, plain?: Program}} `plain` is the program, while the
 *   profile that the browser remembers is tried on it.
 */
let opening = null;

function openingView() {
  const it = opening;
  if (!it?.question) return h("p.waiting", it?.progress);
  const { about, text, choices } = it.question;
  /** @param {string} value */
  function answer(value) {
    if (!it) return;
    [it.answers[about], it.question] = [value, null];
    it.ask(it.answers.machine, it.answers.member);
  }
  return [h("p", text), choices.map(([value, label]) => button(label, () => answer(value)))];
}

/** @param {string} name @param {NonNullable<typeof opening>["ask"]} ask @param {(program: Program) => void} found */
function begin(name, ask, found) {
  openSheet(name, openingView, () => (opening = null));
  opening = { ask, found, answers: {}, question: null, progress: "Opening" };
  return opening;
}

/** @param {Program} program */
function hand(program) {
  const found = opening?.found;
  closeSheet();
  found?.(program);
  return true;
}

/** @param {string} text */
function fail(text) {
  if (!opening) return true;
  if (opening.plain && link.welcomed)
    return hand({
      ...opening.plain,
      notes: [...opening.plain.notes, `your profile for it was not used: ${text}`],
    });
  closeSheet();
  toast(text);
  return true;
}

/** @param {File} file @param {?string} role Takes the file as it is. @param {(program: Program) => void} found */
export async function bring(file, role, found) {
  if (/\.toml$/i.test(file.name)) role ??= "profile";
  if (!file.size) return toast(`${file.name} is empty`);
  if (file.size > MIB_MAX * 2 ** 20)
    return toast(`${file.name} is too large: the limit is ${MIB_MAX} MiB`);
  const mine = begin(
    file.name,
    (machine, member) => send("bring", file.name, 0, machine, member, role),
    found,
  );
  const data = await file.arrayBuffer().catch(() => null);
  if (!data) return fail(`${file.name} cannot be read`);
  if (role === "profile") mine.profile = new Uint8Array(data);
  if (!link.send(["bring", file.name, data.byteLength, null, null, role]))
    return fail("there is no connection just now");
  for (let at = 0; at < data.byteLength && opening === mine;) {
    // A little at a time, so that heartbeats get through.
    if (link.backlog < PART) link.send(["part", new Uint8Array(data.slice(at, (at += PART)))]);
    mine.progress =
      at < data.byteLength ? `Sending: ${Math.floor((100 * at) / data.byteLength)}%` : "Opening";
    redraw();
    await new Promise((wake) => setTimeout(wake, 10));
  }
}

on("program", (game, title, files, notes, setup) => {
  if (!opening) return;
  const program = { game, title, files, notes: opening.plain?.notes ?? notes, setup };
  if (opening.profile) remember(files, opening.profile);
  const own = !opening.profile && remembered(files);
  if (!own) return hand(program);
  Object.assign(opening, { profile: own, plain: program });
  link.send(["bring", "profile.toml", own.length, null, null, "profile"]);
  for (let at = 0; at < own.length; at += PART) link.send(["part", own.slice(at, at + PART)]);
});
on("question", (about, text, choices) => opening && (opening.question = { about, text, choices }));
on("welcome", () => fail("the connection dropped: open the file again"));
on("fetch", () => toast("the server no longer has that file: open it again"));
for (const tag of ["bring", "part", "open"]) onRefused(tag, (_code, text) => fail(text));

/** @param {(program: Program) => void} found */
export function browse(found) {
  /** @param {string} name */
  const open = (name) =>
    begin(name, (machine, member) => send("open", name, machine, member), found).ask(null, null);
  onceFetched(import("../programs/shelf.js"), (it) => it.openShelf(open));
}
