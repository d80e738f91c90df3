"""Rebuilds running Japanese from a recogniser's spaced or fragmented output."""

import re
from collections.abc import Iterable

_LATIN = r"!-~¡-ɏͰ-ӿ가-힣"
_NUMERAL = "0-9０-９"
# A space means something only between two words of a spaced script, or between two numbers.
_STRAY_SPACE = re.compile(rf"(?<![{_LATIN}{_NUMERAL}]) | (?![{_LATIN}{_NUMERAL}])")
_WORD_EDGE = re.compile(f"[A-Za-z{_NUMERAL}]")


def join(pieces: Iterable[str]) -> str:
    parts: list[str] = []
    for piece in filter(None, pieces):
        # Separate utterances must not fuse: "12" then "3" is not 123.
        if parts and _WORD_EDGE.match(parts[-1][-1]) and _WORD_EDGE.match(piece[0]):
            parts.append(" ")
        parts.append(piece)
    return _STRAY_SPACE.sub("", " ".join("".join(parts).split()))
