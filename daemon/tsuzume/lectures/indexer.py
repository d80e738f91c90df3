"""From a talk's sentences to its index."""

from collections.abc import Mapping
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np

from tsuzume.errors import InputError
from tsuzume.languages.arrays import Flags, Floats, Weights
from tsuzume.languages.pack import Language, load_language
from tsuzume.lectures import measures
from tsuzume.lectures.choices import Method
from tsuzume.lectures.features import describe
from tsuzume.lectures.redundancy import without_repeats
from tsuzume.lectures.results import Index, IndexedSentence, Section
from tsuzume.lectures.scorer import Scorer, Wording, probabilities
from tsuzume.lectures.sections import section_starts
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.lectures.terms import Terms, Vocabulary
from tsuzume.lectures.titles import Namer

VOCABULARY_FILE = "talk_vocabulary.npz"
KEY_SENTENCES, SECTIONS = "key_sentences", "sections"
TALK_KEYWORDS, SECTION_KEYWORDS = 8, 5


class Reading:
    """One talk with what the scores read from it, each part worked out when first needed."""

    def __init__(self, talk: Talk, terms: Terms, markers: Mapping[str, float]) -> None:
        self.talk, self.terms, self.markers = talk, terms, markers

    @cached_property
    def features(self) -> Weights:
        return describe(self.talk, self.terms, self.markers)

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.terms)


class Indexer:
    """Holds one language's models. It keeps nothing between calls, and may be used from several threads."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.vocabulary = Vocabulary.load(language.model(VOCABULARY_FILE))
        self.markers = measures.read_markers(language.model(measures.MARKERS_FILE))

    @cached_property
    def key_scorer(self) -> Scorer:
        return Scorer.load(self.language, KEY_SENTENCES)

    @cached_property
    def opening_scorer(self) -> Scorer:
        return Scorer.load(self.language, SECTIONS)

    def read(self, talk: Talk) -> Reading:
        spellings = [self.language.spellings(sentence.text) for sentence in talk.sentences]
        return Reading(talk, Terms(spellings, self.vocabulary), self.markers)

    def scores(self, reading: Reading, method: Method = "full") -> Floats:
        """Each sentence's importance, from 0 to 1."""
        if method == "full":
            scores = probabilities(self.key_scorer(reading.features, reading.wording))
            # A scrap far shorter than the talk's other sentences tells a reader nothing by itself.
            scores *= np.minimum(reading.terms.lengths / max(np.median(reading.terms.lengths) / 2, 1), 1)
            return without_repeats(scores, reading.terms)
        by_markers = measures.marker_scores(reading.terms, self.markers)
        by_keywords = measures.keyword_scores(reading.terms)
        scores = {"dm": by_markers, "kw": by_keywords, "dm+kw": measures.combined_scores(by_markers, by_keywords)}[
            method
        ]
        return scores / (float(scores.max()) or 1.0)

    def section_starts(self, reading: Reading) -> list[int]:
        openings = self.opening_scorer(reading.features, reading.wording)
        return section_starts(reading.talk, reading.terms, openings)

    def index(self, talk: Talk, ratio: float, method: Method = "full") -> Index:
        if method not in get_args(Method):
            raise InputError(f"unknown method {method!r}: choose from {', '.join(get_args(Method))}")
        if not len(talk):
            return Index(self.language.code, [], [], [])
        reading = self.read(talk)
        scores = self.scores(reading, method)
        keys = best(scores, max(1, round(ratio * len(talk)))).tolist()
        namer = Namer(self.language, talk, reading.terms, scores)
        sections, sentences = [], []
        for number, (first, stop) in enumerate(pairwise([*self.section_starts(reading), len(talk)])):
            own = talk.sentences[first:stop]
            keywords = namer.keywords(first, stop, SECTION_KEYWORDS)
            start = next((sentence.start for sentence in own if sentence.start is not None), None)
            end = max((sentence.end for sentence in own if sentence.end is not None), default=None)
            sections.append(Section(namer.title(keywords, first, stop), keywords, first, stop, start, end))
            sentences += [
                IndexedSentence(sentence.text, sentence.start, sentence.end, sentence.speaker, score, key, number)
                for sentence, score, key in zip(own, scores[first:stop].tolist(), keys[first:stop], strict=True)
            ]
        return Index(self.language.code, namer.keywords(0, len(talk), TALK_KEYWORDS), sections, sentences)


def best(scores: Floats, count: int) -> Flags:
    """Which are the `count` highest scores. The earlier wins a tie."""
    chosen = np.zeros(len(scores), np.bool_)
    chosen[np.argsort(-scores, kind="stable")[:count]] = True
    return chosen


def load_indexer(lang: str, models: Path | None = None) -> Indexer:
    """The shared indexer for a language, with its models read and its compiled code warm."""
    return _load_indexer(load_language(lang, models))


@cache
def _load_indexer(language: Language) -> Indexer:
    indexer = Indexer(language)
    indexer.index(Talk([Spoken(language.sample)]), 1.0)
    return indexer
