"""The summarisation score: L + I + C + Tr, each weighted, plus the reader's and the keep and join scores."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import numpy as np

from tsuzume.condensing.trigrams import Lattice
from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.languages.model_files import read_model, write_model
from tsuzume.languages.network import Network

KEEP_SLOTS = ("word", "previous", "next", "parent", "grandparent")
# `first` and `last` are the ends of the deleted run, and `top` its word nearest the root.
JOIN_SLOTS = ("left", "right", "first", "last", "top", "parent", "size")
LEAST_CONFIDENCE = 0.01
STRAIN_MARGIN = 2.0


@dataclass(frozen=True)
class Formula:
    """The weight of each term."""

    linguistic: float
    significance: float
    confidence: float
    concatenation: float
    length: float  # for each unit kept: without it, the shortest caption would always be the likeliest
    reading: float = 0.0
    strain: float | None = None  # the most that saving a unit of length may cost

    def rule_out_strained(self, scores: Floats) -> None:
        """Blank the best scores by length that are short only at a price no editor pays: nonsense, or no point."""
        if self.strain is not None:
            eased = scores - (self.length + self.strain) * np.arange(len(scores))
            best = eased.argmax()
            scores[:best][eased[:best] < eased[best] - STRAIN_MARGIN] = -np.inf


@dataclass(frozen=True)
class Scorer:
    formula: Formula
    keep: Network | None = None
    join: Network | None = None


def read_formulas(path: Path) -> dict[str, Formula]:
    return {name: Formula(**weights) for name, weights in read_model(path)[0].items()}


def write_formulas(path: Path, formulas: dict[str, Formula]) -> None:
    write_model(path, {name: asdict(formula) for name, formula in formulas.items()})


def confidence_scores(confidences: Sequence[float | None]) -> list[float]:
    """C: the log of each confidence, less the sentence's median, so that a modest recogniser shortens nothing."""
    logs = [None if value is None else math.log(max(value, LEAST_CONFIDENCE)) for value in confidences]
    usual = median([value for value in logs if value is not None] or [0.0])
    return [0.0 if value is None else min(value - usual, 0.0) for value in logs]


@dataclass(slots=True)
class Terms:
    """One sentence's unweighted scores. Word arrays are indexed by table row, with zeros at the sentence's edges."""

    joins: Ints
    lattice: Lattice
    lengths: Ints
    significance: Floats
    confidence: Floats
    concatenation: Floats  # by join
    reading: Floats  # by join
    rows: Ints
    keep_instances: Ints
    join_instances: Ints  # of the joins that delete something

    @property
    def arc_rows(self) -> Ints:
        """The row of the word that each arc adds."""
        rows: Ints = self.joins[self.lattice.join, 1]
        return rows

    @property
    def deleting(self) -> Ints:
        return np.flatnonzero(self.joins[:, 1] - self.joins[:, 0] > 1)

    def learned(self, scorer: Scorer) -> tuple[Floats, Floats]:
        """The keep score of each row and the join score of each join."""
        if scorer.keep is None or scorer.join is None:
            return np.zeros(len(self.lengths)), np.zeros(len(self.joins))
        return self.spread(scorer.keep(self.rows, self.keep_instances), scorer.join(self.rows, self.join_instances))

    def spread(self, keep_outputs: Floats, join_outputs: Floats) -> tuple[Floats, Floats]:
        keep, join = np.zeros(len(self.lengths)), np.zeros(len(self.joins))
        keep[1:-1], join[self.deleting] = keep_outputs[:, 0], join_outputs[:, 0]
        return keep, join

    def arc_scores(self, formula: Formula, keep: Floats, join: Floats) -> Floats:
        words = (
            keep
            + formula.significance * self.significance
            + formula.confidence * self.confidence
            + formula.length * self.lengths
        )
        joins = join + formula.concatenation * self.concatenation + formula.reading * self.reading
        joins += words[self.joins[:, 1]]
        scores: Floats = formula.linguistic * self.lattice.likelihood + joins[self.lattice.join]
        return scores


@compiled
def instances(joins: Ints, parents: Ints) -> tuple[Ints, Ints]:
    """What the keep and join networks read: `KEEP_SLOTS` for each word, `JOIN_SLOTS` for each join that deletes."""
    count = len(parents)
    above = np.full(count + 2, count + 1)
    depth = np.zeros(count + 2, np.int64)
    keep = np.empty((count, 5), np.int64)
    for word in range(count):
        above[word + 1] = parents[word] + 1
    for row in range(1, count + 1):
        keep[row - 1] = (row, row - 1, row + 1, above[row], above[above[row]])
        ancestor = row
        while ancestor <= count and depth[row] < count:  # each word's likeliest head alone can form a cycle
            ancestor = above[ancestor]
            depth[row] += 1
    join = np.empty((len(joins), 7), np.int64)
    found = 0
    for index in range(len(joins)):
        left, right = joins[index, 0], joins[index, 1]
        if right - left > 1:
            top = left + 1
            for row in range(left + 2, right):
                if depth[row] <= depth[top]:
                    top = row
            size = int(2 * np.log2(right - left - 1))
            join[found] = (left, right, left + 1, right - 1, top, above[top], size)
            found += 1
    return keep, join[:found]
