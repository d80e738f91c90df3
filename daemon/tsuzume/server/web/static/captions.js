// Follows a channel's captions, and after a break asks for exactly what was missed.

import { address, clock, facts } from "./page.js";
import { Link, openSocket } from "./socket.js";

// A browser notices that a connection has died only when it writes to it.
const PROBE_EVERY = 15_000;
const REPLAY_PATIENCE = 15_000;

export class Subscription {
  #link;
  #probe;

  /**
   * `position` is the `epoch` and `seq` to carry on from, if any. The screen is told of each `caption(message, now)`,
   * `correction(caption)`, `retraction(seq)`, `draft(text)`, `gap()` and `status(state)`.
   */
  constructor(level, position, screen) {
    this.level = level;
    this.position = { ...position };
    let clockOffset;
    const event = (handler) => (message) => {
      this.position.seq = Math.max(this.position.seq, message.seq);
      handler(message);
    };
    const messages = {
      hello: ({ epoch, seq, recovered, now }) => {
        if (epoch !== this.position.epoch || seq < this.position.seq) this.position = { epoch, seq };
        if (!recovered && clockOffset !== undefined) screen.gap();
        clockOffset = now - clock();
        screen.status("open");
      },
      // A replayed caption still carries the time at which it was first sent.
      caption: event((caption) => screen.caption(caption, caption.replayed ? clock() + clockOffset : caption.now)),
      correction: event((correction) => screen.correction({ ...correction, seq: correction.target })),
      retraction: event(({ target, replayed }) => screen.retraction(target, replayed)),
      draft: ({ text }) => screen.draft(text),
      error: ({ code }) => {
        if (code === "unknown_level") this.level = facts.defaultLevel;
      },
    };
    const lost = () => {
      screen.draft("");
      screen.status("lost");
    };
    const where = () => address("captions", { level: this.level, since: this.position.seq, epoch: this.position.epoch });
    this.#link = new Link(where, { messages, lost });
    this.#probe = setInterval(() => this.#link.send(""), PROBE_EVERY);
  }

  close() {
    clearInterval(this.#probe);
    this.#link.close();
  }

  /** The captions with `since < seq <= until`, and whether the daemon still had them all. */
  replay(since, until) {
    const { epoch } = this.position;
    const socket = openSocket(address("captions", { level: this.level, since, epoch }));
    const result = { captions: [], recovered: false };
    return new Promise((resolve, reject) => {
      socket.onclose = reject;
      setTimeout(reject, REPLAY_PATIENCE);
      socket.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.type === "hello") {
          result.recovered = message.recovered;
          if (message.epoch !== epoch) resolve(result);
          return;
        }
        if (message.type === "caption" && message.seq <= until) result.captions.push(message);
        if (message.seq >= until) resolve(result);
      };
    }).finally(() => socket.close());
  }
}
