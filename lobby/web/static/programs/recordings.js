// A whole side of a tape at a CD's quality is more than a server takes. A computer's tape input
// needs far less: one channel, eight bits, and no more than 48,000 samples a second.

const RATE_MAX = 48_000;
const HEAD_BYTES = 65_536;
const PIECE_FRAMES = 480_000;
const PROBES = 40;
const [PCM, FLOAT, EXTENSIBLE] = [1, 3, 0xfffe];

/** @type {Partial<Record<string, (view: DataView, at: number) => number>>} By kind and width. */
const READERS = {
  [`${PCM} 1`]: (view, at) => view.getUint8(at) - 128,
  [`${PCM} 2`]: (view, at) => view.getInt16(at, true),
  [`${PCM} 3`]: (view, at) => view.getInt16(at + 1, true),
  [`${PCM} 4`]: (view, at) => view.getInt16(at + 2, true),
  [`${FLOAT} 4`]: (view, at) => view.getFloat32(at, true) || 0,
};

/** @param {Blob} blob */
const viewOf = async (blob) => new DataView(await blob.arrayBuffer());

/** Null unless it is a WAV file that we know. @param {File} file */
async function soundIn(file) {
  const head = await viewOf(file.slice(0, HEAD_BYTES));
  /** @param {number} at */
  const nameAt = (at) => String.fromCharCode(...new Uint8Array(head.buffer, at, 4));
  if (head.byteLength < 64 || nameAt(8) !== "WAVE") return null;
  for (let at = 12, form = 0; at + 40 < head.byteLength;) {
    const [name, size] = [nameAt(at), head.getUint32(at + 4, true)];
    at += 8;
    if (name === "fmt ") form = at;
    if (name === "data" && form) {
      const [kind, channels, frame] = [0, 2, 12].map((n) => head.getUint16(form + n, true));
      const width = frame / channels;
      const read =
        READERS[`${kind === EXTENSIBLE ? head.getUint16(form + 24, true) : kind} ${width}`];
      const samples = file.slice(at, size ? at + size : undefined);
      return read
        ? { samples, read, channels, frame, width, rate: head.getUint32(form + 4, true) }
        : null;
    }
    at += size + (size % 2);
  }
  return null;
}

/** @param {number} rate @param {number} count */
function header(rate, count) {
  const words = [0x46464952, 36 + count, 0x45564157, 0x20746d66, 16]; // RIFF, WAVE and "fmt ".
  words.push(0x10001, rate, rate, 0x80001, 0x61746164, count); // Mono PCM of 8 bits, and "data".
  const view = new DataView(new ArrayBuffer(4 * words.length));
  words.forEach((word, n) => view.setUint32(4 * n, word, true));
  return view;
}

/** Its louder channel, or else the file as it is. @param {File} file @returns {Promise<Blob>} */
export async function shortened(file) {
  const sound = await soundIn(file);
  if (!sound?.rate) return file;
  const { samples, read, channels, frame, width, rate } = sound;
  const [frames, skip] = [Math.floor(samples.size / frame), Math.ceil(rate / RATE_MAX)];
  const power = Array(Math.min(channels, 2)).fill(0);
  for (let probe = 0; probe < PROBES; probe++) {
    const start = Math.floor((probe * frames) / PROBES) * frame;
    const view = await viewOf(samples.slice(start, start + 1000 * frame));
    for (let at = 0; at + frame <= view.byteLength; at += frame)
      power.forEach((_, n) => (power[n] += read(view, at + n * width) ** 2));
  }
  const loudest = Math.max(...power);
  const offset = power.indexOf(loudest) * width;
  const gain = 50 / (Math.sqrt(loudest / PROBES / 1000) || 1);
  const pieces = [];
  for (let first = 0; first < frames; first += PIECE_FRAMES * skip) {
    const view = await viewOf(samples.slice(first * frame, (first + PIECE_FRAMES * skip) * frame));
    const piece = new Uint8ClampedArray(Math.floor(view.byteLength / frame / skip));
    for (let n = 0, at = offset; n < piece.length; n++) {
      let sum = 0;
      for (let left = skip; left > 0; left--, at += frame) sum += read(view, at);
      piece[n] = 128 + (gain * sum) / skip;
    }
    pieces.push(piece);
  }
  return new Blob([header(Math.round(rate / skip), Math.floor(frames / skip)), ...pieces]);
}
