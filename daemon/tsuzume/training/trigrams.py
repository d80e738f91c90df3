"""Estimates the trigram and significance models from text. KenLM reads ARPA files but ships no estimator."""

import lzma
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from tsuzume.errors import InputError
from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.model_files import write_model
from tsuzume.languages.pack import Language

SPECIAL = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
DISCOUNT = 0.8
# What is kept: enough to tell fluent joins from broken ones, few enough to load in a fraction of a second.
VOCABULARY, BIGRAMS, TRIGRAMS = 40_000, 220_000, 140_000


@dataclass
class Corpus:
    """Word numbers, each sentence between START and END, and how much each occurrence counts."""

    vocabulary: list[str]
    tokens: Ints
    weights: Floats

    @classmethod
    def count(cls, language: Language, sentences: Iterable[tuple[str, float]]) -> "Corpus":
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, sizes, weights = array("i"), array("i"), array("d")
        for special in SPECIAL:
            numbers[special]
        for sentence, weight in sentences:
            if spellings := language.spellings(sentence):
                tokens.extend([START, *map(numbers.__getitem__, spellings), END])
                sizes.append(len(spellings) + 2)
                weights.append(weight)
        if not tokens:
            raise InputError("the training text has no words")
        token_weights = np.repeat(weights, sizes)
        totals = np.bincount(tokens, token_weights)
        totals[: len(SPECIAL)] = np.inf
        commonest = np.argsort(-totals, kind="stable")[:VOCABULARY]
        renumbered = np.full(len(totals), UNKNOWN)
        renumbered[commonest] = np.arange(len(commonest))
        spelled = list(numbers)
        return cls([spelled[number] for number in commonest], renumbered[tokens], token_weights)


def write_significance(corpus: Corpus, path: Path) -> None:
    totals = np.bincount(corpus.tokens, corpus.weights)[len(SPECIAL) :]
    information = np.log(totals.sum() / totals)
    header = {"words": corpus.vocabulary[len(SPECIAL) :], "unknown": float(information.max())}
    write_model(path, header, information=information.astype(np.float16))


@dataclass
class _Order:
    """The kept n-grams of one order, each packed into a number in base `size`."""

    keys: Ints
    probabilities: Floats
    backoffs: Floats

    def find(self, keys: Ints) -> Ints:
        return np.searchsorted(self.keys, keys)


def _totals(keys: Ints, weights: Floats) -> tuple[Ints, Floats, Ints]:
    """The distinct keys, with their weighted and plain counts."""
    distinct, inverse, seen = np.unique(keys, return_inverse=True, return_counts=True)
    return distinct, np.bincount(inverse, weights).astype(np.float64), seen


def _extend(lower: _Order, keys: Ints, weights: Floats, size: int, order: int, limit: int) -> _Order:
    """The next order by interpolated absolute discounting, pruned. Sets the backoff weights of `lower`."""
    keys, counts, seen = _totals(keys, weights)
    # The discount is taken from each n-gram's average occurrence, so weighting a source adds no false certainty.
    discounted = counts * (1 - DISCOUNT / seen)
    _, context = np.unique(keys // size, return_inverse=True)
    total = np.bincount(context, counts)[context]
    spare = 1 - np.bincount(context, discounted)[context] / total
    usable = np.isin(keys // size, lower.keys) & np.isin(keys % size ** (order - 1), lower.keys)
    keys, discounted, total, spare = keys[usable], discounted[usable], total[usable], spare[usable]
    shorter = lower.probabilities[lower.find(keys % size ** (order - 1))]
    probabilities = discounted / total + spare * shorter
    gain = discounted * np.log(probabilities / (spare * shorter))
    kept = np.sort(np.argsort(-gain, kind="stable")[:limit])
    contexts = lower.find(keys[kept] // size)
    left, left_below = (1 - np.bincount(contexts, mass[kept], len(lower.keys)) for mass in (probabilities, shorter))
    lower.backoffs = np.maximum(left, 1e-9) / np.maximum(left_below, 1e-9)
    return _Order(keys[kept], probabilities[kept], np.ones(len(kept)))


def _estimate(corpus: Corpus) -> list[_Order]:
    size, tokens, weights = len(corpus.vocabulary), corpus.tokens, corpus.weights
    within = tokens[:-1] != END
    pairs = tokens[:-1] * size + tokens[1:]
    # Kneser-Ney at the bottom: a word's chance in a new context is the number of contexts it has been seen in.
    contexts = np.bincount(np.unique(pairs[within]) % size, minlength=size) + 0.5
    unigrams = _Order(np.arange(size), contexts / contexts.sum(), np.ones(size))
    bigrams = _extend(unigrams, pairs[within], weights[1:][within], size, 2, BIGRAMS)
    within = within[:-1] & within[1:]
    triples = (pairs[:-1] * size + tokens[2:])[within]
    return [unigrams, bigrams, _extend(bigrams, triples, weights[2:][within], size, 3, TRIGRAMS)]


def _arpa_lines(corpus: Corpus, orders: list[_Order]) -> Iterator[str]:
    yield "\\data\\"
    yield from (f"ngram {n}={len(order.keys)}" for n, order in enumerate(orders, 1))
    for n, order in enumerate(orders, 1):
        yield f"\n\\{n}-grams:"
        numbers = np.stack(np.unravel_index(order.keys, (len(corpus.vocabulary),) * n), axis=1).tolist()
        for gram, probability, backoff in zip(
            numbers, np.log10(order.probabilities), np.log10(order.backoffs), strict=True
        ):
            entry = f"{probability:.2f}\t{' '.join(corpus.vocabulary[number] for number in gram)}"
            yield f"{entry}\t{backoff:.2f}" if backoff else entry
    yield "\n\\end\\\n"


def write_trigrams(corpus: Corpus, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress("\n".join(_arpa_lines(corpus, _estimate(corpus))).encode()))
