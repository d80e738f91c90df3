"""Cuts SRT and WebVTT into cues. The two differ less than the files that claim to be either."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from tsuzume.plugin_api import DecodeError

_STAMP = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,3}))?"
STAMP = re.compile(_STAMP)
# Whisper prints its segments as "[00:00.000 --> 00:04.000] text".
TIMING = re.compile(rf"\s*\[?{_STAMP}\s*-->\s*{_STAMP}(?:\](.*)|(?![\d:.,]))")
_LIKE_TIMING = re.compile(r"\s*[-\w:.,]*\d:[-\w:.,]*\s*(?:-+ ?>|→)\s*(?:$|[-\w:.,]*\d:)|\s*\d+:\d+:\d+[.,]\d+\s*-->")
_NOT_SPEECH = re.compile(r"(?:NOTE|WEBVTT)(?:\s|$)|(?:STYLE|REGION)\s*$")
_SERIAL = re.compile(r"\s*(?:\d+|[\da-f-]{36}\S*)\s*")


@dataclass(slots=True)
class Cue:
    line: int
    start: float
    end: float
    rows: list[str]  # its lines, markup and all, without the blank ones
    opens_blank: bool = False


def seconds(hours: str | None, minutes: str, whole: str, fraction: str | None) -> float:
    # Teams pads nothing, so its "0:0:5.90" is 5 s and 90 ms.
    unpadded = len(minutes) == 1 or len(whole) == 1
    milliseconds = int(fraction if unpadded else fraction.ljust(3, "0")) if fraction else 0
    return ((int(hours or 0) * 3600 + int(minutes) * 60 + int(whole)) * 1000 + milliseconds) / 1000


class BadTiming(DecodeError):
    def __init__(self, number: int, line: str) -> None:
        super().__init__(f"a cue's times must look like 00:01:02.500 --> 00:01:04.000, not {line.strip()[:60]!r}")
        self.line = number


def cues(lines: Iterable[str], webvtt: bool) -> Iterator[Cue]:
    """A cue's text runs to the next cue, because blank lines get added and lost whenever a file is edited."""
    cue: Cue | None = None
    rows: list[str] = []
    numbered = False
    for number, line in enumerate(lines, 1):
        if ":" in line and (timing := TIMING.match(line)):
            if cue:
                yield _filled(cue, rows[: _identifier_at(rows, webvtt, numbered)], webvtt)
            else:
                numbered = any(_SERIAL.fullmatch(row) for row in rows)
            start = seconds(*timing.group(1, 2, 3, 4))
            cue = Cue(number, start, max(start, seconds(*timing.group(5, 6, 7, 8))), [])
            rows = [timing[9]] if timing[9] else []
        elif ":" in line and _LIKE_TIMING.match(line[:100]) and not (webvtt and _in_comment(rows)):
            raise BadTiming(number, line)
        else:
            rows.append(line.strip())
    if cue:
        yield _filled(cue, rows, webvtt)


def _in_comment(rows: list[str]) -> bool:
    block = list(takewhile(bool, reversed(rows[-200:])))
    return bool(block) and bool(_NOT_SPEECH.match(block[-1])) and not block[-1].startswith("WEBVTT")


def _identifier_at(rows: list[str], webvtt: bool, numbered: bool) -> int:
    """Where the next cue's number or name stands in the lines before its times; their count if it has none."""
    last = len(rows) - 1
    while last >= 0 and not rows[last]:
        last -= 1
    if last <= 0:  # a cue's first line is its text, even if that is "42"
        return len(rows)
    set_apart, adjoins = not rows[last - 1], last == len(rows) - 1
    if _SERIAL.fullmatch(rows[last]):
        return last if (adjoins and (set_apart or numbered)) or (set_apart and numbered) else len(rows)
    return last if webvtt and set_apart and adjoins and any(rows[:last]) else len(rows)


def _filled(cue: Cue, rows: list[str], webvtt: bool) -> Cue:
    cue.opens_blank = bool(rows) and not rows[0]
    after_blank = skipping = False
    for row in rows:
        if row and after_blank:
            skipping = webvtt and bool(_NOT_SPEECH.match(row))
        if row and not skipping:
            cue.rows.append(row)
        after_blank = not row
    return cue
