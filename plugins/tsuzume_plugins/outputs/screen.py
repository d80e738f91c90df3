"""Times the cues of a destination that shows one at a time."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from tsuzume.plugin_api import Caption, Correction, Cue, Delivery

LONGEST_WAIT = 15.0  # seconds that a caption waits for the screen before it is skipped


class Shown(NamedTuple):
    """Times are Unix times. `caption` is the `seq` of the caption whose words these are."""

    caption: int
    lines: list[str]
    start: float
    end: float


@dataclass
class _Waiting:
    caption: int
    time: float
    cues: deque[Cue]  # in seconds from `time`
    marked: bool  # it is a correction or a retraction
    begun: bool = False


class Screen:
    """Cues never overlap or flash. A caption that is put right before its turn is shown right, with no `--`."""

    def __init__(self, dropped: Callable[[str], None]) -> None:
        self.free = 0.0  # when the last cue taken ends
        self._dropped = dropped
        self._showing = 0
        self._waiting: deque[_Waiting] = deque()

    def add(self, delivery: Delivery) -> None:
        message, cues = delivery.message, deque(delivery.cues)
        if not cues:
            return
        if isinstance(message, Caption) and not isinstance(message, Correction):
            self._waiting.append(_Waiting(message.seq, delivery.time, cues, marked=False))
            return
        for entry in [entry for entry in self._waiting if entry.caption == message.target]:
            if entry.begun or entry.marked:
                self._waiting.remove(entry)
                continue
            if isinstance(message, Correction) and message.cues:
                shift = entry.cues[0].start - message.cues[0].start
                entry.cues = deque(Cue(cue.lines, cue.start + shift, cue.end + shift) for cue in message.cues)
            else:
                self._waiting.remove(entry)
            return
        if self._showing == message.target:
            self.free = min(self.free, delivery.time)
        ahead = sum(entry.begun or entry.marked for entry in self._waiting)
        self._waiting.insert(ahead, _Waiting(message.target, delivery.time, cues, marked=True))

    @property
    def next(self) -> Shown | None:
        """The cue whose turn comes next, which may be in the future."""
        while self._waiting:
            entry = self._waiting[0]
            cue = entry.cues[0]
            start = max(self.free, entry.time + cue.start)
            if entry.begun or entry.marked or start <= entry.time + cue.start + LONGEST_WAIT:
                return Shown(entry.caption, cue.lines, start, start + cue.end - cue.start)
            self._waiting.popleft()
            self._dropped("stale")
        return None

    def take(self, shown: Shown) -> None:
        """The next cue has gone out."""
        entry = self._waiting[0]
        entry.cues.popleft()
        entry.begun, self.free, self._showing = True, shown.end, shown.caption
        if not entry.cues:
            self._waiting.popleft()
