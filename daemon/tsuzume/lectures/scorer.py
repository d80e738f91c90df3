"""The learned score of a sentence: its wording is weighed first, and then that with every other feature."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, Weights
from tsuzume.languages.model_files import read_model, write_model
from tsuzume.languages.network import Layout, Network, code
from tsuzume.languages.pack import Language
from tsuzume.lectures.features import around
from tsuzume.lectures.terms import Terms

WORDING = Layout(
    columns=("word",),
    slots=("this", "last", "earlier", "place", "length"),
    wide=("this.word", "last.word this.word", "place earlier.word last.word this.word", "length"),
    deep=(),
    hidden=1,
    wide_bits=18,
    deep_bits=1,
)
FARTHEST = 5.0  # standard deviations


@dataclass
class Wording:
    """What the wording network reads: an instance for each word, and one for each sentence's end."""

    table: Ints
    instances: Ints
    rows: Ints
    shares: Floats

    @classmethod
    def of(cls, terms: Terms) -> "Wording":
        # The table's first row stands for a sentence's edge.
        table = np.array([0, *map(code, terms.spellings)], np.int64)[:, None]
        sizes = terms.lengths + 1
        rows = np.repeat(np.arange(len(sizes)), sizes)
        words = np.zeros(len(rows), np.int64)
        words[np.arange(len(terms.rows)) + terms.rows] = terms.words + 1
        places = np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows]
        opening = places < 3
        last, earlier = np.roll(words, 1), np.roll(words, 2) * (places > 1)
        lengths = (3 * np.log2(sizes)).astype(np.int64)[rows]
        instances = np.stack([words, last, earlier * opening, opening, lengths], axis=1)
        return cls(table, instances, rows, 1 / np.sqrt(2 * sizes + 3)[rows])

    def sums(self, outputs: Floats) -> Floats:
        return np.bincount(self.rows, outputs[:, 0] * self.shares).astype(np.float64)

    def scores(self, network: Network) -> Floats:
        return self.sums(network(self.table, self.instances))


def probabilities(log_odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def with_wording(features: Weights, scores: Floats) -> Weights:
    """The features, and the wording scores of the sentence and those about it."""
    likely = probabilities(scores)
    nearby = [around(likely, *window) for window in ((-1, -1), (1, 1), (-4, -1), (1, 4), (-15, 15))]
    return np.column_stack([features, scores, scores - around(scores, -50, 50), *nearby]).astype(np.float32)


@dataclass
class Perceptron:
    """One hidden layer over standardised features."""

    means: Weights
    deviations: Weights
    hidden: Weights
    bias: Weights
    output: Weights
    offset: Weights

    def standardised(self, features: Weights) -> Weights:
        scaled: Weights = np.clip((features - self.means) / self.deviations, -FARTHEST, FARTHEST)
        return scaled

    def __call__(self, features: Weights) -> Floats:
        units = np.maximum(self.standardised(features) @ self.hidden + self.bias, 0)
        return np.asarray(units @ self.output + self.offset, np.float64)


@dataclass
class Scorer:
    wording: Network
    perceptron: Perceptron

    def __call__(self, features: Weights, wording: Wording) -> Floats:
        """Each sentence's log odds."""
        return self.perceptron(with_wording(features, wording.scores(self.wording)))

    def save(self, folder: Path, name: str) -> None:
        self.wording.save(folder / f"{name}_wording.npz")
        write_model(folder / f"{name}.npz", {}, **vars(self.perceptron))

    @classmethod
    def load(cls, language: Language, name: str) -> "Scorer":
        arrays = read_model(language.model(f"{name}.npz"))[1]
        return cls(Network.load(language.model(f"{name}_wording.npz")), Perceptron(**arrays))
