"""The measures of Kitade, Nanjo and Kawahara (2004): discourse markers, keywords, and the two combined."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from tsuzume.errors import InputError
from tsuzume.languages.arrays import Floats
from tsuzume.languages.model_files import read_model, write_model
from tsuzume.languages.pack import Language
from tsuzume.lectures.talks import Talk
from tsuzume.lectures.terms import Terms

MARKERS_FILE = "markers.npz"
MARKER_COUNT = 75
# A marker is independent of topic, so it is in at least this share of the talks.
LEAST_SPREAD = 0.4
# Equation 1 alone puts "the" first, so a marker must also be this much commoner at candidates than overall.
LEAST_LIFT = 1.1
MARKER_WEIGHT = 0.5  # the paper's alpha
# Added to both scores, as a share of their means, so that one of them being 0 does not erase the other.
FLOOR = 0.1


def derive_markers(language: Language, talks: Iterable[Talk]) -> dict[str, float]:
    """The words that best mark the sentences at boundary candidates, scored by equation 1, best first."""
    in_first: Counter[str] = Counter()
    in_all: Counter[str] = Counter()
    sentences_with: Counter[str] = Counter()
    talks_with: Counter[str] = Counter()
    sentence_count = first_count = talk_count = 0
    for talk in talks:
        spoken = [language.spellings(sentence.text) for sentence in talk.sentences]
        for words, first in zip(spoken, talk.candidates.tolist(), strict=True):
            sentences_with.update(set(words))
            in_all.update(words)
            if first:
                in_first.update(words)
        talks_with.update({word for words in spoken for word in words})
        sentence_count += len(talk)
        first_count += int(talk.candidates.sum())
        talk_count += bool(spoken)
    if first_count in (talk_count, sentence_count):
        raise InputError("markers are found at pauses, paragraphs or changes of speaker, and these talks show none")
    least_share = LEAST_LIFT * in_first.total() / max(in_all.total(), 1)
    scores = {
        word: frequency * math.log(sentence_count / sentences_with[word])
        for word, frequency in in_first.items()
        if talks_with[word] >= LEAST_SPREAD * talk_count and frequency >= least_share * in_all[word]
    }
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:MARKER_COUNT])


def write_markers(path: Path, markers: Mapping[str, float]) -> None:
    write_model(path, {"markers": markers})


def read_markers(path: Path) -> dict[str, float]:
    markers: dict[str, float] = read_model(path)[0]["markers"]
    return markers


def marker_scores(terms: Terms, markers: Mapping[str, float]) -> Floats:
    """Each sentence's sum of equation 1."""
    return terms.per_sentence(np.array([markers.get(word, 0.0) for word in terms.spellings])[terms.words])


def keyword_scores(terms: Terms) -> Floats:
    """Each sentence's sum of equation 2."""
    keywords = terms.keywords
    tf_idf = np.bincount(keywords.mentions, minlength=len(keywords.terms)) * keywords.idf
    return terms.per_sentence(tf_idf[keywords.mentions], terms.rows[keywords.places])


def relative(scores: Floats) -> Floats:
    """Scores as multiples of their mean."""
    return scores / (float(scores.mean()) or 1.0)


def combined_scores(by_markers: Floats, by_keywords: Floats) -> Floats:
    """The weighted geometric mean."""
    scores: Floats = (relative(by_markers) + FLOOR) ** MARKER_WEIGHT
    return scores * (relative(by_keywords) + FLOOR) ** (1 - MARKER_WEIGHT)
