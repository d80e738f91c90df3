"""The systems of Hori and Furui's comparison, which may delete any word."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace

from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.scoring import Scorer
from tsuzume.languages.analysis import Analysis, Rules
from tsuzume.languages.pack import Language, Word


class Unguarded(Condenser):
    """Equation 1 and nothing else: no meaning rules, and no disfluencies known in advance."""

    def __init__(self, guarded: Condenser) -> None:
        vars(self).update(vars(guarded))

    def disfluencies(self, words: Sequence[Word]) -> dict[int, str]:
        return {}

    def analyse(self, words: Sequence[Word]) -> Analysis:
        return replace(super().analyse(words), rules=Rules(cuts=[(k, k + 1) for k in range(len(words))]))


def scored_by(condenser: Condenser, scorer: Scorer, **weights: float) -> Condenser:
    """The same condenser with another scorer, and any of its formula's weights changed."""
    other = copy.copy(condenser)
    other.scorer = replace(scorer, formula=replace(scorer.formula, **weights))
    return other


def random_deletion(language: Language, text: str, ratio: float) -> str:
    words = language.words(text)
    left, kept = ratio * sum(word.length for word in words), []
    for position in random.Random(text).sample(range(len(words)), len(words)):
        if words[position].length <= left:
            left -= words[position].length
            kept.append(position)
    return language.render(words, sorted(kept))
