"""A trained dependency grammar: a network weighs the rules, and inside-outside gives each phrase's likely heads."""

from dataclasses import dataclass

import numpy as np

from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.inside_outside import head_posteriors
from tsuzume.languages.network import Network


@dataclass(slots=True)
class Arcs:
    """The dependencies that a sentence's phrases could have, as a network reads them.

    Each instance begins with the dependent's row and the head's row; the table's last row is the root.
    """

    rows: Ints
    instances: Ints

    def posteriors(self, scores: Floats) -> Floats:
        count = len(self.rows) - 2
        matrix = np.full((count, count + 1), -np.inf)
        matrix[self.instances[:, 0] - 1, self.instances[:, 1] - 1] = scores[:, 0]
        return head_posteriors(matrix)

    def parse(self, grammar: Network) -> Floats:
        """P(phrase d depends on h), the last column being the root."""
        return self.posteriors(grammar(self.rows, self.instances))
