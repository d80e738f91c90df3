"""Makes every level's caption and cues from one analysis of its words."""

from collections.abc import Callable, Sequence
from functools import cache
from time import perf_counter

from msgspec.structs import asdict, replace

from tsuzume.condensing.candidates import Candidates
from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.results import Condensed
from tsuzume.languages.pack import Word
from tsuzume.live.events import Event, Measure, Notes, Step
from tsuzume.live.layout import break_lines
from tsuzume.live.pacing import Rhythm, Screen, Slot, Turn, spread
from tsuzume.live.passage import Passage, Version
from tsuzume.live.settings import DEFAULT_LEVEL, Level, Settings
from tsuzume.live.turns import Segment
from tsuzume.live.vocabulary import Vocabulary
from tsuzume.messages import Caption, Correction, Cue

GAVE_WAY = 1.05  # times a level's rate
FLOOD = 2.0  # text that comes this many times faster than the usual speaking rate is not being spoken

Observer = Callable[[Candidates, Condensed], None]


class Captioner:
    """The events it makes have no `seq` yet."""

    def __init__(
        self, condenser: Condenser, settings: Settings, hold: float, rhythm: Rhythm, screens: dict[str, Screen]
    ) -> None:
        self._condenser, self._language, self._breaks = condenser, condenser.language, condenser.language.breaks
        self._ratio, self._hold, self.levels = settings.ratio, hold, settings.all_levels
        self.rhythm = rhythm
        self.screens = {name: screens.get(name, Screen()) for name in self.levels}
        self.observers: dict[str, Observer] = {}

    @property
    def free(self) -> float:
        """By when a caption must be made to follow the last on the default level's screen without a gap."""
        return self.screens[DEFAULT_LEVEL].free - self._hold

    @property
    def paced(self) -> bool:
        """Whether budgets follow a speaker's pace."""
        return not self._ratio and self.rhythm.pace <= FLOOD * self._breaks.speaking_rate

    def caption(self, segments: Sequence[Segment], vocabulary: Vocabulary, step: Step) -> Event | None:
        """None if the segments are only punctuation."""
        began = perf_counter()
        passage = Passage(segments, self._condenser, vocabulary)
        if not passage.parts:
            return None
        start, end = min(own.speech.start for own in segments), max(own.speech.end for own in segments)
        time, timed = segments[-1].time, segments[-1].timed
        rhythm, turn = self.rhythm.then(start, end, time - end, time + self._hold, passage.fluent_length, timed)
        if passage.fluent_length:
            self.rhythm = rhythm
        if asides := sum(part.segment.aside and part.candidates.fluent_length > 0 for part in passage.parts):
            step.drops["backchannel"] += asides
        versions = self._condense(passage, turn, segments[-1].speech.ratio or self._ratio)
        condensed = perf_counter()
        step.spent("condense", condensed - began)

        event = Event(0, {}, notes={}, doubtful=passage.doubtful)
        plain = self._plain(passage.verbatim_text, start, end, turn, segments[-1].speaker)
        verbatim = max(1, sum(part.candidates.verbatim_length for part in passage.parts))
        for name, version in versions.items():
            backlog = max(0.0, self.screens[name].free - turn.ready)
            cues = self._show(name, version.text, version.words, plain.speaker, turn)
            confidence, over = round(version.confidence, 3), version.over_budget
            event.messages[name] = replace(
                plain, level=name, text=version.text, cues=cues, confidence=confidence, over_budget=over
            )
            rate, target = version.length / (cues[-1].end - cues[0].start) if cues else 0.0, self._rate(name)
            event.notes[name] = Notes(version.deleted, round(rate, 2), target)
            if cues:
                lag, share = cues[0].start - end, version.length / verbatim
                step.measures.append(
                    Measure(name, lag, backlog, share, rate, rate > GAVE_WAY * target, over, confidence)
                )
            elif version.text:
                step.drops["skipped"] += 1
        step.spent("layout", perf_counter() - condensed)
        return event

    def typed(self, text: str, speaker: str | None, time: float) -> Event:
        """The operator's own words: the same at every level, and given their full reading time."""
        words, turn = self._language.words(text), Turn(time, float("inf"))
        plain = self._plain(text, time, time, turn, speaker)
        cues = {name: self._show(name, text, words, speaker, turn) for name in self.levels}
        return Event(0, {name: replace(plain, level=name, cues=cues[name]) for name in self.levels})

    def corrected(self, event: Event, text: str) -> Event:
        """The new text takes the old one's time on screen, so that nothing else moves."""
        words, mark = self._language.words(text), self._breaks.speaker_mark
        correction = Event(0, {}, event.seq)
        for name, level in self.levels.items():
            old, cues = event.at(name), []
            assert isinstance(old, Caption)
            if old.cues:
                marked = old.cues[0].lines[0].startswith(mark) and not old.text.startswith(mark)
                pages = self._pages(text, words, marked, level)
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

    def _condense(self, passage: Passage, turn: Turn, ratio: float | None) -> dict[str, Version]:
        fluent, verbatim = passage.fluent_length, passage.verbatim_length
        versions: dict[str, Version] = {}
        at_ratio, paced = cache(passage.at_ratio), cache(passage.paced)
        for name, level in self.levels.items():
            if level.kind == "verbatim":
                versions[name] = passage.verbatim
            elif level.kind == "keywords":
                versions[name] = passage.key_terms()
            elif ratio:
                versions[name] = at_ratio(ratio)
            else:
                slot = Slot(self.screens[name], turn, self._rate(name), level.give, fluent)
                versions[name] = paced(slot.budget(fluent, verbatim))
            if name in self.observers:
                for part, result in zip(passage.parts, versions[name].results, strict=True):
                    self.observers[name](part.candidates, result)
        return versions

    def _pages(self, text: str, words: Sequence[Word], marked: bool, level: Level) -> list[list[str]]:
        mark = self._breaks.speaker_mark if marked else ""
        lines = break_lines(mark + text, words, self._breaks, level.columns(self._language.code))
        return [lines[k : k + level.lines] for k in range(0, len(lines), level.lines)]

    def _show(self, name: str, text: str, words: Sequence[Word], speaker: str | None, turn: Turn) -> list[Cue]:
        """Put the text on a level's screen."""
        if not text:
            return []
        screen, level = self.screens[name], self.levels[name]
        pages = self._pages(text, words, None not in (speaker, screen.speaker) and speaker != screen.speaker, level)
        lengths = [self._language.length(" ".join(lines)) for lines in pages]
        slot = Slot(screen, turn, self._rate(name), level.give, sum(lengths))
        cues = slot.cues(pages, lengths)
        if cues:
            self.screens[name] = Screen(cues[-1].end, speaker or screen.speaker, slot.trust)
        return cues
