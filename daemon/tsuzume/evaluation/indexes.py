"""Compares every way of choosing key sentences on a file of labelled talks."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from tsuzume.errors import InputError
from tsuzume.evaluation.key_sentences import Agreement, human_agreement, system_agreement
from tsuzume.evaluation.labelled_talks import LabelledTalk
from tsuzume.evaluation.resegmenting import aligned_scores, resegmented
from tsuzume.languages.arrays import Floats
from tsuzume.lectures.choices import Answers, Method
from tsuzume.lectures.indexer import Indexer
from tsuzume.lectures.talks import Talk


def all_scores(indexer: Indexer, talk: Talk) -> dict[str, Floats]:
    """The sentences' scores by each method, and by the baseline."""
    reading = indexer.read(talk)
    lengths = np.array([indexer.language.length(sentence.text) for sentence in talk.sentences], np.float64)
    return {method: indexer.scores(reading, method) for method in get_args(Method)} | {"longest": lengths}


def compare_methods(
    indexer: Indexer, talks: Sequence[LabelledTalk], answers: Answers, ratio: float | None, resegment: bool
) -> dict[str, Agreement]:
    """Each method's mean agreement over the talks that have key sentences, and people's where one is left out."""
    marked = [(one, one.keys) for one in talks if one.keys is not None]
    scored = []
    for one, keys in marked:
        if answers != "1" and len(keys) < 2:
            raise InputError(f"the answer set {answers} needs two annotators, and talk {one.name} has one")
        found = (resegment and resegmented(indexer.language, one.talk)) or one.talk
        scores = all_scores(indexer, found)
        if resegment:
            scores = {method: aligned_scores(one.talk, found, own) for method, own in scores.items()}
        scored.append((keys, scores))
    results = {
        method: system_agreement([(keys, scores[method]) for keys, scores in scored], answers, ratio)
        for method in (*get_args(Method), "longest")
    }
    results["people"] = human_agreement([keys for _, keys in marked], answers)
    return {name: result for name, result in results.items() if result}
