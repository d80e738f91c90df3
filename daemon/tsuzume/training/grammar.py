"""Fits a dependency grammar to a treebank: each tree's probability is raised against all others of its sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsuzume.languages.arrays import Ints
from tsuzume.languages.grammar import Arcs
from tsuzume.languages.network import Layout, Network
from tsuzume.training.learner import Learner, epochs


class Tree(NamedTuple):
    arcs: Arcs
    heads: Ints  # of each phrase; the number of phrases at the root


def train_grammar(
    trees: Sequence[Tree], layout: Layout, passes: int, rate: float = 0.05, dropout: float = 0.15
) -> Network:
    learner = Learner(layout, rate, dropout)
    for arcs, heads in epochs(trees, passes, "Dependency grammar"):
        scores, learn = learner.attempt(arcs.rows, arcs.instances)
        expected = arcs.posteriors(scores)
        expected[np.arange(len(heads)), heads] -= 1
        learn(expected[arcs.instances[:, 0] - 1, arcs.instances[:, 1] - 1][:, None])
    return learner.finish()


def head_accuracy(trees: Sequence[Tree], grammar: Network, skip_last: bool = False) -> float:
    """The share of phrases whose likeliest head is right. In a head-final language the last is free: skip it."""
    right = [(arcs.parse(grammar).argmax(axis=1) == heads)[: -1 if skip_last else None] for arcs, heads in trees]
    return float(np.concatenate(right).mean())
