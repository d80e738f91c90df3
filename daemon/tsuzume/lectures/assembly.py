"""Makes whole sentences of a transcript's utterances, which may be fragments, paragraphs or have no punctuation."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from tsuzume.languages.breaks import Gap
from tsuzume.languages.pack import Language
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.live.clock import Placed
from tsuzume.live.segmenter import Reading
from tsuzume.live.speech import Speech, stamped
from tsuzume.live.vocabulary import vocabulary
from tsuzume.messages import Flush, Utterance

LONGEST_PAUSE = 3.0  # seconds, within a sentence
SHORTEST_CLAUSE = 3  # words
# These are in characters.
LONGEST_INTERJECTION = 25
LONGEST_SENTENCE = 300  # a transcript with fewer full stops than this allows counts as having none
LONGEST_PASSAGE = 4000

_STOP = re.compile(r"[。．！？]|(?<!\.)[.!?](?![\w.])")
_LAST_STOP = re.compile(r"(?:[。．！？!?]|(?<!\.)\.)[\"”)）]?$")
_MAYBE_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z.]{0,3}\.$")


def as_given(utterances: Iterable[Utterance]) -> Talk:
    """Each utterance as one sentence."""
    return Talk([Spoken(one.text, one.start, one.end, one.speaker) for one in utterances])


def assemble(language: Language, events: Iterable[Utterance | Flush]) -> Talk:
    events = list(events)
    texts = [event.text for event in events if isinstance(event, Utterance)]
    punctuated = sum(len(_STOP.findall(text)) for text in texts) * LONGEST_SENTENCE >= sum(map(len, texts))
    assembler = _Assembler(language, punctuated)
    for number, (event, following) in enumerate(pairwise([*events, Flush()])):
        if isinstance(event, Utterance):
            assembler.add(number, event, following)
        else:
            assembler.flush()
    assembler.flush()
    return Talk([sentence for _, sentence in sorted(assembler.done, key=lambda pair: pair[0])])


class _Reading(Reading):
    def sentence_ends(self, punctuated: bool) -> list[int]:
        """Offsets in the text. With no punctuation, a clause that stays true by itself counts as a sentence."""
        seams, count = self.speech.seams, len(self.words)
        if punctuated and not seams:
            marked = sorted({0, *self.full_stops(), count})
            if all(stop - start <= self._language.longest_sentence for start, stop in pairwise(marked)):
                return [*map(self.offset, marked[1:-1]), len(self.speech.text)]
        unsure = self.position(seams[-1] if seams else 0) if punctuated else count
        by_clauses = not punctuated and self._language.code != "ja"  # Japanese verbs show where sentences end
        stops = [0]
        for cut in self.sentences(unsure, closed=True, piecemeal=False):
            for stop in range(stops[-1] + 1, cut.stop - SHORTEST_CLAUSE + 1) if by_clauses else ():
                if self._gaps[stop - 1] >= Gap.CLAUSE and stop - stops[-1] >= SHORTEST_CLAUSE:
                    stops.append(stop)
            stops.append(cut.stop)
        return [*map(self.offset, stops[1:-1]), len(self.speech.text)]


@dataclass
class _Passage:
    """One speaker's words that are not yet cut into sentences."""

    first: Utterance
    opens_paragraph: bool
    speech: Speech = field(default_factory=Speech)
    numbers: list[int] = field(default_factory=list)  # of its utterances, by which sentences are put back in order
    heard: int = 0  # how much everyone had said when it last grew


class _Assembler:
    def __init__(self, language: Language, punctuated: bool) -> None:
        self._language, self._punctuated = language, punctuated
        self._open: dict[str | None, _Passage] = {}
        self._heard = 0
        self._flushed = True
        self.done: list[tuple[int, Spoken]] = []

    def add(self, number: int, utterance: Utterance, following: Utterance | Flush) -> None:
        text = self._language.join([utterance.text])
        if not text:
            return
        passage = self._open.pop(utterance.speaker, None)
        if passage and not self._continues(passage, utterance):
            self._release(passage)
            passage = None
        # A line of untimed text is a paragraph; a recogniser's flush is only a pause, which its times show.
        opens_paragraph, self._flushed = self._flushed and utterance.start is None, False
        self._heard += len(text)
        closed = isinstance(following, Flush) or self._ends_sentence(text, following.text)
        plain = self._punctuated and len(text) <= LONGEST_SENTENCE and not _STOP.search(text[:-2])
        if closed and plain and not passage:
            self.done.append((number, Spoken(text, utterance.start, utterance.end, utterance.speaker, opens_paragraph)))
            return
        passage = passage or _Passage(utterance, opens_paragraph)
        start = utterance.start if utterance.start is not None else passage.speech.end if passage.numbers else 0.0
        end = max(start, utterance.end or start + self._language.length(text) / self._language.breaks.speaking_rate)
        passage.speech = passage.speech.then(stamped(utterance, text, Placed(start, end, 0.0, False)), self._language)
        passage.numbers.append(number)
        passage.heard = self._heard
        if closed or len(passage.speech.text) > LONGEST_PASSAGE:
            self._release(passage, closed)
        if not closed:
            self._open[utterance.speaker] = passage

    def flush(self) -> None:
        for passage in self._open.values():
            self._release(passage)
        self._open.clear()
        self._flushed = True

    def _ends_sentence(self, text: str, following: str) -> bool:
        if short := _MAYBE_ABBREVIATION.search(text, max(0, len(text) - 5)):
            return self._language.ends_sentence(self._language.words(f"{short[0]} {following[:12]}")[0])
        return _LAST_STOP.search(text, max(0, len(text) - 2)) is not None

    def _continues(self, passage: _Passage, utterance: Utterance) -> bool:
        if self._heard - passage.heard > LONGEST_INTERJECTION or not passage.speech.text:
            return False
        if utterance.start is None or passage.first.start is None:
            return utterance.start == passage.first.start
        return abs(utterance.start - passage.speech.end) <= LONGEST_PAUSE

    def _release(self, passage: _Passage, closed: bool = True) -> None:
        """Cut the passage into sentences. Unless it is closed, the last of them stays to be continued."""
        speech, first = passage.speech, passage.first
        if not speech.text:
            return
        reading = _Reading(speech, self._language, vocabulary(self._language, (), ()))
        offsets, seams = [0, *reading.sentence_ends(self._punctuated)], speech.seams
        if not closed and len(offsets) > 2:
            offsets.pop()
        for begin, stop in pairwise(offsets):
            if (part := speech.part(begin, stop)).text:
                start = None if first.start is None else round(part.start, 3)
                end = None if first.end is None else round(part.end, 3)
                sentence = Spoken(part.text, start, end, first.speaker, passage.opens_paragraph)
                self.done.append((passage.numbers[bisect_right(seams, begin)], sentence))
                passage.opens_paragraph = False
        passage.speech = speech.part(offsets[-1], len(speech.text))
        passage.numbers = passage.numbers[bisect_right(seams, offsets[-1]) :]
