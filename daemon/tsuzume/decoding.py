"""The one place where messages from outside are validated, whichever dialect they came in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from numbers import Real
from unicodedata import is_normalized, normalize

from tsuzume.messages import Flush, RecognisedWord, Utterance
from tsuzume.plugin_api import DecodeError, Dialect, Event, JsonDialect, Sample
from tsuzume.plugin_api.discovery import PluginError, load_plugin, plugin_names

__all__ = ["DecodeError", "Decoder", "dialect_names", "validate"]

GROUP = "tsuzume.inputs"
NATIVE = "tsuzume"

MAX_FRAME_BYTES = 1 << 20
MAX_DEPTH = 32
MAX_TEXT = 10_000
MAX_WORDS = 5_000
MAX_NAME = 256
MAX_SECONDS = 1e10
# Recognisers round: a time or confidence this far out of range is brought back rather than refused.
SLACK = 0.02

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")
# Only these are composed: NFC would also respell the variant kanji of names.
_DECOMPOSED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_FLUSH = re.compile(r'\s*\{\s*"type"\s*:\s*"flush"\s*\}\s*')
_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++')


def composed(text: str) -> str:
    """With accents and voicing marks joined to their letters."""
    return text if is_normalized("NFC", text) else _DECOMPOSED.sub(lambda letter: normalize("NFC", letter[0]), text)


def dialect_names() -> list[str]:
    return plugin_names(GROUP)


def load_dialect(name: str) -> type[Dialect]:
    try:
        return load_plugin(GROUP, name, Dialect)
    except PluginError as error:
        known = name.lower() in dialect_names()
        raise DecodeError(str(error), "plugin_error" if known else "unknown_format") from error


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Report whatever a dialect raises as a DecodeError, so that a faulty plugin costs one message and no more."""
    try:
        yield
    except DecodeError:
        raise
    except Exception as error:
        raise DecodeError(f"the {name} dialect failed: {error!r:.200}", "plugin_error") from error


class Decoder:
    """Decodes the frames of one connection. It stays usable after a frame is refused."""

    def __init__(self, name: str = NATIVE) -> None:
        self.name = name
        with blaming(name):
            self._dialect = load_dialect(name)(Sample())
        self._is_json = isinstance(self._dialect, JsonDialect)

    def decode(self, frame: str | bytes) -> list[Event]:
        if len(frame) > MAX_FRAME_BYTES:
            raise DecodeError(f"a message may be at most {MAX_FRAME_BYTES:,} bytes", "too_large")
        try:
            text = (frame if isinstance(frame, str) else frame.decode()).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise DecodeError(f"the message is not UTF-8 text (byte {error.start})") from None
        if _FLUSH.fullmatch(text):
            return [Flush()]  # whatever the dialect, which would otherwise ignore it or take it for speech
        if self._is_json and _too_deep(text):
            raise DecodeError(f"a message may be nested at most {MAX_DEPTH} deep", "too_deep")
        with blaming(self.name):
            return [validate(event) for event in self._dialect.decode(text)]


def _too_deep(frame: str) -> bool:
    if frame.count("{") + frame.count("[") <= MAX_DEPTH:
        return False
    steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", frame))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


def validate(event: object) -> Event:
    """A copy of the event that the pipeline can trust, or a DecodeError that names the field at fault."""
    if isinstance(event, Flush):
        return event
    if not isinstance(event, Utterance):
        raise DecodeError(f"expected an Utterance or a Flush, got {type(event).__name__}", "plugin_error")
    text = _text(event.text, "text", MAX_TEXT).strip()
    if not isinstance(event.final, bool):
        raise DecodeError("`final` must be true or false")
    words = _words(event.words) if event.words else []
    start, end = _span(event.start, event.end, "")
    if words and start is None:
        start = next((word.start for word in words if word.start is not None), None)
        start = start if start is None or end is None else min(start, end)
    if words and end is None:
        end = next((word.end for word in reversed(words) if word.end is not None), None)
        end = end if start is None or end is None else max(start, end)
    ratio = _number(event.ratio, "ratio", 1)
    if ratio == 0:
        raise DecodeError("`ratio` must be above 0")
    speaker = None if event.speaker is None else _text(event.speaker, "speaker", MAX_NAME).strip() or None
    confidence = _number(event.confidence, "confidence", 1)
    return Utterance(text, _id(event.id), event.final, start, end, speaker, confidence, ratio, words)


def _words(words: list[RecognisedWord]) -> list[RecognisedWord]:
    if not isinstance(words, list):
        raise DecodeError("`words` must be a list")
    if len(words) > MAX_WORDS:
        raise DecodeError(f"`words` may hold at most {MAX_WORDS:,} words, not {len(words):,}", "too_large")
    if _plainly_valid(words):
        return words
    checked = []
    for index, word in enumerate(words):
        if not isinstance(word, RecognisedWord):
            raise DecodeError(f"`words[{index}]` must be a RecognisedWord")
        start, end = _span(word.start, word.end, f"words[{index}].")
        confidence = _number(word.confidence, f"words[{index}].confidence", 1)
        checked.append(RecognisedWord(_text(word.word, f"words[{index}].word", MAX_TEXT), start, end, confidence))
    return checked


def _plainly_valid(words: list[RecognisedWord]) -> bool:
    """A quick test that ordinary timed words pass. Those that fail it are checked field by field."""
    for word in words:
        if type(word) is not RecognisedWord or type(word.word) is not str:
            return False
        start, end, confidence = word.start, word.end, word.confidence
        if not (type(start) is float and type(end) is float and 0 <= start <= end <= MAX_SECONDS):
            return False
        if confidence is not None and not (type(confidence) is float and 0 <= confidence <= 1):
            return False
    spelling = "".join([word.word for word in words])
    return len(spelling) <= MAX_TEXT and spelling.isprintable() and is_normalized("NFC", spelling)


def _text(value: object, field: str, limit: int) -> str:
    if not isinstance(value, str):
        raise DecodeError(f"`{field}` must be a string, not {type(value).__name__}")
    if len(value) > limit:
        raise DecodeError(f"`{field}` may hold at most {limit:,} characters, not {len(value):,}", "too_large")
    value = composed(value)
    if value.isprintable():
        return value
    if surrogate := _SURROGATE.search(value):
        raise DecodeError(f"`{field}` holds a lone surrogate, U+{ord(surrogate[0]):X}, which is half a character")
    # Control characters would reach terminals and XML; none of them is speech. No-break spaces become plain.
    return _CONTROL.sub(" ", _COLOUR.sub("", value))


def _id(value: object) -> str | int | None:
    if value is None or (type(value) is int and abs(value) < 1 << 63):
        return value
    if not isinstance(value, str):
        raise DecodeError("`id` must be a string or a 64-bit integer")
    _text(value, "id", MAX_NAME)
    if _CONTROL.search(value):
        raise DecodeError("`id` must not hold control characters")
    return value or None


def _span(start: object, end: object, owner: str) -> tuple[float | None, float | None]:
    start, end = _number(start, f"{owner}start", MAX_SECONDS), _number(end, f"{owner}end", MAX_SECONDS)
    if start is None or end is None or start <= end:
        return start, end
    if start - end > SLACK:
        raise DecodeError(f"`{owner}end` ({end:g}) is before `{owner}start` ({start:g})")
    return start, start


def _number(value: object, field: str, highest: float) -> float | None:
    if value is None or (type(value) is float and 0 <= value <= highest):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        raise DecodeError(f"`{field}` must be a number, not {type(value).__name__}")
    if value < -SLACK or not value <= highest + SLACK:
        raise DecodeError(f"`{field}` must be a number from 0 to {highest:,.0f}, not {value!s:.30}")
    return float(min(max(float(value), 0), highest))
