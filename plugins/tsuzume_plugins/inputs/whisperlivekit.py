"""WhisperLiveKit, whose updates resend lines that grow, split and merge. Only the new words are passed on."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from tsuzume.plugin_api import Event, Flush, JsonDialect, Sample, Utterance
from tsuzume_plugins.inputs.turns import SENTENCE_ENDS, UNSPACED, Fields, failure, foreign, join

_UNIT = re.compile(rf"(?=\w)[{UNSPACED}]|(?:[^\W{UNSPACED}]|(?<=\w)['’.,](?=[^\W{UNSPACED}]))+")
_CLINGING = re.compile(r"[.,?!:;。、？！」』）)”]*")
_COMPARED_UNITS = 200


class Line(Fields):
    text: str | None = None
    speaker: int | str | None = None
    start: str | float | None = None
    end: str | float | None = None


class Update(Fields):
    type: str | None = None
    status: str | None = None
    error: str | None = None
    lines: list[Line] | None = None
    new_lines: list[Line] | None = None
    n_lines: int | None = None
    lines_pruned: int | None = None
    buffer_diarization: str | None = None
    buffer_transcription: str | None = None


class WhisperLiveKit(JsonDialect[Update]):
    shape = Update

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._lines: list[Line] = []  # as the server has them, silences included
        self._said: list[Line] = []  # the spoken ones at the last update that had any
        self._until = 0.0
        self._draft = ""

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return bool(sample.keys & {"buffer_transcription", "useAudioWorklet"})

    def convert(self, message: Update) -> Iterator[Event]:
        if message.error:
            raise failure("WhisperLiveKit", message.error)
        if message == Update():
            raise foreign("WhisperLiveKit", "lines")
        if message.type in ("config", "ready_to_stop"):
            yield from self._finish()
            self._lines, self._said, self._until = [], [], 0.0
            return
        if message.type == "diff":
            kept = self._lines[message.lines_pruned or 0 :]
            new = message.new_lines or []
            self._lines = kept[: None if message.n_lines is None else max(message.n_lines - len(new), 0)] + new
        else:
            self._lines = message.lines or []
        spoken = [line for line in self._lines if line.text and not line.text.isspace()]
        if spoken and spoken != self._said:
            yield from self._growth(spoken)
            self._said = spoken
        draft = join(filter(None, (message.buffer_diarization, message.buffer_transcription)))
        if draft or self._draft:
            yield Utterance(draft, final=False)
        self._draft = draft

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        yield from super().read(lines)
        yield from self._finish()

    def _finish(self) -> Iterator[Event]:
        if self._draft:
            yield Utterance(self._draft)
        if self._draft or self._said:
            yield Flush()
        self._draft = ""

    def _growth(self, lines: list[Line]) -> Iterator[Event]:
        before, lines = _from_shared_start(self._said, lines, self._until)
        units = [list(_UNIT.finditer(line.text or "")) for line in lines]
        known = _known(
            [unit.lower() for line in before for unit in _UNIT.findall(line.text or "")],
            [unit[0].lower() for found in units for unit in found],
        )
        grew = False
        for line, found in zip(lines, units, strict=True):
            if known < len(found):
                text = line.text or ""
                clinging = _CLINGING.match(text, found[known - 1].end()) if known else None
                start, end = _seconds(line.start), _seconds(line.end)
                start = min(max(start, self._until), end) if known else start
                speaker = None if line.speaker in (None, -1, 0) else str(line.speaker)  # not yet told apart
                yield Utterance(text[clinging.end() if clinging else 0 :].strip(), None, True, start, end, speaker)
                self._until, grew = end, True
            known = max(known - len(found), 0)
        if not grew and before and _ends_sentence(lines[-1]) and not _ends_sentence(before[-1]):
            yield Flush()  # the full stop came after its sentence


def _from_shared_start(before: list[Line], after: list[Line], until: float) -> tuple[list[Line], list[Line]]:
    """Both lists from the latest start time that they share, or else the parts of them that may overlap."""
    starts = {line.start for line in after}
    for line in reversed(before):
        if line.start in starts:
            old, new = ([entry.start for entry in lines].index(line.start) for lines in (before, after))
            return before[old:], after[new:]
    return (before if _seconds(after[0].start) < until else []), after


def _known(old: list[str], new: list[str]) -> int:
    """How many units of `new` were passed on already. A changed last word is new: "can" may have become "can't"."""
    same = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    if same in (len(old), len(new)):
        return same
    rest = old[same:][-_COMPARED_UNITS:]
    skipped = len(old) - len(rest) if same else 0
    window = new[skipped : len(old) + _COMPARED_UNITS // 10]
    blocks = SequenceMatcher(None, rest, window, autojunk=False).get_matching_blocks()[:-1]
    # One common word, far from where it stood, is a new sentence's and not the old one's.
    ends = [block.b + block.size for block in blocks if block.size > 1 or abs(block.a - block.b) <= 1]
    return skipped + ends[-1] if ends else same


def _ends_sentence(line: Line) -> bool:
    return (line.text or "").rstrip().endswith(SENTENCE_ENDS)


def _seconds(time: str | float | None) -> float:
    if not isinstance(time, str):
        return time or 0.0
    if not re.fullmatch(r"(?:\d{1,9}:){0,2}\d{1,9}(?:\.\d+)?", time):
        raise foreign("WhisperLiveKit", "start` and `end` as `H:MM:SS")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(time.split(":"))))
