"""The reader: a small recurrent network that reads a whole sentence, then tags it, parses it and scores its joins."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, Weights, compiled
from tsuzume.languages.model_files import read_model
from tsuzume.languages.recurrent import add_product, affine, embedded, two_way_lstm

PAIR_WIDTH = 64
FARTHEST = 16  # longer distances count as this one
# Each word is projected to six vectors, which are compared in pairs, then to a score for keeping it, then to tags.
_DEPENDENT, _LEFT, _RELATION, _KEEP = range(0, 7 * PAIR_WIDTH, 2 * PAIR_WIDTH)
ARC_SCALE, JOIN_SCALE = 1 / 4, 1 / 16
GAP_COST = 2.0


def feature_keys(rows: Ints, first_column: int = 0) -> Ints:
    keys: Ints = rows * 32 + np.arange(first_column, first_column + rows.shape[1])
    return keys


def feature_numbers(rows: Ints, known: Ints) -> Ints:
    """Each attribute's row among the embeddings. Row 0, which is blank, stands for those never learned."""
    keys = feature_keys(rows)
    places = known[:-1].searchsorted(keys)
    numbers: Ints = (places + 1) * (known[places] == keys)
    return numbers


@dataclass(slots=True)
class Reading:
    """Log odds, for one sentence."""

    tags: Weights  # by word
    arcs: Floats  # that word d depends on word h; the last column is the root
    joins: Floats  # that one table row is followed by another in a caption
    _projected: Weights
    _relation: Weights

    def relations(self, heads: Ints) -> Weights:
        return _relations(self._projected, heads, self._relation)


class Reader:
    def __init__(self, path: Path) -> None:
        header, arrays = read_model(path)
        self._known, self._embedding = arrays["known"].cumsum(), arrays["embedding"]
        weights = {name: arrays[name] * arrays[f"{name}_scale"] for name in header["matrices"]}
        self._layers = [(weights[f"entering{k}"], weights[f"recurring{k}"]) for k in range(header["layers"])]
        self._project, self._relation, self._distance = weights["project"], arrays["relation"], arrays["distance"]

    def read(self, rows: Ints) -> Reading:
        states = embedded(feature_numbers(rows, self._known), self._embedding)
        for entering, recurring in self._layers:
            states = two_way_lstm(states, entering, recurring)
        return self.judge(states)

    def judge(self, states: Weights) -> Reading:
        projected = affine(states, self._project)
        arcs, joins = _pair_scores(projected, self._distance)
        return Reading(projected[1:-1, _KEEP + 1 :], arcs[1:-1, 1:], joins, projected, self._relation)


@compiled
def _compare(projected: Weights, start: int, first: int, second: int) -> np.float32:
    one, other = projected[first, start:], projected[second, start + PAIR_WIDTH :]
    total = np.float32(0)
    for unit in range(PAIR_WIDTH):
        total += max(one[unit], np.float32(0)) * other[unit]
    return total


@compiled
def _pair_scores(projected: Weights, distance: Weights) -> tuple[Floats, Floats]:
    count = len(projected)
    arcs, joins = np.empty((count, count)), np.full((count, count), -np.inf)
    for first in range(count):
        for second in range(count):
            apart = min(max(second - first, -FARTHEST), FARTHEST) + FARTHEST
            arcs[first, second] = ARC_SCALE * _compare(projected, _DEPENDENT, first, second) + distance[0, apart]
            if first < second:
                score = JOIN_SCALE * _compare(projected, _LEFT, first, second) + distance[1, apart]
                joins[first, second] = score + projected[second, _KEEP] - GAP_COST * (second > first + 1)
    return arcs, joins


@compiled
def _relations(projected: Weights, heads: Ints, weights: Weights) -> Weights:
    hidden = np.empty((len(heads), PAIR_WIDTH), np.float32)
    for word in range(len(heads)):
        own, above = projected[word + 1, _RELATION:], projected[heads[word] + 1, _RELATION + PAIR_WIDTH :]
        for unit in range(PAIR_WIDTH):
            hidden[word, unit] = max(own[unit] + above[unit], np.float32(0))
    return add_product(np.zeros((len(heads), weights.shape[1]), np.float32), hidden, weights)
