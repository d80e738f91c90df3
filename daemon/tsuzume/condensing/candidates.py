"""The best captions of one text at every length, ready to be picked by budget."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsuzume.condensing.results import Condensed, CondensedWord
from tsuzume.condensing.scoring import LEAST_CONFIDENCE, Scorer, Terms
from tsuzume.condensing.search import BestPaths, share_budget
from tsuzume.languages.analysis import Rules
from tsuzume.languages.arrays import Floats
from tsuzume.languages.pack import Language, Word

# Sharing a budget exactly takes time that grows with the square of the text, so a book is shared out in blocks.
SENTENCES_PER_BLOCK = 1500


def budget_for(length: int, ratio: float) -> int:
    return math.floor(length * ratio + 1e-9)


@dataclass(slots=True)
class Sentence:
    """One searched sentence."""

    fluent: list[int]  # its words' positions in the text, without the disfluencies
    rules: Rules
    terms: Terms
    scorer: Scorer
    paths: BestPaths

    def kept(self, length: int) -> list[int]:
        rows = self.terms.arc_rows[self.paths.arcs(length)]
        return [self.fluent[row - 1] for row in rows[:-1].tolist()]


def share_in_blocks(scores: Sequence[Floats], budget: int) -> list[int]:
    lengths: list[int] = []
    remaining = sum(len(options) - 1 for options in scores)
    for start in range(0, len(scores), SENTENCES_PER_BLOCK):
        block = scores[start : start + SENTENCES_PER_BLOCK]
        size = sum(len(options) - 1 for options in block)
        chosen = share_budget(block, budget * size // max(remaining, 1))
        lengths += chosen
        budget, remaining = budget - sum(chosen), remaining - size
    return lengths


@dataclass(slots=True)
class Candidates:
    language: Language
    text: str
    words: list[Word]
    confidences: Sequence[float | None]
    disfluencies: dict[int, str]
    sentences: list[Sentence]

    @property
    def verbatim_length(self) -> int:
        return sum(word.length for word in self.words)

    @property
    def fluent_length(self) -> int:
        """The length with only the disfluencies gone."""
        return sum(len(sentence.paths.scores) - 1 for sentence in self.sentences)

    @property
    def shortest_length(self) -> int:
        """The length of the shortest faithful caption."""
        return sum(int((sentence.paths.scores > -np.inf).argmax()) for sentence in self.sentences)

    def within(self, budget: int) -> Condensed:
        """The best faithful caption that fits, or else the shortest one, marked as over budget.

        While the speech fits, only disfluencies go.
        """
        if budget >= self.fluent_length:
            return self.caption([word for sentence in self.sentences for word in sentence.fluent], budget)
        shares = share_in_blocks([sentence.paths.scores for sentence in self.sentences], budget)
        lengths = zip(self.sentences, shares, strict=True)
        return self.caption([word for sentence, length in lengths for word in sentence.kept(length)], budget)

    def at_ratio(self, ratio: float) -> Condensed:
        return self.within(budget_for(self.verbatim_length, ratio))

    def verbatim(self) -> Condensed:
        """Nothing deleted."""
        return self.caption(range(len(self.words)), self.verbatim_length)

    def caption(self, kept: Sequence[int], budget: int) -> Condensed:
        words = [
            CondensedWord(word.text, word.start, word.end, False, confidence)
            for word, confidence in zip(self.words, self.confidences, strict=True)
        ]
        length, logs = 0, []
        for position in kept:
            words[position].kept = True
            length += self.words[position].length
            if (confidence := self.confidences[position]) is not None:
                logs.append(math.log(max(confidence, LEAST_CONFIDENCE)))
        return Condensed(
            text=self.text.strip() if words and len(kept) == len(words) else self.language.render(self.words, kept),
            verbatim=self.text,
            confidence=math.exp(sum(logs) / len(logs)) if logs else 1.0,
            words=words,
            length=length,
            over_budget=length > budget,
        )
