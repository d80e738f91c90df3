"""Reference captions, and where their words stand in the sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

from tsuzume.corpora import Record, records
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

    def fold(self, folds: int) -> int:
        return crc32(self.story.encode()) % folds


def read_references(path: Path, lang: str, weight: float = 1.0, data: Path | None = None) -> Iterator[Reference]:
    """Records with `text` and `references`. The story is `doc`, or else the `id` up to a `#`.

    Labels of corpus text hold none of it: `corpus`, `doc` and any `sentence` or `span` point into `data`, and each
    reference is a list of `deleted` character spans.
    """

    @cache
    def corpus(name: str) -> dict[str, Record]:
        if data is None:
            raise InputError(f"{path} points into the corpus {name}: give --data")
        return {record["id"]: record for record in records(data / f"{name}.jsonl.xz")}

    for number, record in enumerate(records(path), 1):
        try:
            text = record["text"] if "corpus" not in record else _pointed_at(record, corpus(record["corpus"]))
            captions = (
                record["references"]
                if "deleted" not in record
                else [_without(text, spans) for spans in record["deleted"]]
            )
        except KeyError as missing:
            raise InputError(f"{path}, record {number}: no {missing}") from None
        if not isinstance(captions, list) or not all(isinstance(item, str) for item in (text, *captions)):
            raise InputError(f"{path}, record {number}: `text` must be a string and `references` a list of strings")
        story = record.get("doc") or str(record.get("id", f"{path.name}:{number}")).partition("#")[0]
        yield Reference(record.get("lang", lang), str(story), text, captions, weight)


def sentences_of(document: Record) -> list[str]:
    if "text" in document or "turns" in document:
        return [line for part in document.get("turns", [document]) for line in part["text"].splitlines()]
    return document.get("sentences") or [sentence for paragraph in document["paragraphs"] for sentence in paragraph]


def _pointed_at(label: Record, documents: dict[str, Record]) -> str:
    sentences = sentences_of(documents[label["doc"]])
    if "sentence" in label:
        return str(sentences[label["sentence"]])
    return "\n".join(sentences)[slice(*label.get("span", [None]))]


def _without(text: str, spans: list[list[int]]) -> str:
    gone = {offset for start, end in spans for offset in range(start, end)}
    return "".join(character for offset, character in enumerate(text) if offset not in gone)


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
