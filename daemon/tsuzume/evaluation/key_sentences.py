"""Recall, precision, F and Cohen's kappa of key sentences, against the answer sets of Kitade et al."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tsuzume.languages.arrays import Flags, Floats
from tsuzume.lectures.choices import Answers
from tsuzume.lectures.indexer import best


@dataclass(frozen=True)
class Agreement:
    recall: float
    precision: float
    f: float
    kappa: float


def agreement(answers: Flags, picked: Flags) -> Agreement:
    both, wanted, taken = float((answers & picked).mean()), float(answers.mean()), float(picked.mean())
    by_chance = wanted * taken + (1 - wanted) * (1 - taken)
    return Agreement(
        both / wanted if wanted else 0.0,
        both / taken if taken else 0.0,
        2 * both / (wanted + taken) if both else 0.0,
        (float((answers == picked).mean()) - by_chance) / (1 - by_chance) if by_chance < 1 else 1.0,
    )


def answer_sets(keys: Flags, answers: Answers) -> Iterator[tuple[Flags, Flags]]:
    """Each answer set that the annotators' marks give, with the marks of those who had no part in it."""
    for group in combinations(range(len(keys)), 1 if answers == "1" else 2):
        marks = keys[list(group)]
        yield np.asarray(marks.all(axis=0) if answers == "2and" else marks.any(axis=0)), np.delete(keys, group, axis=0)


def system_agreement(
    talks: Iterable[tuple[Flags, Floats]], answers: Answers = "1", ratio: float | None = None
) -> Agreement | None:
    """Each talk is its marks and the system's scores. With no `ratio`, as many are picked as an annotator did."""
    results = []
    for keys, scores in talks:
        picked = best(scores, max(1, round((ratio or float(keys.mean())) * len(scores))))
        results.append(_mean([agreement(wanted, picked) for wanted, _ in answer_sets(keys, answers)]))
    return _mean(results)


def human_agreement(talks: Iterable[Flags], answers: Answers) -> Agreement | None:
    """The person left out against each answer set; None where nobody is left."""
    return _mean(
        [
            _mean([agreement(wanted, own) for wanted, others in answer_sets(keys, answers) for own in others])
            for keys in talks
        ]
    )


def _mean(results: Sequence[Agreement | None]) -> Agreement | None:
    rows = [list(vars(result).values()) for result in results if result]
    return Agreement(*np.mean(rows, axis=0).tolist()) if rows else None
