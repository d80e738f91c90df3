"""The deletions that the reader would make, to be allowed or refused where the rules forbid them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.languages.pack import Word

LIKELY, SURE, VERY_SURE = 0.02, 0.08, 0.32
# Of keeping a character. It brings the reader's captions to about two thirds of their sentences.
COST = 0.15


class Proposal(NamedTuple):
    start: int
    end: int  # one past the last word deleted
    chance: float
    broken: list[tuple[int, int, str]]  # the needs of kept words that it would leave unmet

    @property
    def reasons(self) -> set[str]:
        return {reason for _, _, reason in self.broken}


def proposals(
    words: Sequence[Word], joins: Floats, needs: Sequence[tuple[int, int, str]], guarded: Sequence[int]
) -> Iterator[Proposal]:
    """The likely runs that hold no `guarded` word."""
    chances = join_chances(joins, np.array([0, *(word.length for word in words), 0]), COST)
    runs, unmet, ends = _likely_runs(
        chances,
        LIKELY,
        np.array([word for word, _, _ in needs], np.int64),
        np.array([needed for _, needed, _ in needs], np.int64),
        np.array(guarded, np.int64),
    )
    broken = [needs[index] for index in unmet.tolist()]
    for (start, end), first, last in zip(runs.tolist(), [0, *ends.tolist()], ends.tolist(), strict=False):
        yield Proposal(start, end, chances[start, end + 1], broken[first:last])


@compiled
def _likely_runs(chances: Floats, least: float, needing: Ints, needed: Ints, guarded: Ints) -> tuple[Ints, Ints, Ints]:
    """The runs; the needs that they break, in one list; and where each run's part of that list ends."""
    count = len(chances) - 2
    most = (chances > least).sum()
    runs, unmet, ends = np.empty((most, 2), np.int64), np.empty(most * len(needed), np.int64), np.empty(most, np.int64)
    found = listed = 0
    for start in range(count):
        for end in range(start + 1, count + (start > 0)):
            if end - 1 in guarded:
                break
            if chances[start, end + 1] > least:
                for need in range(len(needed)):
                    if start <= needed[need] < end and not start <= needing[need] < end:
                        unmet[listed] = need
                        listed += 1
                runs[found, 0], runs[found, 1], ends[found] = start, end, listed
                found += 1
    return runs[:found], unmet[:listed], ends[:found]


@compiled
def join_chances(scores: Floats, lengths: Ints, cost: float) -> Floats:
    """How likely each join is among all captions."""
    rows = len(scores)
    weights = np.zeros((rows, rows))
    forward, backward = np.zeros(rows), np.zeros(rows)
    forward[0] = backward[-1] = 1.0
    for left in range(rows):
        for right in range(left + 1, rows):
            weights[left, right] = np.exp(scores[left, right] - cost * lengths[right])
            forward[right] += forward[left] * weights[left, right]
    for left in range(rows - 2, -1, -1):
        for right in range(left + 1, rows):
            backward[left] += weights[left, right] * backward[right]
        for right in range(left + 1, rows):
            weights[left, right] *= forward[left] / forward[-1] * backward[right]
    return weights
