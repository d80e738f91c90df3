"""What comes out of a channel."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import msgspec
from msgspec.structs import asdict, replace

from tsuzume.commands import Part, Review
from tsuzume.live.settings import DEFAULT_LEVEL
from tsuzume.messages import Caption, Correction, Draft, Message, Retraction

Span = tuple[int, int]


class Notes(msgspec.Struct, array_like=True):
    """What the operator is told about one level's caption. Rates are budget units a second."""

    deleted: list[Span]  # in the verbatim text
    rate: float
    target_rate: float


class Event(msgspec.Struct, omit_defaults=True):
    """One entry in a channel's history, with the message for every level."""

    seq: int
    messages: dict[str, Caption | Correction | Retraction]
    target: int | None = None  # the caption that this corrects or retracts
    notes: dict[str, Notes] = {}
    doubtful: list[Span] = []

    def at(self, level: str) -> Caption | Retraction:
        """A level that was configured after this was stored gets the default one."""
        return self.messages.get(level) or self.messages[DEFAULT_LEVEL]


@dataclass(slots=True)
class Measure:
    """How one caption fared at one level."""

    level: str
    lag: float  # seconds from its last word to its first cue
    backlog: float  # seconds for which the screen was already taken when it was made
    ratio: float
    rate: float  # budget units a second on screen
    gave_way: bool  # it is shown faster than the level's rate
    over_budget: bool
    confidence: float


@dataclass(slots=True)
class Step:
    """All that one call to a channel brought about."""

    events: list[Event] = field(default_factory=list)
    changed: bool = False  # the snapshot needs storing
    accepted: bool = True  # false when the words were thrown away because of a pause
    draft: Draft | None = None  # for viewers, after the events
    console: list[Message] = field(default_factory=list)
    rewrite: Callable[[Event], Event] | None = None  # to be applied to every stored event
    measures: list[Measure] = field(default_factory=list)
    drops: Counter[str] = field(default_factory=Counter)
    stages: dict[str, float] = field(default_factory=dict)

    def spent(self, stage: str, seconds: float) -> None:
        self.stages[stage] = self.stages.get(stage, 0.0) + seconds


def retraction(seq: int, target: int) -> Event:
    return Event(seq, {DEFAULT_LEVEL: Retraction(seq, target)}, target)


def as_correction(event: Event) -> Event:
    """Tells viewers of a change that has been made to a stored caption."""
    messages: dict[str, Caption | Correction | Retraction] = {
        level: Correction(**asdict(message), target=event.seq) for level, message in event.messages.items()
    }
    return replace(event, messages=messages, target=event.seq)


def amend(stored: Event, change: Event) -> Event:
    """What a stored caption, or an earlier correction of it, becomes once `change` has corrected or retracted it."""
    assert change.target is not None
    messages: dict[str, Caption | Correction | Retraction] = {}
    for level in stored.messages:
        old, new = stored.at(level), change.at(level)
        if isinstance(old, Retraction) or isinstance(new, Retraction):
            return retraction(stored.seq, change.target)
        messages[level] = replace(
            old,
            text=new.text,
            verbatim=new.verbatim,
            confidence=new.confidence,
            cues=new.cues,
            over_budget=new.over_budget,
        )
    return Event(stored.seq, messages, stored.target, change.notes, change.doubtful)


def review(event: Event, level: str = DEFAULT_LEVEL) -> Review | Retraction:
    """The event for a console, with deleted and doubtful words marked."""
    caption = event.at(level)
    if isinstance(caption, Retraction):
        return caption
    notes = event.notes.get(caption.level) or Notes([], 0.0, 0.0)

    def inside(offset: int, spans: list[Span]) -> bool:
        return any(start <= offset < end for start, end in spans)

    edges = sorted({0, len(caption.verbatim)}.union(*notes.deleted, *event.doubtful))
    parts = [
        Part(caption.verbatim[start:end], not inside(start, notes.deleted), inside(start, event.doubtful))
        for start, end in pairwise(edges)
    ]
    lag = caption.cues[0].start - caption.end if caption.cues else 0.0
    scale = 1 if caption.lang == "ja" else 60
    return Review(caption, parts, round(lag, 2), round(notes.rate * scale, 1), round(notes.target_rate * scale, 1))
