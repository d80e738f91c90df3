"""The way out of a channel. What its pipeline makes is stored, then shown, then acknowledged, strictly in order."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import msgspec

from tsuzume.journal.journal import Journal, new_epoch
from tsuzume.journal.records import Entry, Rewrite, Stored, chained
from tsuzume.live.events import Event, Step, review
from tsuzume.live.settings import DEFAULT_LEVEL
from tsuzume.live.snapshot import Orders, Snapshot
from tsuzume.messages import Caption, Draft
from tsuzume.server.channels.measures import Measures
from tsuzume.server.channels.pipeline import Kept, Workshop
from tsuzume.server.channels.receipts import Receipt
from tsuzume.server.hosting.feed import RECENT_WITHOUT_HISTORY, Feed
from tsuzume.server.hosting.metrics import Metrics
from tsuzume.server.hosting.peer import Peer

CAPACITY = 32  # steps; a producer waits for room

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Update:
    """What a channel has just shown its viewers."""

    feed: Feed
    events: Sequence[Event]
    draft: Draft | None
    revised: bool  # earlier events have been masked or have expired

    @property
    def takes_back(self) -> bool:
        return self.revised or any(event.target is not None for event in self.events)


@dataclass(frozen=True)
class Services:
    """What all channels share."""

    journal: Journal
    metrics: Metrics
    measures: Measures
    workshop: Workshop
    listeners: list[Callable[[Update], None]]


@dataclass(slots=True)
class Parcel:
    step: Step
    kept: Kept | None  # the state after the step, if that changed it
    now: float  # the channel's clock
    started: float
    receipt: Receipt | None = None
    erases: bool = False
    stored: asyncio.Future[bool] = field(default_factory=asyncio.Future)


def pause_record(channel: str) -> str:
    """The journal's name for all that it knows of an unarchived channel: whether it is paused."""
    return f"{channel}/pause"


class Outbox:
    def __init__(self, feed: Feed, services: Services, paused: bool) -> None:
        self.consoles: dict[Peer, str] = {}  # each with its level
        self.parcels: list[Parcel] = []
        self._feed, self._services, self._paused = feed, services, paused
        self._unarchived: deque[tuple[float, int]] = deque(maxlen=RECENT_WITHOUT_HISTORY)  # Unix time, seq
        self._last: asyncio.Future[bool] | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def idle(self) -> bool:
        return self._task is None

    def put(self, parcel: Parcel) -> asyncio.Future[bool]:
        self.parcels.append(parcel)
        self._last = parcel.stored
        self._task = self._task or asyncio.create_task(self._keep_delivering())
        return parcel.stored

    async def room(self) -> None:
        while len(self.parcels) >= CAPACITY:
            self._services.measures.pushbacks.inc()
            await self.settled()

    async def settled(self) -> None:
        if self._last and not self._last.done():
            await asyncio.wait([self._last])

    def expire(self, until: int) -> None:
        """Whoever holds a copy of these events must let it go too."""
        self._feed.forget(until)
        self._tell(Update(self._feed, [], None, revised=True))

    def unarchived_before(self, moment: float) -> int:
        """The last `seq` among the events in memory alone that were made by then, or 0. Each is told of once."""
        last = 0
        while self._unarchived and self._unarchived[0][0] < moment:
            _, last = self._unarchived.popleft()
        return last

    async def _keep_delivering(self) -> None:
        while self.parcels:
            parcels, self.parcels = self.parcels, []
            stored = False
            try:
                stored = await self._store(parcels)
                await self._show(parcels)
            except Exception:
                log.exception("captions could not be delivered")
            for parcel in parcels:
                if not parcel.stored.done():
                    parcel.stored.set_result(stored and parcel.step.accepted)
        self._task = None

    async def _store(self, parcels: list[Parcel]) -> bool:
        feed, journal, now = self._feed, self._services.journal, time.time()
        kept = next((parcel.kept for parcel in reversed(parcels) if parcel.kept), None)
        if kept is None:
            return feed.history is not None and not journal.problem
        snapshot = kept.snapshot
        if feed.history is None:
            self._unarchived.extend((now, event.seq) for parcel in parcels for event in parcel.step.events)
            if self._paused != snapshot.orders.paused:
                self._paused = snapshot.orders.paused
                bare = Kept(Snapshot(snapshot.lang, orders=Orders(paused=self._paused)))
                await journal.write(pause_record(feed.name), Entry(now, 0, msgspec.msgpack.encode(bare), False))
            return False
        events, rewrite = _merged(parcels)
        # A masked word may have waited on disk as part of an unfinished sentence.
        starred = kept.masks and any(map(_has_stars, events))
        entry = Entry(
            now,
            snapshot.seq,
            msgspec.msgpack.encode(kept),
            bool(snapshot.voices or snapshot.held),
            [Stored(now, event) for event in events],
            dict(parcel.receipt for parcel in parcels if parcel.receipt),
            rewrite,
            bool(rewrite or starred) or any(parcel.erases for parcel in parcels),
        )
        started = time.perf_counter()
        stored = await journal.write(feed.name, entry)
        self._services.measures.stage("journal").observe(time.perf_counter() - started)
        if events and not stored and not await journal.renounce_epoch() and feed.epoch == journal.epoch:
            # The disk cannot even record that these numbers were used, so viewers get an epoch that it never saw.
            feed.restart(new_epoch(), feed.seq)
        return stored

    async def _show(self, parcels: list[Parcel]) -> None:
        feed, services = self._feed, self._services
        events, rewrite = _merged(parcels)
        drafts = [parcel.step.draft for parcel in parcels if parcel.step.draft]
        if len(drafts) > 1:
            services.metrics.drops.labels("stale_draft").inc(len(drafts) - 1)
        draft = drafts[-1] if drafts else None
        if rewrite:
            feed.rewrite(rewrite)
        feed.now = parcels[-1].now + time.monotonic() - parcels[-1].started
        for console, level in self.consoles.items():
            for parcel in parcels:
                console.post(*(review(event, level) for event in parcel.step.events), *parcel.step.console)
        if not (events or draft or rewrite):
            return
        await feed.publish(events, draft)
        for parcel in parcels:
            if parcel.step.events:
                services.measures.delivery.observe(time.monotonic() - parcel.started)
        self._tell(Update(feed, events, draft, bool(rewrite)))

    def _tell(self, update: Update) -> None:
        for listener in self._services.listeners:
            listener(update)


def _has_stars(event: Event) -> bool:
    caption = event.at(DEFAULT_LEVEL)
    return isinstance(caption, Caption) and ("*" in caption.verbatim or "＊" in caption.verbatim)


def _merged(parcels: list[Parcel]) -> tuple[list[Event], Rewrite | None]:
    """The parcels' events, and their rewrites, which have been applied to the events before them."""
    events: list[Event] = []
    rewrite = None
    for parcel in parcels:
        if parcel.step.rewrite:
            events, rewrite = list(map(parcel.step.rewrite, events)), chained(rewrite, parcel.step.rewrite)
        events += parcel.step.events
    return events, rewrite
