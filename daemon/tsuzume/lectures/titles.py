"""Names a talk and its sections by their keywords, spelled as the speaker's transcript spells them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tsuzume.condensing.significance import NOUNS
from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.pack import Language, Word
from tsuzume.lectures.features import CONTENT_IDF, MOST_IDF
from tsuzume.lectures.talks import Talk
from tsuzume.lectures.terms import Terms

TERMS_TRIED = 12
MENTIONS_TRIED = 2
COMPOUND_GAIN = 1.5
LEAST_OPENING_IDF = 0.1  # a noun in nearly every talk, such as こと, is grammar and begins no term
TITLE_TERMS = 3
LONGEST_TITLE = 60  # characters


class Namer:
    def __init__(self, language: Language, talk: Talk, terms: Terms, scores: Floats) -> None:
        self._language, self._talk, self._terms, self._scores = language, talk, terms, scores
        keywords = terms.keywords
        self._rows = terms.rows[keywords.places]
        self._counts = np.bincount(keywords.mentions, minlength=len(keywords.terms))
        self._worth = np.minimum(keywords.idf, MOST_IDF) * (keywords.idf > CONTENT_IDF)
        self._worth[len(terms.names) :] *= COMPOUND_GAIN
        self._tagged: dict[int, list[Word]] = {}

    def keywords(self, first: int, stop: int, count: int) -> list[str]:
        """The terms that these sentences use most and the rest of the talk least. None is part of another."""
        keywords = self._terms.keywords
        low, high = np.searchsorted(self._rows, (first, stop)).tolist()
        mentions = keywords.mentions[low:high]
        own, counts = np.unique(mentions, return_counts=True)
        weights = np.log(0.5 + counts) * self._worth[own] * np.sqrt(counts / self._counts[own])
        found: list[str] = []
        for best in np.argsort(-weights, kind="stable")[: TERMS_TRIED + count].tolist():
            if len(found) == count or weights[best] <= 0:
                break
            term = self._spelling(keywords.terms[own[best]], low + np.flatnonzero(mentions == own[best]))
            if term and not any(_within(term, other) or _within(other, term) for other in found):
                found.append(term)
        return found

    def title(self, keywords: Sequence[str], first: int, stop: int) -> str:
        """The first keywords or, where there are none, the opening of the best sentence."""
        if not keywords:
            text = " ".join(self._talk.sentences[first + int(self._scores[first:stop].argmax())].text.split())
            return text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"
        if self._language.code == "ja":
            return "、".join(keywords[:TITLE_TERMS])
        title = ", ".join(keywords[:TITLE_TERMS])
        return title[0].upper() + title[1:] if keywords[0].split()[0].islower() else title

    def _spelling(self, term: str, mentions: Ints) -> str | None:
        """The term as written where the tagger agrees that it is a noun, and no punctuation parts it."""
        size = term.count(" ") + 1
        rows, places = self._rows[mentions], self._terms.keywords.places[mentions]
        # A sentence's first word has a capital that the term may not have, and a short sentence is quick to tag.
        for mention in np.lexsort((self._terms.lengths[rows], places == self._terms.offsets[rows]))[
            :MENTIONS_TRIED
        ].tolist():
            row, at = int(rows[mention]), int(places[mention])
            if self._terms.idf[self._terms.lemmas[at]] < LEAST_OPENING_IDF:
                return None
            text = self._talk.sentences[row].text
            if row not in self._tagged:
                self._tagged[row] = self._language.words(text)
            spelled = [self._terms.spellings[word] for word in self._terms.words[at : at + size]]
            for start, word in enumerate(self._tagged[row]):
                if self._language.spelling(word) == spelled[0]:
                    words = self._tagged[row][start : start + size]
                    if list(map(self._language.spelling, words)) == spelled and _is_term(words):
                        return text[word.start : words[-1].end]
        return None


def _is_term(words: Sequence[Word]) -> bool:
    whole = not any(left.after.strip() or right.before for left, right in pairwise(words))
    letters = "".join(filter(str.isalnum, "".join(word.text for word in words)))
    # One or two small letters are a variable or a broken-off word, and one kana or kanji a suffix or counter.
    telling = len(letters) > (2 if letters.isascii() and not letters.isupper() else 1)
    return whole and telling and len(letters) < LONGEST_TITLE and any(word.tag in NOUNS for word in words)


def _within(term: str, other: str) -> bool:
    return term.casefold().removesuffix("s") in other.casefold()
