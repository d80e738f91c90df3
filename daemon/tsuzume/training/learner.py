"""Fits a `Network` by AdaGrad, leaving features out at random so that none is leaned on too hard."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, Weights, compiled
from tsuzume.languages.network import Layout, Network, forward
from tsuzume.training.progress import track

Example = TypeVar("Example")
FIRST_SQUARE = 0.1  # damps a feature's first steps, which would otherwise be full size however small the error


class Learner:
    def __init__(self, layout: Layout, rate: float = 0.05, dropout: float = 0.1, seed: int = 0) -> None:
        self._random = np.random.default_rng(seed)
        self.rate, self.dropout = rate, dropout
        self.network = Network(
            layout,
            np.zeros((1 << layout.wide_bits, layout.outputs), np.float32),
            self._random.normal(0, 0.03, (1 << layout.deep_bits, layout.hidden)).astype(np.float32),
            self._random.normal(0, layout.hidden**-0.5, (layout.outputs, layout.hidden)).astype(np.float32),
        )
        self._weights = (self.network.wide, self.network.deep, self.network.output)
        self._squares = tuple(np.full_like(weights, FIRST_SQUARE) for weights in self._weights)

    def attempt(self, rows: Ints, instances: Ints) -> tuple[Floats, Callable[[Floats], None]]:
        """The outputs, and a function that takes the loss's gradient with respect to them and learns from it."""
        wide_ids, deep_ids = self.network.features(rows, instances)
        for ids in (wide_ids, deep_ids):
            ids[self._random.random(ids.shape, np.float32) < self.dropout] = -1
        outputs, hidden = forward(wide_ids, deep_ids, *self._weights)

        def learn(gradient: Floats) -> None:
            _descend(wide_ids, deep_ids, hidden, gradient.astype(np.float32), self._weights, self._squares, self.rate)

        return outputs, learn

    def classify(self, rows: Ints, instances: Ints, labels: Ints) -> None:
        """One step towards these classes: softmax over the outputs, or logistic if there is only one."""
        outputs, learn = self.attempt(rows, instances)
        if outputs.shape[1] == 1:
            learn((1 + np.tanh(outputs / 2)) / 2 - labels[:, None])
            return
        gradient = np.exp(outputs - outputs.max(axis=1, keepdims=True))
        gradient /= gradient.sum(axis=1, keepdims=True)
        gradient[np.arange(len(labels)), labels] -= 1
        learn(gradient)

    def finish(self) -> Network:
        """The network as it is used: every feature present, and those never seen at zero."""
        wide, deep, output = self._weights
        seen = (self._squares[1] > np.float32(FIRST_SQUARE)).any(axis=1, keepdims=True)
        present = np.float32(1 - self.dropout)
        return Network(self.network.layout, wide * present, deep * seen * present, output.copy())


def epochs(examples: Sequence[Example], count: int, description: str, seed: int = 0) -> Iterator[Example]:
    """The examples `count` times over, shuffled each time, with progress shown."""
    random = np.random.default_rng(seed)
    order = [index for _ in range(count) for index in random.permutation(len(examples)).tolist()]
    return (examples[index] for index in track(order, description))


@compiled
def _step(weights: Weights, squares: Weights, row: int, gradient: Weights, rate: float) -> None:
    for k in range(len(gradient)):
        squares[row, k] += gradient[k] * gradient[k]
        weights[row, k] -= np.float32(rate) * gradient[k] / np.sqrt(squares[row, k])


@compiled
def _descend(
    wide_ids: Ints,
    deep_ids: Ints,
    hidden: Weights,
    gradient: Weights,
    weights: tuple[Weights, ...],
    squares: tuple[Weights, ...],
    rate: float,
) -> None:
    output = weights[2]
    inner = np.empty(hidden.shape[1], np.float32)
    outer = np.zeros_like(output)
    for instance in range(len(gradient)):
        error = gradient[instance]
        if np.abs(error).max() < 1e-3:
            continue
        inner[:] = 0
        for k in range(len(error)):
            for unit in range(len(inner)):
                if hidden[instance, unit] > 0:
                    inner[unit] += error[k] * output[k, unit]
                    outer[k, unit] += error[k] * hidden[instance, unit]
        for feature in wide_ids[instance]:
            if feature >= 0:
                _step(weights[0], squares[0], feature, error, rate)
        for feature in deep_ids[instance]:
            if feature >= 0:
                _step(weights[1], squares[1], feature, inner, rate)
    for k in range(len(output)):
        _step(output, squares[2], k, outer[k], rate)
