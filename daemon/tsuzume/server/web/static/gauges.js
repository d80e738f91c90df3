// Lag, reading rate and how much is being kept, over the last few captions.

import { byId, fill, words } from "./page.js";
import { isLate, isTooFast } from "./sheet.js";

const RECENT = 5;
const FULL_SCALE_LAG = 5;

const sum = (values) => values.reduce((total, value) => total + value, 0);

export function setMeter(node, share) {
  node.style.setProperty("--share", Math.min(1, Math.max(0, share)));
}

function setGauge(id, figure, unit, share, warning) {
  const gauge = byId(id);
  gauge.querySelector("b").textContent = figure;
  gauge.querySelector(".quiet").textContent = unit;
  gauge.classList.toggle("warning", warning);
  setMeter(gauge, share);
}

function length(text, lang) {
  return text.match(lang === "ja" ? /[\p{L}\p{N}]/gu : /\S+/g)?.length ?? 0;
}

export function showGauges(reviews, hold) {
  // A typed or corrected caption has no rate of its own.
  const recent = reviews.filter((review) => review.rate).slice(-RECENT);
  if (!recent.length) return;
  const { lag, target_rate: target, caption: { lang } } = recent.at(-1);
  const lengths = (field) => recent.map(({ caption }) => length(caption[field], lang));
  const shown = lengths("text");
  const rate = sum(shown) / sum(shown.map((count, k) => count / recent[k].rate));
  const kept = sum(shown) / sum(lengths("verbatim"));
  const rateUnit = fill(words.rate_units[lang] ?? words.rate_units.en, target);
  setGauge("lag", lag.toFixed(1), words.seconds_unit, lag / (FULL_SCALE_LAG + hold), isLate(lag, hold));
  setGauge("rate", rate.toFixed(lang === "ja" ? 1 : 0), rateUnit, rate / target / 1.5, isTooFast(rate, target));
  setGauge("kept", Math.round(100 * kept), "%", kept, false);
}
