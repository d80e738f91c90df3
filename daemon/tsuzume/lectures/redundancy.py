"""Marks down a sentence that only repeats a better one."""

from collections import defaultdict, deque

import numpy as np

from tsuzume.languages.arrays import Floats
from tsuzume.lectures.features import CONTENT_IDF
from tsuzume.lectures.terms import Terms

LEAST_TERMS = 3
REPEATED_SHARE = 0.85
MARKDOWN = 0.25
# A repeat is looked for among this many sentences that share its rarest word, which keeps the time linear.
COMPARED = 16


def without_repeats(scores: Floats, terms: Terms) -> Floats:
    """The scores, lowered where a higher-scoring sentence has nearly all the same content words."""
    lemmas, rows = terms.distinct
    content = terms.idf[lemmas] > CONTENT_IDF
    lemmas, rows = lemmas[content], rows[content]
    order = np.lexsort((np.bincount(lemmas)[lemmas], rows))
    rarest_first = lemmas[order].tolist()
    bounds = np.searchsorted(rows[order], np.arange(len(scores) + 1)).tolist()
    holders: defaultdict[int, deque[set[int]]] = defaultdict(lambda: deque(maxlen=COMPARED))
    result = scores.copy()
    for row in np.argsort(-scores, kind="stable").tolist():
        own = rarest_first[bounds[row] : bounds[row + 1]]
        if len(own) < LEAST_TERMS:
            continue
        said, enough = set(own), REPEATED_SHARE * len(own)
        if any(len(said & other) >= enough for lemma in own[:2] for other in holders[lemma]):
            result[row] *= MARKDOWN
        else:
            for lemma in own:
                holders[lemma].append(said)
    return result
