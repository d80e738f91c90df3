"""Reads a transcript from a file or standard input, recognising its encoding, format and language."""

import codecs
import io
import logging
import re
import sys
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, compress, count, islice
from pathlib import Path
from typing import IO

import chardet
from msgspec.structs import replace

from tsuzume.decoding import MAX_TEXT, blaming, dialect_names, load_dialect, validate
from tsuzume.errors import InputError
from tsuzume.messages import Utterance
from tsuzume.plugin_api import DecodeError, Event, Sample

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc-jp", "cp1252")
SAMPLE_LINES = 1000
LANGUAGE_SAMPLE_CHARACTERS = 5000
REMEMBERED_IDS = 1000

_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_LATIN_WORD = re.compile("[A-Za-zＡ-Ｚａ-ｚÀ-ɏ]+")
_WORD = re.compile(r"[^\W\d_]+")
_GOOD_CUTS = (re.compile(r".*(?:[。！？]|[.!?]\s)", re.DOTALL), re.compile(r".*[\s、]", re.DOTALL))

log = logging.getLogger(__name__)


class UnreadableError(DecodeError):
    """The file's bytes are at fault, so no dialect is."""


@dataclass
class Transcript:
    """`events` can be read once. They are final utterances that have text, and a Flush where a sentence must end."""

    lang: str
    format: str
    events: Iterator[Event]

    def utterances(self) -> Iterator[Utterance]:
        return (event for event in self.events if isinstance(event, Utterance))


def read_transcript(
    source: str | Path,
    lang: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    live: bool = False,
) -> Transcript:
    """Open a file, or standard input for "-". With `live`, a pipe is read as it arrives instead of once it ends."""
    name = "standard input" if source == "-" else str(source)
    file = _open(source, live)
    live = live and not file.seekable()
    lines = _lines(file, name, encoding, live)
    suffix = Path(source).suffix.lower()
    head = _live_head(lines) if live else _head(lines)
    if head:
        head[0] = head[0].lstrip("\ufeff")
    sample = Sample("".join(head), suffix)
    input_format = input_format or _recognise(sample, name)
    events = _events(input_format, sample, chain(head, lines), name)
    if lang:
        return Transcript(lang, input_format, events)
    opening, text = _opening(events, 1 if live else LANGUAGE_SAMPLE_CHARACTERS)
    return Transcript(_language(text, name), input_format, chain(opening, events))


def _open(source: str | Path, live: bool) -> IO[bytes]:
    if source == "-":
        # Python aborts at exit if a thread is still waiting on sys.stdin's own buffer.
        return open(sys.stdin.fileno(), "rb", closefd=False) if live else sys.stdin.buffer
    try:
        return Path(source).open("rb")
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _lines(file: IO[bytes], name: str, encoding: str | None, live: bool) -> Iterator[str]:
    """The file's lines, each ending in a bare line feed. The file is closed after the last."""
    if not encoding and not live:
        with file:
            data = file.read()
        found = chardet.detect(data, max_bytes=sys.maxsize, include_encodings=ENCODINGS, no_match_encoding=None)
        file, encoding = io.BytesIO(data), found["encoding"]
    encoding = encoding or "utf-8"
    numbers = count(1)
    with file:
        try:
            # Windows' superset holds ① and 髙, which files saved as "Shift_JIS" do too.
            codec = "cp932" if codecs.lookup(encoding).name == "shift_jis" else encoding
            yield from compress(io.TextIOWrapper(file, codec), numbers)
        except LookupError:
            raise InputError(f"unknown encoding {encoding!r}: try utf-8, shift_jis, euc-jp or utf-16") from None
        except OSError as error:
            raise UnreadableError(f"cannot read {name}: {error.strerror}") from None
        except UnicodeError as error:
            ahead = error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            raise UnreadableError(
                f"{name}, line {next(numbers) + ahead}: not {encoding} text. "
                "The file is damaged, is not text, or needs its encoding named with --encoding"
            ) from None


def _head(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    while block := list(islice(lines, SAMPLE_LINES)):
        head += block
        if not all(map(str.isspace, block)):
            break
    return head


def _live_head(lines: Iterator[str]) -> list[str]:
    """As few lines as show the format: up to the first with a word or a cue's times, or one whole JSON message."""
    head: list[str] = []
    for line in islice(lines, SAMPLE_LINES):
        head.append(line)
        text = "".join(head)
        if text.count("{") <= text.count("}") and (_WORD.search(line) or "-->" in line or "}" in line):
            break
    return head


def _recognise(sample: Sample, name: str) -> str:
    if not sample.text.strip():
        return "text"
    candidates = []
    for format_name in dialect_names():
        try:
            with blaming(format_name):
                dialect = load_dialect(format_name)
                if dialect.recognises(sample):
                    candidates.append((dialect.priority, format_name))
        except DecodeError as error:
            log.warning("%s", error)  # one broken plugin must not make every file unreadable
    if not candidates:
        raise InputError(f"{name} is in no format that is known: {', '.join(dialect_names())}. Try --input-format")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _events(format_name: str, sample: Sample, lines: Iterator[str], name: str) -> Iterator[Event]:
    with blaming(format_name):
        dialect = load_dialect(format_name)(sample)
    seen: OrderedDict[object, None] = OrderedDict()
    try:
        with blaming(format_name):
            for event in dialect.read(lines):
                for piece in _pieces(event):
                    checked = _validate_in_place(piece)
                    if not isinstance(checked, Utterance) or _is_new_speech(checked, seen):
                        yield checked
    except UnreadableError:
        raise
    except DecodeError as error:
        place = f"{name}, line {dialect.line}" if dialect.line else name
        raise DecodeError(f"{place} (read as {format_name}): {error}", error.code) from error


def _validate_in_place(event: object) -> Event:
    """A line number says little of a JSON document, so quote the utterance at fault."""
    try:
        return validate(event)
    except DecodeError as error:
        if isinstance(event, Utterance) and isinstance(event.text, str):
            raise DecodeError(f"{error}, in {event.text[:30]!r}", error.code) from None
        raise


def _is_new_speech(utterance: Utterance, seen: OrderedDict[object, None]) -> bool:
    """Not a partial, not empty, and not a final that its producer sent again."""
    if not (utterance.final and utterance.text):
        return False
    if utterance.id is None:
        return True
    key = (utterance.id, utterance.start, utterance.text)
    if key in seen:
        return False
    seen[key] = None
    if len(seen) > REMEMBERED_IDS:
        seen.popitem(last=False)
    return True


def _pieces(event: Event) -> Iterator[Event]:
    """A file may hold a whole talk on one line: cut it into utterances that fit the limit, sharing out its time."""
    if not (isinstance(event, Utterance) and isinstance(event.text, str) and len(event.text) > MAX_TEXT) or event.words:
        yield event
        return
    whole = validate(replace(event, text="", id=None))
    assert isinstance(whole, Utterance)
    text, cuts = event.text, [0]
    while len(text) - cuts[-1] > MAX_TEXT:
        limit = cuts[-1] + MAX_TEXT
        cuts.append(next((cut.end() for good in _GOOD_CUTS if (cut := good.match(text, cuts[-1], limit))), limit))
    for first, last in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = replace(whole, text=text[first:last])
        if whole.start is not None and whole.end is not None:
            pace = (whole.end - whole.start) / len(text)
            piece.start, piece.end = whole.start + first * pace, whole.start + last * pace
        yield piece


def _opening(events: Iterator[Event], characters: int) -> tuple[list[Event], str]:
    opening: list[Event] = []
    texts = []
    for event in events:
        opening.append(event)
        if isinstance(event, Utterance):
            texts.append(event.text)
            characters -= len(event.text)
            if characters <= 0:
                break
    return opening, " ".join(texts)


def _language(text: str, name: str) -> str:
    # Japanese talks are full of English terms, but English ones seldom hold hiragana: it counts twice.
    japanese = len(_JAPANESE.findall(text)) + len(_HIRAGANA.findall(text))
    english = len(_LATIN_WORD.findall(text))
    other = len(_WORD.findall(_LATIN_WORD.sub("", _JAPANESE.sub("", text))))
    if other > japanese + english:
        raise InputError(f"{name} seems to be neither Japanese nor English: give --lang, or check --encoding")
    return "en" if english > japanese else "ja"
