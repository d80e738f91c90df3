"""Decodes a producer's frames in the daemon, where no dialect may hold up the event loop."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import ClassVar

from tsuzume.decoding import GROUP, DecodeError, Decoder
from tsuzume.messages import Flush
from tsuzume.plugin_api import Event
from tsuzume.plugin_api.discovery import is_outside
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.isolation.cells import ProcessCell
from tsuzume.server.isolation.guests import Decode, LoadDialect, Reply

LARGE_FRAME = 1 << 15
DECODING = 3.0
MOST_PROCESSES = 100


class _Bundled:
    """These take time in proportion to the frame."""

    def __init__(self, name: str) -> None:
        self._decode = Decoder(name).decode

    async def decode(self, frame: str | bytes) -> list[Event]:
        return self._decode(frame) if len(frame) < LARGE_FRAME else await asyncio.to_thread(self._decode, frame)


class _Outside:
    """One that hangs or crashes costs that frame, and is started afresh for the next."""

    running: ClassVar[set["_Outside"]] = set()

    def __init__(self, name: str) -> None:
        self.cell, self._name = ProcessCell(), name

    async def load(self) -> None:
        reply = await self.cell.ask(LoadDialect(self._name))
        if reply.fault:
            self.cell.vacate()
        self._events(reply)

    async def decode(self, frame: str | bytes) -> list[Event]:
        if not self.cell.occupied:
            await self.load()
        return self._events(await self.cell.ask(Decode(frame), DECODING))

    def _events(self, reply: Reply) -> list[Event]:
        if fault := reply.fault:
            blame = "" if self.cell.occupied else f"the {self._name} dialect was stopped: "
            raise DecodeError(blame + fault.message, fault.code)
        return [Flush() if event is None else event for event in reply.events]


GuardedDecoder = _Bundled | _Outside


@asynccontextmanager
async def guarded_decoder(name: str) -> AsyncIterator[GuardedDecoder]:
    """One connection's decoder. `decode` raises DecodeError and stays usable."""
    if not is_outside(GROUP, name):
        yield _Bundled(name)
        return
    if len(_Outside.running) >= MOST_PROCESSES:
        message = f"at most {MOST_PROCESSES} producers at once may use other packages' dialects"
        raise Refusal("too_many_connections", message, HTTPStatus.SERVICE_UNAVAILABLE)
    _Outside.running.add(decoder := _Outside(name))
    try:
        await decoder.load()
        yield decoder
    finally:
        _Outside.running.remove(decoder)
        decoder.cell.vacate()
