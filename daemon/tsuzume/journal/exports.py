"""Picks a span of captions out of a journal."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tsuzume.errors import InputError
from tsuzume.journal.store import FILE_NAME, Reader
from tsuzume.messages import Caption

Moment = datetime | float  # a time of day, or seconds on the channel's clock


@contextmanager
def reading(folder: Path) -> Iterator[Reader]:
    if not (folder / FILE_NAME).exists():
        raise InputError(f"there is no journal in {folder}: name the daemon's folder with --state-dir")
    try:
        with closing(Reader(folder)) as reader:
            yield reader
    except sqlite3.Error as error:
        raise InputError(f"cannot read {folder / FILE_NAME}: {error}") from None


def moment(text: str | None, option: str) -> Moment | None:
    if text is None:
        return None
    if re.fullmatch(r"(\d+:){0,2}\d+(\.\d+)?", text):
        return float(sum(float(part) * 60**place for place, part in enumerate(reversed(text.split(":")))))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"{option} takes a time such as 2027-04-01T09:30, 90 or 1:30:00, not {text!r}") from None


@dataclass(frozen=True)
class Span:
    start: Moment | None
    end: Moment | None

    def captions(self, history: Iterable[tuple[float, Caption]], from_zero: bool) -> Iterator[Caption]:
        """The captions spoken in the span. With `from_zero`, their times count from its start."""
        origin = None
        for time, caption in history:
            # The time of day at which the channel's clock would have read 0.
            zero = time - caption.now
            start, end = _on_clock(self.start, zero, float("-inf")), _on_clock(self.end, zero, float("inf"))
            if (start < caption.end or start <= caption.start) and caption.start < end:
                if from_zero and self.start is not None:
                    origin = start if origin is None else origin
                    caption = replace(caption, start=caption.start - origin, end=caption.end - origin)
                yield caption


def _on_clock(moment: Moment | None, zero: float, otherwise: float) -> float:
    if isinstance(moment, datetime):
        return moment.timestamp() - zero
    return otherwise if moment is None else moment
