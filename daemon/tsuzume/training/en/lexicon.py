"""Builds the English lexicon from plain text: word classes by shared contexts, and pairs that form fixed terms."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Flags, Ints, Weights
from tsuzume.languages.en.lexicon import PREPOSITIONS, inflection
from tsuzume.languages.en.tokens import spell, texts
from tsuzume.languages.model_files import write_model
from tsuzume.training.en.treebank import read_tokens
from tsuzume.training.progress import track

VOCABULARY, CONTEXTS, DIMENSIONS = 70_000, 400, 64
CLASSES = (48, 200, 900)
FUNCTION_WORDS = 40  # the commonest words begin or end no fixed term
LEAST_PAIR_COUNT, LEAST_PAIR_INFORMATION = 4, 4.5  # nats of pointwise mutual information
_PIECE = re.compile(r"(?<!\S)\S*?\w\S*")


def _unit(vectors: Weights) -> Weights:
    scaled: Weights = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


def _embed(tokens: Ints, contexts: Ints, size: int) -> Weights:
    """The main components of the root of each word's counts of left and right neighbours."""
    width = int(contexts.max()) + 1
    sides = [(tokens[1:], tokens[:-1]), (tokens[:-1], tokens[1:])]
    halves = []
    for words, neighbours in sides:
        counts = np.bincount(words * width + contexts[neighbours], minlength=size * width).reshape(size, width)
        halves.append(_unit((np.sqrt(counts) / (counts.sum(axis=0) + 50) ** 0.15).astype(np.float32)))
    table = np.concatenate(halves, axis=1)
    table -= table[:20_000].mean(axis=0)
    strengths, directions = np.linalg.eigh(table[:20_000].T @ table[:20_000])
    return _unit(table @ (directions[:, -DIMENSIONS:] / np.maximum(strengths[-DIMENSIONS:], 1e-6) ** 0.15))


def _cluster(vectors: Weights, classes: int) -> Ints:
    """Spherical k-means over the common words, whose vectors are the surest."""
    common = vectors[:15_000]
    centres = common[np.random.default_rng(0).permutation(min(len(common), 6000))[:classes]]
    for _ in range(12):
        nearest = (common @ centres.T).argmax(axis=1)
        centres *= 1e-3
        np.add.at(centres, nearest, common)
        centres = _unit(centres)
    found: Ints = (vectors @ centres.T).argmax(axis=1)
    return found


def _fixed_pairs(tokens: Ints, totals: Ints, capital: Flags) -> Ints:
    size = len(totals) - 1
    usable = (tokens > FUNCTION_WORDS) & (tokens < size)
    usable = usable[:-1] & usable[1:]
    keys, which, seen = np.unique((tokens[:-1] * size + tokens[1:])[usable], return_inverse=True, return_counts=True)
    name = np.bincount(which, (capital[:-1] & capital[1:])[usable]) > 0.7 * seen
    information = np.log(seen * len(tokens) / (totals[keys // size] * totals[keys % size]))
    pairs: Ints = keys[(seen >= LEAST_PAIR_COUNT) & ((information > LEAST_PAIR_INFORMATION) | name)]
    return pairs


def _linked_names(tokens: Ints, capital: Flags, vocabulary: list[str]) -> list[str]:
    size = len(vocabulary)
    links = [number for number, word in enumerate(vocabulary) if word in ("of", "and")]
    at = np.flatnonzero(np.isin(tokens[1:-1], links) & (tokens[:-2] < size) & (tokens[2:] < size))
    keys, which, seen = np.unique(
        (tokens[at] * size + tokens[at + 1]) * size + tokens[at + 2], return_inverse=True, return_counts=True
    )
    first, link, last = np.unravel_index(keys, (size,) * 3)
    named = (np.bincount(which, capital[at] & capital[at + 2]) > 0.7 * seen) & (seen >= LEAST_PAIR_COUNT)
    # Two names in a list also come the other way round.
    named &= ~np.isin((last * size + link) * size + first, keys)
    return [" ".join(vocabulary[number] for number in name) for name in np.stack((first, link, last), axis=1)[named]]


def _habits(tokens: Ints, totals: Ints, closing: Flags, vocabulary: list[str]) -> list[Ints]:
    """How often each word ends a clause, the preposition that most often follows it, and how often that does."""
    numbers = [vocabulary.index(word) if word in vocabulary else -1 for word in PREPOSITIONS]
    following = np.stack([np.bincount(tokens[:-1][tokens[1:] == n], minlength=len(totals)) for n in numbers])
    closes = (np.bincount(tokens, closing, len(totals)) + 0.5) / (totals + 5)
    leans = following.max(axis=0) / (totals + 3)
    return [(100 * closes).astype(np.int64), (100 * leans).astype(np.int64), following.argmax(axis=0)]


def _lemmas(treebanks: Sequence[Path]) -> dict[str, str]:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for token in (token for path in treebanks for sentence in read_tokens(path) for token in sentence):
        if token.lemma != "_" and token.form.isalpha() and (token.detail[:2] == "VB" or token.detail == "NNS"):
            seen[inflection(token.form.lower(), token.detail)][token.lemma.lower()] += 1
    return {key: lemmas.most_common(1)[0][0] for key, lemmas in sorted(seen.items()) if lemmas.total() > 1}


def write_lexicon(sentences: Iterable[tuple[str, bool]], treebanks: Sequence[Path], path: Path) -> None:
    """Each sentence comes with whether it is talk rather than writing."""
    forms: dict[str, int] = defaultdict(count().__next__)
    written, talk = array("i"), array("b")
    for sentence, spoken in track(sentences, "Lexicon"):
        written.extend(own := [forms[piece] for piece in ("", *_PIECE.findall(sentence))])
        talk.extend([spoken] * len(own))
    bare = ["".join(texts(form)[:1]) for form in forms]
    spellings, spelled = np.unique(np.array([spell(text) for text in bare], object), return_inverse=True)
    capital = np.array([text[:1].isupper() for text in bare])[written]
    closing = np.array([form.endswith(tuple('.,;?!"')) for form in forms])[written]
    tokens = spelled[written]
    commonest = np.argsort(-np.bincount(tokens), kind="stable")[:VOCABULARY]
    size = len(commonest)
    renumbered = np.full(len(spellings), size)
    renumbered[commonest] = np.arange(size)
    inside = np.roll(tokens != 0, 1)  # the empty spelling sorts first, and marks a sentence's start
    tokens = renumbered[tokens]
    totals = np.bincount(tokens, minlength=size + 1)

    # Rarer neighbours count by their class, found in a first round without them.
    ranks = np.arange(size + 1)
    rough = _cluster(_embed(tokens, np.minimum(ranks, CONTEXTS), size + 1), CLASSES[1])
    vectors = _embed(tokens, np.where(ranks < CONTEXTS, ranks, CONTEXTS + rough), size + 1)
    capitals = np.bincount(tokens, capital & inside, size + 1) / (np.bincount(tokens, inside, size + 1) + 0.1)
    share = np.mean(talk)
    chatty = np.log2((np.bincount(tokens, talk, size + 1) + 0.3) / (totals * share + 0.3))
    traits = [
        *(_cluster(vectors, classes) for classes in CLASSES),
        np.digitize(capitals, (0.03, 0.2, 0.55, 0.9)),
        np.digitize(totals / len(tokens), 1e-6 * 3.0 ** np.arange(8)),
        np.digitize(chatty, (-4, -2.5, -1, 0, 1, 2)),
    ]
    vocabulary = [word or "<s>" for word in spellings[commonest]]
    table = np.stack([*(trait + 1 for trait in traits), *_habits(tokens, totals, closing, vocabulary)], axis=1)
    header = {
        "words": " ".join(vocabulary),
        "lemmas": _lemmas(treebanks),
        "linked": _linked_names(tokens, capital, vocabulary),
    }
    pairs = np.diff(_fixed_pairs(tokens, totals, capital), prepend=0)
    write_model(path, header, traits=table[:size].astype(np.int16), pairs=pairs)
