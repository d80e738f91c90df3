"""`/ingest`: utterances in, acknowledgements out."""

import asyncio
import time
from functools import partial

from tsuzume.decoding import MAX_NAME, NATIVE
from tsuzume.errors import InputError
from tsuzume.messages import Ack, Flush, Utterance
from tsuzume.server.channels.pool import Channels, Producer
from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.peer import Allowance, Peer
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Call, Site
from tsuzume.server.isolation.dialects import GuardedDecoder, guarded_decoder


def install(site: Site, channels: Channels) -> None:
    async def ingest(peer: Peer, call: Call) -> None:
        stream = call.query.get("stream", "")
        if len(stream) > MAX_NAME or not stream.isprintable():
            raise Refusal("invalid_query", f"`stream` is at most {MAX_NAME} printable characters")
        async with (
            guarded_decoder(call.query.get("format", NATIVE)) as decoder,
            channels.producer(call.channel, call.query.get("lang"), stream) as producer,
        ):
            await _Intake(site, channels, peer, producer).take_all(decoder)

    site.socket("/ingest/<path:channel>", Right.PRODUCER, ingest)


class _Intake:
    """Finals are never refused for coming too fast: the socket is simply read no faster than they are captioned."""

    def __init__(self, site: Site, channels: Channels, peer: Peer, producer: Producer) -> None:
        self._site, self._channels, self._peer, self._producer = site, channels, peer, producer
        self._partials = Allowance(site.config.limits.partials_per_second)
        self._warned = 0.0
        self._unanswered: asyncio.Future[bool] | None = None

    async def take_all(self, decoder: GuardedDecoder) -> None:
        async for frame in self._peer:
            try:
                events = await decoder.decode(frame)
            except InputError as error:
                events = []
                await self._refuse(error)
            for event in events:
                try:
                    await self._take(event)
                except InputError as error:
                    await self._refuse(error)
                await asyncio.sleep(0)
            if not events:
                # Frames that have already arrived are handed over with no pause, which would starve other channels.
                await asyncio.sleep(0)

    async def _take(self, event: Utterance | Flush) -> None:
        if self._channels.stopping:
            return
        if isinstance(event, Flush):
            await self._producer.flush()
        elif event.final or self._partials.take():
            stored = await self._producer.hear(event)
            if event.final and event.id is not None:
                stored.add_done_callback(partial(self._acknowledge, event.id))
                self._unanswered = stored
        else:
            self._site.metrics.drops.labels("partial").inc()
            if time.monotonic() > self._warned + 1:
                self._warned = time.monotonic()
                most = self._site.config.limits.partials_per_second
                raise Refusal("rate_limited", f"partials beyond {most} a second are dropped; finals are not")

    def _acknowledge(self, id: str | int, stored: asyncio.Future[bool]) -> None:
        self._peer.post(Ack(id, stored.result()))

    async def _refuse(self, error: InputError) -> None:
        """Replies keep the order of the messages, so a producer can tell which one was refused."""
        if self._unanswered:
            await asyncio.wait([self._unanswered])
            self._unanswered = None
        self._site.refuse(self._peer, error)
