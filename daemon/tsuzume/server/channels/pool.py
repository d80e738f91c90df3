"""The daemon's channels. Each exists from its first use, and leaves memory when nobody has needed it for a while."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from tsuzume.errors import InputError
from tsuzume.messages import Utterance
from tsuzume.server.channels.desk import Desk
from tsuzume.server.channels.outbox import Services
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.settings import Config

LINGER = 600.0
MOST_IDLE = 200
PRODUCERS_ON_A_CHANNEL = 32  # each may leave an unfinished sentence waiting


@dataclass
class _Place:
    opening: asyncio.Task[Desk]
    users: int = 0
    left: float = field(default_factory=time.monotonic)

    @property
    def desk(self) -> Desk | None:
        opened = self.opening.done() and not self.opening.cancelled() and not self.opening.exception()
        return self.opening.result() if opened else None


@dataclass(frozen=True)
class Producer:
    """One source of words for a channel. Both calls wait while the channel's queue is full.

    The future that each returns is done when the captions are out, and says whether the words are on disk.
    """

    desk: Desk
    name: str
    lang: str
    lasting: bool

    async def hear(self, utterance: Utterance) -> asyncio.Future[bool]:
        return await self.desk.hear(utterance, self.name, self.lang, self.lasting)

    async def flush(self) -> asyncio.Future[bool]:
        await self.desk.outbox.room()
        return await self.desk.flush(self.name)

    def terms(self) -> list[str]:
        return self.desk.pipeline.channel.terms


class Channels:
    def __init__(self, config: Config, services: Services) -> None:
        self._config, self.services = config, services
        self.stopping = False  # words that come now are left unacknowledged, to be sent again
        self._places: dict[str, _Place] = {}

    def desks(self) -> Iterator[Desk]:
        return filter(None, [place.desk for place in self._places.values()])

    def live(self) -> Iterator[Feed]:
        return (desk.feed for desk in self.desks())

    @asynccontextmanager
    async def feed(self, name: str) -> AsyncIterator[Feed]:
        async with self.desk(name) as desk:
            yield desk.feed

    @asynccontextmanager
    async def desk(self, name: str) -> AsyncIterator[Desk]:
        place = self._places.get(name) or self._new_place(name)
        place.users += 1
        try:
            yield await asyncio.shield(place.opening)
        finally:
            place.users -= 1
            place.left = time.monotonic()
            if not place.users and place.opening.done() and not place.desk:
                del self._places[name]

    @asynccontextmanager
    async def producer(self, name: str, lang: str | None = None, stream: str | None = None) -> AsyncIterator[Producer]:
        """Unfinished words go out at the end of the block."""
        lang = lang or self._config.channel(name).lang
        try:
            await self.services.workshop.load(lang)
        except InputError as error:
            raise Refusal("unknown_language", f"`lang`: {error}") from None
        async with self.desk(name) as desk:
            if desk.feed.producers >= PRODUCERS_ON_A_CHANNEL:
                message = f"a channel takes at most {PRODUCERS_ON_A_CHANNEL} producers at once"
                raise Refusal("too_many_connections", message, HTTPStatus.SERVICE_UNAVAILABLE)
            producer = Producer(desk, stream or secrets.token_hex(8), lang, lasting=bool(stream))
            desk.streams[producer.name] += 1
            desk.feed.producers += 1
            try:
                yield producer
            finally:
                desk.feed.producers -= 1
                desk.streams[producer.name] -= 1
                # A stream that has already come back on another connection is still speaking.
                if not desk.streams[producer.name]:
                    del desk.streams[producer.name]
                    with suppress(Refusal):
                        await desk.flush(producer.name)

    async def configure(self, config: Config) -> None:
        self._config = config
        for name in list(self._places):
            with suppress(InputError):
                async with self.desk(name) as desk:
                    await desk.configure(config.channel(name))
            await asyncio.sleep(0)

    async def drain(self) -> None:
        self.stopping = True
        await asyncio.gather(*(desk.drain() for desk in self.desks()))

    def sweep(self, room: int = 0) -> None:
        """Forget the channels that have been idle longest."""
        idle = sorted(
            (place.left, name)
            for name, place in self._places.items()
            if not place.users and place.opening.done() and (place.desk is None or place.desk.dispensable)
        )
        excess = max(len(idle) - MOST_IDLE, len(self._places) + room - self._config.limits.channels)
        for rank, (left, name) in enumerate(idle):
            desk = self._places[name].desk
            if rank < excess or left < time.monotonic() - LINGER or desk is None or desk.stranded:
                del self._places[name]

    def _new_place(self, name: str) -> _Place:
        most = self._config.limits.channels
        if len(self._places) >= most or len(self._places) % 32 == 0:
            self.sweep(room=1)
        if len(self._places) >= most:
            raise Refusal(
                "too_many_channels", f"the limit of {most} channels is reached", HTTPStatus.SERVICE_UNAVAILABLE
            )
        self._places[name] = _Place(asyncio.create_task(Desk.open(name, self._config.channel(name), self.services)))
        return self._places[name]
