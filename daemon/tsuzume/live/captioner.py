"""Makes every level's caption and cues from one analysis of a segment."""

import logging
from collections.abc import Callable, Sequence
from itertools import compress
from time import perf_counter

from msgspec.structs import asdict, replace

from tsuzume.condensing.candidates import Candidates, budget_for
from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.results import Condensed
from tsuzume.languages.pack import Word
from tsuzume.live.events import Event, Measure, Notes, Span, Step
from tsuzume.live.key_terms import key_terms
from tsuzume.live.layout import break_lines
from tsuzume.live.pacing import Rhythm, Screen, Slot, Turn, least_length, spread
from tsuzume.live.settings import Level, Settings
from tsuzume.live.turns import Segment
from tsuzume.live.vocabulary import Vocabulary
from tsuzume.messages import Caption, Correction, Cue

DOUBTFUL = 0.6  # a word less sure than this is marked for the operator
GAVE_WAY = 1.05  # times a level's rate

Observer = Callable[[Candidates, Condensed], None]


class Captioner:
    """The events it makes have no `seq` yet."""

    def __init__(self, condenser: Condenser, settings: Settings, rhythm: Rhythm, screens: dict[str, Screen]) -> None:
        self._condenser, self._language, self._breaks = condenser, condenser.language, condenser.language.breaks
        self._ratio, self.levels = settings.ratio, settings.all_levels
        self.rhythm = rhythm
        self.screens = {name: screens.get(name, Screen()) for name in self.levels}
        self.observers: dict[str, Observer] = {}

    def caption(self, segment: Segment, vocabulary: Vocabulary, hold: float, step: Step) -> Event | None:
        """None if the segment is only punctuation."""
        began = perf_counter()
        speech = vocabulary.restore(segment.speech, segment.words)
        words = segment.words if segment.words and speech is segment.speech else self._language.words(speech.text)
        if not words:
            return None
        confidences = [confidence for _, _, confidence in speech.timings(words)]
        protected = vocabulary.protected(speech.text, words) + ([] if segment.whole else _joint(words))
        try:
            candidates, searched = self._condenser.prepare(speech.text, words, confidences, protected), True
        except Exception:
            # These words have been acknowledged, so a fault in a language pack must not lose them.
            logging.getLogger(__name__).exception("a sentence could not be condensed, and goes out whole")
            candidates, searched = Candidates(self._language, speech.text, words, confidences, {}, []), False
        self.rhythm, turn = self.rhythm.then(
            speech.start,
            speech.end,
            segment.time - speech.end,
            segment.time + hold,
            candidates.fluent_length,
            segment.timed,
        )
        if searched:
            results = self._condense(candidates, turn, speech.ratio or self._ratio, segment.whole)
        else:
            results = dict.fromkeys(self.levels, candidates.verbatim())
        condensed = perf_counter()
        step.spent("condense", condensed - began)

        event = Event(0, {}, notes={}, doubtful=_spans(words, [c is not None and c < DOUBTFUL for c in confidences]))
        plain = self._plain(speech.text, speech.start, speech.end, turn, segment.speaker)
        verbatim = max(1, candidates.verbatim_length)
        for name, result in results.items():
            kept, backlog = [word.kept for word in result.words], max(0.0, self.screens[name].free - turn.ready)
            cues = self._show(name, result.text, list(compress(words, kept)), result.length, segment.speaker, turn)
            confidence, over = round(result.confidence, 3), result.over_budget
            event.messages[name] = replace(
                plain, level=name, text=result.text, cues=cues, confidence=confidence, over_budget=over
            )
            rate, target = result.length / (cues[-1].end - cues[0].start) if cues else 0.0, self._rate(name)
            event.notes[name] = Notes(_spans(words, [not keep for keep in kept]), round(rate, 2), target)
            if cues:
                lag, share = cues[0].start - speech.end, result.length / verbatim
                step.measures.append(
                    Measure(name, lag, backlog, share, rate, rate > GAVE_WAY * target, over, confidence)
                )
            elif result.text:
                step.drops["skipped"] += 1
        step.spent("layout", perf_counter() - condensed)
        return event

    def typed(self, text: str, speaker: str | None, time: float) -> Event:
        """The operator's own words: the same at every level, and given their full reading time."""
        words, length, turn = self._language.words(text), self._language.length(text), Turn(time, float("inf"))
        plain = self._plain(text, time, time, turn, speaker)
        return Event(
            0,
            {
                name: replace(plain, level=name, cues=self._show(name, text, words, length, speaker, turn))
                for name in self.levels
            },
        )

    def corrected(self, event: Event, text: str) -> Event:
        """The new text takes the old one's time on screen, so that nothing else moves."""
        words, mark, correction = self._language.words(text), self._breaks.speaker_mark, Event(0, {}, event.seq)
        for name, level in self.levels.items():
            old, cues = event.at(name), []
            assert isinstance(old, Caption)
            if old.cues:
                marked = old.cues[0].lines[0].startswith(mark) and not old.text.startswith(mark)
                pages = self._pages(mark * marked + text, words, level)
                sizes = [sum(map(len, lines)) for lines in pages]
                each = (old.cues[-1].end - old.cues[0].start) / sum(sizes)
                cues = spread(pages, old.cues[0].start, [size * each for size in sizes])
            new = replace(old, level=name, text=text, verbatim=text, cues=cues, confidence=1.0, over_budget=False)
            correction.messages[name] = Correction(**asdict(new), target=event.seq)
        return correction

    def _rate(self, name: str) -> float:
        return self.levels[name].rate(self._language.code)

    def _plain(self, text: str, start: float, end: float, turn: Turn, speaker: str | None) -> Caption:
        return Caption(
            seq=0,
            text=text,
            verbatim=text,
            confidence=1.0,
            start=round(start, 3),
            end=round(end, 3),
            lang=self._language.code,
            level="",
            now=round(turn.ready, 3),
            cues=[],
            speaker=speaker,
        )

    def _condense(self, candidates: Candidates, turn: Turn, ratio: float | None, whole: bool) -> dict[str, Condensed]:
        fluent, verbatim = candidates.fluent_length, candidates.verbatim_length
        results: dict[str, Condensed] = {}
        by_budget: dict[int, Condensed] = {}
        for name, level in self.levels.items():
            if level.kind == "verbatim":
                results[name] = candidates.verbatim()
            elif level.kind == "keywords":
                results[name] = key_terms(candidates, self._condenser.significance, whole)
            else:
                slot = Slot(self.screens[name], turn, self._rate(name), level.give, fluent)
                budget = budget_for(verbatim, ratio) if ratio else slot.budget(fluent, verbatim)
                if budget not in by_budget:
                    by_budget[budget] = candidates.within(budget) if ratio else _at_least_half(candidates, budget)
                results[name] = by_budget[budget]
            if name in self.observers:
                self.observers[name](candidates, results[name])
        return results

    def _pages(self, text: str, words: Sequence[Word], level: Level) -> list[list[str]]:
        lines = break_lines(text, words, self._breaks, level.columns(self._language.code))
        return [lines[k : k + level.lines] for k in range(0, len(lines), level.lines)]

    def _show(
        self, name: str, text: str, words: Sequence[Word], length: int, speaker: str | None, turn: Turn
    ) -> list[Cue]:
        """Put the text on a level's screen."""
        if not text:
            return []
        screen = self.screens[name]
        if None not in (speaker, screen.speaker) and speaker != screen.speaker:
            text = self._breaks.speaker_mark + text
        pages = self._pages(text, words, self.levels[name])
        lengths = [length] if len(pages) == 1 else [self._language.length(" ".join(lines)) for lines in pages]
        slot = Slot(screen, turn, self._rate(name), self.levels[name].give, length)
        cues = slot.cues(pages, lengths)
        if cues:
            self.screens[name] = Screen(cues[-1].end, speaker or screen.speaker, slot.trust)
        return cues


def _at_least_half(candidates: Candidates, budget: int) -> Condensed:
    """The best caption within a budget may be far shorter than the budget. Pacing has no need of that."""
    result = candidates.within(budget)
    half = least_length(candidates.verbatim_length)
    if result.length < half and len(candidates.sentences) == 1:
        # A phrase goes whole or not at all, so a little under half will do. Less than that, the rate gives way instead.
        sentence = candidates.sentences[0]
        scores = sentence.paths.scores.tolist()
        lengths = (length for length, score in enumerate(scores) if score > float("-inf"))
        length = min(lengths, key=lambda size: (max(0.8 * half - size, 0), max(size - budget, 0), -scores[size]))
        return candidates.caption(sentence.kept(length), budget)
    return result


def _joint(words: Sequence[Word]) -> list[Span]:
    """The word by which an unfinished sentence leads on to the rest. It must stay."""
    return [(word.start, word.end) for word in words if word.tag != "INTJ"][-1:]


def _spans(words: Sequence[Word], chosen: Sequence[bool]) -> list[Span]:
    """The runs of chosen words, as offsets."""
    spans: list[Span] = []
    for k, word in enumerate(words):
        if chosen[k]:
            start = spans.pop()[0] if k and chosen[k - 1] else word.start
            spans.append((start, word.end))
    return spans
