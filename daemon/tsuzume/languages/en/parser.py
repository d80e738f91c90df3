"""Tags and parses in two rounds each: the second round reads what the first made of the rest of the sentence."""

from typing import NamedTuple

import numpy as np

from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.en import syntax, tagging
from tsuzume.languages.en.second_look import retag_instances, shortlist
from tsuzume.languages.grammar import Arcs
from tsuzume.languages.inside_outside import head_posteriors
from tsuzume.languages.network import Network, windows


def best_heads(posteriors: Floats) -> Ints:
    """Each word's head in the one tree that stands out when the posteriors are sharpened."""
    heads: Ints = head_posteriors(4 * np.log(posteriors + 1e-9)).argmax(axis=1)
    return heads


def first_tags(tagger: Network, plain: Ints) -> Floats:
    return tagger(plain, windows(len(plain) - 2, tagging.OFFSETS))


def second_tags(retagger: Network, plain: Ints, scores: Floats) -> Ints:
    """Reconsider the doubtful tags in the light of the others."""
    tags: Ints = scores.argmax(axis=1)
    rows = syntax.tagged_rows(plain, tags)
    if len(instances := retag_instances(rows, scores)):
        doubtful = instances[:, 0] - 1
        tags[doubtful] = (scores[doubtful] / 2 + retagger(rows, instances)).argmax(axis=1)
    return tags


def second_arcs(grammar: Network, rows: Ints) -> Arcs:
    """The dependencies that the first round leaves plausible, described by the tree that it prefers."""
    arcs = syntax.arcs_of(rows)
    posteriors = arcs.parse(grammar)
    return Arcs(rows, shortlist(rows, arcs.instances, posteriors, best_heads(posteriors)))


class Parser(NamedTuple):
    """The networks, each stored under its field's name."""

    tagger: Network
    retagger: Network
    grammar: Network
    reparser: Network
    relations: Network

    def tags(self, plain: Ints) -> Ints:
        return second_tags(self.retagger, plain, first_tags(self.tagger, plain))

    def posteriors(self, rows: Ints) -> Floats:
        return second_arcs(self.grammar, rows).parse(self.reparser)

    def labels(self, rows: Ints, heads: Ints) -> Floats:
        """The chance of each relation between each word and its head."""
        odds = np.exp(self.relations(rows, syntax.relation_instances(rows, heads)))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances
