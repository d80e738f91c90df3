"""Running text, with when each part of it was spoken and how sure the recogniser was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import ceil
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from tsuzume.languages.pack import Language, Word
from tsuzume.live.clock import Placed
from tsuzume.messages import Utterance

_SEARCH_AHEAD = 40  # characters of text that may lie between two of the recogniser's words
_EDGES = re.compile(r"^\W+|\W+$")
_LETTER = re.compile(r"\w")
_STOP = attrgetter("stop")


class Stamp(msgspec.Struct, frozen=True, array_like=True):
    """Covers the text from the stamp before up to `stop`."""

    stop: int
    start: float
    end: float
    confidence: float | None = None
    ratio: float | None = None
    closes: int = 0  # if an utterance ended here, its length in characters


class Speech(msgspec.Struct, frozen=True, array_like=True):
    text: str = ""
    stamps: tuple[Stamp, ...] = ()

    @property
    def start(self) -> float:
        return self.stamps[0].start

    @property
    def end(self) -> float:
        return self.stamps[-1].end

    @property
    def ratio(self) -> float | None:
        return next((stamp.ratio for stamp in reversed(self.stamps) if stamp.ratio), None)

    @property
    def seams(self) -> list[int]:
        """Where one utterance ended and the next began."""
        return [stamp.stop for stamp in self.stamps[:-1] if stamp.closes]

    def then(self, more: "Speech", language: Language) -> "Speech":
        if not self.text:
            return more
        text = language.join([self.text, more.text])
        shift = len(text) - len(more.text)
        moved = [
            Stamp(s.stop + shift, max(s.start, self.end), max(s.end, self.end), s.confidence, s.ratio, s.closes)
            for s in more.stamps
        ]
        return Speech(text, (*self.stamps, *moved))

    def part(self, start: int, stop: int) -> "Speech":
        """The text between two offsets, without white space at its ends."""
        piece = self.text[start:stop]
        start, stop = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        if start >= stop:
            return Speech()
        if stop - start == len(self.text):
            return self
        first, last = bisect_right(self.stamps, start, key=_STOP), bisect_left(self.stamps, stop, key=_STOP)
        stamps = [replace(stamp, stop=stamp.stop - start) for stamp in self.stamps[first : last + 1]]
        stamps[0] = replace(stamps[0], start=self._time(first, start))
        if self.stamps[last].stop > stop:
            stamps[-1] = replace(stamps[-1], stop=stop - start, end=self._time(last, stop), closes=0)
        return Speech(self.text[start:stop], tuple(stamps))

    def replaced(self, edits: Sequence[tuple[int, int, str]]) -> "Speech":
        """With each span, given in order, rewritten. The new text is sure, and takes the old text's time."""
        text, stamps = self.text, list(self.stamps)
        for start, stop, new in reversed(edits):
            text = text[:start] + new + text[stop:]
            growth = len(new) - (stop - start)
            for k in range(bisect_right(stamps, start, key=_STOP), len(stamps)):
                stamp = stamps[k]
                if stamp.stop <= stop:
                    stamps[k] = replace(stamp, stop=start + len(new), confidence=None)
                else:
                    stamps[k] = replace(stamp, stop=stamp.stop + growth)
        return Speech(text, tuple(stamps))

    def timings(self, words: Sequence[Word]) -> Iterator[tuple[float, float, float | None]]:
        """Each word's start, end and confidence. A word made of several fragments is as sure as the least sure."""
        stamps, k = self.stamps, 0
        for word in words:
            while stamps[k].stop <= word.start:
                k += 1
            start, confidence, stop = self._time(k, word.start), stamps[k].confidence, word.end
            while stamps[k].stop < stop:
                k += 1
                if (own := stamps[k].confidence) is not None and (confidence is None or own < confidence):
                    confidence = own
            yield start, self._time(k, stop + len(word.after)), confidence

    def offset_at(self, time: float) -> int:
        """How much of the text had been begun by then."""
        begin = 0
        for stamp in self.stamps:
            if time < stamp.end:
                share = (time - stamp.start) / (stamp.end - stamp.start) if time > stamp.start else 0.0
                return begin + ceil((stamp.stop - begin) * share)
            begin = stamp.stop
        return begin

    def _time(self, k: int, offset: int) -> float:
        stamp, begin = self.stamps[k], self.stamps[k - 1].stop if k else 0
        if offset >= stamp.stop:
            return stamp.end
        if offset <= begin + (self.text[begin] == " "):
            return stamp.start
        return stamp.start + (stamp.end - stamp.start) * (offset - begin) / (stamp.stop - begin)


def stamped(utterance: Utterance, text: str, placed: Placed) -> Speech:
    """The utterance's tidied `text`, with its words' times and confidences wherever they can be found in it."""
    lower = text.lower() if len(text.lower()) == len(text) else text
    stamps: list[Stamp] = []
    reached, time, skipped = 0, placed.start, utterance.confidence

    def cover(stop: int, start: float, end: float, confidence: float | None) -> None:
        nonlocal reached, time
        start = min(max(start, time), placed.end)
        reached, time = stop, min(max(end, start), placed.end)
        stamps.append(Stamp(stop, start, time, confidence, utterance.ratio))

    def estimate(offset: int) -> float:
        return time + (placed.end - time) * (offset - reached) / (len(text) - reached)

    for word in utterance.words:
        wanted = word.word.lower() if word.word.isalnum() else _EDGES.sub("", word.word.lower())
        found = lower.find(wanted, reached, reached + len(wanted) + _SEARCH_AHEAD) if wanted else -1
        confidence = utterance.confidence if word.confidence is None else word.confidence
        if found < 0:
            skipped = confidence if wanted else skipped
            continue
        offset = placed.offset
        start = estimate(found) if word.start is None or offset is None else word.start + offset
        if found > reached and _LETTER.search(text, reached, found):
            cover(found, time, start, skipped)
        elif stamps and found > reached:
            # Punctuation belongs to the word before it.
            reached = found - (text[found - 1] == " ")
            stamps[-1] = replace(stamps[-1], stop=reached)
        stop = found + len(wanted)
        cover(stop, start, estimate(stop) if word.end is None or offset is None else word.end + offset, confidence)
        skipped = utterance.confidence
    if not stamps or _LETTER.search(text, reached):
        cover(len(text), time, placed.end, skipped)
    stamps[-1] = replace(stamps[-1], stop=len(text), closes=len(text))
    return Speech(text, tuple(stamps))
