"""Finds listed words and phrases in text, as whole words, whatever their case, width or kana."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from tsuzume.languages.pack import Language, Word

_FIRST_UNSPACED = "\u2e80"  # scripts from here on are written without spaces


@lru_cache(maxsize=1 << 14)
def _fold(character: str) -> str:
    folded = unicodedata.normalize("NFKC", character).lower()
    if len(folded) != 1:
        return character
    return chr(ord(folded) - 0x60) if "ァ" <= folded <= "ヶ" else "'" if folded == "’" else folded


def fold(text: str) -> str:
    """One spelling for all ways of writing a text, of the same length as it."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


class Phrases:
    def __init__(self, language: Language, phrases: Iterable[str]) -> None:
        self._language = language
        self._whole = {self.key(phrase) for phrase in phrases}
        self._beginnings = {phrase[:k] for phrase in self._whole for k in range(1, len(phrase) + 1)}

    def __bool__(self) -> bool:
        return bool(self._whole)

    def key(self, phrase: str) -> str:
        return fold(self._language.join([phrase])).replace("-", " ")

    def find(
        self, text: str, words: Sequence[Word] | None = None, seams: Collection[int] = (), unfinished: bool = False
    ) -> list[tuple[int, int]]:
        """The longest matches, from the left. A space at a seam may fall inside a word.

        With `unfinished`, a match that the end of the text cuts short counts too.
        """
        if not self._whole:
            return []
        folded = fold(text).replace("-", " ")
        edges = _Edges(self._language, text, words)
        spans: list[tuple[int, int]] = []
        for start, character in enumerate(folded):
            if character in self._beginnings and not (spans and start < spans[-1][1]):
                stops = self._stops(folded, start, seams, unfinished)
                if stops and start in edges and (stop := next((s for s in reversed(stops) if s in edges), None)):
                    spans.append((start, stop))
        return spans

    def _stops(self, folded: str, start: int, seams: Collection[int], unfinished: bool) -> list[int]:
        stops, matched = [], ""
        for at in range(start, len(folded)):
            if matched + folded[at] in self._beginnings:
                matched += folded[at]
                if matched in self._whole or (unfinished and at + 1 == len(folded)):
                    stops.append(at + 1)
            elif folded[at] != " " or at not in seams:
                break
        return stops


class _Edges:
    """The offsets at which a word begins or ends. Text without spaces is tokenised only if it comes to that."""

    def __init__(self, language: Language, text: str, words: Sequence[Word] | None) -> None:
        self._language, self._text, self._words = language, text, words
        self._offsets: set[int] | None = None

    def __contains__(self, offset: int) -> bool:
        pair = self._text[max(0, offset - 1) : offset + 1]
        if len(pair) < 2 or not pair.isalnum():
            return True
        if max(pair) < _FIRST_UNSPACED:
            return False
        if self._offsets is None:
            words = self._language.words(self._text) if self._words is None else self._words
            self._offsets = {edge for word in words for edge in (word.start, word.end)}
        return offset in self._offsets
