"""Plain text: each line is an utterance."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tsuzume.plugin_api import Dialect, Event, Flush, Sample, Utterance
from tsuzume_plugins.inputs.turns import SENTENCE_ENDS, UNSPACED

# Read as plain text, the markup of these would end up in the captions.
_OTHER_SUFFIXES = {".ass", ".ssa", ".sbv", ".ttml", ".dfxp", ".scc", ".csv", ".tsv", ".doc", ".docx", ".pdf", ".xlsx"}
_OTHER_START = re.compile(r"\s*(?:<\?xml|<!doctype|<html|<tt\b|%PDF-|\{\\rtf|PK\x03\x04|\[Script Info\])", re.I)
_WIDE = re.compile(f"[{UNSPACED}]")
_FIRST_WORD = re.compile(f"[{UNSPACED}]|[^ {UNSPACED}]+")
_CLOSING = "\"'”’)」』）"
_WRAP_COLUMNS = range(30, 133)
_NEARLY_FULL = 0.85


class Text(Dialect):
    priority = -3

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return sample.suffix not in _OTHER_SUFFIXES and not _OTHER_START.match(sample.text)

    def decode(self, frame: str) -> Iterable[Event]:
        return [Utterance(text) for line in frame.splitlines() if (text := line.strip())]

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        """A line's end ends the sentence too, unless a margin put it there."""
        margin = _margin(self.sample.text)
        unfinished = ""
        for number, line in enumerate(lines, 1):
            self.line = number
            text = line.strip()
            if unfinished and not (text and margin and _overflows(unfinished, text, margin)):
                yield Flush()
            unfinished = line.rstrip() if margin else ""
            if text:
                yield Utterance(text)
                if not margin:
                    yield Flush()
        if unfinished:
            yield Flush()


def _margin(text: str) -> int | None:
    """The column at which a text is hard-wrapped, if it evidently is."""
    lines = [line.rstrip() for line in text.split("\n")]
    pairs = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    broken = [(line, after) for line, after in pairs if not line.rstrip(_CLOSING).endswith(SENTENCE_ENDS)]
    if not broken or len(broken) * 2 < len(pairs):
        return None
    widths = sorted(_width(line) for line, _ in pairs)
    margin = widths[-1 - len(widths) // 20]  # a few lines, such as addresses, overrun any margin
    wrapped = [after for line, after in broken if _overflows(line, after, margin)]
    if margin not in _WRAP_COLUMNS or len(wrapped) < 0.8 * len(broken):
        return None
    # Headlines and unpunctuated utterances can be of much the same length by chance.
    continued = sum(not after[0].isupper() for after in wrapped)
    punctuated = any(line.rstrip(_CLOSING).endswith(SENTENCE_ENDS) or "。" in line or ". " in line for line in lines)
    return margin if continued * 3 >= len(wrapped) and (punctuated or len(wrapped) >= 8) else None


def _overflows(line: str, after: str, margin: int) -> bool:
    """Whether the next line's first word would have brought this one to the margin."""
    word = _FIRST_WORD.match(after)
    return _width(line) + 1 + _width(word[0] if word else "") > margin * _NEARLY_FULL


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))
