"""What daemons and relays say to each other, as MessagePack.

Nothing is retained or queued at the broker. Every message says where its channel stands, so a relay sees a gap and
asks the daemon to fill it. That holds whichever of the three has been away, and taken-back words stay in one place.
"""

import msgspec

from tsuzume.live.events import Event
from tsuzume.messages import Draft
from tsuzume.plugin_api import Broker

VERSION = "v1"
BEAT = 2.0  # seconds between a daemon's beats


class Place(msgspec.Struct, frozen=True, array_like=True):
    """Where a channel stands."""

    epoch: str
    seq: int
    revision: str  # changes when earlier events may have been rewritten or have expired
    latest: float  # Unix time of its last event: of two daemons that know a channel, the later one has it
    now: float
    lang: str
    levels: tuple[str, ...]
    producers: int


class News(msgspec.Struct, tag=True):
    """On `live/CHANNEL`. Any events end at the place's `seq`."""

    daemon: str
    channel: str
    place: Place
    events: list[Event] = []
    draft: Draft | None = None


class Beat(msgspec.Struct, tag=True):
    """On `beat`. It shows up news that was lost with none after it."""

    daemon: str
    session: str  # changes with each connection to the broker
    places: dict[str, Place]  # of the channels in use


class Question(msgspec.Struct, tag=True):
    """On `ask`. Every daemon says where a channel stands, or one gives the first few events after `since`."""

    relay: str
    number: int
    channel: str
    daemon: str | None = None
    since: int = 0


class Answer(msgspec.Struct, tag=True):
    """On `answer/RELAY`."""

    daemon: str
    number: int
    place: Place  # where the channel would begin, if it is not `used`
    used: bool
    events: list[Event] = []
    whole: bool = False  # every event after `since` can still be had
    draft: Draft | None = None


encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(News | Beat | Question | Answer).decode


def decode(payload: bytes) -> News | Beat | Question | Answer | None:
    try:
        message: News | Beat | Question | Answer = _decode(payload)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    return message


def topic(broker: Broker, *levels: str) -> str:
    return broker.topic("relay", VERSION, *levels)
