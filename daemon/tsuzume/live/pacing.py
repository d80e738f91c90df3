"""How much a level's screen can take, and when its cues show. Times are seconds, and lengths are budget units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from tsuzume.messages import Cue
from tsuzume.subtitles import LONGEST_CUE

LAG = 2.0  # from a caption's last word until it should be showing
LEAST_RATIO = 0.5
SHORTEST_CUE, HURRIED_CUE, FLASHED_CUE = 1.0, 0.85, 0.5  # as a rule; in a queue; when the queue is already late
HOPELESS = 20.0  # a screen this far behind skips ahead

_REMEMBERED = 12  # captions
_SHORT = 0.1  # the quantile of their durations that the next one is expected to reach
# Each late caption takes from a screen's trust in that expectation, and the prompt ones give it back.
_FULL_TRUST, _TRUST_LOST, _LATE_SHARE = 0.9, 0.15, 0.03
_BORROWED = 0.5  # what a caption may take beyond the time it took to say
_PAUSE_COUNTED, _UNTIMED_PAUSE_COUNTED = 0.5, 60.0
_DELAY_COUNTED = 1.0


class Screen(msgspec.Struct, frozen=True, array_like=True):
    free: float = 0.0  # when its last cue ends
    speaker: str | None = None
    trust: float = _FULL_TRUST


@dataclass(slots=True)
class Turn:
    """What every level's pacing needs to know about a caption."""

    ready: float  # when it can first be shown
    due: float  # when it could fairly be expected: later, if it came in one long utterance behind others
    room: float = math.inf  # how long the speaker took over it
    soon: float = math.inf  # how soon after it the next caption may end
    delay: float = 0.0  # how much of the allowed lag has gone before it is ready
    pace: float = 0.0  # the speaker's, of late


class Rhythm(msgspec.Struct, frozen=True, array_like=True):
    """The last few captions."""

    end: float | None = None  # of the latest speech
    ready: float = -1.0  # when the latest caption was
    queue: float = 0.0  # the speech released at that moment
    rooms: tuple[float, ...] = ()
    lengths: tuple[int, ...] = ()

    def then(
        self, start: float, end: float, delay: float, ready: float, length: int, timed: bool
    ) -> tuple["Rhythm", Turn]:
        """Take a caption that was spoken from `start` to `end`, and made `delay` after that."""
        since = self.end if self.end is not None else start if timed else -math.inf
        spoken = max(0.0, end - max(start, since))
        # Arrival tells when untimed words ended but not when they began, so the silence before them counts too.
        room = spoken + min(max(0.0, start - since), _PAUSE_COUNTED if timed else _UNTIMED_PAUSE_COUNTED)
        rooms, lengths = (*self.rooms, room)[-_REMEMBERED:], (*self.lengths, length)[-_REMEMBERED:]
        queue = self.queue if ready == self.ready else 0.0
        # One that is late already gains nothing by hurrying.
        soon = room if delay > 2 * LAG else sorted(rooms)[int(len(rooms) * _SHORT)]
        pace = sum(lengths) / max(sum(rooms), 0.1)
        turn = Turn(ready, ready + queue, room, soon, min(max(0.0, delay), _DELAY_COUNTED), pace)
        return Rhythm(max(end, since), ready, queue + spoken, rooms, lengths), turn


class Slot:
    """The time that one level's screen has for one caption."""

    def __init__(self, screen: Screen, turn: Turn, rate: float, give: float, length: int) -> None:
        self.start, self._rate, self._give = max(turn.ready, screen.free), rate, give
        self._behind = max(0.0, self.start - turn.due)
        late = self._behind + turn.delay > LAG
        self.trust = min(max(screen.trust + _TRUST_LOST * (_LATE_SHARE - late), 0.05), _FULL_TRUST)
        self._window = LAG + self.trust * turn.soon - turn.delay - self._behind  # what it may take
        self._aim = min(self._window, turn.room + _BORROWED - self._behind)  # what it should take
        # A quick sentence from a slow speaker may borrow more, since they will give it back.
        self._fits = self._behind + length / rate <= turn.room + (LAG if turn.pace <= rate else 0.0)

    def budget(self, fluent: int, verbatim: int) -> int:
        """While speech fits only hesitations go, and deleting stops at half."""
        if self._fits:
            return fluent
        return min(fluent, max(round(self._aim * self._rate), least_length(verbatim)))

    def cues(self, pages: Sequence[list[str]], lengths: Sequence[int]) -> list[Cue]:
        """Each page gets its reading time, or its share of the window if that is less."""
        if self._behind > HOPELESS:
            return []
        rate = self._rate
        if not self._fits:
            # Once the screen is late the rate gives way without limit, so that it can never drift.
            fastest = rate * self._give * max(1.0, self._behind * self._give / (2 * LAG))
            rate = max(rate, min(fastest, sum(lengths) / max(self._window, 0.01)))
        least = SHORTEST_CUE if not self._behind else HURRIED_CUE if self._behind <= LAG else FLASHED_CUE
        return spread(pages, self.start, [min(max(length / rate, least), LONGEST_CUE) for length in lengths])


def least_length(verbatim: int) -> int:
    return math.ceil(verbatim * LEAST_RATIO)


def spread(pages: Sequence[list[str]], start: float, seconds: Sequence[float]) -> list[Cue]:
    cues = []
    for lines, duration in zip(pages, seconds, strict=True):
        cues.append(Cue(lines, round(start, 3), round(start + duration, 3)))
        start += duration
    return cues
