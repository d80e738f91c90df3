"""Spares a busy screen the captions that could only queue for it.

Words that would start late wait, and go out with what their speaker says next. They then share one budget and fill
their cues. They go out alone when the screen comes free, so waiting never makes them show later.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from tsuzume.languages.pack import Language
from tsuzume.live.captioner import Captioner
from tsuzume.live.pacing import LAG
from tsuzume.live.turns import Segment, Voice

LONGEST = 8.0  # seconds of speech in one gathered caption, at the usual speaking rate
MAX_CHARACTERS = 500


class Gathering:
    """Gives out the segments of one caption at a time. The captioner must make each before the next is asked for."""

    def __init__(self, language: Language, captioner: Captioner, voices: list[Voice]) -> None:
        self._language, self._breaks, self._captioner, self.voices = language, language.breaks, captioner, voices
        self._asked = True  # the latest words may call for an answer
        self._unstopped: list[str | None] = []  # whose they were, if they had no mark at their end

    @property
    def due(self) -> float | None:
        return min((voice.due for voice in self.voices), default=None)

    def take(self, segments: Sequence[Segment]) -> Iterator[list[Segment]]:
        for time, together in groupby(segments, key=attrgetter("time")):
            yield from self.expire(time)
            turns = [list(turn) for _, turn in groupby(together, key=attrgetter("speaker"))]
            for turn in turns:
                # One speaker's sentences that come together to a free screen do not wait for each other.
                busy = self._captioner.free > time
                for segment in turn:
                    yield from self._take(segment, busy, may_wait=busy or turn is not turns[-1])
            if self._captioner.free <= time or not all(self._late(voice.speech.end, time) for voice in self.voices):
                yield from self.release(time)

    def expire(self, time: float) -> Iterator[list[Segment]]:
        if (due := self.due) is not None and due <= time:
            yield from self.release(due)

    def release(self, time: float) -> Iterator[list[Segment]]:
        voices, self.voices = self.voices, []
        if voices:
            yield [Segment(v.speech, None, v.speaker, v.timed, time, not v.unfinished, v.aside) for v in voices]

    def _take(self, segment: Segment, busy: bool, may_wait: bool) -> Iterator[list[Segment]]:
        paced = segment.timed and not segment.speech.ratio and self._captioner.paced
        segment.aside = self._says_nothing(segment) and paced and busy
        if segment.aside and not (self.voices and self.voices[-1].speaker == segment.speaker):
            yield [segment]
            return
        if self.voices and not (paced and self._joins(segment)):
            yield from self.release(segment.time)
        waits = paced and may_wait and not segment.aside and self._late(segment.speech.end, segment.time)
        if self.voices or (waits and self._has_room(segment)):
            self._add(segment)
        else:
            yield [segment]

    def _says_nothing(self, segment: Segment) -> bool:
        """Whether it is a backchannel: neither an answer, nor the "right" of "turn right"."""
        text = segment.speech.text
        if self._breaks.only_acknowledges(text):
            return not self._asked and segment.speaker not in self._unstopped
        self._unstopped = [segment.speaker] * text[-1].isalnum()
        # Without punctuation, any sentence may be a question.
        self._asked = self._breaks.asks(text) or (segment.whole and bool(self._unstopped))
        return False

    def _late(self, end: float, time: float) -> bool:
        return max(self._captioner.free, time) - end > LAG

    def _joins(self, segment: Segment) -> bool:
        last = self.voices[-1]
        # Two sentences with no full stop between them would read as one.
        parted = last.unfinished or not last.speech.text[-1].isalnum()
        return last.speaker == segment.speaker and parted and self._has_room(segment)

    def _has_room(self, segment: Segment) -> bool:
        text = " ".join([*(voice.speech.text for voice in self.voices), segment.speech.text])
        return len(text) <= MAX_CHARACTERS and self._language.length(text) <= LONGEST * self._breaks.speaking_rate

    def _add(self, segment: Segment) -> None:
        voice = Voice("", segment.speaker, segment.timed, segment.speech, self._captioner.free, not segment.whole)
        last = self.voices[-1] if self.voices else None
        if last and last.unfinished and not (last.aside or segment.aside):
            # The parts of one sentence are better condensed together.
            voice = replace(voice, speech=self.voices.pop().speech.then(voice.speech, self._language))
        self.voices.append(replace(voice, gathered=True, aside=segment.aside))
