// Programs: a file from this device, or one of the host's library. The server says what it is.

import { gameOf, link, on, onRefused, owning, send, session } from "../net/session.js";
import { store, stored } from "../net/stored.js";
import { remember, remembered } from "../programs/profiles.js";
import { h, redraw } from "../ui/dom.js";
import { onceFetched, part } from "../ui/files.js";
import { closeSheet, closeSheets, openSheet, toast } from "../ui/overlays.js";
import { button } from "../ui/widgets.js";

const recordingsPart = part(() => import("../programs/recordings.js"));
const shelfPart = part(() => import("../programs/shelf.js"));

/** @typedef {{game: string, title: string, files: Files, notes: string[], setup?: ?Setup,
 *   elsewhere?: [string, () => void]}} Program `elsewhere` is the other computer that a listing suits. */

const PART = 60_000;
const MIB_MAX = 128; // For a recording. The server says if another file is too long.
const ANSWERS_MAX = 200;

/**
 * @typedef {object} Opening
 * @property {(machine: ?string, member: ?string) => void} ask
 * @property {(program: Program) => void} found
 * @property {() => void} again
 * @property {string} key What tells this file from others.
 * @property {Record<string, string>} answers
 * @property {?{about: string, text: string, choices: string[][]}} question
 * @property {string} progress
 * @property {string[][]} [machines] The computers that it suits, if that is several.
 * @property {Uint8Array} [profile]
 * @property {Program} [plain] The program, while the profile that the browser remembers is tried on it.
 */

/** @type {?Opening} */
let opening = null;

/** @param {string} key @param {string} machine */
function rememberMachine(key, machine) {
  const others = stored.machines.filter((it) => it[0] !== key).slice(-ANSWERS_MAX);
  store({ machines: [...others, [key, machine]] });
}

/** Of the file, and of the program in it. @param {Opening} it */
const keyOf = (it) => `${it.key}/${it.answers.member ?? ""}`;

/** @param {string} value */
function answer(value) {
  const it = opening;
  if (!it?.question) return;
  if (it.question.about === "machine") rememberMachine(keyOf(it), value);
  [it.answers[it.question.about], it.question] = [value, null];
  it.ask(it.answers.machine, it.answers.member);
}

function openingView() {
  if (!opening?.question) return h("p.waiting", opening?.progress);
  const { text, choices } = opening.question;
  return [h("p", text), choices.map(([value, label]) => button(label, () => answer(value)))];
}

/** @param {string} name @param {Pick<Opening, "ask" | "found" | "key" | "again">} how */
function begin(name, how) {
  openSheet(name, openingView, () => (opening = null));
  opening = { ...how, answers: {}, question: null, progress: "Opening" };
  return opening;
}

/** @param {Program} program */
function hand(program) {
  const it = opening;
  const other = it?.machines?.find(([id]) => id !== program.game);
  if (it && other) {
    const move = () => {
      rememberMachine(keyOf(it), other[0]);
      it.again();
    };
    program.elsewhere = [other[1], move];
  }
  closeSheet();
  it?.found(program);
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

/** Short enough for the server, if they are recordings. @param {File[]} files */
async function fitted(files) {
  const limit = MIB_MAX * 2 ** 20;
  if (new Blob(files).size <= limit) return files;
  const { shortened } = await recordingsPart();
  const blobs = [];
  for (const file of files) blobs.push(await shortened(file));
  return new Blob(blobs).size <= limit ? blobs : null;
}

/**
 * @param {File | File[]} chosen Several are the sides, parts or disks of one program.
 * @param {?string} role Takes the file as it is, unless it is "insert".
 * @param {(program: Program) => void} found
 * @param {?string} machine If only one will do.
 */
export async function bring(chosen, role, found, machine = null) {
  const files = [chosen].flat();
  const name = files.length > 1 ? `${files.length} files` : files[0].name;
  if (/\.toml$/i.test(name)) role ??= "profile";
  if (!new Blob(files).size) return toast(`${name} is empty`);
  const mine = begin(name, {
    ask: (answered, member) => send("bring", name, 0, answered ?? machine, member, role),
    found,
    key: files.map((file) => [file.name, file.size, file.lastModified]).join(),
    again: () => bring(files, role, found),
  });
  let blobs, data;
  try {
    if (!(blobs = await fitted(files)))
      return opening === mine && fail(`that is too large: the limit is ${MIB_MAX} MiB`);
    data = await new Blob(blobs).arrayBuffer();
  } catch {
    return opening === mine && fail(`${name} cannot be read`);
  }
  if (opening !== mine) return;
  if (role === "profile") mine.profile = new Uint8Array(data);
  const together = files.length > 1 ? blobs.map((blob, n) => [files[n].name, blob.size]) : [];
  if (!link.send(["bring", name, data.byteLength, machine, null, role, together]))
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
on("question", (about, text, choices) => {
  const it = opening;
  if (!it) return;
  it.question = { about, text, choices };
  if (about !== "machine") return;
  it.machines = choices;
  const known = stored.machines.find(([key]) => key === keyOf(it));
  if (known) answer(known[1]);
});
on("welcome", () => fail("the connection dropped: open the file again"));
on("fetch", () => toast("the server no longer has that file: open it again"));
for (const tag of ["bring", "part", "open"]) onRefused(tag, (_code, text) => fail(text));

/** Whether we can put another tape or disk in the machine that is running. */
export function mayInsert() {
  const room = session.room;
  const ours = room?.state === "playing" && owning() && !("profile" in room.setup.files);
  return Boolean(ours && gameOf(room.setup.game)?.takes_inserts);
}

/** @param {File[]} files */
export function insert(...files) {
  /** @param {Program} program */
  function found(program) {
    closeSheets();
    send("insert", program.files.program, program.title);
    if (program.notes.length) toast(program.notes.join("; "));
  }
  bring(files, "insert", found, session.room?.setup.game);
}

/** @param {(program: Program) => void} found */
export function browse(found) {
  /** @param {string} name */
  function open(name) {
    begin(name, {
      ask: (machine, member) => send("open", name, machine, member),
      found,
      key: name,
      again: () => open(name),
    }).ask(null, null);
  }
  onceFetched(shelfPart(), (it) => it.openShelf(open));
}
