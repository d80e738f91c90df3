"""What the daemon and its recogniser process say to each other."""

import msgspec

from tsuzume.messages import Utterance


class Hear(msgspec.Struct):
    stream: int
    lang: str
    terms: list[str]
    pcm: bytes
    # Set when `pcm` does not follow on from the stream's last: the time at which it starts.
    restart_at: float | None
    flush: bool
    # Streams that are over, whose state can go.
    forget: list[int]


class Reply(msgspec.Struct):
    """Answers each Hear. An empty one says that the model is loaded."""

    utterances: list[Utterance] = []
    done_until: float = 0.0
    loops: int = 0
    refusal: str | None = None
