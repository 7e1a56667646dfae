// The pictures and sound that the server sends. See docs/pictures.md.

import { HEIGHT, Picture, WIDTH } from "./picture.js";
import { Speaker } from "./speaker.js";

class Screen {
  canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  #context = this.canvas.getContext("2d", { alpha: false });
  #picture = new Picture();
  #image = new ImageData(this.#picture.rgba, WIDTH, HEIGHT);

  constructor() {
    // A phone may take a canvas's memory while the page is hidden.
    this.canvas.addEventListener("contextrestored", () => this.#paint(0, HEIGHT));
  }

  /** @param {Uint8Array} packet */
  change(packet) {
    const [top, rows] = this.#picture.change(packet);
    this.#paint(top, rows);
  }

  clear() {
    this.#context?.clearRect(0, 0, WIDTH, HEIGHT);
  }

  /** @param {number} top @param {number} rows */
  #paint(top, rows) {
    this.#context?.putImageData(this.#image, 0, 0, 0, top, WIDTH, rows);
  }
}

export class Screens {
  /** @type {Screen[]} */
  #screens = [];
  #speaker = new Speaker();
  #send;

  /** @param {(message: any[]) => unknown} send */
  constructor(send) {
    this.#send = send;
  }

  /** Whether the message was one of the stream's. @param {any[]} message */
  receive(message) {
    if (message[0] === "f") this.#screen(message[1]).change(message[2]);
    else if (message[0] === "a") this.#speaker.play(message[1]);
    else if (message[0] === "m") this.#send(message);
    else return false;
    return true;
  }

  /** Always the same element. @param {number} lane */
  canvas(lane) {
    return this.#screen(lane).canvas;
  }

  /** For a new connection, which starts every picture afresh. */
  reset() {
    this.#screens.forEach((screen) => screen.clear());
  }

  /** Call from a tap or a key press. */
  unlockSound() {
    this.#speaker.unlock();
  }

  get sounding() {
    return this.#speaker.sounding;
  }

  /** @param {number} lane */
  #screen(lane) {
    return (this.#screens[lane] ??= new Screen());
  }
}
