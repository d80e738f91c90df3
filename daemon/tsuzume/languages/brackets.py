"""Keeps quotes and brackets paired, whatever is deleted between them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tsuzume.languages.pack import Word

CLOSER_OF = dict(zip("「『（(［[｛{〈《【〔“‘\"'", "」』）)］]｝}〉》】〕”’\"'", strict=True))
CLOSERS = "".join(CLOSER_OF.values())
# People mix widths and styles: （this) and “this".
_SHAPE = str.maketrans("）］｝”’", ")]}\"'")


class Pair(NamedTuple):
    first: int
    last: int
    opener: str
    closer: str


def pairs(words: Sequence[Word]) -> Iterator[Pair]:
    """The matched quotes and brackets, in the order they close."""
    unclosed: list[tuple[int, str]] = []
    for position, word in enumerate(words):
        if word.before:
            unclosed += [(position, mark) for mark in word.before if mark in CLOSER_OF]
        if unclosed:
            for mark in word.after:
                if unclosed and mark.translate(_SHAPE) == CLOSER_OF[unclosed[-1][1]].translate(_SHAPE):
                    first, opener = unclosed.pop()
                    yield Pair(first, position, opener, mark)


def moved_marks(words: Sequence[Word], kept: Sequence[int]) -> tuple[dict[int, str], dict[int, str]]:
    """The openers and closers of deleted words that kept words must carry instead."""
    openers: dict[int, str] = {}
    closers: dict[int, str] = {}
    for pair in pairs(words):
        if inside := kept[bisect_left(kept, pair.first) : bisect_left(kept, pair.last + 1)]:
            if inside[0] != pair.first:
                openers[inside[0]] = pair.opener + openers.get(inside[0], "")
            if inside[-1] != pair.last:
                closers[inside[-1]] = closers.get(inside[-1], "") + pair.closer
    return openers, closers
