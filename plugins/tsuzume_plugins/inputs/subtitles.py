"""SRT and WebVTT as speech: markup goes, speakers stay, and rolling captions say each word once."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import ClassVar

from tsuzume.plugin_api import DecodeError, Dialect, Event, Flush, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.cues import STAMP, TIMING, BadTiming, Cue, cues, seconds
from tsuzume_plugins.inputs.turns import join

# Only real tags go: SRT has no escapes, so "a <b and c> d" is text.
_MARKUP = re.compile(
    r"<rt\b[^<>]*>[^<]*|<rp>[^<]*|</?(?:[bius]|c|ruby|rt|rp|v|lang|font|span|em|strong)(?:\.[^\s<>]*)?>"
    r"|<(?:v|lang|font|span)[.\s][^<>]*>|<[\d:]+[.,]\d+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s*/?>|\\[Nh]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_WORD_TIME = re.compile(r"<([\d:]+\.\d+)>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*)>")
_NAME = re.compile(r"([^\s:.?!。][^:?!。]{0,59}): +(?=\S)")
_NEW_SPEAKER = re.compile(r">>+\s*|- (?=\D)")
_SAMPLED_CUES = 50
_FLASH_SECONDS = 0.05


class Subtitles(Dialect):
    webvtt: ClassVar[bool]

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        opening: list[Cue] = []
        with suppress(BadTiming):  # reported when reading gets there
            opening.extend(islice(cues(sample.text.split("\n"), self.webvtt), _SAMPLED_CUES))
        shown = [[text for row in cue.rows if (text := _plain(row))] for cue in opening]
        self._rolls = _rolls(shown)
        # Zoom writes "Name: " before every cue. Elsewhere a colon is part of what was said.
        named = sum(bool(_NAME.match(texts[0])) for texts in shown if texts)
        self._names_speakers = self.webvtt and named >= 2 and named >= 0.7 * len(shown) and "<v " not in sample.text
        self._shown: list[str] = []

    def decode(self, frame: str) -> Iterable[Event]:
        """A frame holds whole cues."""
        lines = frame.splitlines()
        if frame.strip() and not any(map(TIMING.match, lines)) and not frame.startswith(("WEBVTT", "NOTE", "STYLE")):
            raise DecodeError("a frame must hold whole cues, each with its `start --> end` line")
        return self.read(iter(lines))

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        found = False
        try:
            for cue in cues(lines, self.webvtt):
                self.line, found = cue.line, True
                yield from self._events(cue)
        except BadTiming as error:
            self.line = error.line
            raise
        if not found and self.sample.lines and not self.sample.lines[0].upper().startswith("WEBVTT"):
            raise DecodeError("there is no cue in it: no line looks like 00:01:02,500 --> 00:01:04,000")

    def _events(self, cue: Cue) -> Iterator[Event]:
        parts: list[tuple[str | None, bool, list[str]]] = []  # the speaker, whether newly so, and the lines
        rows = self._unseen(cue)
        for row, text in rows:
            voiced = _VOICE.split(row) if "<v" in row else [row]
            for speaker, marked_up in zip([None, *voiced[1::2]], voiced[::2], strict=True):
                said = text if len(voiced) == 1 else _plain(marked_up)
                if change := _NEW_SPEAKER.match(said):
                    said = said[change.end() :]
                if self._names_speakers and not parts and (name := _NAME.match(said)):
                    speaker, said = name[1], said[name.end() :]
                if speaker is not None or change or (said and not parts):
                    parts.append((speaker and _plain(speaker), bool(change), []))
                if said:
                    parts[-1][2].append(said)
        texts = [join(lines) if len(lines) > 1 else "".join(lines) for _, _, lines in parts]
        start, pace = cue.start, (cue.end - cue.start) / (sum(map(len, texts)) or 1)
        for (speaker, changed, _), text in zip(parts, texts, strict=True):
            if changed:
                yield Flush()
            end = cue.end if text is texts[-1] else start + pace * len(text)
            words = _timed_words([row for row, _ in rows], cue) if len(parts) == 1 and self._rolls else []
            yield Utterance(text, None, True, start, end, speaker, words=words)
            start = end

    def _unseen(self, cue: Cue) -> list[tuple[str, str]]:
        """The cue's lines, with and without markup, less those that have rolled up from the cue before."""
        rows = [(row, text) for row in cue.rows if (text := _plain(row))]
        self._rolls = self._rolls or any("><c>" in row for row in cue.rows)
        before, self._shown = self._shown, [text for _, text in rows]
        if not self._rolls:
            return rows
        repeated = _overlap(before, self._shown)
        if repeated == len(rows) > 0:
            # The same words again are new speech if they have times of their own, or appear on an empty screen.
            fresh = _WORD_TIME.search(rows[-1][0]) or (cue.opens_blank and cue.end - cue.start > _FLASH_SECONDS)
            repeated -= bool(fresh)
        return rows[repeated:]


class Srt(Subtitles):
    webvtt = False

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return sample.suffix == ".srt" or any(map(TIMING.match, sample.lines[:10]))


class WebVtt(Subtitles):
    webvtt = True
    priority = 1

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return sample.suffix == ".vtt" or sample.text.lstrip()[:6].upper() == "WEBVTT"


def _plain(row: str) -> str:
    if "<" in row or "\\" in row:
        row = _MARKUP.sub("", _BREAK.sub(" ", row))
    if "&" in row:
        row = _ENTITY.sub(lambda entity: html.unescape(entity[0]), row)
    return " ".join(row.split())


def _overlap(before: list[str], after: list[str]) -> int:
    return next((size for size in range(min(len(after), 4), 0, -1) if before[-size:] == after[:size]), 0)


def _rolls(shown: list[list[str]]) -> bool:
    """Whether most cues open with the last line of the one before, and some go on from there."""
    overlaps = [(_overlap(before, after), len(after)) for before, after in pairwise(shown)]
    repeats = sum(size > 0 for size, _ in overlaps)
    return repeats >= 2 and repeats * 2 > len(overlaps) and any(0 < size < lines for size, lines in overlaps)


def _timed_words(rows: list[str], cue: Cue) -> list[RecognisedWord]:
    pieces = _WORD_TIME.split(" ".join(rows))
    stamps = [stamp for piece in pieces[1::2] if (stamp := STAMP.fullmatch(piece))]
    if not stamps or len(stamps) != len(pieces) // 2:
        return []
    times = [cue.start, *(min(max(seconds(*stamp.groups()), cue.start), cue.end) for stamp in stamps), cue.end]
    spans = zip(map(_plain, pieces[::2]), pairwise(times), strict=True)
    return [RecognisedWord(text, start, max(start, end)) for text, (start, end) in spans if text]
