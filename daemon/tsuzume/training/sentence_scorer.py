"""Fits a `Scorer` to sentences marked yes or no."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tsuzume.languages.arrays import Flags, Floats, Weights
from tsuzume.languages.network import Network
from tsuzume.lectures.scorer import WORDING, Perceptron, Scorer, Wording, probabilities, with_wording
from tsuzume.training.learner import Learner, epochs
from tsuzume.training.progress import track

FOLDS = 5
WORDING_EPOCHS, WORDING_RATE, WORDING_DROPOUT = 5, 0.08, 0.3
MEMBERS, UNITS, PASSES, BATCH = 4, 48, 10, 512
RATE, DECAY, DROPOUT = 3e-3, 0.3, 0.4


@dataclass
class Example:
    """One version of a talk. Its versions share a `group`, and only the first is used to learn wording."""

    group: int
    features: Weights
    wording: Wording
    labels: Flags
    teaches_wording: bool


def train_scorer(examples: Sequence[Example], borrowed: Sequence[tuple[Weights, Flags]] = ()) -> Scorer:
    """`borrowed` are more rows for the perceptron, from talks in another language."""
    rows = [*borrowed, *perceptron_rows(examples)]
    features, labels = np.vstack([own for own, _ in rows]), np.concatenate([own for _, own in rows])
    # Half the members learn from borrowed rows alone, so that the habits of one small corpus do not decide everything.
    sizes = [len(labels), sum(len(own) for _, own in borrowed) or len(labels)] * (MEMBERS // 2)
    return Scorer(_train_wording(examples), _train_perceptron(features, labels, sizes))


def perceptron_rows(examples: Sequence[Example]) -> list[tuple[Weights, Flags]]:
    """Each talk's wording is scored by a network that never saw it, as a new talk's will be."""
    networks = [_train_wording([one for one in examples if one.group % FOLDS != fold]) for fold in range(FOLDS)]
    return [
        (with_wording(one.features, one.wording.scores(networks[one.group % FOLDS])), one.labels) for one in examples
    ]


def _train_wording(examples: Sequence[Example]) -> Network:
    learner = Learner(WORDING, WORDING_RATE, WORDING_DROPOUT)
    for example in epochs([one for one in examples if one.teaches_wording], WORDING_EPOCHS, "Wording"):
        wording = example.wording
        outputs, learn = learner.attempt(wording.table, wording.instances)
        errors = probabilities(wording.sums(outputs) + _log_odds(example.labels)) - example.labels
        learn((errors[wording.rows] * wording.shares)[:, None])
    return learner.finish()


def _log_odds(labels: Flags) -> float:
    """Annotators differ in how much they mark, which says nothing of the words."""
    return float(np.log((labels.sum() + 1) / ((~labels).sum() + 1)))


def _train_perceptron(features: Weights, labels: Flags, sizes: Sequence[int]) -> Perceptron:
    """A small network for the first so many rows, for each size; they are averaged by setting them side by side."""
    means, deviations = features.mean(axis=0, dtype=np.float64), features.std(axis=0, dtype=np.float64) + 0.01
    empty = np.zeros(0, np.float32)
    scale = Perceptron(means.astype(np.float32), deviations.astype(np.float32), empty, empty, empty, empty)
    inputs = scale.standardised(features)
    members = [
        _train_member(inputs[:size], labels[:size], seed) for seed, size in enumerate(track(sizes, "Perceptrons"))
    ]
    hidden, bias, output, offset = (np.concatenate(parts, axis=-1) for parts in zip(*members, strict=True))
    return Perceptron(scale.means, scale.deviations, hidden, bias, output / MEMBERS, offset.mean(keepdims=True))


def _train_member(inputs: Weights, labels: Flags, seed: int) -> list[Weights]:
    """Adam with weight decay and dropout, slowing to a stop."""
    random = np.random.default_rng(seed)
    starts = random.normal(0, 0.07, (inputs.shape[1], UNITS)), np.zeros(UNITS), random.normal(0, 0.1, UNITS)
    hidden, bias, output, offset = weights = [
        own.astype(np.float32) for own in (*starts, np.array([_log_odds(labels)]))
    ]
    momenta, squares = [np.zeros_like(own) for own in weights], [np.zeros_like(own) for own in weights]
    batches = [
        batch
        for _ in range(PASSES)
        for batch in np.array_split(random.permutation(len(inputs)), len(inputs) // BATCH + 1)
    ]
    for step, batch in enumerate(batches, 1):
        seen = inputs[batch]
        present = (random.random((len(batch), UNITS), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        units = np.maximum(seen @ hidden + bias, 0) * present
        log_odds: Floats = units @ output + offset
        errors = (probabilities(log_odds) - labels[batch]).astype(np.float32)
        inner = errors[:, None] * output * present * (units > 0)
        gradients = seen.T @ inner, inner.sum(axis=0), units.T @ errors, errors.sum(keepdims=True)
        rate = RATE * (1 - step / len(batches))
        for own, momentum, square, gradient in zip(weights, momenta, squares, gradients, strict=True):
            momentum += 0.1 * (gradient - momentum)
            square += 0.01 * (gradient * gradient - square)
            own -= rate * momentum / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        hidden *= 1 - rate * DECAY
    return weights
