// As much of msgpack as the protocol uses: no extension types.

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {unknown} message */
export function pack(message) {
  /** @type {number[]} */
  const out = [];

  /** A type, then a number in 32 bits. @param {number} type @param {number} n */
  const head = (type, n) => out.push(type, n >>> 24, (n >>> 16) & 255, (n >>> 8) & 255, n & 255);

  /** @param {number} short The type that holds a small count itself. @param {number} long @param {number} n */
  const count = (short, long, n) => (n < 16 ? out.push(short | n) : head(long, n));

  /** @param {Uint8Array} data */
  const append = (data) => data.forEach((byte) => out.push(byte));

  /** @param {number} n */
  function number(n) {
    if (n !== (n | 0)) {
      const view = new DataView(new ArrayBuffer(8));
      if (Number.isInteger(n)) view.setBigInt64(0, BigInt(n));
      else view.setFloat64(0, n);
      out.push(Number.isInteger(n) ? 0xd3 : 0xcb, ...new Uint8Array(view.buffer));
    } else if (n >= -32 && n < 128) out.push(n & 255);
    else head(0xd2, n);
  }

  /** @param {unknown} value */
  function write(value) {
    if (value === null || value === undefined) out.push(0xc0);
    else if (typeof value === "boolean") out.push(value ? 0xc3 : 0xc2);
    else if (typeof value === "number") number(value);
    else if (typeof value === "string") {
      const data = encoder.encode(value);
      count(0xa0, 0xdb, data.length);
      append(data);
    } else if (value instanceof Uint8Array) {
      head(0xc6, value.length);
      append(value);
    } else if (Array.isArray(value)) {
      count(0x90, 0xdd, value.length);
      value.forEach(write);
    } else {
      const entries = Object.entries(value);
      count(0x80, 0xdf, entries.length);
      entries.flat().forEach(write);
    }
  }

  write(message);
  return Uint8Array.from(out);
}

/** @param {ArrayBuffer} buffer @returns {any} */
export function unpack(buffer) {
  const view = new DataView(buffer);
  let at = 0;

  /** Passes over bytes, and gives where they began. @param {number} size */
  const skip = (size) => (at += size) - size;
  /** @param {number} size */
  const bytes = (size) => new Uint8Array(buffer, skip(size), size);
  /** @param {number} size */
  const unsigned = (size) => bytes(size).reduce((sum, byte) => sum * 256 + byte, 0);
  /** @param {number} size */
  const text = (size) => decoder.decode(bytes(size));
  /** @param {number} length */
  const array = (length) => Array.from({ length }, read);
  /** @param {number} length */
  const map = (length) => Object.fromEntries(Array.from({ length }, () => [read(), read()]));

  /** @returns {any} */
  function read() {
    const type = view.getUint8(skip(1));
    if (type < 0x80) return type;
    if (type < 0x90) return map(type & 15);
    if (type < 0xa0) return array(type & 15);
    if (type < 0xc0) return text(type & 31);
    if (type >= 0xe0) return type - 256;
    if (type === 0xc0) return null;
    if (type === 0xc2 || type === 0xc3) return type === 0xc3;
    if (type >= 0xc4 && type <= 0xc6) return bytes(unsigned(1 << (type - 0xc4)));
    if (type === 0xca) return view.getFloat32(skip(4));
    if (type === 0xcb) return view.getFloat64(skip(8));
    if (type >= 0xcc && type <= 0xcf) return unsigned(1 << (type - 0xcc));
    if (type === 0xd0) return view.getInt8(skip(1));
    if (type === 0xd1) return view.getInt16(skip(2));
    if (type === 0xd2) return view.getInt32(skip(4));
    if (type === 0xd3) return Number(view.getBigInt64(skip(8)));
    if (type >= 0xd9 && type <= 0xdb) return text(unsigned(1 << (type - 0xd9)));
    if (type === 0xdc || type === 0xdd) return array(unsigned(2 << (type - 0xdc)));
    if (type === 0xde || type === 0xdf) return map(unsigned(2 << (type - 0xde)));
    throw new TypeError(`msgpack type ${type} is not in the protocol`);
  }

  return read();
}
