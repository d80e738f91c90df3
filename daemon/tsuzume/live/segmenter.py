"""Decides where running speech is cut into captions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from tsuzume.languages.brackets import CLOSER_OF, pairs
from tsuzume.languages.breaks import Ending, Gap
from tsuzume.languages.pack import Language, Word
from tsuzume.live.pacing import LAG
from tsuzume.live.speech import Speech
from tsuzume.live.vocabulary import Vocabulary

# Seconds that the oldest waiting word must have waited before a caption may end at each kind of gap.
PATIENCE = {Gap.CLAUSE: 1.0, Gap.WEAK: 1.5, Gap.PHRASE: 2.5, Gap.AWKWARD: 3.5, Gap.RISKY: 4.5}
# A fixed ratio is better spent across a whole sentence, and does not depend on keeping captions short.
FIXED_RATIO_PATIENCE = 9.0
OVERDUE = 6.0  # and before it may end so far back that it is late from the start
SHORTEST_CLAUSE = 1.0  # seconds, at the usual speaking rate
MAX_PENDING_CHARACTERS = 2000
_LONG_UTTERANCE = 2.5  # seconds; a recogniser that ends one this long has heard a pause, whatever its times say
_IMPLIED_PAUSE = 0.5


@dataclass(slots=True)
class Cut:
    stop: int  # in words
    whole: bool  # a sentence ends here


class Reading:
    """One look at waiting speech: its words, and the gaps between them."""

    def __init__(self, speech: Speech, language: Language, vocabulary: Vocabulary) -> None:
        self.speech, self._language, self._breaks = speech, language, language.breaks
        self.words = language.words(speech.text)
        self._unbreakable = vocabulary.unbreakable(speech, self.words)
        self._quoted = _quoted(self.words, language.longest_sentence)

    def offset(self, stop: int) -> int:
        """Where the text is divided by a cut after `stop` words."""
        if stop >= len(self.words):
            return len(self.speech.text)
        return self.words[stop].start - len(self.words[stop].before) if stop else 0

    def position(self, offset: int) -> int:
        """How many words begin before the offset."""
        return bisect_left(self.words, offset, key=lambda word: word.start)

    def ending(self, start: int = 0) -> Ending:
        """What the words from `start` amount to."""
        mid_term = any(stop == len(self.speech.text) for _, stop in self._unbreakable)
        if len(self.words) in self._quoted:
            return Ending.UNFINISHED
        ending = self._breaks.ending(self.words[start:])
        return Ending.COMPLETE if mid_term and ending is Ending.CLOSED else ending

    def sentences(self, earlier: int, closed: bool, piecemeal: bool) -> list[Cut]:
        """Where sentences end. The first `earlier` words came before this utterance.

        If `closed`, one is known to end with the text. If `piecemeal`, the text may stop in the middle of a word.
        """
        count, longest = len(self.words), self._language.longest_sentence
        stops = self.full_stops()
        # From a recogniser that sends parts of sentences, only the next word shows whether "U.S." ended one.
        abbreviated = earlier > 0 and "." in self.words[-1].text and self.words[-1].text[0].isalpha()
        if abbreviated and stops[-1:] == [count]:
            stops.pop()
        if closed and count and stops[-1:] != [count]:
            stops.append(count)
        if not count or (stops == [count] and not earlier and count <= longest):
            return [Cut(stop, True) for stop in stops]
        self._measure()
        if abbreviated or (piecemeal and not self.words[-1].after):
            self._gaps[-1] = Gap.BOUND  # けれど may yet get its も
        ends: list[int] = []
        for start, stop in pairwise([0, *stops, count + 1]):
            # A sentence that came whole stays whole, unless it is too long to be one.
            trusted = stop <= count and stop - max(start, earlier) <= longest
            doubted = range(start + 1, min(stop, earlier + 1 if trusted else count))
            ends += [*(k for k in doubted if self._gaps[k - 1] is Gap.SENTENCE), stop]
        cuts: list[Cut] = []
        for start, stop in pairwise([0, *ends]):
            cuts += self._within_limits(start, min(stop, count))
            cuts += [Cut(stop, True)] * (stop <= count)
        return cuts

    def clause(self, start: int, limit: int, free: float, fixed_ratio: bool) -> Cut | None:
        """Where to cut the unfinished sentence that begins at `start`, if its words have waited long enough.

        The screen is taken until `free`: a clause that would only queue for it is better sent with what follows.
        """
        if start >= limit:
            return None
        latest = self._times[-1][1]
        waited = latest - self._times[start][0] - FIXED_RATIO_PATIENCE * fixed_ratio
        # A pause is no reason to cut inside a clause, so there only the time that the words take to say counts.
        said = (self._lengths[-1] - self._lengths[start]) / self._breaks.speaking_rate
        first = bisect_left(self._lengths, self._lengths[start] + SHORTEST_CLAUSE * self._breaks.speaking_rate)
        stops = [stop for stop in range(first, limit + 1) if self._gaps[stop - 1]]
        for gap, patience in PATIENCE.items():
            stop = max((stop for stop in stops if self._gaps[stop - 1] >= gap), default=0)
            if (
                stop
                and (waited if gap >= Gap.WEAK else min(waited, said)) >= patience
                and self._times[stop - 1][1] >= max(latest, free) - LAG
            ):
                return Cut(stop, False)
        stop = max(stops, key=lambda stop: (self._gaps[stop - 1], stop), default=0)
        if stop and waited >= max(OVERDUE, PATIENCE.get(self._gaps[stop - 1], 0.0)):
            return Cut(stop, False)
        return None

    def full_stops(self) -> list[int]:
        return [k for k, word in enumerate(self.words, 1) if word.after and self._full_stop(k)]

    def _full_stop(self, stop: int) -> bool:
        if not self._language.ends_sentence(self.words[stop - 1]) or stop in self._quoted:
            return False
        following = self.words[stop] if stop < len(self.words) else None
        quoting = following and self.words[stop - 1].after.strip()[-1] in '"”' and following.text.islower()
        return not (quoting or self._inside_term(stop))

    def _inside_term(self, stop: int) -> bool:
        offset = self.words[stop - 1].end
        return any(start < offset < end for start, end in self._unbreakable)

    def _measure(self) -> None:
        words, speech = self.words, self.speech
        self._times = list(speech.timings(words))
        self._lengths = [0, *accumulate(word.length for word in words)]
        pauses = [after[0] - before[1] for before, after in zip(self._times, self._times[1:], strict=False)] + [0.0]
        long = _LONG_UTTERANCE * self._breaks.speaking_rate * len(speech.text) / max(1, self._lengths[-1])
        for stamp in speech.stamps[:-1]:
            if stamp.closes >= long and (k := self.position(stamp.stop)):
                pauses[k - 1] = max(pauses[k - 1], _IMPLIED_PAUSE)
        self._gaps = self._breaks.gaps(words, pauses)
        for stop in self._quoted:
            ends = self._language.ends_sentence(words[stop - 1]) and stop < len(words)
            self._gaps[stop - 1] = Gap.PHRASE if ends else min(self._gaps[stop - 1], Gap.RISKY)
        for start, end in self._unbreakable:
            last = self.position(end) - (end < len(speech.text))
            for k in range(max(0, self.position(start + 1) - 1), last):
                self._gaps[k] = Gap.BOUND

    def _within_limits(self, start: int, stop: int) -> Iterator[Cut]:
        """Cuts that keep a stretch with no sentence end short enough to parse and to hold."""
        most = self._language.longest_sentence
        while stop - start > most or (stop > start and self.offset(stop) - self.offset(start) > MAX_PENDING_CHARACTERS):
            reach = min(stop, start + most // 2)
            start = max(range(start + (reach - start) // 3 + 1, reach + 1), key=lambda k: (self._gaps[k - 1], k))
            yield Cut(start, False)


def _quoted(words: Sequence[Word], longest: int) -> set[int]:
    """The cuts that would fall inside quotes or brackets, whether or not these have closed yet."""
    opened = [k for k, word in enumerate(words) if word.before and not CLOSER_OF.keys().isdisjoint(word.before)]
    if not opened:
        return set()
    closing = {pair.first: pair.last for pair in pairs(words)}
    spans = (
        (first, closing.get(first, len(words)))
        for first in opened
        if first in closing or "'" not in words[first].before
    )
    return {k + 1 for first, last in spans if last - first < longest for k in range(first, last)}
