"""How the daemon and its helper processes talk: MessagePack, each message after its length."""

from asyncio import StreamReader
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

_HEADER_BYTES = 4


def framed(message: msgspec.Struct) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(_HEADER_BYTES) + body


async def read_frame(reader: StreamReader) -> bytes:
    """Raises EOFError when the other end has gone."""
    return await reader.readexactly(int.from_bytes(await reader.readexactly(_HEADER_BYTES)))


def frames(stream: BinaryIO) -> Iterator[bytes]:
    while header := stream.read(_HEADER_BYTES):
        yield stream.read(int.from_bytes(header))
