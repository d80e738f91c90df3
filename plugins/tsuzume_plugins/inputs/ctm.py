"""Kaldi's CTM: one word to a line, as `recording channel start duration word [confidence]`."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tsuzume.plugin_api import DecodeError, Dialect, Event, Flush, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import interleave, join, turns

_ROW = re.compile(r"\S+\s+\S+\s+\d+\.\d+\s+\d*\.?\d+\s+\S+(?:\s+(?:[\d.]+|NA)(?:\s.*)?)?")
_NOT_A_WORD = re.compile(r"<.*>|\[.*\]|!sil", re.IGNORECASE)
_PRONOUN = re.compile(r"i(?:'[a-z]+)?")

Row = tuple[str, str, RecognisedWord]


class Ctm(Dialect):
    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        # Many models spell in capitals, which would make every word look like a name.
        spelling = "".join(word for row in sample.lines for word in row.split()[4:5] if not _NOT_A_WORD.fullmatch(word))
        self._shouts = spelling.isupper() and spelling.isascii()

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        rows = [line for line in sample.lines[:20] if not line.startswith(";;")]
        return sample.suffix == ".ctm" or (
            bool(rows) and sum(bool(_ROW.fullmatch(row)) for row in rows) > 0.8 * len(rows)
        )

    def decode(self, frame: str) -> Iterable[Event]:
        return _utterances(self._rows(frame.splitlines()))

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        for _, rows in groupby(self._rows(lines), key=lambda row: row[0]):
            yield from _utterances(rows)
            yield Flush()

    def _rows(self, lines: Iterable[str]) -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            self.line = number
            fields = line.split()
            if not fields or fields[0].startswith(";;"):
                continue
            try:
                start, word = float(fields[2]), fields[4]
                end = round(start + float(fields[3]), 6)
                confidence = float(fields[5]) if len(fields) > 5 and fields[5].upper() != "NA" else None
            except (IndexError, ValueError):
                expected = "`recording channel start duration word [confidence]`"
                raise DecodeError(f"expected {expected}, got {line.strip()[:60]!r}") from None
            if word[0] in "<[!" and _NOT_A_WORD.fullmatch(word):
                continue
            if self._shouts:
                word = word.capitalize() if _PRONOUN.fullmatch(word.lower()) else word.lower()
            yield fields[0], fields[1], RecognisedWord(word, start, end, confidence)
        self.line = 0  # words are validated after all are read, so no line is to blame from here on


def _utterances(rows: Iterable[Row]) -> Iterable[Utterance]:
    """Rows are sorted by channel before time, so a recording is read whole to put its channels in order."""
    channels: dict[str, list[RecognisedWord]] = {}
    for _, channel, word in rows:
        channels.setdefault(channel, []).append(word)
    wholes = {channel: Utterance(join(word.word for word in words), words=words) for channel, words in channels.items()}
    return interleave([(channel, turns(whole)) for channel, whole in wholes.items()])
