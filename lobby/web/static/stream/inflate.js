// Deflate (RFC 1951), a packet at a time. The browser's own answers later, and in pieces of its
// choosing, where a picture is wanted whole and at once.

const WINDOW = 32 * 1024;
const PLAIN_MAX = 128 * 1024;
const BITS_MAX = 15;
const END_OF_BLOCK = 256;
const LENGTHS_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/**
 * How many codes there are of each length, and the symbols in the order of their codes.
 * @typedef {{counts: Uint16Array, symbols: Uint16Array}} Code
 */

/** @param {Uint8Array} lengths Of each symbol's code. @returns {Code} */
function codeOf(lengths) {
  const counts = new Uint16Array(BITS_MAX + 1);
  for (const length of lengths) if (length) counts[length]++;
  const next = new Uint16Array(BITS_MAX + 1);
  for (let length = 1; length < BITS_MAX; length++)
    next[length + 1] = next[length] + counts[length];
  const symbols = new Uint16Array(lengths.length);
  lengths.forEach((length, symbol) => length && (symbols[next[length]++] = symbol));
  return { counts, symbols };
}

const FIXED = [
  codeOf(new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280)),
  codeOf(new Uint8Array(30).fill(5)),
];

class Bits {
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  #bit() {
    if (this.#at >= 8 * this.bytes.length) throw new Error("a packet is cut short");
    return (this.bytes[this.#at >> 3] >> (this.#at++ & 7)) & 1;
  }

  /** @param {number} count */
  number(count) {
    let value = 0;
    for (let n = 0; n < count; n++) value |= this.#bit() << n;
    return value;
  }

  /** @param {Code} code */
  symbol({ counts, symbols }) {
    for (let length = 1, rank = 0, shorter = 0; length <= BITS_MAX; length++) {
      rank = 2 * rank + this.#bit();
      if (rank < counts[length]) return symbols[shorter + rank];
      rank -= counts[length];
      shorter += counts[length];
    }
    throw new Error("a packet is damaged");
  }

  /** A stored block. A packet ends where an empty one would give its length. */
  stored() {
    const at = (this.#at + 7) >> 3;
    if (at >= this.bytes.length) return null;
    const end = at + 4 + this.bytes[at] + 256 * this.bytes[at + 1];
    this.#at = 8 * end;
    return this.bytes.subarray(at + 4, end);
  }

  /** A block's own codes: for bytes and lengths, and for distances. */
  codes() {
    const [literals, distances, given] = [this.number(5) + 257, this.number(5) + 1, this.number(4)];
    const ofLengths = new Uint8Array(LENGTHS_ORDER.length);
    for (const symbol of LENGTHS_ORDER.slice(0, given + 4)) ofLengths[symbol] = this.number(3);
    const code = codeOf(ofLengths);
    const lengths = new Uint8Array(literals + distances);
    for (let at = 0; at < lengths.length;) {
      const symbol = this.symbol(code);
      if (symbol < 16) lengths[at++] = symbol;
      else if (symbol === 16) lengths.fill(lengths[at - 1], at, (at += 3 + this.number(2)));
      else at += symbol === 17 ? 3 + this.number(3) : 11 + this.number(7);
    }
    return [codeOf(lengths.subarray(0, literals)), codeOf(lengths.subarray(literals))];
  }

  /**
   * Lengths and distances both come in ranges that double after every `alike` symbols.
   * @param {number} symbol
   * @param {number} alike
   */
  ranged(symbol, alike) {
    const extra = Math.floor(symbol / alike) - 1;
    return extra < 1 ? symbol : ((alike + (symbol % alike)) << extra) + this.number(extra);
  }
}

export class Inflater {
  #out = new Uint8Array(2 * WINDOW + PLAIN_MAX);
  #end = 0;

  /** What it returns is good until the next call. @param {Uint8Array} packet */
  unpack(packet) {
    if (this.#end > 2 * WINDOW) {
      this.#out.copyWithin(0, this.#end - WINDOW, this.#end);
      this.#end = WINDOW;
    }
    const [bits, start] = [new Bits(packet), this.#end];
    for (;;) {
      const kind = bits.number(3) >> 1;
      if (kind) this.#block(bits, kind === 1 ? FIXED : bits.codes());
      else {
        const stored = bits.stored();
        if (!stored) return this.#out.subarray(start, this.#end);
        this.#out.set(stored, this.#end);
        this.#end += stored.length;
      }
    }
  }

  /** @param {Bits} bits @param {Code[]} codes */
  #block(bits, [literals, distances]) {
    const out = this.#out;
    let end = this.#end;
    for (let symbol; (symbol = bits.symbol(literals)) !== END_OF_BLOCK;) {
      if (symbol < END_OF_BLOCK) out[end++] = symbol;
      else {
        const length = symbol === 285 ? 258 : 3 + bits.ranged(symbol - 257, 4);
        const back = 1 + bits.ranged(bits.symbol(distances), 2);
        for (const stop = end + length; end < stop; end++) out[end] = out[end - back];
      }
    }
    this.#end = end;
  }
}
