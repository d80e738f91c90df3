"""Marks down a sentence that only repeats a better one."""

import numpy as np

from tsuzume.languages.arrays import Flags, Floats, Ints, compiled
from tsuzume.lectures.features import CONTENT_IDF
from tsuzume.lectures.terms import Terms

LEAST_TERMS = 3
REPEATED_SHARE = 0.85
MARKDOWN = 0.25
# A repeat is looked for among this many sentences that share one of its two rarest words, which keeps the time linear.
COMPARED = 16


def without_repeats(scores: Floats, terms: Terms) -> Floats:
    """The scores, lowered where a higher-scoring sentence has nearly all the same content words."""
    lemmas, rows = terms.distinct
    content = terms.idf[lemmas] > CONTENT_IDF
    lemmas, rows = lemmas[content], rows[content]
    order = np.lexsort((np.bincount(lemmas)[lemmas], rows))
    bounds = np.searchsorted(rows[order], np.arange(len(scores) + 1))
    repeats = _repeats(lemmas[order], bounds, np.argsort(-scores, kind="stable"), len(terms.names))
    return np.where(repeats, scores * MARKDOWN, scores)


@compiled
def _repeats(lemmas: Ints, bounds: Ints, best_first: Ints, kinds: int) -> Flags:
    """`bounds` divide `lemmas` into sentences, each with its rarest first."""
    repeats = np.zeros(len(best_first), np.bool_)
    holders, held = np.zeros((kinds, COMPARED), np.int64), np.zeros(kinds, np.int64)
    last_in = np.full(kinds, -1)
    for row in best_first:
        own = lemmas[bounds[row] : bounds[row + 1]]
        if len(own) < LEAST_TERMS:
            continue
        last_in[own] = row
        for rare in own[:2]:
            for other in holders[rare, : held[rare]]:
                shared = 0
                for lemma in lemmas[bounds[other] : bounds[other + 1]]:
                    shared += last_in[lemma] == row
                repeats[row] |= shared >= REPEATED_SHARE * len(own)
        if not repeats[row]:
            for lemma in own:
                holders[lemma, held[lemma] % COMPARED] = row
                held[lemma] += 1
    return repeats
