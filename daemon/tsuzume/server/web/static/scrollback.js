// The captions that have left the screen.

import { element, words } from "./page.js";

const KEPT = 2000;

export class Scrollback {
  #list;
  #entries = new Map();

  constructor(list) {
    this.#list = list;
  }

  /** Whether the oldest captions are being let go. */
  get full() {
    return this.#list.childElementCount >= KEPT;
  }

  /** A caption has its place from the start, and its words join it as its cues leave the screen. */
  add(caption) {
    const known = this.#find(caption); // what is on screen is sent again after a gap
    const entry = known?.caption.verbatim === caption.verbatim ? known : this.#make(caption);
    if (!entry.node.isConnected) this.#list.append(entry.node);
    this.#draw(Object.assign(entry, { caption, cuesGone: 0 }));
    while (this.#list.childElementCount > KEPT) this.#list.firstElementChild.remove();
    for (const [seq, { node }] of this.#entries) {
      if (node.isConnected) break;
      this.#entries.delete(seq);
    }
  }

  prepend(captions) {
    const entries = captions.map((caption) => this.#make(caption));
    for (const entry of entries) this.#draw(entry);
    this.#list.prepend(...entries.map(({ node }) => node));
  }

  reveal({ caption, index }) {
    const entry = this.#find(caption);
    if (entry) this.#draw(Object.assign(entry, { cuesGone: index + 1 }));
  }

  /** `playing` says that some of its cues are still to leave the screen. */
  correct(caption, playing) {
    const entry = this.#find(caption);
    if (!entry) return;
    const cuesGone = playing ? Math.min(entry.cuesGone, caption.cues.length - 1) : Infinity;
    this.#draw(Object.assign(entry, { caption, cuesGone, corrected: true }));
  }

  /** Whether there was such a caption. */
  retract(seq) {
    this.#entries.get(seq)?.node.remove();
    return this.#entries.delete(seq);
  }

  markGap() {
    if (this.#list.lastElementChild?.className === "gap") return;
    this.#list.append(element("p", { className: "gap" }, words.gap));
  }

  clear() {
    this.#entries.clear();
    this.#list.replaceChildren();
  }

  /** A new epoch may use a number again, so the time of speaking must agree too. */
  #find({ seq, start }) {
    const entry = this.#entries.get(seq);
    return entry?.caption.start === start ? entry : undefined;
  }

  #make(caption) {
    const entry = { caption, cuesGone: Infinity, node: element("p", { lang: caption.lang }) };
    this.#entries.set(caption.seq, entry);
    return entry;
  }

  #draw({ caption, cuesGone, corrected, node }) {
    const lines = caption.cues.slice(0, cuesGone).flatMap((cue) => cue.lines);
    const text = cuesGone >= caption.cues.length ? caption.text : lines.join(caption.lang === "ja" ? "" : " ");
    const labels = [corrected && words.corrected, caption.speaker].filter(Boolean);
    node.replaceChildren(...labels.flatMap((label) => [element("span", { className: "tag" }, label), " "]), text);
    node.hidden = !text;
  }
}
