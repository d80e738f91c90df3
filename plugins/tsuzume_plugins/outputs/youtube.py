"""YouTube Live's captions ingestion address."""

import re
import time
from datetime import UTC, datetime
from typing import Annotated

import msgspec

from tsuzume.plugin_api import Delivery
from tsuzume_plugins.outputs.posting import Address, NumberedPoster

REACH = 55.0  # YouTube takes times within a minute of its own clock
# It has no escapes. An invisible word joiner keeps spoken text from being read as a line break.
_BREAK = re.compile(r"<(?=\s*/?\s*br)", re.IGNORECASE)


class YouTubeSettings(Address, frozen=True, kw_only=True):
    offset: Annotated[float, msgspec.Meta(ge=-30, le=30)] = 0.0


class YouTube(NumberedPoster[YouTubeSettings]):
    """A caption's cues share a post, each with the time at which to show it."""

    shape = YouTubeSettings
    content_type = "text/plain"
    _free = 0.0  # when the cues that have been taken end
    _free_after = 0.0  # and those being posted

    async def send(self, delivery: Delivery) -> None:
        await super().send(delivery)
        if delivery.line:
            self._free = self._free_after

    def bodies(self, delivery: Delivery) -> list[str]:
        now, body, free = time.time(), "", self._free
        for cue in delivery.cues:
            start = min(max(delivery.time + cue.start + self.settings.offset, free, now - REACH), now + REACH)
            stamp = datetime.fromtimestamp(start, UTC).replace(tzinfo=None).isoformat(timespec="milliseconds")
            lines = (_BREAK.sub("<\u2060", " ".join(line.splitlines())) for line in cue.lines)
            body, free = f"{body}{stamp}\n{'<br>'.join(lines)}\n", start + cue.end - cue.start
        self._free_after = free
        return [body]
