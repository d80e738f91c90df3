"""Writes an index as JSON, Markdown or WebVTT chapters."""

import re
from collections.abc import Iterator
from operator import attrgetter

import msgspec

from tsuzume import subtitles
from tsuzume.errors import InputError
from tsuzume.lectures.results import Index
from tsuzume.messages import Cue

JSON_VERSION = 1
SHORTEST_CHAPTER = 0.001

_MARKDOWN = re.compile(r"[\\`*_\[\]<>&|~#$]|^[-+=]|(?<=\d)[.)](?= |$)")


def clock(seconds: float) -> str:
    """As players show a time: 4:05, or 1:04:05."""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def as_text(index: Index, title: str, format: str) -> str:
    if format == "vtt":
        return as_chapters(index)
    return as_json(index, title) if format == "json" else as_markdown(index, title)


def as_json(index: Index, title: str) -> str:
    fields = {"version": JSON_VERSION, "title": title, **msgspec.to_builtins(index)}
    return msgspec.json.encode(fields).decode() + "\n"


def as_markdown(index: Index, title: str) -> str:
    """The outline, with each section's key sentences or, if it has none, its best."""
    return "\n".join(_markdown_lines(index, title)) + "\n"


def _markdown_lines(index: Index, title: str) -> Iterator[str]:
    yield f"# {_literal(title)}"
    if index.keywords:
        yield from ("", " · ".join(map(_literal, index.keywords)))
    for number, section in enumerate(index.sections, 1):
        when = "" if section.start is None else f" ({clock(section.start)})"
        yield from ("", f"## {number}. {_literal(section.title)}{when}", "")
        own = index.sentences[section.first : section.stop]
        for sentence in [sentence for sentence in own if sentence.key] or [max(own, key=attrgetter("score"))]:
            when = "" if sentence.start is None else f"`{clock(sentence.start)}` "
            who = f"**{_literal(sentence.speaker)}:** " if sentence.speaker else ""
            yield f"- {when}{who}{_literal(sentence.text)}"


def _literal(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def as_chapters(index: Index) -> str:
    """A cue for each section, lasting until the next. Chapters may not overlap, though speakers may."""
    timed = [(section.start, section) for section in index.sections if section.start is not None]
    if index.sections and not timed:
        raise InputError("chapters need times, and this transcript has none: choose html, markdown or json")
    cues, reached = [], 0.0
    for number, (start, section) in enumerate(timed, 1):
        start = max(start, reached)
        latest = max(sentence.start or 0.0 for sentence in index.sentences[section.first : section.stop])
        end = timed[number][0] if number < len(timed) else max(section.end or 0.0, latest)
        reached = max(end, start + SHORTEST_CHAPTER)
        cues.append(subtitles.vtt_cue(Cue([section.title or str(number)], start, reached)))
    return subtitles.VTT_HEADER + "".join(cues)
