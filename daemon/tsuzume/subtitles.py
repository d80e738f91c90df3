"""Writes captions as text, JSON Lines, SRT or WebVTT, a piece at a time."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Literal

import msgspec

from tsuzume.messages import Caption, Correction, Cue, Retraction

Format = Literal["text", "jsonl", "srt", "vtt"]

VTT_HEADER = "WEBVTT\n\n"
LONGEST_CUE = 7.0

# SRT has no escapes. An invisible word joiner keeps a player from reading text as a tag, a style or a time line.
_SRT_MARKUP = re.compile(r"<(?=\s*/?\s*[A-Za-z])|\{(?=\\|\w:)|--(?=>)|\\(?=[Nnh])")


def document(captions: Iterable[Caption], format: Format) -> Iterator[str]:
    """A whole file. Subtitles go with a recording, so their cues are moved back to when the words were spoken."""
    if format == "text":
        yield from (_one_line(caption.text) + "\n" for caption in captions if caption.text)
    elif format == "jsonl":
        yield from (msgspec.json.encode(caption).decode() + "\n" for caption in captions)
    elif format == "srt":
        yield from (srt_cue(cue, number) for number, cue in enumerate(in_time_with_speech(captions), 1))
    else:
        yield VTT_HEADER
        yield from map(vtt_cue, in_time_with_speech(captions))


def srt_cue(cue: Cue, number: int, shift: float = 0.0) -> str:
    lines = "\n".join(_SRT_MARKUP.sub("\\g<0>\u2060", _one_line(line)) for line in cue.lines)
    return f"{number}\n{_timing(cue, shift).replace('.', ',')}\n{lines}\n\n"


def vtt_cue(cue: Cue, shift: float = 0.0) -> str:
    lines = "\n".join(html.escape(_one_line(line), quote=False) for line in cue.lines)
    return f"{_timing(cue, shift)}\n{lines}\n\n"


def appended(message: Caption | Retraction) -> str | None:
    """The line for an output that cannot take back what it has shown. `--` is the captioners' mark for a correction."""
    if isinstance(message, Retraction):
        return "-- [×]"
    if not message.text:
        return None
    return ("-- " if isinstance(message, Correction) else "") + _one_line(message.text)


def in_time_with_speech(captions: Iterable[Caption]) -> Iterator[Cue]:
    """Each cue keeps at least its reading time, and a caption's cues spread over the time it took to say."""
    free = 0.0
    for caption in captions:
        reading = sum(cue.end - cue.start for cue in caption.cues)
        if reading <= 0:
            continue
        free = max(free, caption.start)
        stretch = max(1.0, (caption.end - free) / reading)
        for cue in caption.cues:
            share = (cue.end - cue.start) * stretch
            yield Cue(cue.lines, free, free + min(share, LONGEST_CUE))
            free += share


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _timing(cue: Cue, shift: float) -> str:
    return f"{_timestamp(cue.start + shift)} --> {_timestamp(cue.end + shift)}"


def _timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(max(0, round(seconds * 1000)), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
