"""What the second rounds of tagging and parsing read."""

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.languages.en import syntax
from tsuzume.languages.en.syntax import ADP, AUX, CLASS, PRON, TAG, TRAITS, VERB

SURE_TAG = 5.0  # a tag this far ahead in log odds is not reconsidered
PLAUSIBLE_HEAD = 0.002
RETAG_SLOTS = ("w", "b1", "a1", "b2", "a2", "verb_before", "verb_after", "rival", "lead", "other_finite")
# Of the dependent and the head in the first round's tree: `marker` is the first function word that hangs on each,
# `kin` the kinds of its other dependents, `edge` the end of the dependent's subtree that faces the head, `sibling` the
# head's nearest dependent between the two, and `above` the head's own head.
SHORTLIST_SLOTS = (
    *syntax.SLOTS,
    *("odds", "d_marker", "h_marker", "d_kin", "h_kin", "opening", "edge", "sibling", "above", "h_side"),
)
_FIRST_ROUND = len(syntax.SLOTS)


@compiled
def retag_instances(rows: Ints, scores: Floats) -> Ints:
    count = len(scores)
    instances = np.empty((count, 10), np.int64)
    found = 0
    for row in range(1, count + 1):
        best, rival, runner_up = rows[row, TAG] - 1, 0, -np.inf
        for tag in range(scores.shape[1]):
            if tag != best and scores[row - 1, tag] > runner_up:
                rival, runner_up = tag, scores[row - 1, tag]
        lead = scores[row - 1, best] - runner_up
        if lead > SURE_TAG:
            continue
        verbs, finite = np.zeros(2, np.int64), np.zeros(2, np.int64)
        for other in range(max(row - 12, 1), min(row + 13, count + 1)):
            if other != row and rows[other, CLASS] in (VERB, AUX):
                side = int(other > row)
                verbs[side] = verbs[side] if side and verbs[side] else other
                finite[side] += TRAITS[rows[other, TAG], 1]
        instances[found] = (
            row, row - 1, row + 1, max(row - 2, 0), min(row + 2, count + 1), verbs[0], verbs[1], rival, int(lead),
            3 * min(finite[0], 2) + min(finite[1], 2),
        )  # fmt: skip
        found += 1
    return instances[:found]


@compiled
def _family(rows: Ints, heads: Ints, word: int, other: int) -> tuple[int, int, int]:
    """The marker, the kin and the dependent nearest to `other`, leaving `other` out."""
    marker = kin = sibling = 0
    for child in range(1, len(heads) + 1):
        if heads[child - 1] + 1 == word and child != other:
            kind = rows[child, CLASS]
            if child < word:
                marker = child if not marker and (kind >= ADP or TRAITS[rows[child, TAG], 2]) else marker
                kin |= (kind <= PRON) + 2 * TRAITS[rows[child, TAG], 1] + 4 * (kind == VERB)
            else:
                kin |= 8 * (kind <= PRON) + 16 * (kind == VERB)
            if word < child < other or (other < child < word and not sibling):
                sibling = child
    return marker, kin, sibling


@compiled
def shortlist(rows: Ints, instances: Ints, posteriors: Floats, heads: Ints) -> Ints:
    count = len(heads)
    first, last = np.arange(count + 2), np.arange(count + 2)
    for row in range(1, count + 1):
        above = row
        for _ in range(count):
            above = heads[above - 1] + 1
            if above > count:
                break
            first[above], last[above] = min(first[above], row), max(last[above], row)
    kept = np.empty((len(instances), _FIRST_ROUND + 10), np.int64)
    found = 0
    for instance in instances:
        d, h = instance[0], instance[1]
        chance = posteriors[d - 1, h - 1]
        if chance > PLAUSIBLE_HEAD or heads[d - 1] == h - 1:
            d_marker, d_kin, _ = _family(rows, heads, d, h)
            h_marker, h_kin, sibling = _family(rows, heads, h, d)
            above = heads[h - 1] + 1 if h <= count else 0
            kept[found, :_FIRST_ROUND] = instance
            kept[found, _FIRST_ROUND:] = (
                int(np.floor(1.5 * np.log((chance + 1e-3) / (1.002 - chance)))), d_marker, h_marker, d_kin, h_kin,
                first[d], last[d] if d < h else first[d] - 1, sibling, above, (above > h) + 2 * (above == d),
            )  # fmt: skip
            found += 1
    return kept[:found]
