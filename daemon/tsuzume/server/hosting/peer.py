"""A connection that is written to without waiting, and is cut off when it stops reading."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN

from tsuzume.messages import Message

# Between slices of a crowd, other channels get their turn.
SLICE = 500

_encode = msgspec.json.Encoder().encode


def framed(messages: Iterable[Message]) -> bytes:
    """A server's frames are neither masked nor compressed here, so the same bytes serve every connection."""
    return b"".join([Frame(Opcode.TEXT, _encode(message)).serialize(mask=False) for message in messages])


class Peer(ServerConnection):
    unread_limit: int
    on_cut: Callable[[], None]

    def post(self, *messages: Message) -> None:
        self.post_frames(framed(messages))

    def post_frames(self, frames: bytes) -> None:
        transport = self.transport
        if self.protocol.state is not OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self.unread_limit:
            self.cut()
        else:
            transport.write(frames)

    async def dismiss(self, code: int, reason: str) -> None:
        """Close, reading past whatever the other end sent before it heard."""
        closing = asyncio.create_task(self.close(code, reason))
        with suppress(ConnectionClosed):
            async for _ in self:
                await asyncio.sleep(0)
        await closing

    def cut(self) -> None:
        """A close frame would only join the queue that the other end is not reading."""
        self.transport.abort()
        self.on_cut()


async def post_to_all(peers: list[Peer], frames: bytes) -> None:
    for start in range(0, len(peers), SLICE):
        if start:
            await asyncio.sleep(0)
        for peer in peers[start : start + SLICE]:
            peer.post_frames(frames)


class Allowance:
    """A rate limit that lets ten seconds' worth through at once."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._left = self._most = 10 * per_second
        self._time = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left = min(self._most, self._left + (now - self._time) * self._per_second)
        self._time = now
        if self._left < 1:
            return False
        self._left -= 1
        return True
