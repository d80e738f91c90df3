// Puts cues on screen at their times. The network and the recogniser are uneven, so cues queue, hurry or are skipped.

import { clock, element, facts } from "./page.js";

const SHORTEST = 0.85; // seconds; hurrying never flashes a cue
const LETTER_WIDTH = 0.56; // of an em, on average, in bold Latin text

/** The share of its time that a cue gets while another is waiting. */
function share(lateness) {
  return lateness < 1 ? 1 : lateness < 3 ? 0.85 : 0.65;
}

/** `zero` is when, on the page's clock, the channel's clock read 0. */
function slotsOf(caption, zero) {
  return caption.cues.map(({ lines, start, end }, index) => {
    return { caption, zero, index, lines, start: zero + start, end: zero + end };
  });
}

/** Tell the styles how wide and tall this level's cues can be. */
export function shapeFor(level, lang) {
  const shape = facts.levels[level];
  document.documentElement.style.setProperty("--ems", lang === "ja" ? shape.ja : shape.en * LETTER_WIDTH);
  document.documentElement.style.setProperty("--lines", shape.lines);
}

export function drawCue(node, slot) {
  if (slot) node.lang = slot.caption.lang;
  const lines = (slot?.lines ?? []).map((line) => element("div", {}, element("span", {}, line)));
  node.replaceChildren(...lines);
}

export class CuePlayer {
  #options;
  #queue = [];
  #current = null;
  #drawn = null;
  #timer;

  /**
   * `show(slot | null)` draws, and `passed(slot)` is told of each cue that has gone or was skipped. A cue stays
   * `linger` seconds more if nothing follows, and is skipped if it should have ended `patience` seconds ago.
   */
  constructor(options) {
    this.#options = options;
  }

  add(caption, channelTime) {
    const now = clock();
    for (const slot of slotsOf(caption, now - channelTime)) {
      if (slot.end <= now) this.#options.passed(slot);
      else this.#queue.push({ ...slot, start: Math.max(slot.start, now) });
    }
    this.#step();
  }

  /** Swap the text in place, going back to the first cue that changed. False if the caption has already gone. */
  correct(caption) {
    const same = (slot) => slot?.caption.seq === caption.seq;
    const old = [this.#current, ...this.#queue].find(same);
    if (!old) return false;
    const all = slotsOf(caption, old.zero);
    const changed = all.findIndex(({ lines, index }) => String(lines) !== String(old.caption.cues[index]?.lines));
    const slots = all.slice(Math.min(old.index, changed < 0 ? Infinity : changed, all.length - 1));
    if (old === this.#current) this.#current = slots.length ? { ...slots.shift(), shown: clock() } : null;
    this.#queue.splice(Math.max(0, this.#queue.indexOf(old)), this.#queue.filter(same).length, ...slots);
    this.#step();
    return true;
  }

  retract(seq) {
    this.#queue = this.#queue.filter((slot) => slot.caption.seq !== seq);
    if (this.#current?.caption.seq === seq) this.#current = null;
    this.#step();
  }

  clear() {
    for (const slot of [this.#current, ...this.#queue.splice(0)]) if (slot) this.#options.passed(slot);
    this.#current = null;
    this.#step();
  }

  #step() {
    const now = clock();
    const { show, passed, patience } = this.#options;
    while (this.#nextChange() <= now) {
      if (this.#current) passed(this.#current);
      this.#current = null;
      if (this.#queue[0]?.start <= now) {
        const slot = this.#queue.shift();
        if (now - slot.end > patience) passed(slot);
        else this.#current = { ...slot, shown: now };
      }
    }
    if (this.#drawn !== this.#current) show((this.#drawn = this.#current));
    clearTimeout(this.#timer);
    const wait = this.#nextChange() - now;
    if (wait < Infinity) this.#timer = setTimeout(() => this.#step(), Math.ceil(wait * 1000));
  }

  #nextChange() {
    const next = this.#queue[0]?.start ?? Infinity;
    if (!this.#current) return next;
    const { start, end, shown } = this.#current;
    const seconds = end - start;
    const least = Math.max(seconds * share(shown - start), Math.min(seconds, SHORTEST));
    return Math.min(shown + seconds + this.#options.linger, Math.max(next, shown + least));
  }
}
