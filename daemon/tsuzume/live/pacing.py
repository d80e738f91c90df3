"""How much a level's screen can take, and when its cues show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from tsuzume.messages import Cue
from tsuzume.subtitles import LONGEST_CUE

LAG = 2.0  # seconds from a caption's last word within which it should be showing
SHORTEST_CUE = 1.0
HURRIED_CUE = 0.85  # the least time on screen while captions are queueing
FLASHED_CUE = 0.5  # and when they are far behind
HOPELESS = 20.0  # a screen this far behind skips ahead
LEAST_RATIO = 0.5
REMEMBERED = 12


class Screen(msgspec.Struct, frozen=True, array_like=True):
    free: float = 0.0  # when its last cue ends
    speaker: str | None = None


@dataclass(slots=True)
class Turn:
    """What every level's pacing needs to know about a caption."""

    ready: float  # when it can first be shown
    due: float  # later than `ready` if it came in one utterance with others, which take their time first
    room: float  # the seconds that the speaker took over it
    horizon: float  # seconds after `due` by which the screen should be free for the next caption
    pace: float  # budget units a second, of late


@dataclass(slots=True)
class Slot:
    start: float
    behind: float
    window: float  # the seconds that the caption may take without making the next one late
    rate: float
    fits: bool

    def budget(self, fluent: int, verbatim: int) -> int:
        """While speech fits only hesitations go, and deleting stops at half."""
        if self.fits:
            return fluent
        return max(int(self.window * self.rate + 0.5), math.ceil(verbatim * LEAST_RATIO))

    def cues(self, pages: Sequence[list[str]], lengths: Sequence[int]) -> list[Cue]:
        """Each page gets its reading time, or its share of the window if that is less."""
        if self.behind > HOPELESS:
            return []
        reading = sum(lengths) / self.rate
        squeeze = 1.0
        if reading > self.window and not self.fits:
            # The further behind the screen is, the more the rate gives way.
            squeeze = max(self.window / reading, 1 / (GIVE + max(0.0, self.behind - 1) * GIVE_BEHIND))
        least = SHORTEST_CUE if self.behind < 0.2 else HURRIED_CUE if self.behind < FLASH_AT else FLASHED_CUE
        return spread(pages, self.start, [min(max(n / self.rate * squeeze, least), LONGEST_CUE) for n in lengths])


GIVE, GIVE_BEHIND, FLASH_AT = 1.3, 0.5, 3.0


def slot_for(screen: Screen, turn: Turn, rate: float, length: int) -> Slot:
    start = max(turn.ready, screen.free)
    behind = max(0.0, start - turn.due)
    reading = length / rate
    # A quick sentence from a slow speaker may borrow time, since they will give it back.
    fits = behind + reading <= turn.room + (LAG if turn.pace <= rate else 0.25)
    return Slot(start, behind, turn.horizon - behind, rate, fits)


def spread(pages: Sequence[list[str]], start: float, seconds: Sequence[float]) -> list[Cue]:
    cues = []
    for lines, duration in zip(pages, seconds, strict=True):
        cues.append(Cue(lines, round(start, 3), round(start + duration, 3)))
        start += duration
    return cues


class Rhythm(msgspec.Struct, frozen=True, array_like=True):
    """The last few captions: how long each took to say, and how long it was."""

    end: float | None = None
    due: float = 0.0  # when the latest caption's turn would be over, were it read as fast as it was said
    ready: float = -1.0
    rooms: tuple[float, ...] = ()
    lengths: tuple[int, ...] = ()

    def next(
        self, start: float, end: float, ready: float, length: int, timed: bool, hold: float
    ) -> tuple["Rhythm", Turn]:
        silence = math.inf if self.end is None else max(0.0, start - self.end)
        # Arrival tells when untimed words ended but not when they began, so all the time before them counts.
        spoken = end - start if self.end is None else max(0.0, min(end - start, end - self.end))
        room = spoken + min(silence, 0.5 if timed else 60.0)
        rooms, lengths = (*self.rooms[1 - REMEMBERED :], min(room, 30.0)), (*self.lengths[1 - REMEMBERED :], length)
        due = max(ready, self.due) if ready == self.ready else ready
        # The next caption may be a short one, so plan for one of the shorter of late.
        soon = sorted(rooms)[int(len(rooms) * QUANTILE)]
        late = 0.0 if due > ready else min(max(0.0, ready - hold - end), 1.0)
        horizon = min(room + SLACK, soon + MARGIN - late)
        turn = Turn(ready, due, room, horizon, sum(lengths) / max(sum(rooms), 0.1))
        return Rhythm(max(end, self.end or 0.0), due + spoken, ready, rooms, lengths), turn


QUANTILE, SLACK, MARGIN = 0.2, 0.8, 1.8
