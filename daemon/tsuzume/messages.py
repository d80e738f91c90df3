"""The typed messages of the wire protocol. Times are seconds."""

from typing import Annotated

import msgspec

DEFAULT_PORT = 8765

Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e10)]
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]


class RecognisedWord(msgspec.Struct, omit_defaults=True):
    """A piece of an utterance as the recogniser cut it: a word, a fragment or one character."""

    word: str
    start: Seconds | None = None
    end: Seconds | None = None
    confidence: Probability | None = None


class Utterance(msgspec.Struct, omit_defaults=True):
    """Recognised speech, timed on the producer's clock. One that is not final may still change."""

    text: str
    id: str | int | None = None
    final: bool = True
    start: Seconds | None = None
    end: Seconds | None = None
    speaker: str | None = None
    confidence: Probability | None = None
    ratio: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    words: list[RecognisedWord] = []


class Message(msgspec.Struct, tag_field="type", tag=str.lower, kw_only=True):
    """A message that names its kind in `type`."""


class Flush(Message):
    """Release an unfinished sentence now."""


class Ack(Message):
    id: str | int
    stored: bool


class Heard(Message):
    """What the daemon's recogniser made of the sound, for a producer that asked with `echo=1`."""

    utterance: Utterance


class Error(Message):
    code: str
    message: str


class Hello(Message):
    epoch: str
    seq: int
    recovered: bool
    now: float


class Cue(msgspec.Struct):
    """What to show, and when on the channel's clock."""

    lines: list[str]
    start: float
    end: float


class Caption(Message, kw_only=True):
    """One sentence or clause at one level. `start` and `end` are when it was spoken."""

    seq: int
    text: str
    verbatim: str
    confidence: float
    start: float
    end: float
    lang: str
    level: str
    now: float
    cues: list[Cue]
    speaker: str | None = None
    over_budget: bool = False
    replayed: bool = False


class Draft(Message):
    """Words not yet settled; never stored."""

    text: str


class Correction(Caption, kw_only=True):
    """Replaces the caption whose `seq` is `target`."""

    target: int


class Retraction(Message):
    """Withdraws the caption whose `seq` is `target`."""

    seq: int
    target: int
    replayed: bool = False
