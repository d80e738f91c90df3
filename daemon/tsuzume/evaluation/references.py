"""Reference captions, and where their words stand in the sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tsuzume.corpora import records
from tsuzume.errors import InputError
from tsuzume.languages.pack import Word

_CHARACTER = re.compile(r"\w")
_SPACED_WORD = re.compile(r"\w(?:\S*\w)?")
_UNSPACED = frozenset({"ja"})


@dataclass(frozen=True)
class Reference:
    lang: str
    story: str  # sentences of one story stay in one fold
    text: str
    captions: Sequence[str]
    weight: float = 1.0


def read_references(path: Path, lang: str, weight: float = 1.0) -> Iterator[Reference]:
    """Records with `text` and `references`. The story is `doc`, or else the `id` up to a `#`."""
    for number, record in enumerate(records(path, "text", "references")):
        story = record.get("doc") or str(record.get("id", number)).partition("#")[0]
        yield Reference(record.get("lang", lang), str(story), record["text"], record["references"], weight)


def _matches(text: str, lang: str) -> list[re.Match[str]]:
    return list((_CHARACTER if lang in _UNSPACED else _SPACED_WORD).finditer(text))


def units(text: str, lang: str) -> list[str]:
    """What accuracy counts: characters in Japanese and words elsewhere, without punctuation or capitals."""
    return ["".join(_CHARACTER.findall(match[0])).lower() for match in _matches(text, lang)]


def align(source: Sequence[str], caption: Sequence[str]) -> list[int]:
    """Where each unit of a caption stands in its source, choosing the reading with the fewest deleted runs."""
    places: dict[str, list[int]] = {}
    for place, unit in enumerate(source):
        places.setdefault(unit, []).append(place)
    readings: list[tuple[int, tuple[int, ...]]] = [(0, (-1,))]
    for unit in caption:
        readings = [
            min((gaps + (path[-1] + 1 < place), (*path, place)) for gaps, path in readings if path[-1] < place)
            for place in places.get(unit, ())
            if place > readings[0][1][-1]
        ]
        if not readings:
            raise InputError(f"a reference must only delete, but {unit!r} is not in its place in {' '.join(source)!r}")
    return list(min(readings)[1][1:])


def kept_words(reference: Reference, caption: str, words: Sequence[Word]) -> list[float]:
    """How much of each word a reference caption keeps. A word of symbols alone follows the one before it."""
    spans = _matches(reference.text, reference.lang)
    kept = set(align(units(reference.text, reference.lang), units(caption, reference.lang)))
    verdicts = {offset: place in kept for place, span in enumerate(spans) for offset in range(*span.span())}
    shares: list[float] = []
    for word in words:
        own = [verdicts[offset] for offset in range(word.start, word.end) if offset in verdicts]
        shares.append(sum(own) / len(own) if own else shares[-1] if shares else 1.0)
    return shares
