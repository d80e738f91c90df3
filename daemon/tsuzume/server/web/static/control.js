// The console's connection. The daemon answers commands in order, one reply each.

import { address, words } from "./page.js";
import { Link } from "./socket.js";

export class Control {
  #link;
  #waiting = [];

  /** `level()` is asked at each connection. */
  constructor(level, { messages, opened, lost }) {
    this.#link = new Link(() => address("control", { level: level() }), {
      messages: {
        ...messages,
        done: (reply) => this.#waiting.shift()?.resolve(reply),
        error: ({ code, message }) => this.#waiting.shift()?.reject(Object.assign(new Error(message), { code })),
      },
      opened,
      lost: (refused) => {
        this.#giveUp();
        lost(refused);
      },
    });
  }

  /** A command is never kept for later: by then it might be the wrong thing to put on air. */
  command(command) {
    if (!this.#link.open) return Promise.reject(new Error(words.offline));
    this.#link.send(JSON.stringify(command));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  close() {
    this.#link.close();
    this.#giveUp();
  }

  #giveUp() {
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(words.unanswered));
  }
}
