"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const words = JSON.parse(document.body.dataset.words);
const say = (name, values) => words[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
const [search, amount, position, player] = ["search", "amount", "position", "player"].map(byId);
const sections = all("section");
const outline = all(".outline a");
const bars = all(".timeline rect");
const lines = all(".line").map((element) => {
  const text = element.querySelector(".text");
  return { element, text, plain: text.textContent, rank: +element.dataset.rank, start: +element.dataset.start };
});
const lineOf = new Map(lines.map((line) => [line.element, line]));
const opened = new Set();
let shown = +amount.dataset.shown;
let current = null;

// Search ignores case, width and the difference between the two kana scripts.
const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'")
  .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60));

function highlight(line, terms) {
  if (!terms.length && !line.text.firstElementChild) return;
  // Folding may change a character's length, so each folded unit remembers the character it came from.
  const characters = line.plain.match(/[^][\p{M}ﾞﾟ]*/gu) ?? [];
  const folded = characters.map(fold);
  const origins = folded.flatMap((piece, place) => Array(piece.length).fill(place));
  const whole = folded.join("");
  const marked = new Set();
  for (const term of terms) {
    for (let at = whole.indexOf(term); at >= 0; at = whole.indexOf(term, at + term.length)) {
      origins.slice(at, at + term.length).forEach((place) => marked.add(place));
    }
  }
  line.text.replaceChildren();
  for (let first = 0, stop = 0; first < characters.length; first = stop) {
    while (stop < characters.length && marked.has(stop) === marked.has(first)) stop++;
    const textContent = characters.slice(first, stop).join("");
    line.text.append(marked.has(first) ? Object.assign(document.createElement("mark"), { textContent }) : textContent);
  }
}

function offerRest(run) {
  if (!run.length) return;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "more" });
  button.textContent = say("more", { count: run.length });
  button.setAttribute("aria-label", `${button.textContent}: ${words.more_label}`);
  button.onclick = () => {
    run.forEach((line) => opened.add(line));
    render();
    run[0].element.firstElementChild.focus();
  };
  run[0].element.before(button);
}

function render() {
  const terms = fold(search.value).split(/\s+/).filter(Boolean);
  const everything = byId("all").checked;
  all(".more").forEach((button) => button.remove());
  for (const line of lines) {
    line.found = terms.length > 0 && terms.every((term) => (line.folded ??= fold(line.plain)).includes(term));
    const wanted = terms.length ? line.found : everything || line.rank < shown;
    line.element.hidden = !(wanted || opened.has(line));
    line.element.classList.toggle("key", line.rank < shown);
    highlight(line, line.found ? terms : []);
  }
  for (const section of sections) {
    const own = [...section.querySelectorAll(".line")].map((element) => lineOf.get(element));
    section.hidden = terms.length > 0 && own.every((line) => line.element.hidden);
    let run = [];
    for (const line of own) {
      if (line.element.hidden) run.push(line);
      else { offerRest(run); run = []; }
    }
    offerRest(run);
  }
  bars.forEach((bar, k) => {
    const stretch = lines.slice(+bar.dataset.first, +(bars[k + 1]?.dataset.first ?? lines.length));
    bar.found = stretch.find((line) => line.found);
    bar.classList.toggle("found", Boolean(bar.found));
  });
  document.body.classList.toggle("searching", terms.length > 0);
  const count = lines.filter((line) => line.found).length;
  const showing = say("showing", { count: shown, total: lines.length });
  amount.setAttribute("aria-valuetext", showing);
  byId("status").textContent = !terms.length ? showing : count ? say("matches", { count }) : words.no_matches;
}

function start() {
  opened.clear();
  render();
}

function markSection(section) {
  outline.forEach((link, k) => { link.ariaCurrent = sections[k] === section ? "location" : null; });
}

function describePosition(line) {
  const title = line.element.parentElement.querySelector("h2 > :last-child").textContent;
  position.setAttribute("aria-valuetext", `${line.element.firstElementChild.textContent} ${title}`);
}

function makeCurrent(line) {
  if (current) current.element.ariaCurrent = null;
  current = line;
  line.element.ariaCurrent = "true";
  markSection(line.element.parentElement);
  describePosition(line);
}

function follow(line) {
  makeCurrent(line);
  const place = lines.indexOf(line);
  position.value = bars.findLastIndex((bar) => +bar.dataset.first <= place);
}

function reveal(line) {
  if (!line.element.hidden) return;
  opened.add(line);
  render();
}

const playable = () => document.body.classList.contains("playable");

function seek(line) {
  if (playable() && line.start >= 0) player.currentTime = line.start;
}

search.oninput = start;
byId("keys").onchange = byId("all").onchange = () => {
  search.value = "";
  start();
  if (current && !current.element.hidden) current.element.scrollIntoView({ block: "center" });
};
amount.oninput = () => {
  shown = Math.max(1, Math.round((lines.length * amount.value) / 100));
  search.value = "";
  start();
};
for (const button of all(".keywords button")) {
  button.onclick = () => { search.value = button.textContent; start(); search.focus(); };
}
outline.forEach((link, k) => {
  link.onclick = () => {
    if (sections[k].hidden) { search.value = ""; start(); }
    const line = lineOf.get(sections[k].querySelector(".line"));
    follow(line);
    seek(line);
  };
});

byId("transcript").onclick = (event) => {
  const line = lineOf.get(event.target.closest(".line"));
  const onLink = event.target.closest("a");
  if (!line || (!onLink && !getSelection().isCollapsed)) return;
  if (onLink) {
    event.preventDefault();
    history.replaceState(null, "", onLink.hash);
  }
  follow(line);
  seek(line);
  // The promise is broken when a pause or an unplayable file cuts in, and the error event reports the latter.
  if (playable() && line.start >= 0) player.play().catch(() => {});
};

if (position) {
  const chosen = () => bars[position.value].found ?? lines[+bars[position.value].dataset.best];
  position.oninput = () => makeCurrent(chosen());
  position.onchange = () => {
    const line = chosen();
    reveal(line);
    makeCurrent(line);
    seek(line);
    line.element.scrollIntoView({ block: "center" });
  };
  describePosition(lines[0]);
}

if (player) {
  const setPlayable = (yes) => {
    document.body.classList.toggle("playable", yes);
    player.hidden = !yes;
    player.classList.toggle("sound", !player.videoHeight);
    byId("unplayable").hidden = yes;
    for (const { element, start } of lines) {
      const link = element.firstElementChild;
      link.ariaLabel = yes && start >= 0 ? say("play", { time: link.textContent }) : null;
    }
  };
  player.onloadedmetadata = () => setPlayable(true);
  player.onerror = () => setPlayable(false);
  if (player.readyState || player.error) setPlayable(!player.error);
  player.ontimeupdate = () => {
    const line = lines.findLast((one) => one.start <= player.currentTime + 0.01);
    if (line && line !== current && !player.paused) follow(line);
  };
  byId("recording").onchange = ({ target }) => {
    if (target.files.length) player.src = URL.createObjectURL(target.files[0]);
  };
}

function openAddress() {
  const line = lineOf.get(byId(location.hash.slice(1)));
  if (!line) return;
  reveal(line);
  follow(line);
  line.element.scrollIntoView({ block: "center" });
}

// Whatever sticks to the top of the window must not cover a section that has been jumped to.
const covers = all(".tools, .player");
const makeRoom = new ResizeObserver(() => {
  const stuck = covers.filter((cover) => getComputedStyle(cover).position === "sticky");
  document.documentElement.style.setProperty("--tools", `${Math.max(0, ...stuck.map((one) => one.offsetHeight))}px`);
});
covers.forEach((cover) => makeRoom.observe(cover));

document.body.classList.add("ready");
window.onhashchange = openAddress;
render();
openAddress();
