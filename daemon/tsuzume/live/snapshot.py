"""All that a channel needs to carry on after a restart."""

import msgspec

from tsuzume.live.clock import ClockState
from tsuzume.live.events import Event
from tsuzume.live.pacing import Rhythm, Screen
from tsuzume.live.settings import Term
from tsuzume.live.turns import Voice

VERSION = 1


class Waiting(msgspec.Struct, frozen=True, array_like=True):
    """A caption on hold. It gets its `seq` when it airs."""

    id: int
    seconds: float
    event: Event


class Orders(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the operator has asked for, over and above the settings."""

    paused: bool = False
    hold: float | None = None
    glossary: tuple[Term, ...] = ()
    masks: tuple[str, ...] = ()


class Snapshot(msgspec.Struct):
    lang: str
    seq: int = 0
    clock: ClockState = msgspec.field(default_factory=ClockState)
    announced: float = 0.0  # the latest `now` that viewers were sent
    voices: list[Voice] = []
    rhythm: Rhythm = Rhythm()
    screens: dict[str, Screen] = {}
    held: list[Waiting] = []
    held_so_far: int = 0
    orders: Orders = Orders()
    version: int = VERSION
