"""Reads talks whose key sentences or sections people have marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from tsuzume.corpora import records
from tsuzume.errors import InputError
from tsuzume.languages.arrays import Flags
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.messages import Seconds

_MARKS = re.compile(r"[^\w\s'’]")


class _Sentence(msgspec.Struct):
    text: str
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None
    key: int | bool | list[int | bool] | None = None  # a list has one mark for each annotator
    section: int | str | None = None
    asr: str | None = None


class _Record(msgspec.Struct):
    sentences: list[_Sentence]
    id: str | int = ""
    split: str | None = None


@dataclass
class LabelledTalk:
    name: str
    split: str | None
    talk: Talk
    keys: Flags | None  # a row for each annotator
    openings: Flags | None  # whether each sentence begins a section


def unpunctuated(text: str) -> str:
    """As a plain recogniser would write it."""
    return " ".join(_MARKS.sub(" ", text).lower().split())


def labelled_talks(path: Path, split: str | None = None, recognised: bool = False) -> Iterator[LabelledTalk]:
    """The talks of one split, or all. With `recognised`, each sentence's text is its `asr`."""
    for number, fields in enumerate(records(path, "sentences"), 1):
        try:
            record = msgspec.convert(fields, _Record)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}, talk {number}: {error}") from error
        sentences = record.sentences
        if not sentences or split not in (None, record.split):
            continue
        if recognised and not any(sentence.asr for sentence in sentences):
            raise InputError(f"{path}, talk {number}: no sentence has recognised text in `asr`")
        marks = [sentence.key if isinstance(sentence.key, list) else [sentence.key] for sentence in sentences]
        if len({len(own) for own in marks}) > 1:
            raise InputError(f"{path}, talk {number}: every sentence needs a `key` mark from each annotator")
        keys = np.array(marks, np.bool_).T
        sections = [sentence.section for sentence in sentences]
        openings = np.array([own != last for own, last in zip(sections, [object(), *sections], strict=False)])
        yield LabelledTalk(
            str(record.id or number),
            record.split,
            Talk([Spoken((s.asr or "") if recognised else s.text, s.start, s.end, s.speaker) for s in sentences]),
            keys if keys.any() else None,
            openings if any(section is not None for section in sections) else None,
        )
