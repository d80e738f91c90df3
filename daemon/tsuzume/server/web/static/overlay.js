// The overlay. It is on air, so it shows captions and nothing else: no status and no errors.

import { Subscription } from "./captions.js";
import { CuePlayer, drawCue, shapeFor } from "./cues.js";
import { byId, clock, facts } from "./page.js";

const WORTH_CORRECTING = 20; // seconds after a caption has left the screen
const CORRECTION_MARK = "-- ";

const { size, margin, position, align, font, drafts, ...colours } = facts.style;
const root = document.documentElement;
const properties = { size, margin, font: `"${font}"`, ...colours };
for (const [name, value] of Object.entries(properties)) root.style.setProperty(`--${name}`, value);
Object.assign(root.dataset, { position, align });
document.querySelector(".draft").hidden = !drafts;
shapeFor(facts.level, facts.lang);

const lastSeen = new Map();

const player = new CuePlayer({
  linger: 1.5,
  patience: 10,
  passed() {},
  show(slot) {
    drawCue(byId("cue"), slot);
    if (!slot) return;
    shapeFor(subscription.level, slot.caption.lang);
    for (const [seq, time] of lastSeen) if (clock() - time > WORTH_CORRECTING) lastSeen.delete(seq);
    lastSeen.set(slot.caption.seq, clock() + slot.end - slot.start);
  },
});

/** There is no scroll-back here, so a correction of what has just been read is shown as a caption of its own. */
function showAgain(caption) {
  const masked = /[*＊]/.test(caption.verbatim); // showing it again would only draw the eye to it
  const recent = clock() - lastSeen.get(caption.seq) < WORTH_CORRECTING;
  if (masked || !recent || !caption.cues.length) return;
  caption.cues[0].lines[0] = CORRECTION_MARK + caption.cues[0].lines[0];
  player.add(caption, caption.cues[0].start);
}

const subscription = new Subscription(
  facts.level,
  {},
  {
    status() {},
    gap: () => player.clear(),
    caption: (caption, now) => player.add(caption, now),
    correction: (caption) => player.correct(caption) || showAgain(caption),
    retraction: (seq) => player.retract(seq),
    draft: (text) => (byId("draft").textContent = text),
  },
);
