"""A channel's own clock, and how producers' times are laid onto it.

Timed speech moves the clock to its last word, however fast or slowly it arrives. Between utterances the clock runs on
with real time. It stands at zero until the first words.
"""

import msgspec

from tsuzume.messages import Utterance

MAX_PRODUCERS = 32
_LONGEST_SILENCE = 86_400.0  # a greater leap is a change of clock, such as a start from Unix time
_LONGEST_OVERLAP = 60.0
_SLOWEST_REPLAY = 4.0
_BURST_SPEED = 2.0  # untimed text that arrives at once is taken as spoken this much faster than usual


class Producer(msgspec.Struct, frozen=True, array_like=True):
    offset: float
    start: float  # of its last final, on its own clock
    end: float
    speaker: str | None


class ClockState(msgspec.Struct, array_like=True):
    time: float = 0.0
    spoken: float = 0.0  # the end of the latest final
    producers: dict[str, Producer] = {}


class Placed(msgspec.Struct, frozen=True):
    """An utterance on the channel's clock."""

    start: float
    end: float
    offset: float | None  # what to add to its words' times; None if it has none
    in_real_time: bool  # its producer is known, and is not running ahead of the wall clock


class Clock:
    def __init__(self, state: ClockState, set_at: float | None = None) -> None:
        self.state = state
        self._set_at = set_at
        self._last_final: tuple[float, float] | None = None  # real time, channel time
        self._last_slowness = self._slowness = 1.0

    def read(self, now: float) -> float:
        if self._set_at is None:
            return self.state.time
        return self.state.time + max(0.0, now - self._set_at) / self._slowness

    def real(self, time: float) -> float:
        """When the clock will read `time`, if no speech comes first."""
        return (self._set_at or 0.0) + (time - self.state.time) * self._slowness

    def advance(self, time: float, now: float) -> None:
        if time > self.state.time or self._set_at is None:
            self.state.time, self._set_at = max(time, self.state.time), now

    def place(self, utterance: Utterance, producer: str, seconds: float, now: float) -> Placed:
        """Move the clock to the utterance's end. `seconds` is how long its text takes to say."""
        reading = self.read(now)
        if utterance.start is not None or utterance.end is not None:
            placed = self._place_timed(utterance, producer, seconds, reading)
        elif self._set_at is None and utterance.final:
            placed = Placed(reading, reading + seconds, None, False)
        else:
            start = min(reading, max(self.state.spoken, reading - seconds))
            end = max(reading, start + seconds / _BURST_SPEED) if utterance.final else reading
            placed = Placed(start, end, None, False)
        if utterance.text or (self._set_at is not None and placed.offset is not None):
            self.advance(placed.end, now)
        if utterance.final and utterance.text:
            self.state.spoken = max(self.state.spoken, placed.end)
            self._time_the_producer(placed, now)
        return placed

    def _place_timed(self, utterance: Utterance, name: str, seconds: float, reading: float) -> Placed:
        end = utterance.end if utterance.end is not None else (utterance.start or 0.0) + seconds
        start = utterance.start if utterance.start is not None else max(0.0, end - seconds)
        producers = self.state.producers
        known = producers.pop(name, None)
        if known and not _restarted(known, start, end, utterance):
            offset, in_real_time = known.offset, end + known.offset <= reading + 0.3
        else:
            known, in_real_time = None, False
            offset = max(reading - end, self.state.spoken - start)
            if self._set_at is None and not self.state.spoken and end < _LONGEST_SILENCE:
                offset = 0.0
        if utterance.final and utterance.text:
            producers[name] = Producer(offset, start, end, utterance.speaker)
        else:
            producers[name] = known or Producer(offset, start, start, utterance.speaker)
        if len(producers) > MAX_PRODUCERS:
            del producers[next(iter(producers))]
        return Placed(max(0.0, start + offset), max(0.0, end + offset), offset, in_real_time)

    def _time_the_producer(self, placed: Placed, now: float) -> None:
        """In a slow replay the clock runs slowly between utterances too, so that no wait runs out early."""
        slowness = 1.0
        if placed.offset is not None and self._last_final and placed.end > self._last_final[1]:
            slowness = (now - self._last_final[0]) / (placed.end - self._last_final[1])
        # One late utterance is only the recogniser's delay.
        self._slowness = max(1.0, min(slowness, self._last_slowness, _SLOWEST_REPLAY))
        self._last_slowness, self._last_final = slowness, (now, placed.end)


def _restarted(known: Producer, start: float, end: float, utterance: Utterance) -> bool:
    """Whether the producer's clock has been set anew. Speakers who overlap step back too, but not so far."""
    if start > known.end + _LONGEST_SILENCE or start < known.end - _LONGEST_OVERLAP - (end - start):
        return True
    if not (utterance.final and utterance.text) or utterance.speaker != known.speaker:
        return start < 0.5 and known.start > 10
    return start < known.end / 2 and (start <= known.start or end <= known.end)
