// One screen, kept up to date from its changed tiles. docs/pictures.md gives the format.

import { Inflater } from "./inflate.js";

export const [WIDTH, HEIGHT] = [320, 240];
const TILE = 8;
const ACROSS = WIDTH / TILE;

export class Picture {
  #inflater = new Inflater();
  #indices = new Uint8Array(WIDTH * HEIGHT);
  #palette = new Uint32Array(256);
  rgba = new Uint8ClampedArray(4 * WIDTH * HEIGHT);
  #colours = new Uint32Array(this.rgba.buffer);

  /** Returns the first row that changed, and how many did. @param {Uint8Array} packet */
  change(packet) {
    const plain = this.#inflater.unpack(packet);
    /** @param {number} at */
    const word = (at) => plain[at] + 256 * plain[at + 1];
    const [colours, count] = [word(0), word(2)];
    const gaps = 4 + 3 * colours;
    const pairs = gaps + 2 * count;
    let bits = pairs + 2 * count;
    let whole = bits;
    for (let at = pairs; at < bits; at += 2) if (plain[at] <= plain[at + 1]) whole += TILE;
    if (colours) this.#recolour(plain.subarray(4, gaps));
    let place = 0;
    for (let n = 0; n < count; n++) {
      place += word(gaps + 2 * n);
      const [low, high] = [plain[pairs + 2 * n], plain[pairs + 2 * n + 1]];
      const corner = TILE * (Math.floor(place / ACROSS) * WIDTH + (place % ACROSS));
      for (let y = 0; y < TILE; y++) {
        const row = low <= high ? plain[bits++] : 0;
        for (let x = 0, at = corner + y * WIDTH; x < TILE; x++, at++) {
          const index = low > high ? plain[whole++] : row & (0x80 >> x) ? high : low;
          this.#indices[at] = index;
          this.#colours[at] = this.#palette[index];
        }
      }
    }
    if (colours || !count) return [0, HEIGHT];
    const [first, last] = [Math.floor(word(gaps) / ACROSS), Math.floor(place / ACROSS)];
    return [TILE * first, TILE * (last + 1 - first)];
  }

  /** @param {Uint8Array} rgb */
  #recolour(rgb) {
    const bytes = new Uint8Array(this.#palette.buffer).fill(255);
    rgb.forEach((level, n) => (bytes[n + Math.floor(n / 3)] = level));
    this.#indices.forEach((index, at) => (this.#colours[at] = this.#palette[index]));
  }
}
