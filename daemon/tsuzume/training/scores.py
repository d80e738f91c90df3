"""Fits the formula's weights and the keep and join networks to reference captions.

The captions of a sentence compete as in a conditional random field. Each step moves the scores from what the model
expects among captions of about the reference's length towards the allowed captions nearest the reference.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.scoring import Formula, Scorer, Terms
from tsuzume.condensing.sentences import fluent_sentences
from tsuzume.evaluation.references import Reference, kept_words
from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.languages.network import Layout, Network
from tsuzume.training.learner import Learner, epochs
from tsuzume.training.progress import track


@dataclass(frozen=True)
class Recipe:
    """How one language's scores are fitted. Amounts "a unit" are for each character or word of length."""

    keep: Layout
    join: Layout
    pull: float  # a unit, towards the reference
    margin: float  # a unit, by which the reference should win
    tightness: float  # a unit, against captions of another length
    fill: float  # a unit kept, in use: how much of its budget a caption spends
    confidence: float  # the weight of C, which references without confidences cannot fit
    strain: float | None = None  # see `Formula`
    passes: int = 6
    rate: float = 0.04
    dropout: float = 0.3


class Example(NamedTuple):
    terms: Terms
    kept: Floats  # by table row: how much of the word the reference keeps
    weight: float


def examples(condenser: Condenser, references: Sequence[Reference]) -> list[list[Example]]:
    """The examples that each reference sentence gives."""
    found = []
    for reference in track(references, "Analysing references"):
        words = condenser.language.words(reference.text)
        versions = [kept_words(reference, caption, words) for caption in reference.captions]
        own = []
        for fluent in fluent_sentences(condenser.language, words, condenser.disfluencies(words)):
            spoken = [words[position] for position in fluent]
            terms = condenser.terms(spoken, condenser.analyse(spoken), [None] * len(spoken), set())
            for shares in versions:
                kept = np.array([0.0, *(shares[position] for position in fluent), 0.0])
                if 0 < kept.sum() < len(fluent):
                    own.append(Example(terms, kept, reference.weight))
        found.append(own)
    return found


@compiled
def _arc_posteriors(source: Ints, target: Ints, scores: Floats, lengths: Ints, final: Floats) -> Floats:
    """How likely each arc is, when a path's weight is exp(its score) times `final[its length]`."""
    nodes, longest = target.max() + 1, len(final) - 1
    # Scores are measured against each node's best path, so that the weights stay within floating point.
    best = np.full(nodes, -np.inf)
    best[0] = 0.0
    for arc in range(len(source)):
        best[target[arc]] = max(best[target[arc]], best[source[arc]] + scores[arc])
    weights = np.exp(best[source] + scores - best[target])
    forward, backward = np.zeros((nodes, longest + 1)), np.zeros((nodes, longest + 1))
    forward[0, 0], backward[nodes - 1] = 1.0, final
    for arc in range(len(source)):
        for length in range(longest + 1 - lengths[arc]):
            forward[target[arc], length + lengths[arc]] += forward[source[arc], length] * weights[arc]
    posteriors = np.zeros(len(source))
    for arc in range(len(source) - 1, -1, -1):
        for length in range(longest + 1 - lengths[arc]):
            onward = backward[target[arc], length + lengths[arc]] * weights[arc]
            backward[source[arc], length] += onward
            posteriors[arc] += forward[source[arc], length] * onward
    return posteriors / max(backward[0, 0], 1e-300)


def _arc_gradient(example: Example, scores: Floats, recipe: Recipe) -> Floats:
    terms, rows = example.terms, example.terms.arc_rows
    source, target, lengths = terms.lattice.source, terms.lattice.target, terms.lengths[rows]
    agreement = (2 * example.kept[rows] - 1) * lengths
    every_length = np.arange(terms.lengths.sum() + 1)
    wanted = _arc_posteriors(source, target, scores + recipe.pull * agreement, lengths, np.ones(len(every_length)))
    near = np.exp(-recipe.tightness * np.abs(every_length - wanted @ lengths))
    expected = _arc_posteriors(source, target, scores - recipe.margin * agreement, lengths, near)
    return example.weight * (expected - wanted)


def train_scorer(data: Sequence[Example], recipe: Recipe, learned: bool = True, terms_used: str = "LIT") -> Scorer:
    """With `learned` off, only the formula's weights are fitted. Terms not named in `terms_used` weigh nothing."""
    keep, join = (Learner(layout, recipe.rate, recipe.dropout) for layout in (recipe.keep, recipe.join))
    used = np.array([*(term in terms_used for term in "LIT"), True, learned])
    weights, squares = np.array([0, 0, 0, 0, float(learned)]), np.ones(5)
    for example in epochs(data, recipe.passes if learned else 2, "Keep and join scores" if learned else "Formula"):
        terms, rows = example.terms, example.terms.arc_rows
        formula = Formula(weights[0], weights[1], 0.0, *weights[2:])
        if learned:
            keep_outputs, learn_keep = keep.attempt(terms.rows, terms.keep_instances)
            join_outputs, learn_join = join.attempt(terms.rows, terms.join_instances)
            gradient = _arc_gradient(
                example, terms.arc_scores(formula, *terms.spread(keep_outputs, join_outputs)), recipe
            )
            learn_keep(np.bincount(rows, gradient, len(terms.lengths))[1:-1, None].astype(np.float64))
            learn_join(
                np.bincount(terms.lattice.join, gradient, len(terms.joins))[terms.deleting, None].astype(np.float64)
            )
        else:
            gradient = _arc_gradient(example, terms.arc_scores(formula, *terms.learned(Scorer(formula))), recipe)
        values = (
            terms.lattice.likelihood,
            terms.significance[rows],
            terms.concatenation[terms.lattice.join],
            terms.lengths[rows],
            terms.reading[terms.lattice.join],
        )
        slope = used * np.array([gradient @ value for value in values])
        squares += slope**2
        weights -= 0.1 * slope / np.sqrt(squares)
        weights[:3] = np.maximum(weights[:3], 0)
    linguistic, significance, concatenation, length, reading = weights.tolist()
    formula = Formula(linguistic, significance, recipe.confidence, concatenation, length, reading)
    networks: list[Network] = [keep.finish(), join.finish()] if learned else []
    return Scorer(replace(formula, length=length + recipe.fill, strain=recipe.strain if learned else None), *networks)
