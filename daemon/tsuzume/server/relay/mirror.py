"""A relay's copy of one channel. Whatever is lost or repeated on the way, its feed gets each event once, in order."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from tsuzume.live.events import Event
from tsuzume.messages import Caption, Draft
from tsuzume.server.feed import RECENT, Feed
from tsuzume.server.metrics import Metrics
from tsuzume.server.refusal import Refusal
from tsuzume.server.relay.protocol import Answer, News, Place
from tsuzume.server.relay.uplink import Uplink, unavailable

PAGES, PAGE_SECONDS = 16, 5.0  # a crowd that returns together shares its questions


class Mirror:
    """Also its feed's `History`."""

    def __init__(self, name: str, uplink: Uplink, metrics: Metrics) -> None:
        self.feed = Feed(name, metrics, "", history=self)
        self.users = 0
        self.left = time.monotonic()
        self._uplink = uplink
        self._daemon: str | None = None  # None until one has used the channel
        self._revision = ""
        self._news: deque[News] = deque(maxlen=1000)  # a gap is filled like any other
        self._pages: dict[int, tuple[float, asyncio.Task[Answer]]] = {}
        self._in_doubt = True
        self._work, self._tried = asyncio.Event(), asyncio.Event()
        self._refusal: str | None = None
        self._task = asyncio.create_task(self._follow())

    def hear(self, news: News) -> None:
        self._news.append(news)
        self._work.set()

    def doubt(self) -> None:
        self._in_doubt = True
        self._work.set()

    def close(self) -> None:
        self._task.cancel()

    async def ready(self) -> None:
        await self._tried.wait()
        if self._refusal and not self.feed.epoch:
            raise unavailable(self._refusal)

    async def count(self, channel: str, since: int, until: int) -> int:
        return until - since if (await self._page(since)).whole else 0

    async def after(self, channel: str, since: int, until: int) -> list[Event]:
        return [event for event in (await self._page(since)).events if event.seq <= until]

    async def _follow(self) -> None:
        while True:
            self._work.clear()
            try:
                if self._in_doubt:
                    self._in_doubt = False
                    await self._locate()
                self._tried.set()
                while self._news:
                    await self._take(self._news.popleft())
            except Refusal as refusal:
                self._refusal, self._in_doubt = str(refusal), True
                self._tried.set()
                await asyncio.sleep(0.2)
                # Live news is worth having even while some other daemon keeps the question open.
                await self._take_what_follows()
            else:
                await self._work.wait()

    async def _take_what_follows(self) -> None:
        with suppress(Refusal):
            while self._news and self.feed.epoch:
                await self._take(self._news.popleft())

    async def _locate(self) -> None:
        answer = await self._uplink.locate(self.feed.name)
        if not self.feed.epoch:
            await self._begin(answer)
        if answer.used:
            await self._take(News(answer.daemon, self.feed.name, answer.place, draft=answer.draft))

    async def _begin(self, answer: Answer) -> None:
        place, feed = answer.place, self.feed
        events = await self._fetch(answer.daemon, place, max(0, place.seq - RECENT)) if answer.used else []
        feed.restart(place.epoch, events[0].seq - 1 if events else place.seq)
        await feed.publish(events)
        self._daemon, self._revision = answer.daemon if answer.used else None, place.revision
        self._describe(place)

    async def _take(self, news: News) -> None:
        place, feed = news.place, self.feed
        if self._daemon not in (None, news.daemon) and place.latest <= (feed.last_caption or 0):
            return
        if place.epoch == feed.epoch and place.seq < feed.seq:
            return
        before = place.seq - len(news.events)
        if place.epoch != feed.epoch:
            self._pages.clear()
            # A channel that has only just begun is followed from its beginning, and any other from here.
            begun = place.seq <= RECENT and (feed.seq == 0 or before < feed.seq)
            feed.recent.clear()
            feed.restart(place.epoch, 0 if begun else before)
        self._daemon = news.daemon
        if rewritten := place.revision != self._revision:
            self._revision = place.revision
            self._pages.clear()
            feed.recent.clear()
        self._describe(place)
        while feed.seq < before:
            await self._publish([_late(event, feed.now) for event in await self._missing(news.daemon, place)])
        await self._publish([event for event in news.events if event.seq > feed.seq], news.draft)
        feed.last_caption = place.latest or None
        if rewritten and feed.seq > len(feed.recent):
            self._refill(await self._fetch(news.daemon, place, max(0, place.seq - RECENT)))

    async def _missing(self, daemon: str, place: Place) -> list[Event]:
        events = (await self._asked(daemon, place, self.feed.seq)).events
        if not events or events[0].seq != self.feed.seq + 1:
            # They have expired at the daemon, and viewers are told.
            self.feed.restart(place.epoch, events[0].seq - 1 if events else place.seq)
        return events

    async def _publish(self, events: Sequence[Event], draft: Draft | None = None) -> None:
        if any(event.target is not None for event in events):
            self._pages.clear()
        # A caption takes the draft's place on a screen, so the draft that follows one is sent even if unchanged.
        if events or (draft and draft != self.feed.draft):
            await self.feed.publish(events, draft)

    def _refill(self, events: list[Event]) -> None:
        """Put back what was forgotten for a rewrite, so that late viewers get the cue now showing."""
        recent = self.feed.recent
        for event in reversed(events):
            if event.seq == self.feed.seq - len(recent) and len(recent) < RECENT:
                recent.appendleft(event)

    def _describe(self, place: Place) -> None:
        feed = self.feed
        feed.lang, feed.levels, feed.producers, feed.now = place.lang, place.levels, place.producers, place.now
        feed.last_caption = place.latest or None

    async def _fetch(self, daemon: str, place: Place, since: int) -> list[Event]:
        return [event for event in (await self._asked(daemon, place, since)).events if event.seq <= place.seq]

    async def _asked(self, daemon: str, place: Place, since: int) -> Answer:
        answer = await self._uplink.page(daemon, self.feed.name, since)
        if answer.place.epoch != place.epoch:
            raise unavailable("the channel has begun again")
        return answer

    async def _page(self, since: int) -> Answer:
        asked, task = self._pages.get(since, (0.0, None))
        if task is None or time.monotonic() > asked + PAGE_SECONDS:
            task = asyncio.create_task(self._uplink.page(self._daemon or "", self.feed.name, since))
            self._pages[since] = time.monotonic(), task
            if len(self._pages) > PAGES:
                del self._pages[next(iter(self._pages))]
        answer = await asyncio.shield(task)
        if (answer.place.epoch, answer.place.revision) != (self.feed.epoch, self._revision):
            self._pages.pop(since, None)
            raise unavailable("the history has changed")
        return answer


def _late(event: Event, now: float) -> Event:
    """A caption whose time on screen passed during an outage goes to scroll-back."""
    messages = {
        level: replace(message, replayed=True) if _is_over(message, now) else message
        for level, message in event.messages.items()
    }
    return replace(event, messages=messages)


def _is_over(message: object, now: float) -> bool:
    return type(message) is Caption and all(cue.end < now for cue in message.cues)
