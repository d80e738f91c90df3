// The console's table: a row for each caption, aired or held, with the verbatim beside it.

import { clock, element, fill, words } from "./page.js";

const KEPT = 500;
const LATE = 2; // seconds of lag
const TOO_FAST = 1.05;

export const isLate = (lag, hold) => lag > LATE + hold;
export const isTooFast = (rate, target) => rate > target * TOO_FAST;

function markedUp({ text, kept, doubtful }) {
  const content = doubtful ? element("mark", { title: words.doubtful }, text) : text;
  return kept ? content : element("del", {}, content);
}

/** A row is `{node, review}` with a `seq` once it has aired, and a `heldId` until then. */
export class Sheet {
  hold = 0;
  #body;
  #actions;
  #rows = [];

  /** `actions` are `correct(row, text)` and `retract(row)`. */
  constructor(body, actions) {
    this.#body = body;
    this.#actions = actions;
    setInterval(() => this.#countDown(), 200);
  }

  get reviews() {
    return this.#rows.filter((row) => row.seq && row.review).map((row) => row.review);
  }

  review(review) {
    const { seq, target } = review.caption;
    const row = this.#aired(target ?? seq);
    if (row) this.#draw(Object.assign(row, { review, corrected: row.corrected || Boolean(target) }));
    else if (!target) this.#add({ seq, review });
  }

  held({ id, seconds, review }) {
    const row = this.#held(id);
    if (row) this.#draw(Object.assign(row, { review, corrected: true }));
    else this.#add({ heldId: id, airs: clock() + seconds, review });
  }

  /** The held row becomes the aired one, so that the selection and an edit in progress stay with it. */
  unheld({ id, seq }) {
    const [row, aired] = [this.#held(id), this.#aired(seq)];
    if (!row) return;
    if (aired) this.#remove(aired);
    this.#draw(Object.assign(row, { heldId: undefined, seq: seq ?? undefined, review: aired?.review ?? null }));
  }

  retraction({ target }) {
    const row = this.#aired(target);
    if (row) this.#draw(Object.assign(row, { review: null }));
  }

  clear() {
    this.#rows = [];
    this.#body.replaceChildren();
  }

  /** The row that now stands for one from before a reconnection, after which numbers may mean other captions. */
  current(row, { start, verbatim }) {
    if (this.#rows.includes(row)) return row.review ? row : undefined;
    const same = this.#rows.filter(({ review }) => review?.caption.start === start && review.caption.verbatim === verbatim);
    return same.find((other) => !row.seq || other.seq === row.seq);
  }

  selectLatest() {
    this.#body.lastElementChild?.focus();
  }

  #aired(seq) {
    return this.#rows.findLast((row) => seq && row.seq === seq);
  }

  #held(id) {
    return this.#rows.findLast((row) => row.heldId === id);
  }

  #add(row) {
    row.node = element("tr", { tabIndex: -1, onkeydown: (event) => this.#press(event, row) });
    // What has aired belongs above what is still held.
    const next = row.seq && this.#rows.find((other) => other.heldId);
    this.#rows.splice(next ? this.#rows.indexOf(next) : this.#rows.length, 0, row);
    this.#body.insertBefore(row.node, next?.node ?? null);
    this.#draw(row);
    if (this.#rows.length > KEPT) this.#remove(this.#rows[0]);
  }

  #remove(row) {
    this.#rows.splice(this.#rows.indexOf(row), 1);
    row.node.remove();
  }

  #press(event, row) {
    if (event.target !== row.node || event.altKey || event.ctrlKey || event.metaKey) return;
    const { correct, retract } = this.#actions;
    const action = {
      ArrowUp: () => row.node.previousElementSibling?.focus(),
      ArrowDown: () => row.node.nextElementSibling?.focus(),
      Home: () => this.#body.firstElementChild.focus(),
      End: () => this.selectLatest(),
      Enter: () => row.review && correct(row, row.review.caption.text),
      v: () => row.review && correct(row, row.review.caption.verbatim),
      Delete: () => row.review && retract(row),
    }[event.key === "V" ? "v" : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #draw(row) {
    const { node, review, seq, heldId } = row;
    if (node.contains(document.activeElement)) node.focus({ preventScroll: true });
    node.className = heldId ? "held" : review ? "" : "retracted";
    const number = element("th", { scope: "row", className: "number" }, seq ?? (heldId ? words.held : "–"));
    if (!review) {
      node.replaceChildren(number, element("td", { colSpan: 3 }, words.retracted));
      return;
    }
    const { lang, text, speaker } = review.caption;
    const tag = (label) => (label ? [element("span", { className: "tag" }, label), " "] : []);
    node.replaceChildren(
      number,
      element("td", { className: "verbatim", lang }, ...tag(speaker), ...review.parts.map(markedUp)),
      element("td", { className: "caption", lang }, ...tag(row.corrected && words.corrected), text),
      element("td", { className: "figures" }, ...this.#figures(row), this.#buttons(row)),
    );
  }

  #figures({ heldId, review: { caption, lag, rate, target_rate } }) {
    if (heldId) return [element("span", { className: "countdown" })];
    if (!caption.cues.length) return [];
    const figure = (text, bad) => element("span", { className: bad ? "warning" : "" }, text);
    return [
      figure(fill(words.seconds, lag.toFixed(1)), isLate(lag, this.hold)),
      " ",
      figure(rate.toFixed(caption.lang === "ja" ? 1 : 0), isTooFast(rate, target_rate)),
    ];
  }

  /** They show only on the chosen row, so a click on a table that has just moved cannot retract the wrong caption. */
  #buttons(row) {
    const { correct, retract } = this.#actions;
    // Safari gives a clicked button no focus, and the row would lose it before the click.
    const button = (label, onclick) => element("button", { onclick, onmousedown: (e) => e.preventDefault() }, label);
    return element(
      "span",
      { className: "actions" },
      button(words.correct, () => correct(row, row.review.caption.text)),
      button(words.retract, () => retract(row)),
    );
  }

  #countDown() {
    for (const { node, airs } of this.#rows.filter((row) => row.heldId)) {
      node.querySelector(".countdown").textContent = fill(words.seconds, Math.max(0, Math.ceil(airs - clock())));
    }
  }
}
