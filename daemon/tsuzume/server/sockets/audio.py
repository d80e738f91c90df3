"""`/audio`: PCM in, recognised and fed to the channel like any producer's words."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Annotated, Literal

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from tsuzume.decoding import MAX_NAME
from tsuzume.messages import Ack, Error, Flush, Heard
from tsuzume.server.channels.pool import Channels, Producer
from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.peer import Peer
from tsuzume.server.hosting.process import background
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Call, Site
from tsuzume.speech.service import Recogniser
from tsuzume.speech.stream import Stream

LAST_WORDS = 5.0  # seconds allowed for them at shutdown

_COUNTERS = {
    "audio_seconds": "Sound given to the recogniser.",
    "skipped_seconds": "Sound left uncaptioned because recognition was too far behind, or failed on it.",
    "busy_seconds": "Time that the recogniser spent working.",
    "restarts": "Restarts of a recogniser that crashed or hung.",
    "loops": "Repetitions of the recogniser's own that were cut.",
}
_ENDS_THE_STREAM = {"model_unavailable": HTTPStatus.BAD_REQUEST, "too_many_streams": HTTPStatus.SERVICE_UNAVAILABLE}


class _FlushRequest(msgspec.Struct):
    type: Literal["flush"]
    id: Annotated[str, msgspec.Meta(max_length=MAX_NAME)] | int | None = None


@asynccontextmanager
async def running(site: Site, channels: Channels) -> AsyncIterator[None]:
    recogniser = Recogniser(site.config.speech)
    sessions: set[_Session] = set()

    async def audio(peer: Peer, call: Call) -> None:
        echo = bool(call.number("echo"))
        async with channels.producer(call.channel, call.query.get("lang")) as producer:
            session = _Session(site, peer, producer, recogniser.open(producer.lang, producer.terms), echo)
            sessions.add(session)
            try:
                await session.run()
            finally:
                sessions.remove(session)
        if session.stopped:
            await peer.dismiss(CloseCode.GOING_AWAY, "stopping")

    # The console, which holds an operator's token, can be the microphone.
    site.socket("/audio/<path:channel>", Right.PRODUCER | Right.OPERATOR, audio)
    _monitor(site, recogniser)
    try:
        yield
    finally:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_WORDS):
                await asyncio.gather(*(session.finish() for session in sessions))
        await recogniser.close()


def _monitor(site: Site, recogniser: Recogniser) -> None:
    site.health.append(lambda: recogniser.problem)
    site.metrics.reading("speech_lag_seconds", "How late the oldest sound still waiting is.", lambda: recogniser.lag)
    site.metrics.reading("speech_degraded", "1 while recognition is in trouble.", lambda: bool(recogniser.problem))
    for name, about in _COUNTERS.items():
        site.metrics.reading(f"speech_{name}_total", about, partial(getattr, recogniser.counters, name))


class _Session:
    def __init__(self, site: Site, peer: Peer, producer: Producer, stream: Stream, echo: bool) -> None:
        self._site, self._peer, self._producer, self._stream, self._echo = site, peer, producer, stream, echo
        self._flush_ids: deque[str | int | None] = deque()
        self._over = asyncio.Event()
        self.stopped = False  # by the daemon

    async def run(self) -> None:
        """Returns once all the sound is captioned, which may be after the producer has hung up."""
        try:
            async with background(self._take_frames()):
                await self._pass_words_on()
        finally:
            self._stream.close()
            self._over.set()

    async def finish(self) -> None:
        self.stopped = True
        self._stream.end()
        await self._over.wait()

    async def _take_frames(self) -> None:
        try:
            async for frame in self._peer:
                await (self._stream.feed(frame) if isinstance(frame, bytes) else self._flush(frame))
                # Frames that have already arrived are handed over with no pause, which would starve other channels.
                await asyncio.sleep(0)
        except ConnectionClosed:
            pass
        finally:
            self._stream.end()

    async def _flush(self, frame: str) -> None:
        try:
            self._flush_ids.append(msgspec.json.decode(frame, type=_FlushRequest).id)
        except (msgspec.DecodeError, RecursionError):
            message = 'send PCM in binary frames; the only text frame is {"type":"flush"}'
            self._site.refuse(self._peer, Refusal("bad_message", message))
        else:
            await self._stream.flush()

    async def _pass_words_on(self) -> None:
        stored = True
        async for event in self._stream:
            if isinstance(event, Error):
                if event.code in _ENDS_THE_STREAM:
                    raise Refusal(event.code, event.message, _ENDS_THE_STREAM[event.code])
                self._peer.post(event)
                stored = False
            elif isinstance(event, Flush):
                stored &= await (await self._producer.flush())
                if (id := self._flush_ids.popleft()) is not None:
                    self._peer.post(Ack(id, stored))
                stored = True
            else:
                if self._echo:
                    self._peer.post(Heard(event))
                done = await self._producer.hear(event)
                if event.final:
                    stored &= await done
