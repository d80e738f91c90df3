"""A live HLS subtitle rendition: a playlist and WebVTT segments, in a folder that a web server publishes."""

import math
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from tsuzume.plugin_api import Context, Correction, Cue, Delivery, Output, OutputSettings, Retraction, vtt_cue
from tsuzume_plugins.outputs.screen import Screen, Shown

PLAYLIST = "captions.m3u8"
TICKS, WRAP = 90_000, 1 << 33


class HlsSettings(OutputSettings, frozen=True, kw_only=True):
    folder: Annotated[str, msgspec.Meta(min_length=1)]
    segment: Annotated[int, msgspec.Meta(ge=1, le=30)] = 4  # seconds
    window: Annotated[int, msgspec.Meta(ge=3, le=1000)] = 6  # segments in the playlist
    clock: Annotated[float, msgspec.Meta(ge=-3600, le=1e10)] = 0.0  # the video's timestamp, in seconds, at `started`
    started: Annotated[datetime, msgspec.Meta(tz=True)] | None = None  # otherwise when this output first ran


class Hls(Output[HlsSettings]):
    """Segment N covers the Nth stretch of time since `started`, so a restart leaves the cues in step with the video."""

    shape = HlsSettings
    paths = ("folder",)

    def __init__(self, settings: HlsSettings, context: Context) -> None:
        super().__init__(settings, context)
        self._folder = Path(settings.folder)
        if self._folder.is_file():
            raise ValueError("`folder` is a file")
        self._screen = Screen(context.dropped)
        self._shown: list[Shown] = []  # in the segments that can still be fetched
        self._origin = 0.0
        self._written: set[int] = set()
        self._listed = -1  # the last segment in the playlist

    @property
    def destination(self) -> str:
        return str(self._folder)

    async def open(self) -> None:
        settings = self.settings
        self._folder.mkdir(parents=True, exist_ok=True)
        found = {int(n): path for path in self._folder.glob("captions-*.vtt") if (n := path.stem[9:]).isdecimal()}
        started = settings.started and settings.started.timestamp()
        timeline, self._origin = self.context.recall() or (None, 0.0)
        if timeline != [settings.segment, settings.clock, started]:
            self._origin = started or time.time()
            for number in list(found):
                found.pop(number).unlink()
            self.context.remember([[settings.segment, settings.clock, started], self._origin])
        self._written = set(found)
        self._screen.free = max(self._screen.free, self._start(max(found, default=-1) + 1))

    async def send(self, delivery: Delivery) -> None:
        message = delivery.message
        if delivery.line and isinstance(message, Correction | Retraction):
            # Segments can be fetched for a while yet, so the old words leave them. The `--` cue follows.
            wrong = [cue for cue in self._shown if cue.caption == message.target]
            kept = [cue for cue in self._shown if cue.caption != message.target]
            for number in self._written:
                if any(self._overlaps(cue, number) for cue in wrong):
                    self._write_segment(number, kept)
            self._shown = kept
        self._screen.add(delivery)
        self._screen.free = max(self._screen.free, self._start(max(self._written, default=-1) + 1))

    async def tick(self) -> float:
        last = self._number(time.time()) - 1
        self._publish(last)
        return self._start(last + 2) - time.time()

    async def close(self) -> None:
        """Cues that are still waiting go into their segments now. The next run lists those when they are due."""
        while cue := self._screen.next:
            self._screen.take(cue)
            self._shown.append(cue)
        covered = {n for cue in self._shown for n in range(self._number(cue.start), self._number(cue.end) + 1)}
        for number in covered - self._written:
            if number > self._listed:
                self._write_segment(number, self._shown)

    def _publish(self, last: int) -> None:
        if last <= self._listed:
            return
        while (cue := self._screen.next) and cue.start < self._start(last + 1):
            self._screen.take(cue)
            self._shown.append(cue)
        listed = range(max(0, last + 1 - self.settings.window), last + 1)
        for number in set(listed) - self._written:
            self._write_segment(number, self._shown)
        self._write(PLAYLIST, self._playlist(listed))
        self._listed = last
        # A segment that leaves the playlist stays for as long again as the playlist lasts, and its own length.
        oldest = listed.start - self.settings.window - 1
        for number in [number for number in self._written if number < oldest]:
            (self._folder / _name(number)).unlink(missing_ok=True)
            self._written.remove(number)
        self._shown = [cue for cue in self._shown if cue.end > self._start(oldest)]

    def _playlist(self, listed: range) -> str:
        length = self.settings.segment
        lines = ["#EXTM3U", "#EXT-X-VERSION:3", f"#EXT-X-TARGETDURATION:{length}", f"#EXT-X-MEDIA-SEQUENCE:{listed[0]}"]
        for number in listed:
            date = datetime.fromtimestamp(self._start(number), UTC).isoformat(timespec="milliseconds")
            lines += [f"#EXT-X-PROGRAM-DATE-TIME:{date}", f"#EXTINF:{length}.000,", _name(number)]
        return "\n".join(lines) + "\n"

    def _write_segment(self, number: int, cues: list[Shown]) -> None:
        """Cue times count from `started`, and each segment ties its own start to the video's 33-bit clock."""
        seconds = number * self.settings.segment
        local = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"
        ticks = round((self.settings.clock + seconds) * TICKS) % WRAP
        blocks = (vtt_cue(Cue(*cue[1:]), -self._origin) for cue in cues if self._overlaps(cue, number))
        self._write(_name(number), f"WEBVTT\nX-TIMESTAMP-MAP=LOCAL:{local},MPEGTS:{ticks}\n\n{''.join(blocks)}")
        self._written.add(number)

    def _write(self, name: str, text: str) -> None:
        draft = self._folder / f".{name}"
        draft.write_text(text, "utf-8")
        draft.replace(self._folder / name)

    def _start(self, number: int) -> float:
        return self._origin + number * self.settings.segment

    def _number(self, time: float) -> int:
        return math.floor((time - self._origin) / self.settings.segment)

    def _overlaps(self, cue: Shown, number: int) -> bool:
        return cue.start < self._start(number + 1) and cue.end > self._start(number)


def _name(number: int) -> str:
    return f"captions-{number}.vtt"
