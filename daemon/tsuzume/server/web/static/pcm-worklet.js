// Turns low-passed sound at the device's rate into chunks of 16-bit little-endian PCM at another.

class PcmEncoder extends AudioWorkletProcessor {
  #step;
  #chunk;
  #filled = 0;
  #peak = 0;
  #previous = 0;
  #position = 0; // of the next output sample, in input samples after the previous one

  constructor({ processorOptions: { rate } }) {
    super();
    this.#step = sampleRate / rate;
    this.#chunk = new DataView(new ArrayBuffer((2 * rate) / 10));
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      for (; this.#position < 1; this.#position += this.#step) {
        this.#write(this.#previous + (sample - this.#previous) * this.#position);
      }
      this.#position -= 1;
      this.#previous = sample;
    }
    return true;
  }

  #write(sample) {
    this.#peak = Math.max(this.#peak, Math.abs(sample));
    this.#chunk.setInt16(this.#filled, Math.round(32767 * Math.max(-1, Math.min(1, sample))), true);
    this.#filled += 2;
    if (this.#filled < this.#chunk.byteLength) return;
    this.port.postMessage({ pcm: this.#chunk.buffer, peak: this.#peak });
    this.#filled = this.#peak = 0;
  }
}

registerProcessor("pcm", PcmEncoder);
