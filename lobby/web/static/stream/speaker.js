// A match's sound, a tick at a time. An audio worklet would need a secure context.

import { Inflater } from "./inflate.js";

const RATE = 22_050;
const LOUDEST = 127;
const VOLUME = 0.6;
const RUMBLE_HZ = 20; // A speaker that is left pushed out makes no sound.
// Sound waits this long, so that a late packet leaves no gap, and is dropped beyond the second.
const [LEAD_S, LEAD_MAX_S] = [0.06, 0.25];

export class Speaker {
  #inflater = new Inflater();
  /** @type {?AudioNode} */
  #output = null;
  /** The sample at which the next tick starts. */
  #next = 0;

  get sounding() {
    return this.#output?.context.state === "running";
  }

  /** A browser allows sound only from within a tap or a key press. */
  unlock() {
    if (!this.#output) {
      // At the stream's own rate, ticks join with no click.
      const context = new AudioContext({ sampleRate: RATE });
      this.#output = new BiquadFilterNode(context, { type: "highpass", frequency: RUMBLE_HZ });
      this.#output.connect(context.destination);
    }
    if (!this.sounding) /** @type {AudioContext} */ (this.#output.context).resume();
  }

  /** @param {Uint8Array} packet */
  play(packet) {
    const steps = this.#inflater.unpack(packet); // Even if unheard: the next refers back to it.
    if (!this.#output || !this.sounding) return;
    const { context } = this.#output;
    const lead = this.#next / RATE - context.currentTime;
    if (lead > LEAD_MAX_S) return;
    if (lead <= 0) this.#next = Math.ceil((context.currentTime + LEAD_S) * RATE);
    const buffer = context.createBuffer(1, steps.length, RATE);
    const samples = buffer.getChannelData(0);
    for (let n = 0, level = 0; n < steps.length; n++) {
      level = ((level + steps[n]) << 24) >> 24;
      samples[n] = (VOLUME * level) / LOUDEST;
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#output);
    source.start(this.#next / RATE);
    this.#next += steps.length;
  }
}
