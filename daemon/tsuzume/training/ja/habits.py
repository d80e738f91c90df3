"""Counts each word's habits: how rare it is, and which particles it keeps company with."""

from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.model_files import write_model
from tsuzume.training.trigrams import Corpus

_ADNOMINAL = ("の", "た", "な", "する", "いる", "いう", "この", "その", "ある", "ない", "れる")
_CASES = ("を", "に", "と", "が", "で", "は", "から", "も", "<s>")
_FOLLOWERS = ("の", "を", "に", "が", "は", "で", "と", "な", "し", "する", "さ", "て", "た")


def _company(corpus: Corpus, words: Ints, neighbours: Ints, wanted: tuple[str, ...]) -> Floats:
    """For each word, how often each of the wanted ones is its neighbour."""
    numbers = {word: number for number, word in enumerate(corpus.vocabulary)}
    size = len(numbers)
    counts = [np.bincount(words[neighbours == numbers.get(word, -1)], minlength=size) for word in wanted]
    return np.array(counts, np.float64).T + 0.1


def write_habits(corpus: Corpus, path: Path) -> None:
    left, right = corpus.tokens[:-1], corpus.tokens[1:]
    adnominal = _company(corpus, right, left, _ADNOMINAL).sum(axis=1)
    cases, followers = _company(corpus, right, left, _CASES), _company(corpus, left, right, _FOLLOWERS)
    totals = np.bincount(corpus.tokens, corpus.weights, len(corpus.vocabulary)) + 1
    habits = (
        1 + np.log(totals.sum() / totals),
        1 + 8 * adnominal / (adnominal + cases.sum(axis=1)),
        1 + 4 * cases.argmax(axis=1) + np.floor(4 * cases.max(axis=1) / cases.sum(axis=1)),
        1 + 2 * followers.argmax(axis=1) + np.floor(2 * followers.max(axis=1) / followers.sum(axis=1)),
    )
    write_model(path, {"words": corpus.vocabulary}, habits=np.stack(habits, axis=1).astype(np.int8))
