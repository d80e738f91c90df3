// The viewer: the cue now showing, the draft beneath it, and the past above.

import { Subscription } from "./captions.js";
import { CuePlayer, drawCue, shapeFor } from "./cues.js";
import { byId, element, facts, followEnd, showStatus, words } from "./page.js";
import { keepPreferences } from "./preferences.js";
import { Scrollback } from "./scrollback.js";
import { tellStory } from "./story.js";

const FIRST_PAGE = 30;
const LATER_PAGE = 100;
const ANNOUNCED = 10;

const [cue, spoken, earlier, scroller] = ["cue", "spoken", "earlier", "scrollback"].map(byId);
const scrollback = new Scrollback(byId("past"));
let subscription;
let loadedSince; // the scroll-back holds what came after this `seq`

const player = new CuePlayer({
  linger: 6,
  patience: 3,
  passed: (slot) => scrollback.reveal(slot),
  show(slot) {
    if (slot) shapeFor(subscription.level, slot.caption.lang);
    drawCue(cue, slot);
    fitCue();
  },
});

/** Lines too wide for the screen run on as one paragraph. The stage grows to hold it, and stays that tall. */
function fitCue() {
  cue.classList.remove("flowing");
  cue.classList.toggle("flowing", cue.scrollWidth > cue.clientWidth);
  cue.style.setProperty("--tallest", `${cue.offsetHeight}px`);
}

function refitCue() {
  cue.style.removeProperty("--tallest");
  fitCue();
}

/** Screen readers get each caption whole and once: no drafts, line breaks or replays. */
function announce(text, { seq, lang }) {
  spoken.append(element("p", { id: `spoken-${seq}`, lang: lang ?? document.documentElement.lang }, text));
  if (spoken.childElementCount > ANNOUNCED) spoken.firstElementChild.remove();
}

function setLoadedSince(seq) {
  loadedSince = Math.max(0, seq);
  earlier.hidden = loadedSince === 0;
}

const screen = {
  status: showStatus,
  caption(caption, now) {
    delete cue.dataset.waiting;
    byId("draft").lang = caption.lang;
    scrollback.add(caption);
    if (scrollback.full) setLoadedSince(0);
    player.add(caption, now);
    if (caption.text && !caption.replayed) announce(caption.text, caption);
  },
  correction(caption) {
    scrollback.correct(caption, player.correct(caption));
    byId(`spoken-${caption.seq}`)?.remove();
    if (caption.text && !caption.replayed) announce(`${words.corrected}: ${caption.text}`, caption);
    retellStory();
  },
  retraction(seq, replayed) {
    player.retract(seq);
    byId(`spoken-${seq}`)?.remove();
    if (scrollback.retract(seq) && !replayed) announce(words.retraction, { seq });
    retellStory();
  },
  draft(text) {
    if (text) delete cue.dataset.waiting;
    byId("draft").textContent = text;
  },
  gap() {
    player.clear();
    scrollback.markGap();
    setLoadedSince(0);
  },
};

function subscribe(level) {
  const { epoch, seq } = subscription?.position ?? facts;
  subscription?.close();
  player.clear();
  scrollback.clear();
  spoken.replaceChildren();
  screen.draft("");
  shapeFor(level, cue.lang || facts.lang);
  setLoadedSince(seq - FIRST_PAGE);
  subscription = new Subscription(level, { epoch, seq: loadedSince }, screen);
}

earlier.addEventListener("click", async () => {
  const [asked, until, since] = [subscription, loadedSince, Math.max(0, loadedSince - LATER_PAGE)];
  const found = await asked.replay(since, until).catch(() => null);
  if (!found || asked !== subscription || until !== loadedSince) return;
  const below = scroller.scrollHeight - scroller.scrollTop;
  scrollback.prepend(found.captions);
  setLoadedSince(found.recovered ? since : 0);
  scroller.focus();
  scroller.scrollTop = scroller.scrollHeight - below;
});

const toLatest = followEnd(scroller, (following) => (byId("latest").hidden = following));
byId("latest").addEventListener("click", () => {
  scroller.focus();
  toLatest();
});

const openers = [...document.querySelectorAll("[aria-controls]")];

function openPanel(chosen) {
  for (const opener of openers) {
    opener.setAttribute("aria-expanded", opener === chosen);
    byId(opener.getAttribute("aria-controls")).hidden = opener !== chosen;
  }
  retellStory();
}

/** A summary must not go on showing words that have since been corrected or withdrawn. */
function retellStory() {
  if (byId("story")?.hidden === false) tellStory(byId("story-text"));
}

const isOpen = (opener) => opener.getAttribute("aria-expanded") === "true";
for (const opener of openers) opener.addEventListener("click", () => openPanel(isOpen(opener) ? null : opener));
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openers.find(isOpen)?.focus();
  openPanel(null);
});

byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").addEventListener("click", () => {
  openPanel(null);
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});

// A phone that is only being read would otherwise go dark. It may refuse, to save its battery.
const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

addEventListener("resize", refitCue);
const theme = matchMedia("(prefers-contrast: more)").matches ? "contrast" : "dark";
const usual = { level: facts.defaultLevel, size: "medium", theme, drafts: "1" };
keepPreferences(byId("preferences"), usual, ({ level, ...look }) => {
  Object.assign(document.documentElement.dataset, look);
  if (level !== subscription?.level) subscribe(level);
  refitCue();
});
