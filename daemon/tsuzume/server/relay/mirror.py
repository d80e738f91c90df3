"""A relay's copy of one channel. Whatever is lost or repeated on the way, viewers get each event once, in order."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence

from msgspec.structs import replace

from tsuzume.live.events import Event
from tsuzume.messages import Caption, Draft
from tsuzume.server.hosting.feed import RECENT, Feed
from tsuzume.server.hosting.metrics import Metrics
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.relay.protocol import Answer, News, Place
from tsuzume.server.relay.uplink import Uplink, unavailable

PAGES, PAGE_SECONDS = 16, 5.0
RETRY = 0.2


class _Pages:
    """A mirror's history, which is at the daemon. A crowd that returns together shares its questions."""

    def __init__(self, mirror: "Mirror") -> None:
        self._mirror = mirror
        self._asked: dict[int, tuple[float, asyncio.Task[Answer]]] = {}

    def forget(self) -> None:
        self._asked.clear()

    async def count(self, channel: str, since: int, until: int) -> int:
        return until - since if (await self._page(since)).whole else 0

    async def after(self, channel: str, since: int, until: int) -> list[Event]:
        return [event for event in (await self._page(since)).events if event.seq <= until]

    async def _page(self, since: int) -> Answer:
        at, task = self._asked.get(since, (0.0, None))
        if task is None or time.monotonic() > at + PAGE_SECONDS:
            task = asyncio.create_task(self._mirror.page(since))
            self._asked[since] = time.monotonic(), task
            if len(self._asked) > PAGES:
                del self._asked[next(iter(self._asked))]
        try:
            return await asyncio.shield(task)
        except Refusal:
            self._asked.pop(since, None)
            raise


class Mirror(Feed):
    """Its epoch is empty until a daemon has answered."""

    def __init__(self, name: str, uplink: Uplink, metrics: Metrics) -> None:
        self._pages = _Pages(self)
        super().__init__(name, metrics, "", history=self._pages)
        self.users = 0
        self.left = time.monotonic()
        self._uplink = uplink
        self._daemon: str | None = None  # None until one has used the channel
        self._revision = ""
        self._news: deque[News] = deque(maxlen=1000)  # what falls out is a gap like any other
        self._work = asyncio.Event()
        self._wanted: asyncio.Future[str | None] | None = None
        self._first = self.doubt()
        self._task = asyncio.create_task(self._follow())

    def hear(self, news: News) -> None:
        self._news.append(news)
        self._work.set()

    def doubt(self) -> asyncio.Future[str | None]:
        """Have the daemons asked where the channel stands. The future gives the cause if that fails."""
        self._wanted = self._wanted or asyncio.Future()
        self._work.set()
        return self._wanted

    def close(self) -> None:
        self._task.cancel()

    async def ready(self) -> None:
        if (cause := await asyncio.shield(self._first)) and not self.epoch:
            raise unavailable(cause)

    async def confirm(self, epoch: str | None, since: int) -> None:
        """A viewer from another relay may be ahead of this one. Only the daemon can say that their place is wrong."""
        if epoch in (None, self.epoch) and since <= self.seq:
            return
        if cause := await asyncio.shield(self.doubt()):
            raise unavailable(cause)
        if since and self._daemon is None:
            raise unavailable("no daemon has this channel")

    async def page(self, since: int) -> Answer:
        answer = await self._uplink.page(self._daemon or "", self.name, since)
        if (answer.place.epoch, answer.place.revision) != (self.epoch, self._revision):
            raise unavailable("the channel's history has changed")
        return answer

    async def _follow(self) -> None:
        while await self._work.wait():
            self._work.clear()
            check, self._wanted, cause = self._wanted, None, None
            try:
                if check:
                    answer = await self._uplink.locate(self.name)
                    if not self.epoch:
                        await self._begin(answer)
                    if answer.used:
                        self._news.append(News(answer.daemon, self.name, answer.place, draft=answer.draft))
                for _ in range(len(self._news)):
                    await self._take(self._news.popleft())
            except Refusal as refusal:
                cause = str(refusal)
            if check:
                check.set_result(cause)
            if cause:
                self.doubt()
                await asyncio.sleep(RETRY)

    async def _begin(self, answer: Answer) -> None:
        place = answer.place
        self._daemon, self._revision = answer.daemon if answer.used else None, place.revision
        self.restart(place.epoch, place.seq)
        self._describe(place)
        await self._refill()

    async def _take(self, news: News) -> None:
        place, before = news.place, news.place.seq - len(news.events)
        if self._daemon not in (None, news.daemon) and place.latest <= (self.last_caption or 0):
            return
        if place.epoch == self.epoch and place.seq < self.seq:
            return
        if changed := (place.epoch, place.revision) != (self.epoch, self._revision):
            self._pages.forget()
            self.recent.clear()
        self._daemon, self._revision = news.daemon, place.revision
        self._describe(place)
        if place.epoch != self.epoch:
            # A channel that has only just begun is followed from its beginning, and any other from here.
            begun = place.seq <= RECENT and (self.seq == 0 or before < self.seq)
            self.restart(place.epoch, 0 if begun else before)
        while self.seq < before:
            missed = (await self.page(self.seq)).events
            if not missed or missed[0].seq != self.seq + 1:
                # They have expired at the daemon, and viewers are told.
                self.restart(self.epoch, missed[0].seq - 1 if missed else place.seq)
            await self._pass_on([_late(event, self.now) for event in missed])
        await self._pass_on([event for event in news.events if event.seq > self.seq], news.draft)
        self.last_caption = place.latest or None
        if changed:
            await self._refill()

    async def _pass_on(self, events: Sequence[Event], draft: Draft | None = None) -> None:
        if any(event.target is not None for event in events):
            self._pages.forget()
        if events or (draft and draft != self.draft):
            await self.publish(events, draft)

    async def _refill(self) -> None:
        """Fetch the latest events, so that late viewers get the cue now showing."""
        if self.seq > len(self.recent):
            for event in reversed((await self.page(max(0, self.seq - RECENT))).events):
                if event.seq == self.seq - len(self.recent) and len(self.recent) < RECENT:
                    self.recent.appendleft(event)

    def _describe(self, place: Place) -> None:
        self.lang, self.levels, self.producers, self.now = place.lang, place.levels, place.producers, place.now
        self.last_caption = place.latest or None


def _late(event: Event, now: float) -> Event:
    """A caption whose time on screen passed during an outage goes to scroll-back."""
    messages = {
        level: replace(message, replayed=type(message) is Caption and all(cue.end < now for cue in message.cues))
        for level, message in event.messages.items()
    }
    return replace(event, messages=messages)
