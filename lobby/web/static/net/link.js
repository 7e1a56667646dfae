// The WebSocket: it keeps itself alive, and comes back when it drops.

import { pack, unpack } from "./msgpack.js";

const BEAT_MS = 250;
const BEATS_PER_STAMP = 4;
// A socket can seem open for minutes after the phone has changed its network.
const SILENCE_MS = 5000;
const RETRY_MS = [0, 250, 1000, 2000];

export class Link {
  /** @type {?WebSocket} */
  #socket = null;
  #retry = 0;
  #failures = 0;
  #beats = 0;
  #roundTrip = 0;
  /** When the oldest question that the server has not answered was put. @type {?number} */
  #askedAt = null;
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

  #connect() {
    const url = new URL("ws", location.href);
    url.searchParams.set("page", new URL(".", url).href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    socket.binaryType = "arraybuffer";
    this.#askedAt = performance.now();
    socket.addEventListener("open", () => socket.send(pack(this.hello())));
    socket.addEventListener(
      "message",
      ({ data }) => socket === this.#socket && this.#heard(unpack(data)),
    );
    socket.addEventListener("close", () => socket === this.#socket && this.#lost());
  }

  /** @param {Message} message */
  #heard(message) {
    this.#askedAt = null;
    if (message[0] === "welcome") [this.welcomed, this.#failures] = [true, 0];
    if (message[0] === "P")
      this.#roundTrip = Math.min(60_000, Math.round(performance.now()) - message[1]);
    else this.receive(message);
  }

  #lost() {
    this.open(RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
    this.dropped();
  }

  #beat() {
    const now = performance.now();
    if (this.#askedAt !== null && now - this.#askedAt > SILENCE_MS) return this.#lost();
    const stamp = ++this.#beats % BEATS_PER_STAMP ? null : Math.round(now);
    if (this.send(["p", stamp, this.#roundTrip]) && stamp !== null) this.#askedAt ??= now;
  }
}
