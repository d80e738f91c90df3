"""What goes into the journal and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tsuzume.live.events import Event, amend

Rewrite = Callable[[Event], Event]


class JournalError(OSError):
    """The journal cannot be read or written just now."""


class Stored(NamedTuple):
    time: float  # Unix time
    event: Event


class Summary(NamedTuple):
    """A channel in the journal."""

    channel: str
    seq: int
    time: float  # of its last change


@dataclass(slots=True)
class Entry:
    """What a channel has to store in one transaction."""

    time: float
    seq: int
    snapshot: bytes
    waiting: bool  # the snapshot holds words that have yet to go out
    events: list[Stored] = field(default_factory=list)
    receipts: dict[int, int] = field(default_factory=dict)
    rewrite: Rewrite | None = None  # to be applied to every earlier event
    erases: bool = False  # it takes words back, so no old copy of a page may remain

    def after(self, earlier: "Entry") -> "Entry":
        """One entry with the effect of both."""
        events = earlier.events
        if self.rewrite:
            events = [Stored(time, self.rewrite(event)) for time, event in events]
        return Entry(
            self.time,
            self.seq,
            self.snapshot,
            self.waiting,
            events + self.events,
            earlier.receipts | self.receipts,
            chained(earlier.rewrite, self.rewrite),
            earlier.erases or self.erases,
        )


@dataclass(slots=True)
class Saved:
    """Where a channel left off."""

    time: float
    snapshot: bytes
    recent: list[Event]
    receipts: dict[int, int]
    rewriting: bool  # the daemon stopped before a rewrite had reached every event


def chained(first: Rewrite | None, second: Rewrite | None) -> Rewrite | None:
    if first and second:
        return lambda event: second(first(event))
    return first or second


def amended(event: Event, change: Event) -> Event:
    """The event once `change` is taken into account, which may have nothing to do with it."""
    concerns = change.target is not None and change.target in (event.seq, event.target) and event.seq < change.seq
    return amend(event, change) if concerns else event
