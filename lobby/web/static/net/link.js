// The WebSocket: it keeps itself alive, and comes back when it drops.

import { pack, unpack } from "./msgpack.js";

const BEAT_MS = 250;
const BEATS_PER_STAMP = 4;
// A socket can seem open for minutes after the phone has changed its network.
const SILENCE_MS = 5000;
const RETRY_MS = [0, 250, 1000, 2000];
// If a server has just died, a request that was sent there may next be sent somewhere else.
const MOVE_TRIES = 2;

export class Link {
  /** @type {?WebSocket} */
  #socket = null;
  #retry = 0;
  #failures = 0;
  #beats = 0;
  /** The latest few. Their least is told, so that one hiccup is no slow link. @type {number[]} */
  #roundTrips = [];
  /** When the oldest question that the server has not answered was put. @type {?number} */
  #askedAt = null;
  /** The page of the server to use, then those of its lobby's others. */
  #pages = [new URL(".", location.href).href];
  #voucher = "";
  /** For the server that we are moving to. @type {Uint8Array[]} */
  #unsent = [];
  /** Its page, until that has been tried. */
  #target = "";
  /** Those that could not be reached, since one last was. @type {string[]} */
  #unreached = [];
  /** What lets us in there. */
  pass = new Uint8Array();
  welcomed = false;

  /**
   * @param {() => Message} hello
   * @param {(message: Message) => void} receive
   * @param {() => void} dropped
   */
  constructor(hello, receive, dropped) {
    this.hello = hello;
    this.receive = receive;
    this.dropped = dropped;
    setInterval(() => this.#beat(), BEAT_MS);
  }

  /** Bytes that have yet to leave. */
  get backlog() {
    return this.#socket?.bufferedAmount ?? 0;
  }

  /** Starts afresh. @param {number} delay In milliseconds. */
  open(delay = 0) {
    this.close();
    this.#retry = setTimeout(() => this.#connect(), delay);
  }

  /** Stays closed until it is opened. */
  close() {
    clearTimeout(this.#retry);
    const socket = this.#socket;
    this.#socket = this.#askedAt = null;
    this.welcomed = false;
    socket?.close();
  }

  /** @param {Message} message */
  send(message) {
    if (this.welcomed) this.#socket?.send(pack(message));
    return this.welcomed;
  }

  /** While moving to another server. @param {Message} message */
  sendOnArrival(message) {
    return this.pass.length > 0 && this.#unsent.push(pack(message)) > 0;
  }

  /** @param {string} page */
  #prefer(page) {
    this.#pages = [...new Set([page, ...this.#pages])];
  }

  #connect() {
    const url = new URL("ws", this.#pages[0]);
    url.searchParams.set("page", new URL(".", location.href).href);
    if (this.#voucher) url.searchParams.set("voucher", this.#voucher);
    url.protocol = url.protocol.replace("http", "ws");
    this.#askedAt = performance.now(); // First, since an HTTPS page is refused a plain socket.
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => socket.send(pack(this.hello())));
    socket.addEventListener(
      "message",
      ({ data }) => socket === this.#socket && this.#heard(unpack(data)),
    );
    socket.addEventListener("close", () => socket === this.#socket && this.#lost());
  }

  /** @param {Message} message */
  #heard(message) {
    const [tag, first] = message;
    if (tag === "welcome") [this.welcomed, this.#failures] = [true, 0];
    this.#askedAt = this.welcomed ? null : performance.now();
    if (tag === "P")
      this.#roundTrips = [Math.round(performance.now()) - first, ...this.#roundTrips.slice(0, 2)];
    else if (tag === "voucher") this.#voucher = first;
    else if (tag === "moved") this.#move(first.page, message[2], message[3]);
    else this.receive(message);
    if (tag === "servers") this.#learn(first);
    if (tag === "welcome") this.#finishMove();
  }

  #finishMove() {
    const unsent = this.#unsent.splice(0);
    if (this.#target) this.#unreached = [];
    [this.pass, this.#target] = [new Uint8Array(), ""];
    if (this.#unreached.length < MOVE_TRIES) {
      for (const data of unsent) this.#socket?.send(data);
      return;
    }
    const where = this.#unreached.splice(0).pop();
    const text = `that is on another server, but ${where} does not answer: try again in 15 s`;
    const tag = unsent.length ? unpack(unsent[0].slice().buffer)[0] : "";
    this.receive(["refused", tag, "unreachable", text]);
  }

  /** The first is the one that speaks. @param {{page: string}[]} servers */
  #learn(servers) {
    const others = servers.slice(1).map((server) => server.page);
    this.#pages = [...new Set([this.#pages[0], ...others, new URL(".", location.href).href])];
  }

  /** @param {string} page @param {Uint8Array<ArrayBuffer>} pass @param {Uint8Array} again */
  #move(page, pass, again) {
    this.#prefer(page);
    if (again.length) this.#unsent.push(again);
    [this.pass, this.#target] = [pass, pass.length ? page : ""];
    this.open(pass.length ? 0 : RETRY_MS[1]);
    if (!pass.length) this.dropped();
  }

  #lost() {
    if (this.#target) this.#unreached.push(this.#target);
    this.#target = "";
    if (!this.welcomed) this.#pages.push(...this.#pages.splice(0, 1));
    this.open(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    this.dropped();
  }

  #beat() {
    const now = performance.now();
    if (this.#askedAt !== null && now - this.#askedAt > SILENCE_MS) return this.#lost();
    const stamp = ++this.#beats % BEATS_PER_STAMP ? null : Math.round(now);
    const roundTrip = this.#roundTrips.length && Math.min(60_000, ...this.#roundTrips);
    if (this.send(["p", stamp, roundTrip]) && stamp !== null) this.#askedAt ??= now;
  }
}
