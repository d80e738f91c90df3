"""One speaker's segments for one caption, each searched alone, and what a level shows of them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from math import ceil, inf, prod

from tsuzume.condensing.candidates import Candidates, share_in_blocks
from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.results import Condensed
from tsuzume.languages.arrays import Floats
from tsuzume.languages.pack import Word
from tsuzume.live.events import Span
from tsuzume.live.key_terms import key_terms
from tsuzume.live.pacing import least_length
from tsuzume.live.turns import Segment
from tsuzume.live.vocabulary import Vocabulary

DOUBTFUL = 0.6  # a word less sure than this is marked for the operator
NEARLY = 0.8  # a phrase goes whole or not at all, so this share of half a sentence will do


@dataclass(slots=True)
class Part:
    segment: Segment
    candidates: Candidates
    searched: bool = True


@dataclass(slots=True)
class Version:
    """One level's caption."""

    results: list[Condensed]  # one for each part
    words: list[Word]  # those kept
    text: str
    length: int
    confidence: float
    over_budget: bool
    deleted: list[Span]


class Passage:
    """It has no parts if the segments are only punctuation."""

    def __init__(self, segments: Sequence[Segment], condenser: Condenser, vocabulary: Vocabulary) -> None:
        self._condenser, self._language = condenser, condenser.language
        self._space = " " * self._language.breaks.speaker_mark.endswith(" ")  # if the language writes spaces
        self.parts = [part for segment in segments if (part := self._search(segment, vocabulary))]
        said = [part.candidates for part in self.parts if not part.segment.aside]
        self.verbatim_length = sum(candidates.verbatim_length for candidates in said)
        self.fluent_length = sum(candidates.fluent_length for candidates in said)
        results = [part.candidates.verbatim() for part in self.parts]
        self.verbatim_text = self._space.join(result.text for result in results)
        self.verbatim = self._version(results)

    @property
    def doubtful(self) -> list[Span]:
        return self._spans(
            [[c is not None and c < DOUBTFUL for c in part.candidates.confidences] for part in self.parts]
        )

    def key_terms(self) -> Version:
        significance = self._condenser.significance
        return self._version(
            [_fixed(part) or key_terms(part.candidates, significance, part.segment.whole) for part in self.parts]
        )

    def at_ratio(self, ratio: float) -> Version:
        return self._version([_fixed(part) or part.candidates.at_ratio(ratio) for part in self.parts])

    def paced(self, budget: int) -> Version:
        """The best caption within a budget may gut a sentence. Pacing has no need of that: the rate gives way."""
        if budget >= self.fluent_length:
            return self._version([_fixed(part) or part.candidates.within(budget) for part in self.parts])
        options = [
            scores for part in self.parts if not part.segment.aside for scores in _at_least_half(part.candidates)
        ]
        lengths = iter(share_in_blocks(options, budget))

        def shared(candidates: Candidates) -> Condensed:
            kept = [word for sentence in candidates.sentences for word in sentence.kept(next(lengths))]
            return candidates.caption(kept, budget)

        version = self._version([_fixed(part) or shared(part.candidates) for part in self.parts])
        version.over_budget = version.length > budget
        return version

    def _search(self, segment: Segment, vocabulary: Vocabulary) -> Part | None:
        speech = vocabulary.restore(segment.speech, segment.words)
        words = segment.words if segment.words and speech is segment.speech else self._language.words(speech.text)
        if not words:
            return None
        confidences = [confidence for _, _, confidence in speech.timings(words)]
        protected = vocabulary.protected(speech.text, words)
        segment.aside &= not protected
        protected += [] if segment.whole else _joint(words)
        try:
            return Part(segment, self._condenser.prepare(speech.text, words, confidences, protected))
        except Exception:
            # These words have been acknowledged, so a fault in a language pack must not lose them.
            logging.getLogger(__name__).exception("a sentence could not be condensed, and goes out whole")
            return Part(segment, Candidates(self._language, speech.text, words, confidences, {}, []), False)

    def _version(self, results: list[Condensed]) -> Version:
        length = sum(result.length for result in results)
        text = self._space.join(result.text for result in results if result.text)
        words = [
            word
            for part, result in zip(self.parts, results, strict=True)
            for word in compress(part.candidates.words, (own.kept for own in result.words))
        ]
        confidence = prod(result.confidence ** (result.length / length) for result in results) if length else 1.0
        deleted = self._spans([[not word.kept for word in result.words] for result in results])
        over_budget = any(result.over_budget for result in results)
        return Version(results, words, text, length, confidence, over_budget, deleted)

    def _spans(self, chosen: Sequence[Sequence[bool]]) -> list[Span]:
        """The runs of each part's chosen words, as offsets in the whole text."""
        spans: list[Span] = []
        reached = 0
        for part, own in zip(self.parts, chosen, strict=True):
            text = part.candidates.text
            shift = self.verbatim_text.index(text, reached)
            reached = shift + len(text)
            for k, word in compress(enumerate(part.candidates.words), own):
                start = spans.pop()[0] if k and own[k - 1] else word.start + shift
                spans.append((start, word.end + shift))
        return spans


def _fixed(part: Part) -> Condensed | None:
    """The result for a part that leaves no choice."""
    if not part.searched:
        return part.candidates.verbatim()
    return part.candidates.caption([], 0) if part.segment.aside else None


def _at_least_half(candidates: Candidates) -> Iterator[Floats]:
    """Each sentence's scores by length, without the lengths that are too short."""
    for sentence in candidates.sentences:
        share = min(1.0, NEARLY * least_length(candidates.verbatim_length) / max(1, candidates.fluent_length))
        scores = sentence.paths.scores.copy()
        scores[: ceil(share * (len(scores) - 1) - 1e-9)] = -inf
        yield scores


def _joint(words: Sequence[Word]) -> list[Span]:
    """The word by which an unfinished sentence leads on to the rest. It must stay."""
    return [(word.start, word.end) for word in words if word.tag != "INTJ"][-1:]
