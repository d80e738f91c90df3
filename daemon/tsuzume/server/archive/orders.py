"""What the daemon and the process that makes its archive pages say to each other."""

import msgspec

STORY = "story"


class Order(msgspec.Struct, frozen=True):
    channel: str
    lang: str  # for a channel on which nothing has been said
    format: str  # an index's, or STORY
    talk: int | None  # the `seq` of any caption in it; the latest talk if None
    token: str | None  # for the page's links


class Answer(msgspec.Struct):
    status: int
    body: bytes
