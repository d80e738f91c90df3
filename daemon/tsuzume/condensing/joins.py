"""Which words may follow which in a caption, and the dependency score Tr of each such join.

A join is a pair of table rows: word `k` is row `k + 1`, between the sentence's start and its end.
"""

import numpy as np

from tsuzume.languages.analysis import Rules
from tsuzume.languages.arrays import Floats, Ints, compiled, matrix

# The probability given to a join that the grammar rules out, so that one bad parse cannot leave no caption.
LEAST_PROBABILITY = 1e-4


def faithful_joins(count: int, rules: Rules) -> Ints:
    """The joins that the rules allow, sorted by their right row."""
    # Deleting a word is allowed only if everything from `lowest` to `highest` goes with it.
    lowest, highest = list(range(count)), list(range(count))
    for word, needed, _ in rules.needs:
        if word < lowest[needed]:
            lowest[needed] = word
        elif word > highest[needed]:
            highest[needed] = word
    for word in rules.essential:
        lowest[word] = -1
    bridges = [*rules.bridges, *((word, count) for word in rules.endings)]
    if rules.essential:
        bridges = [(left, right) for left, right in bridges if not any(left < word < right for word in rules.essential)]
    return _closed_gaps(
        np.array(lowest, np.int64),
        np.array(highest, np.int64),
        matrix(rules.cuts, 2),
        matrix(bridges, 2),
        matrix(rules.apart, 2),
    )


@compiled
def _closed_gaps(lowest: Ints, highest: Ints, cuts: Ints, bridges: Ints, apart: Ints) -> Ints:
    count = len(lowest)
    tiled = np.zeros((count + 1, count + 1), np.bool_)  # [end, start] of a run of words
    for end in range(count + 1):
        tiled[end, end] = True
        for cut in range(len(cuts)):
            if cuts[cut, 1] == end:
                for start in range(end):
                    tiled[end, start] |= tiled[cuts[cut, 0], start]
    for pair in range(len(apart)):
        if apart[pair, 1] > apart[pair, 0] + 1:
            tiled[apart[pair, 1], apart[pair, 0] + 1] = False
    tiled[count, 0] = False
    bridged = np.zeros_like(tiled)
    for pair in range(len(bridges)):
        bridged[bridges[pair, 1], bridges[pair, 0] + 1] = True

    joins = np.empty(((count + 1) * (count + 2) // 2, 2), np.int64)
    found = 0
    for end in range(count + 1):
        low, high = count, -1
        for start in range(end, -1, -1):
            if start < end:
                low, high = min(low, lowest[start]), max(high, highest[start])
            if (tiled[end, start] and low >= start and high < end) or bridged[end, start]:
                joins[found, 0], joins[found, 1] = start, end + 1
                found += 1
    return joins[:found]


@compiled
def concatenation_scores(joins: Ints, phrases: Ints, heads: Floats) -> Floats:
    """Tr. Within a phrase only neighbours join; between phrases, neither side's head may lie in the gap.

    With heads to the right, that is the probability that the left phrase attaches at or beyond the right one.
    """
    total = len(heads)
    scores = np.empty(len(joins))
    for join in range(len(joins)):
        left, right = joins[join, 0] - 1, joins[join, 1] - 1
        before = phrases[left] if left >= 0 else -1
        after = phrases[right] if right < len(phrases) else total
        probability = 1.0
        if before == after:
            probability = 1.0 if right == left + 1 else 0.0
        else:
            for side in (before, after):
                if 0 <= side < total:
                    probability *= 1 - heads[side, before + 1 : after].sum()
        scores[join] = np.log(max(probability, LEAST_PROBABILITY))
    return scores
