"""Feeds a channel with utterances or sound, and returns once all of it has been captioned."""

import asyncio
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tsuzume.client.connection import Connection, replies, stopped
from tsuzume.errors import InputError
from tsuzume.messages import Ack, Error, Flush, Heard, Utterance
from tsuzume.speech.settings import BYTES_PER_SECOND, SAMPLE_RATE

WINDOW = 256  # finals that may await their acknowledgement
END = "end"
KEPT_SOUND = 600 * BYTES_PER_SECOND  # more than the daemon and the sockets between can hold unrecognised
# After these the rest is still worth sending. Any other error ends the connection, or the attempt.
_LOSSES = ("audio_skipped", "internal_error")


@dataclass(slots=True)
class _Frame:
    data: str | bytes
    id: str | int | None = None
    kept: bool = True  # until it or a later frame is acknowledged


def _json(message: Utterance | Flush) -> str:
    return msgspec.json.encode(message).decode()


async def send_text(connection: Connection, events: AsyncIterable[Utterance | Flush], lang: str, stream: str) -> None:
    """Finals are numbered from 1, so that the daemon knows any that it has already had on this stream."""

    async def frames() -> AsyncIterator[_Frame]:
        number = 0
        async for event in events:
            if isinstance(event, Utterance) and event.final:
                number += 1
                yield _Frame(_json(replace(event, id=number)), number)
            else:
                yield _Frame(_json(event), kept=isinstance(event, Flush))

    # An empty final is acknowledged once everything before it is out.
    last = [_Frame(_json(Flush())), _Frame(_json(Utterance("", END)), END)]
    await _Sender(connection).send(frames(), last, "ingest", lang=lang, stream=stream)


async def send_sound(connection: Connection, chunks: AsyncIterable[bytes], lang: str | None) -> None:
    """A restart of the daemon loses nothing. After any other break, what it had not yet recognised may be lost."""
    frames = (_Frame(chunk, kept=False) async for chunk in chunks)
    last = [_Frame(f'{{"type":"flush","id":"{END}"}}', END)]
    await _Sender(connection).send(frames, last, "audio", lang=lang, echo="1")
    if connection.breaks:
        raise InputError("the connection broke on the way, so some of the sound may not have been captioned")


class _Unheard:
    """The sound sent on one connection since the last word that the daemon settled."""

    def __init__(self) -> None:
        self._sound, self._start = bytearray(), 0

    def add(self, chunk: bytes) -> None:
        self._sound += chunk
        self._drop((len(self._sound) - KEPT_SOUND) // 2 * 2)

    def heard_until(self, seconds: float) -> None:
        self._drop(2 * round(seconds * SAMPLE_RATE) - self._start)

    def chunks(self) -> list[bytes]:
        return [bytes(self._sound[k : k + BYTES_PER_SECOND]) for k in range(0, len(self._sound), BYTES_PER_SECOND)]

    def carry_over(self) -> None:
        """A new connection counts its seconds from the start of what is kept."""
        self._start = 0

    def _drop(self, count: int) -> None:
        count = min(max(count, 0), len(self._sound))
        del self._sound[:count]
        self._start += count


class _Sender:
    """Sends frames in order. On a new connection it begins again with those that were not acknowledged."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._unsent: asyncio.Queue[_Frame] = asyncio.Queue(WINDOW)
        self._unanswered: deque[_Frame] = deque()
        self._unheard = _Unheard()
        self._answered = asyncio.Event()
        self._lost, self._stored = False, True

    async def send(self, frames: AsyncIterable[_Frame], last: list[_Frame], route: str, **query: str | None) -> None:
        url = partial(self._connection.address.url, route, **query)
        connected = asyncio.Event()
        filler = asyncio.create_task(self._fill(frames, last, connected))
        try:
            await self._connection.converse(url, partial(self._talk, connected))
            await filler
        finally:
            filler.cancel()
        if self._lost:
            raise InputError("not everything that was sent was captioned")

    async def _fill(self, frames: AsyncIterable[_Frame], last: list[_Frame], connected: asyncio.Event) -> None:
        """If the source fails, what it gave until then is still delivered."""
        failure = None
        await connected.wait()
        try:
            async for frame in frames:
                await self._unsent.put(frame)
        except Exception as error:
            failure = error
        for frame in last:
            await self._unsent.put(frame)
        if failure:
            raise failure

    async def _talk(self, connected: asyncio.Event, socket: ClientConnection) -> None:
        connected.set()
        writer = asyncio.create_task(self._write(socket))
        try:
            async for reply in replies(socket):
                if isinstance(reply, Error):
                    self._refused(reply)
                elif isinstance(reply, Ack):
                    self._acknowledged(reply)
                    if reply.id == END:
                        return
                elif isinstance(reply, Heard) and reply.utterance.final:
                    self._unheard.heard_until(reply.utterance.end or 0.0)
        except ConnectionClosed as closed:
            if stopped(closed):
                self._unheard.carry_over()
            else:
                self._unheard = _Unheard()  # The daemon may be captioning it still, and it must not be said twice.
            raise
        finally:
            writer.cancel()

    async def _write(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):  # the reader deals with it
            for data in [*self._unheard.chunks(), *(frame.data for frame in self._unanswered)]:
                await socket.send(data)
            while True:
                while len(self._unanswered) >= WINDOW and any(frame.id for frame in self._unanswered):
                    self._answered.clear()
                    await self._answered.wait()
                frame = await self._unsent.get()
                if frame.kept:
                    self._unanswered.append(frame)
                elif isinstance(frame.data, bytes):
                    self._unheard.add(frame.data)
                await socket.send(frame.data)

    def _acknowledged(self, ack: Ack) -> None:
        # Replies keep the order of the frames, so all before this one have been dealt with too.
        while self._unanswered and self._unanswered.popleft().id != ack.id:
            pass
        self._answered.set()
        if self._stored and not ack.stored and not self._lost:
            self._connection.notify("not stored: the channel is paused or keeps no archive, or the disk is failing")
        self._stored = ack.stored

    def _refused(self, error: Error) -> None:
        if error.code in _LOSSES:
            self._lost = True
        elif error.code == "id_conflict":
            raise InputError("this stream has already been sent with other words: give another --stream, or none")
        elif error.code != "rate_limited" and not error.code.startswith("too_many_"):
            raise InputError(error.message)
        self._connection.notify(error.message)
