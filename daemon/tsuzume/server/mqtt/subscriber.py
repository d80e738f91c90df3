"""Utterances that arrive on MQTT topics. Each topic is one producer."""

import asyncio
import logging
import time
from collections import deque
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tsuzume.decoding import MAX_FRAME_BYTES
from tsuzume.errors import InputError
from tsuzume.messages import Flush
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Site
from tsuzume.server.isolation.dialects import guarded_decoder
from tsuzume.server.mqtt.connection import Connection, Input, Mqtt, server_name
from tsuzume.settings import channel_name

if TYPE_CHECKING:
    from aiomqtt import Client

SILENCE = 600.0  # seconds after which a topic's producer is taken to have left
MOST_WAITING_BYTES = 64 << 20
_OVERHEAD = 100  # bytes that any waiting message costs

log = logging.getLogger(__name__)


@dataclass
class _Topic:
    task: asyncio.Task[None] = field(init=False)
    frames: deque[bytes] = field(default_factory=deque)
    arrived: asyncio.Event = field(default_factory=asyncio.Event)


class Subscriber:
    def __init__(self, site: Site, channels: Channels, settings: Mqtt) -> None:
        # The broker keeps what is sent while the daemon is away.
        self.connection = Connection(settings, f"{server_name(site.config)}-inputs", clean_session=False)
        self._site, self._channels, self._inputs = site, channels, settings.inputs
        self._topics: dict[str, _Topic] = {}
        self._waiting = 0
        self._stopping = False
        self._warned = -60.0

    async def run(self) -> None:
        await self.connection.keep([source.topic for source in self._inputs], self._receive, qos=1)

    async def finish(self, seconds: float) -> None:
        """Caption what has arrived: the broker has been told that it was received."""
        self._stopping = True
        for topic in self._topics.values():
            topic.arrived.set()
        if tasks := [topic.task for topic in self._topics.values()]:
            for late in (await asyncio.wait(tasks, timeout=seconds))[1]:
                late.cancel()

    async def _receive(self, client: "Client") -> None:
        async for message in client.messages:
            source = next((source for source in self._inputs if message.topic.matches(source.topic)), None)
            # A retained message is old speech, and would be captioned again at every connection.
            if source and not message.retain:
                try:
                    self._queue(message.topic.value, source, message.payload)
                except InputError as error:
                    self._refuse(error)

    def _queue(self, name: str, source: Input, frame: bytes) -> None:
        frame = frame[: MAX_FRAME_BYTES + 1]
        if self._waiting > MOST_WAITING_BYTES:
            raise Refusal("rate_limited", "too much is waiting")
        if name not in self._topics:
            channel = channel_name(source.channel or name.rpartition("/")[2])
            if len(self._topics) >= self._site.config.limits.producers:
                raise Refusal("too_many_connections", "there are too many topics")
            self._topics[name] = _Topic()
            self._topics[name].task = asyncio.create_task(self._caption(name, source, channel))
        self._waiting += len(frame) + _OVERHEAD
        self._topics[name].frames.append(frame)
        self._topics[name].arrived.set()

    async def _caption(self, name: str, source: Input, channel: str) -> None:
        topic = self._topics[name]
        try:
            while topic.frames:
                try:
                    await self._session(topic, source, channel)
                except InputError as error:
                    self._refuse(error)
                    await self._next(topic)
        finally:
            del self._topics[name]

    async def _session(self, topic: _Topic, source: Input, channel: str) -> None:
        """What a connection is to `/ingest`. It ends with an empty message or a long silence."""
        async with guarded_decoder(source.format) as decoder, AsyncExitStack() as stack:
            producer = await stack.enter_async_context(self._channels.producer(channel, source.lang))
            while frame := await self._next(topic):
                try:
                    for event in await decoder.decode(frame):
                        try:
                            await (producer.flush() if isinstance(event, Flush) else producer.hear(event))
                        except Refusal as refusal:
                            if refusal.code != "id_conflict" or isinstance(event, Flush):
                                raise
                            # Nobody can be told, and the likely cause is a recogniser that numbers afresh.
                            await stack.aclose()
                            producer = await stack.enter_async_context(self._channels.producer(channel, source.lang))
                            await producer.hear(event)
                except InputError as error:
                    self._refuse(error)
                await asyncio.sleep(0)

    async def _next(self, topic: _Topic) -> bytes:
        if not (topic.frames or self._stopping):
            topic.arrived.clear()
            timer = asyncio.get_running_loop().call_later(SILENCE, topic.arrived.set)
            await topic.arrived.wait()
            timer.cancel()
        if not topic.frames:
            return b""
        self._waiting -= len(topic.frames[0]) + _OVERHEAD
        return topic.frames.popleft()

    def _refuse(self, error: InputError) -> None:
        self._site.metrics.refusals.labels(error.code).inc()
        if time.monotonic() > self._warned + 10:
            self._warned = time.monotonic()
            # What a dialect or a recogniser says of a failure may quote the speech.
            cause = error.code if error.code in ("plugin_error", "recogniser_error") else error
            log.warning("a message from the broker was refused: %s", cause)
