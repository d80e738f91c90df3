"""Makes every level's caption and cues from one analysis of a segment."""

from collections.abc import Callable, Sequence
from time import perf_counter

from tsuzume.condensing.candidates import Candidates, budget_for
from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.keywords import keywords
from tsuzume.condensing.results import Condensed
from tsuzume.languages.pack import Word
from tsuzume.live.events import Event, Measure, Notes, Span, Step
from tsuzume.live.layout import break_lines
from tsuzume.live.pacing import Rhythm, Screen, Turn, slot_for, spread
from tsuzume.live.settings import Level, Settings
from tsuzume.live.turns import Segment
from tsuzume.live.vocabulary import Vocabulary
from tsuzume.messages import Caption, Correction, Cue, Retraction

DOUBTFUL = 0.6  # a word less sure than this is marked for the operator
KEYWORD_SECONDS = 2.0  # of speech for each keyword
MOST_KEYWORDS = 5

Observer = Callable[[Candidates, Condensed], None]


class Captioner:
    def __init__(self, condenser: Condenser, settings: Settings, rhythm: Rhythm, screens: dict[str, Screen]) -> None:
        self._condenser, self._language, self._breaks = condenser, condenser.language, condenser.language.breaks
        self._settings, self.levels = settings, settings.all_levels
        self.rhythm = rhythm
        self.screens = {name: screens.get(name, Screen()) for name in self.levels}
        self.observer: Observer | None = None

    def caption(self, segment: Segment, vocabulary: Vocabulary, hold: float, step: Step) -> Event | None:
        """An event that has no `seq` yet, or None if the segment is only punctuation."""
        began = perf_counter()
        speech = vocabulary.restore(segment.speech, segment.words)
        text = speech.text
        words = segment.words if segment.words and speech is segment.speech else self._language.words(text)
        if not words:
            return None
        confidences = [confidence for _, _, confidence in speech.timings(words)]
        protected = vocabulary.protected(text, words) + self._joints(segment, words)
        candidates = self._condenser.prepare(text, words, confidences, protected)
        fluent, verbatim = candidates.fluent_length, candidates.verbatim_length
        self.rhythm, turn = self.rhythm.next(speech.start, speech.end, segment.time + hold, fluent, segment.timed, hold)
        ratio = speech.ratio or self._settings.ratio
        event = Event(0, {}, notes={}, doubtful=_spans(words, [c is not None and c < DOUBTFUL for c in confidences]))
        by_budget: dict[int, Condensed] = {}
        pages: dict[tuple[str, int, int], list[list[str]]] = {}
        laying_out = 0.0
        for name, level in self.levels.items():
            rate = level.rate(self._language.code)
            slot = slot_for(self.screens[name], turn, rate, fluent)
            if level.kind == "verbatim":
                result = candidates.verbatim()
            elif level.kind == "keywords":
                result = self._keywords(candidates, protected)
            else:
                budget = budget_for(verbatim, ratio) if ratio else min(fluent, slot.budget(fluent, verbatim))
                result = by_budget[budget] = by_budget.get(budget) or candidates.within(budget)
            if self.observer:
                self.observer(candidates, result)
            condensed_at = perf_counter()
            kept = [word.kept for word in result.words]
            shown = [word for word, keep in zip(words, kept, strict=True) if keep]
            cues = self._show(name, result.text, shown, segment.speaker, turn, result.length, pages)
            laying_out += perf_counter() - condensed_at
            caption = event.messages[name] = Caption(
                seq=0,
                text=result.text,
                verbatim=text,
                confidence=round(result.confidence, 3),
                start=round(speech.start, 3),
                end=round(speech.end, 3),
                lang=self._language.code,
                level=name,
                now=round(turn.ready, 3),
                cues=cues,
                speaker=segment.speaker,
                over_budget=result.over_budget,
            )
            shown_at = result.length / (cues[-1].end - cues[0].start) if cues else 0.0
            event.notes[name] = Notes(_spans(words, [not keep for keep in kept]), round(shown_at, 2), rate)
            if cues:
                lag, kept_share = cues[0].start - speech.end, result.length / max(1, verbatim)
                step.measures.append(
                    Measure(
                        name,
                        lag,
                        slot.start - turn.ready,
                        kept_share,
                        shown_at,
                        shown_at > 1.05 * rate,
                        result.over_budget,
                        caption.confidence,
                    )
                )
            elif result.text:
                step.drops["skipped"] += 1
        step.spent("layout", laying_out)
        step.spent("condense", perf_counter() - began - laying_out)
        return event

    def typed(self, text: str, speaker: str | None, time: float) -> Event:
        """The operator's own words, the same at every level and given their full reading time."""
        words, length = self._language.words(text), self._language.length(text)
        turn, time = Turn(time, float("inf"), float("inf"), float("inf"), 0.0), round(time, 3)
        return Event(
            0,
            {
                name: Caption(
                    seq=0,
                    text=text,
                    verbatim=text,
                    confidence=1.0,
                    start=time,
                    end=time,
                    lang=self._language.code,
                    level=name,
                    now=time,
                    cues=self._show(name, text, words, speaker, turn, length, {}),
                    speaker=speaker,
                )
                for name in self.levels
            },
        )

    def corrected(self, event: Event, text: str) -> Event:
        """A correction of the event. The new text takes the old one's time on screen, so that nothing else moves."""
        words = self._language.words(text)
        messages: dict[str, Caption | Correction | Retraction] = {}
        for name, level in self.levels.items():
            old = event.at(name)
            assert isinstance(old, Caption)
            cues = []
            if old.cues:
                mark = self._breaks.speaker_mark
                marked = old.cues[0].lines[0].startswith(mark) and not old.text.startswith(mark)
                pages = self._pages(mark * marked + text, words, level)
                sizes = [sum(map(len, lines)) for lines in pages]
                each = (old.cues[-1].end - old.cues[0].start) / sum(sizes)
                cues = spread(pages, old.cues[0].start, [size * each for size in sizes])
            messages[name] = Correction(
                seq=0,
                target=event.seq,
                text=text,
                verbatim=text,
                confidence=1.0,
                start=old.start,
                end=old.end,
                lang=old.lang,
                level=name,
                now=old.now,
                cues=cues,
                speaker=old.speaker,
            )
        return Event(0, messages, event.seq)

    def _joints(self, segment: Segment, words: Sequence[Word]) -> list[Span]:
        """The words by which part of a sentence hangs together with the rest. They must stay."""
        joints = []
        if not segment.whole:
            last = next((word for word in reversed(words) if word.tag != "INTJ"), None)
            joints += [(last.start, last.end)] if last else []
        if self._breaks.attaches(words[0]) and segment.resumed:
            joints.append((words[0].start, words[0].end))
        return joints

    def _keywords(self, candidates: Candidates, protected: list[Span]) -> Condensed:
        """The best terms in the order spoken. Where bare terms could mislead, the shortest faithful caption."""
        words, text = candidates.words, candidates.text
        fluent = [word for k, word in enumerate(words) if k not in candidates.disfluencies]
        terms = []
        if not self._breaks.qualified(fluent):
            seconds = candidates.fluent_length / self._breaks.speaking_rate
            terms = keywords(
                self._condenser.significance, text, fluent, min(MOST_KEYWORDS, 1 + round(seconds / KEYWORD_SECONDS))
            )
        starts = {word.start for word in fluent}
        spans = sorted(
            (at, at + len(term))
            for term in terms
            if (at := max((at for at in starts if text.startswith(term, at)), default=-1)) >= 0
        )
        spans = [span for k, span in enumerate(spans) if not k or span[0] >= spans[k - 1][1]]
        if not spans:
            return candidates.within(candidates.shortest_length)
        kept = [k for k, word in enumerate(words) if any(start <= word.start < stop for start, stop in spans)]
        result = candidates.caption(kept, candidates.verbatim_length)
        result.text = self._breaks.term_separator.join(text[start:stop] for start, stop in spans)
        return result

    def _pages(self, text: str, words: Sequence[Word], level: Level) -> list[list[str]]:
        lines = break_lines(text, words, self._breaks, level.columns(self._language.code))
        return [lines[k : k + level.lines] for k in range(0, len(lines), level.lines)]

    def _show(
        self,
        name: str,
        text: str,
        words: Sequence[Word],
        speaker: str | None,
        turn: Turn,
        length: int,
        known: dict[tuple[str, int, int], list[list[str]]],
    ) -> list[Cue]:
        """Put the text on a level's screen."""
        if not text:
            return []
        level, screen = self.levels[name], self.screens[name]
        if None not in (speaker, screen.speaker) and speaker != screen.speaker:
            text = self._breaks.speaker_mark + text
        key = (text, level.columns(self._language.code), level.lines)
        pages = known[key] = known.get(key) or self._pages(text, words, level)
        lengths = [length] if len(pages) == 1 else [self._language.length(" ".join(lines)) for lines in pages]
        cues = slot_for(screen, turn, level.rate(self._language.code), length).cues(pages, lengths)
        if cues:
            self.screens[name] = Screen(cues[-1].end, speaker or screen.speaker)
        return cues


def _spans(words: Sequence[Word], chosen: Sequence[bool]) -> list[Span]:
    """The runs of chosen words, as offsets."""
    spans: list[Span] = []
    for k, word in enumerate(words):
        if chosen[k]:
            start = spans.pop()[0] if k and chosen[k - 1] else word.start
            spans.append((start, word.end))
    return spans
