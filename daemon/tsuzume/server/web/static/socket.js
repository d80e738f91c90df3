// A websocket that comes back by itself.

const FIRST_WAIT = 400;
const LONGEST_WAIT = 5000;
const STEADY = 3000; // a connection that lasted this long was a good one
const STOPPED = 1001;
const REFUSED = 1008;

export function openSocket(url) {
  return new WebSocket(url.href.replace(/^http/, "ws"));
}

export class Link {
  #address;
  #handlers;
  #socket;
  #timer;
  #failures = 0;
  #ended = new AbortController();

  /**
   * `address()` is asked afresh at each attempt. `lost` is told whether the daemon refused the request as made, and
   * whether it stopped in good order.
   */
  constructor(address, handlers) {
    this.#address = address;
    this.#handlers = handlers;
    const hurry = () => this.#socket.readyState === WebSocket.CLOSED && this.#connect();
    addEventListener("online", hurry, { signal: this.#ended.signal });
    document.addEventListener("visibilitychange", hurry, { signal: this.#ended.signal });
    this.#connect();
  }

  get open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  get unsentBytes() {
    return this.#socket.bufferedAmount;
  }

  send(data) {
    if (this.open) this.#socket.send(data);
  }

  close() {
    this.#ended.abort();
    clearTimeout(this.#timer);
    this.#socket.close();
  }

  #connect() {
    clearTimeout(this.#timer);
    const socket = (this.#socket = openSocket(this.#address()));
    const on = (event, handler) => {
      socket[`on${event}`] = (details) => this.#ended.signal.aborted || handler(details);
    };
    let openedAt = Infinity;
    on("open", () => {
      openedAt = performance.now();
      this.#handlers.opened?.();
    });
    on("message", ({ data }) => {
      const message = JSON.parse(data);
      this.#handlers.messages[message.type]?.(message);
    });
    on("close", ({ code }) => {
      if (performance.now() - openedAt > STEADY) this.#failures = 0;
      // The random share keeps a whole audience from returning at the same instant.
      const wait = Math.min(LONGEST_WAIT, FIRST_WAIT * 1.6 ** this.#failures++) * (0.5 + Math.random() / 2);
      this.#timer = setTimeout(() => this.#connect(), wait);
      this.#handlers.lost?.(code === REFUSED, code === STOPPED);
    });
  }
}
