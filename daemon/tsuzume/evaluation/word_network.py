"""Summarisation accuracy: a caption's word accuracy against the nearest path through its merged references."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from tsuzume.errors import InputError
from tsuzume.evaluation.references import Reference, align, units

SHORTEST = 8  # units; a shorter sentence leaves nothing to decide


class WordNetwork:
    """The source's units, linked wherever some reference passes from one to the next."""

    def __init__(self, source: Sequence[str], paths: Iterable[Sequence[int]]) -> None:
        self._source = source
        self._into: dict[int, set[int]] = defaultdict(set)
        for path in paths:
            for left, right in pairwise([-1, *path, len(source)]):
                self._into[right].add(left)

    def accuracy(self, caption: Sequence[str]) -> float:
        """(length - errors) / length of the path with the fewest errors; of equally near paths, the longest."""
        # An error outweighs any difference in length, so one number orders both: errors * scale - length.
        scale = len(self._source) + 1
        costs = {-1: [scale * inserted for inserted in range(len(caption) + 1)]}
        for node in sorted(self._into.keys() - {len(self._source)}):
            arriving = list(map(min, zip(*(costs[left] for left in self._into[node]), strict=True)))
            row = [arriving[0] + scale - 1]
            for unit, diagonal, above in zip(caption, arriving, arriving[1:], strict=False):
                matched = diagonal - 1 + scale * (unit != self._source[node])
                row.append(min(matched, above + scale - 1, row[-1] + scale))
            costs[node] = row
        best = min(costs[left][-1] for left in self._into[len(self._source)])
        errors = -(-best // scale)
        return max(0.0, 1 - errors / max(errors * scale - best, 1))


class Trial(NamedTuple):
    reference: Reference
    ratio: float
    budget: float
    network: WordNetwork
    held_out: str | None  # the reference caption that set the budget, and is not in the network


def trials(references: Iterable[Reference], ratio: float | None = None) -> Iterator[Trial]:
    """At a ratio, against all references. With none, at each reference's own length, against the others."""
    for reference in references:
        source = units(reference.text, reference.lang)
        paths = [align(source, units(caption, reference.lang)) for caption in reference.captions]
        if len(source) < SHORTEST or not paths:
            continue
        if ratio is not None:
            yield Trial(reference, ratio, ratio * len(source), WordNetwork(source, paths), None)
            continue
        for index, (caption, path) in enumerate(zip(reference.captions, paths, strict=True)):
            if len(paths) > 1 and 0 < len(path) < len(source):
                others = WordNetwork(source, paths[:index] + paths[index + 1 :])
                yield Trial(reference, (len(path) + 0.01) / len(source), len(path), others, caption)


class Accuracy(NamedTuple):
    accuracy: float
    length_over_budget: float
    cases: int


def measure(cases: Sequence[Trial], captions: Iterable[str]) -> Accuracy:
    if not cases:
        raise InputError(
            f"nothing to measure: give --ratio, or two or more references to texts of {SHORTEST} units or more"
        )
    outputs = [units(caption, case.reference.lang) for case, caption in zip(cases, captions, strict=True)]
    return Accuracy(
        fmean(case.network.accuracy(output) for case, output in zip(cases, outputs, strict=True)),
        sum(map(len, outputs)) / sum(case.budget for case in cases),
        len(cases),
    )
