"""The exact searches: the best caption of every length, and the best way to share one budget among sentences."""

from collections.abc import Sequence

import numpy as np

from tsuzume.condensing.trigrams import Lattice
from tsuzume.languages.arrays import Floats, Ints, compiled


class BestPaths:
    """The best path of each length through a lattice, found in one pass."""

    def __init__(self, lattice: Lattice, arc_scores: Floats, arc_lengths: Ints, longest: int) -> None:
        self._source, self._lengths = lattice.source, arc_lengths
        self.scores, self._arrivals = _best_paths(lattice.source, lattice.target, arc_scores, arc_lengths, longest)

    def arcs(self, length: int) -> Ints:
        return _trace(self._arrivals, self._source, self._lengths, length)


@compiled
def _best_paths(source: Ints, target: Ints, scores: Floats, lengths: Ints, longest: int) -> tuple[Floats, Ints]:
    nodes = target.max() + 1
    best = np.full((nodes, longest + 1), -np.inf)
    arrivals = np.zeros((nodes, longest + 1), np.int64)
    reach = np.zeros(nodes, np.int64)
    best[0, 0] = 0.0
    for arc in range(len(source)):
        before, after, step = source[arc], target[arc], lengths[arc]
        reach[after] = max(reach[after], reach[before] + step)
        for length in range(reach[before] + 1):
            score = best[before, length] + scores[arc]
            if score > best[after, length + step]:
                best[after, length + step] = score
                arrivals[after, length + step] = arc
    return best[nodes - 1].copy(), arrivals


@compiled
def _trace(arrivals: Ints, source: Ints, lengths: Ints, length: int) -> Ints:
    path = np.empty(len(arrivals), np.int64)
    node, steps = len(arrivals) - 1, 0
    while node:
        arc = arrivals[node, length]
        steps += 1
        path[len(path) - steps] = arc
        node, length = source[arc], length - lengths[arc]
    return path[len(path) - steps :]


def share_budget(scores: Sequence[Floats], budget: int) -> list[int]:
    """The length for each sentence that gives the best total within the budget, or the least lengths if none fits.

    `scores[s][m]` is sentence `s`'s best score at length `m`, or -inf; length 0 means leaving it out.
    """
    least = [int((options > -np.inf).argmax()) for options in scores]
    spare = budget - sum(least)
    if spare <= 0:
        return least
    if len(scores) == 1:
        return [int(scores[0][: budget + 1].argmax())]
    best = np.zeros(spare + 1)
    choices = []
    for options, floor in zip(scores, least, strict=True):
        choices.append(np.zeros(spare + 1, np.int16))
        best = _add_sentence(best, options[floor:], choices[-1])
    lengths = []
    for choice, floor in zip(reversed(choices), reversed(least), strict=True):
        lengths.append(floor + int(choice[spare]))
        spare -= int(choice[spare])
    return lengths[::-1]


@compiled
def _add_sentence(best: Floats, options: Floats, choice: "np.typing.NDArray[np.int16]") -> Floats:
    """From the best totals within each budget, the same with one more sentence."""
    extended = np.full(len(best), -np.inf)
    record = -np.inf
    for length in range(min(len(options), len(best))):
        # A longer caption that scores no more than a shorter one is never the better choice.
        if options[length] > record:
            record = options[length]
            for rest in range(len(best) - length):
                if best[rest] + record > extended[rest + length]:
                    extended[rest + length] = best[rest] + record
                    choice[rest + length] = length
    return extended
