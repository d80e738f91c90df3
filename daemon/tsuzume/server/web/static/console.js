// The operator's console.

import { Control } from "./control.js";
import { showGauges } from "./gauges.js";
import { offerMicrophone } from "./microphone.js";
import { byId, element, facts, fill, followEnd, showStatus, words } from "./page.js";
import { Sheet } from "./sheet.js";

const [text, level, hold] = ["text", "level", "hold"].map(byId);
let control;
let paused = false;
let editing = null; // the row being corrected, its caption, and what was being typed before

function notify(message, failed = false) {
  byId("notice").textContent = message;
  byId("notice").className = failed ? "warning" : "quiet";
}

/** Wait for a command, say how it went, and return whether it worked. */
async function report(reply, success = "") {
  try {
    await reply;
    notify(success);
    return true;
  } catch (error) {
    notify(error.message, true);
    return false;
  }
}

const order = (command, success) => report(control.command(command), success);

/** Correct or retract. A held caption may air while the command is on its way, and then has another number. */
async function change(row, command) {
  if (!row) throw new Error(words.gone);
  const held = Boolean(row.heldId);
  try {
    await control.command({ ...command, target: row.heldId ?? row.seq, held });
  } catch (error) {
    if (!(held && error.code === "unknown_target" && row.seq)) throw error;
    await change(row, command);
  }
}

function setEditing(next, value) {
  editing = next;
  const row = editing?.row;
  const correcting = row?.seq ? fill(words.correcting, row.seq) : words.correcting_held;
  byId("editor-label").textContent = row ? correcting : words.type;
  byId("editor").classList.toggle("correcting", Boolean(row));
  byId("cancel").hidden = !row;
  text.value = value;
}

function stopEditing() {
  const { row, typed } = editing;
  setEditing(null, typed);
  row.node.focus();
}

const sheet = new Sheet(byId("rows"), {
  correct(row, from) {
    setEditing({ row, caption: row.review.caption, typed: editing?.typed ?? text.value }, from);
    text.focus();
  },
  retract: (row) => report(change(row, { type: "retract" }), words.retracted),
});
const toLatest = followEnd(byId("sheet"));

function onSubmit(id, handler) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handler(event.target);
  });
}

async function sendCorrection(edit) {
  const row = sheet.current(edit.row, edit.caption);
  const done = await report(change(row, { type: "correct", text: text.value }), words.sent);
  if (done && editing === edit) stopEditing();
}

/** A typist goes straight on to the next caption, so the field is cleared at once, and refilled if this one fails. */
async function sendTyped(typed) {
  text.value = "";
  if (!(await order({ type: "type", text: typed }, words.sent))) text.value = typed + text.value;
}

onSubmit("editor", () => (editing ? sendCorrection(editing) : sendTyped(text.value)));

onSubmit("add-term", async (form) => {
  const heard = byId("heard").value.split(/[,、，]/).map((one) => one.trim()).filter(Boolean);
  if (!(await order({ type: "glossary", term: byId("term").value.trim(), heard }))) return;
  form.reset();
  byId("term").focus();
});

onSubmit("add-mask", async (form) => {
  if (await order({ type: "mask", word: byId("mask").value.trim() })) form.reset();
});

function chip(name, detail, command, field) {
  const onclick = () => {
    field.focus();
    order({ ...command, remove: true });
  };
  const remove = element("button", { ariaLabel: fill(words.remove, name), onclick }, "×");
  return element("li", {}, element("span", {}, name, element("span", { className: "quiet" }, detail)), remove);
}

function showState(state) {
  ({ paused, hold: sheet.hold } = state);
  showStatus(paused ? "paused" : "open");
  byId("paused").hidden = !paused;
  byId("pause").firstElementChild.textContent = paused ? words.resume : words.pause;
  byId("pause").classList.toggle("primary", paused);
  // The microphone follows a change of the channel's language; otherwise the operator's choice stands.
  const { lang: before } = byId("draft");
  if (before && before !== state.lang && !byId("spoken").disabled) byId("spoken").value = state.lang;
  byId("draft").lang = state.lang;
  if (document.activeElement !== hold) hold.value = state.hold;
  const terms = state.glossary.map(({ term, heard }) => {
    return chip(term, heard.length ? ` ← ${heard.join(", ")}` : "", { type: "glossary", term }, byId("term"));
  });
  byId("glossary").replaceChildren(...terms);
  byId("masks").replaceChildren(...state.masks.map((word) => chip(word, "", { type: "mask", word }, byId("mask"))));
}

function connect() {
  control?.close();
  control = new Control(() => level.value, {
    opened: () => sheet.clear(),
    lost(refused) {
      if (refused) level.value = facts.defaultLevel;
      byId("draft").textContent = "";
      showStatus("lost");
    },
    messages: {
      state: showState,
      review(review) {
        sheet.review(review);
        showGauges(sheet.reviews, sheet.hold);
      },
      held: (message) => sheet.held(message),
      unheld: (message) => sheet.unheld(message),
      retraction: (message) => sheet.retraction(message),
      draft: (message) => (byId("draft").textContent = message.text),
    },
  });
}

const togglePause = () => order({ type: paused ? "resume" : "pause" });
const startTyping = (field) => () => {
  field.focus();
  field.select();
};

// With Alt, so that they work while typing and with a Japanese input method, and no stray letter pauses the programme.
const SHORTCUTS = {
  KeyP: togglePause,
  KeyT: () => text.focus(),
  KeyG: startTyping(byId("term")),
  KeyM: startTyping(byId("mask")),
  KeyH: startTyping(hold),
  KeyL: () => {
    sheet.selectLatest();
    toLatest();
  },
};

addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
  const idle = event.target === text ? !text.value && !editing : [document.body, byId("sheet")].includes(event.target);
  let action;
  if (event.altKey) action = !event.repeat && SHORTCUTS[event.code];
  else if (event.key === "Escape") action = editing && stopEditing;
  else if (event.key === "ArrowUp" || event.key === "ArrowDown") action = idle && SHORTCUTS.KeyL;
  if (!action) return;
  event.preventDefault();
  action();
});

byId("pause").addEventListener("click", togglePause);
byId("cancel").addEventListener("click", stopEditing);
level.addEventListener("change", connect);
hold.addEventListener("change", async () => {
  const valid = hold.reportValidity() && (await order({ type: "hold", seconds: Number(hold.value) }));
  if (!valid) hold.value = sheet.hold;
});
offerMicrophone();
connect();
