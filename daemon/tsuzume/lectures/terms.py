"""A talk's words as arrays, and what is known of each word from other talks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Flags, Floats, Ints
from tsuzume.languages.model_files import read_model, write_model

LEAST_COMPOUND_COUNT = 3  # the paper's "more than twice"
LONGEST_COMPOUND = 5


@dataclass
class Vocabulary:
    """Document frequencies of words and noun sequences. Knowing which words are nouns saves tagging a whole talk."""

    documents: int
    frequencies: dict[str, int]
    not_nouns: frozenset[str]  # so that an unknown word is a noun, as it nearly always is
    lemmas: dict[str, str]  # where they differ from the word

    def idf(self, terms: Sequence[str]) -> Floats:
        return np.log(self.documents / np.array([self.frequencies.get(term, 1) for term in terms], np.float64))

    def save(self, path: Path) -> None:
        write_model(path, vars(self) | {"not_nouns": sorted(self.not_nouns)})

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        header = read_model(path)[0]
        return cls(header["documents"], header["frequencies"], frozenset(header["not_nouns"]), header["lemmas"])


def _numbered(items: Sequence[str] | Iterator[str]) -> tuple[list[str], Ints]:
    """The distinct items, and each item's place among them."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, items), np.int64)
    return list(numbers), places


@dataclass
class Keywords:
    """Each mention of a noun or compound: which term it is, and its first word's place in the talk."""

    terms: list[str]  # the lemmas of a compound are parted by spaces
    idf: Floats
    mentions: Ints
    places: Ints


class Terms:
    """`words`, `lemmas` and `rows` have one entry for each word spoken; `rows` says in which sentence."""

    def __init__(self, sentences: Sequence[Sequence[str]], vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.lengths: Ints = np.array([len(sentence) for sentence in sentences], np.int64)
        self.rows: Ints = np.repeat(np.arange(len(sentences)), self.lengths)
        self.offsets: Ints = np.cumsum(self.lengths) - self.lengths
        self.spellings, self.words = _numbered(chain.from_iterable(sentences))
        self.names, lemma_of = _numbered([vocabulary.lemmas.get(word, word) for word in self.spellings])
        self.lemmas: Ints = lemma_of[self.words]
        self.idf = vocabulary.idf(self.names)
        self.nouns: Flags = np.array([word not in vocabulary.not_nouns for word in self.spellings], np.bool_)[
            self.words
        ]

    def per_sentence(self, values: Floats | Flags, rows: Ints | None = None) -> Floats:
        """The sum in each sentence of a value for each word, or for each of `rows`."""
        return np.bincount(self.rows if rows is None else rows, values, len(self.lengths)).astype(np.float64)

    @cached_property
    def distinct(self) -> tuple[Ints, Ints]:
        """Each lemma with each sentence that has it, in that order."""
        pairs = np.sort(self.lemmas * len(self.lengths) + self.rows)
        lemmas, rows = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], len(self.lengths))
        return lemmas, rows

    def noun_sequences(self) -> Iterator[tuple[int, int, str]]:
        """The start, end and name of each run of nouns."""
        joined = self.nouns[1:] & self.nouns[:-1] & (self.rows[1:] == self.rows[:-1])
        joined &= self.lemmas[1:] != self.lemmas[:-1]  # a stammer is no compound
        edges = np.flatnonzero(np.diff(joined, prepend=False, append=False))
        lemmas = self.lemmas.tolist()
        for start, end in zip(edges[::2].tolist(), (edges[1::2] + 1).tolist(), strict=True):
            if end - start <= LONGEST_COMPOUND:
                yield start, end, " ".join([self.names[lemma] for lemma in lemmas[start:end]])

    @cached_property
    def keywords(self) -> Keywords:
        """The nouns, with each sequence that recurs taken as one compound."""
        sequences = list(self.noun_sequences())
        counts = Counter(name for _, _, name in sequences)
        compounds: dict[str, int] = {}
        mentions = np.where(self.nouns, self.lemmas, -1)
        for start, end, name in sequences:
            if counts[name] >= LEAST_COMPOUND_COUNT:
                mentions[start:end] = -1
                mentions[start] = len(self.names) + compounds.setdefault(name, len(compounds))
        places = np.flatnonzero(mentions >= 0)
        idf = np.concatenate([self.idf, self._vocabulary.idf(list(compounds))])
        return Keywords([*self.names, *compounds], idf, mentions[places], places)
