"""SRT and WebVTT files that grow as people speak."""

import os
import re
from abc import abstractmethod
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import Annotated, ClassVar

import msgspec
from msgspec.structs import replace

from tsuzume.plugin_api import (
    VTT_HEADER,
    Caption,
    Context,
    Correction,
    Cue,
    Delivery,
    Output,
    OutputError,
    OutputSettings,
    in_time_with_speech,
    srt_cue,
    vtt_cue,
)

PLACEHOLDER = "{channel}"
_TIMING = re.compile(rb"^(?:(\d+)\r?\n)?[\d:.,]+ --> (?:(\d+):)?(\d\d):(\d\d)[.,](\d{3})", re.MULTILINE)
_TAIL = 1 << 13


class FileSettings(OutputSettings, frozen=True, kw_only=True):
    path: Annotated[str, msgspec.Meta(min_length=1)]


class _Mark(msgspec.Struct, array_like=True):
    """Remembered before each write, so that one cut short by a crash is neither lost nor repeated."""

    epoch: str
    seq: int
    size: int  # of the file with this event in it
    length: int  # of this event's blocks
    shift: float | None  # from the channel's clock to the file's


class GrowingFile(Output[FileSettings]):
    """Cues are timed as in an export. What a file already holds is kept, and carried on from."""

    shape = FileSettings
    max_delay = None
    every_channel = True
    paths = ("path",)
    header: ClassVar[str] = ""

    def __init__(self, settings: FileSettings, context: Context) -> None:
        super().__init__(settings, context)
        if context.channel is None and PLACEHOLDER not in settings.path:
            raise ValueError(f"name a `channel`, or put {PLACEHOLDER} in `path` for a file for each")
        if self._path(context.channel or PLACEHOLDER).is_dir():
            raise ValueError("`path` is a folder")

    @property
    def destination(self) -> str:
        return str(self._path(self.context.channel or PLACEHOLDER))

    @abstractmethod
    def block(self, cue: Cue, number: int) -> str: ...

    async def open(self) -> None:
        self._marks = msgspec.convert(self.context.recall() or {}, dict[str, _Mark])
        if self.context.channel:
            self._tail(self._path(self.context.channel))

    async def send(self, delivery: Delivery) -> None:
        message, path = delivery.message, self._path(delivery.channel)
        if not delivery.line:
            return
        mark = self._marks.get(delivery.channel)
        size, tail = self._tail(path)
        if mark and mark.epoch == delivery.epoch and message.seq <= mark.seq:
            if message.seq < mark.seq or not mark.size - mark.length <= size < mark.size:
                return
            os.truncate(path, mark.size - mark.length)
            size, tail = self._tail(path)
        number, free = _last_cue(tail)
        shift = mark.shift if mark and mark.epoch == delivery.epoch and free else None
        if isinstance(message, Caption) and not isinstance(message, Correction):
            if shift is None:
                # A file that begins with its channel has the channel's times. Any other counts on from its own end.
                shift = 0.0 if message.seq == 1 and not free else free - message.start
            spoken = replace(message, start=max(free, message.start + shift), end=message.end + shift)
            cues = list(in_time_with_speech([spoken]))
        else:
            cues = [Cue(cue.lines, free + cue.start, free + cue.end) for cue in delivery.cues]
        gap = "" if tail.replace(b"\r", b"").endswith(b"\n\n") or not tail else "\n" if tail.endswith(b"\n") else "\n\n"
        data = (gap + "".join(self.block(cue, count) for count, cue in enumerate(cues, number + 1))).encode()
        self._marks[delivery.channel] = _Mark(delivery.epoch, message.seq, size + len(data), len(data), shift)
        with suppress(OSError):
            self.context.remember(self._marks)
        with path.open("ab") as file:
            file.write(data)

    def _path(self, channel: str) -> Path:
        """A channel's name is UTF-8 on disk whatever the locale."""
        name = os.fsdecode(self.settings.path.replace(PLACEHOLDER, channel).encode())
        return Path(name)

    def _tail(self, path: Path) -> tuple[int, bytes]:
        """The size and the last part of a file, which is begun if need be."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            if not file.tell():
                file.write(self.header.encode())
            size = file.tell()
            file.seek(max(0, size - _TAIL))
            tail = file.read().removeprefix(BOM_UTF8)
            file.seek(0)
            start = file.read(64).removeprefix(BOM_UTF8).lstrip()
        if start and not (start.startswith(b"WEBVTT") if self.header else _TIMING.match(start)):
            raise OutputError("`path` is a file of some other kind")
        return size, tail


class Srt(GrowingFile):
    def block(self, cue: Cue, number: int) -> str:
        return srt_cue(cue, number)


class WebVtt(GrowingFile):
    header = VTT_HEADER

    def block(self, cue: Cue, number: int) -> str:
        return vtt_cue(cue)


def _last_cue(tail: bytes) -> tuple[int, float]:
    """Its number and when it ends."""
    found = _TIMING.findall(tail, max(0, tail.rfind(b" --> ") - 64))
    number, hours, minutes, seconds, thousandths = (int(part or 0) for part in found[-1]) if found else (0,) * 5
    return number, hours * 3600 + minutes * 60 + seconds + thousandths / 1000
