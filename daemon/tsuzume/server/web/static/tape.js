// The microphone's sound since the last word that the daemon settled, so that a restart loses none of it.

export const SAMPLE_RATE = 16_000;
const MOST_CHUNKS = 1200; // two minutes

export class Tape {
  #sent = []; // on this connection
  #unsent = [];
  #start = 0; // how many bytes this connection had carried before #sent

  get waiting() {
    return this.#unsent.length > 0;
  }

  add(chunk) {
    if (this.#unsent.push(chunk) + this.#sent.length <= MOST_CHUNKS) return;
    if (this.#sent.length) this.#start += this.#sent.shift().byteLength;
    else this.#unsent.shift();
  }

  next() {
    this.#sent.push(this.#unsent.shift());
    return this.#sent.at(-1);
  }

  heardUntil(seconds) {
    const end = 2 * Math.round(seconds * SAMPLE_RATE);
    while (this.#sent.length && this.#start < end) {
      const chunk = this.#sent.shift();
      const rest = chunk.slice(end - this.#start);
      this.#start += chunk.byteLength - rest.byteLength;
      if (rest.byteLength) this.#sent.unshift(rest);
    }
  }

  /** Get ready for a new connection, which begins with what the last one left unheard if `again`. */
  rewind(again) {
    if (again) this.#unsent.unshift(...this.#sent);
    this.#sent = [];
    this.#start = 0;
  }
}
