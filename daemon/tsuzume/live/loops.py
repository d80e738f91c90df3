"""Finds the loops that a recogniser falls into: one phrase, over and over."""

import re
from itertools import pairwise

_LOOP = re.compile(r"(\w.{0,79}?)(?:\W{0,3}\1){4,}", re.IGNORECASE)
_SHORTEST = 24  # characters; people repeat themselves too, but not for so long
_NUMBER = re.compile(
    r"(?:[\d\W零〇一二三四五六七八九]|ゼロ|zero|oh|one|two|three|four|five|six|seven|eight|nine)+", re.IGNORECASE
)


def loops(text: str) -> list[tuple[int, int, str]]:
    """Edits that leave one turn of each loop. Digits that are read out may really repeat."""
    if len(text) < _SHORTEST or not _recurs(text.lower()):
        return []
    return [
        (match.end(1), match.end(), "")
        for match in _LOOP.finditer(text)
        if len(match[0]) >= _SHORTEST and not _NUMBER.fullmatch(match[1])
    ]


def _recurs(text: str) -> bool:
    """A quick test that most sentences fail: few of a loop's pairs of characters are new."""
    return len(text) - len(set(pairwise(text))) >= _SHORTEST * 0.6
