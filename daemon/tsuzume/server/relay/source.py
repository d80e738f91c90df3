"""A daemon's side of the broker: it tells relays what happens, and answers their questions."""

import asyncio
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tsuzume.errors import InputError
from tsuzume.journal.records import JournalError, amended
from tsuzume.live.events import Event
from tsuzume.server.channels.outbox import Update
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.hosting.site import Site
from tsuzume.server.mqtt.connection import Connection, Mqtt, server_name, until_one_fails
from tsuzume.server.relay.protocol import BEAT, Answer, Beat, News, Place, Question, decode, encode, topic
from tsuzume.settings import channel_name

if TYPE_CHECKING:
    from aiomqtt import Client

MOST_WAITING = 200  # of one channel's events; relays ask for any more
ANSWERERS = 4


class Source:
    def __init__(self, site: Site, channels: Channels, settings: Mqtt) -> None:
        self._site, self._channels, self._settings = site, channels, settings
        self._name = server_name(site.config)
        self.connection = Connection(settings, f"{self._name}-relays", max_queued_incoming_messages=10_000)
        self._waiting: dict[str, News] = {}
        self._work, self._idle = asyncio.Event(), asyncio.Event()
        # Masks may have been added while the daemon was down.
        self._first_revision = secrets.token_hex(4)
        self._revisions: dict[str, str] = {}

    def notice(self, update: Update) -> None:
        name = update.feed.name
        if update.revised:
            self._revisions[name] = secrets.token_hex(4)
        if self.connection.client is None:
            return
        earlier = self._waiting.get(name)
        kept = earlier.events if earlier and earlier.place.epoch == update.feed.epoch and not update.takes_back else []
        events = [*kept, *_bare(update.events)][-MOST_WAITING:]
        if any(event.target is not None for event in events[1:]):
            events = []  # the relays get them from the feed, where the earlier ones have been amended
        draft = update.draft or (earlier.draft if earlier else None)
        self._waiting[name] = News(self._name, name, self._place(update.feed), events, draft)
        self._work.set()
        self._idle.clear()

    async def run(self) -> None:
        await self.connection.keep([topic(self._settings, "ask")], self._session)

    async def finish(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds if self.connection.client else 0):
                await self._idle.wait()

    async def _session(self, client: "Client") -> None:
        questions: asyncio.Queue[Question] = asyncio.Queue(ANSWERERS)

        async def listen() -> None:
            async for message in client.messages:
                question = decode(message.payload)
                if isinstance(question, Question) and question.daemon in (None, self._name):
                    await questions.put(question)

        async def answer() -> None:
            while question := await questions.get():
                with suppress(InputError, JournalError):
                    if re.fullmatch(r"[\w-]{1,100}", question.relay):
                        reply = await self._answer(question)
                        await client.publish(topic(self._settings, "answer", question.relay), encode(reply))

        self._waiting.clear()
        await until_one_fails(listen(), self._beat(client), self._tell(client), *(answer() for _ in range(ANSWERERS)))

    async def _tell(self, client: "Client") -> None:
        while True:
            while self._waiting:
                news = self._waiting.pop(next(iter(self._waiting)))
                await client.publish(topic(self._settings, "live", news.channel), encode(news))
            self._idle.set()
            self._work.clear()
            await self._work.wait()

    async def _beat(self, client: "Client") -> None:
        session = secrets.token_hex(4)
        while True:
            feeds = (feed for feed in self._channels.live() if _used(feed) and feed.name not in self._waiting)
            beat = Beat(self._name, session, {feed.name: self._place(feed) for feed in feeds})
            await client.publish(topic(self._settings, "beat"), encode(beat))
            await asyncio.sleep(BEAT)

    async def _answer(self, question: Question) -> Answer:
        name, journal = channel_name(question.channel), self._channels.services.journal
        # A question alone must not make every daemon open the channel.
        if all(feed.name != name for feed in self._channels.live()) and not await journal.saved(name, 0, 0):
            settings = self._site.config.channel(name).live()
            place = Place(journal.epoch, 0, self._first_revision, 0.0, 0.0, settings.lang, (*settings.all_levels,), 0)
            return Answer(self._name, question.number, place, used=False)
        async with self._channels.feed(name) as feed:
            if question.daemon is None:
                return Answer(self._name, question.number, self._place(feed), _used(feed), draft=feed.draft)
            before = self._place(feed)
            whole, events = await feed.holds(question.since), await feed.after(question.since)
            for change in feed.recent:
                if change.seq > before.seq and change.target is not None:
                    events = [amended(event, change) for event in events]
            return Answer(self._name, question.number, before, _used(feed), _bare(events), whole)

    def _place(self, feed: Feed) -> Place:
        revision, latest = self._revisions.get(feed.name, self._first_revision), feed.last_caption or 0.0
        return Place(feed.epoch, feed.seq, revision, latest, feed.now, feed.lang, (*feed.levels,), feed.producers)


def _used(feed: Feed) -> bool:
    return bool(feed.seq or feed.producers)


def _bare(events: Iterable[Event]) -> list[Event]:
    """Without what only a console shows."""
    return [replace(event, notes={}, doubtful=[]) for event in events]
