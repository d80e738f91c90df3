"""One channel as viewers see it. A daemon fills it from the pipeline, and a relay from the broker."""

import time
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from typing import Protocol

from msgspec.structs import replace

from tsuzume.journal.records import JournalError, Rewrite, amended
from tsuzume.live.events import Event
from tsuzume.messages import Caption, Draft, Hello, Message
from tsuzume.server.hosting.metrics import Metrics
from tsuzume.server.hosting.peer import Peer, framed, post_to_all

RECENT = 50
RECENT_WITHOUT_HISTORY = 500


class History(Protocol):
    """Where events that have left memory are found. Both calls may raise JournalError."""

    async def count(self, channel: str, since: int, until: int) -> int:
        """How many events there are with since < seq <= until."""

    async def after(self, channel: str, since: int, until: int) -> list[Event]:
        """The first few of them, in order."""


class Feeds(Protocol):
    """The channels of a daemon or a relay."""

    def live(self) -> Iterable["Feed"]:
        """Those in use now or lately."""

    def feed(self, name: str) -> AbstractAsyncContextManager["Feed"]:
        """Open a channel, and keep it open meanwhile. May raise Refusal."""


class Feed:
    def __init__(
        self,
        name: str,
        metrics: Metrics,
        epoch: str,
        seq: int = 0,
        history: History | None = None,
        recent: Sequence[Event] = (),
    ) -> None:
        self.name = name
        self.epoch = epoch
        self.seq = seq
        self.history = history
        self.recent: deque[Event] = deque(maxlen=RECENT if history else RECENT_WITHOUT_HISTORY)
        self.draft = Draft("")
        self.lang = ""
        self.levels: Collection[str] = ()
        self.producers = 0
        self.last_caption: float | None = None  # Unix time
        self._metrics = metrics
        self._audience: defaultdict[str, set[Peer]] = defaultdict(set)
        self._clock_offset = -time.monotonic()
        for event in recent:
            self._remember(event)
        if self.recent and self.recent[-1].seq != seq:
            self.recent.clear()

    @property
    def viewers(self) -> int:
        return sum(map(len, self._audience.values()))

    @property
    def now(self) -> float:
        """The channel's clock, which runs on from when it was last set."""
        return round(time.monotonic() + self._clock_offset, 3)

    @now.setter
    def now(self, now: float) -> None:
        self._clock_offset = now - time.monotonic()

    def hello(self, recovered: bool) -> Hello:
        return Hello(self.epoch, self.seq, recovered, self.now)

    def join(self, viewer: Peer, level: str) -> None:
        self._audience[level].add(viewer)

    def leave(self, viewer: Peer, level: str) -> None:
        self._audience[level].discard(viewer)

    def showing(self, level: str) -> list[Caption]:
        """The captions on screen or due there, for someone who has just come."""
        now = self.now
        captions = (event.at(level) for event in self.recent if event.target is None)
        return [
            replace(caption, now=now)
            for caption in captions
            if isinstance(caption, Caption) and caption.cues and caption.cues[-1].end > now
        ]

    async def publish(self, events: Sequence[Event], draft: Draft | None = None) -> None:
        """Send events, whose `seq` must rise, and then the draft. Await each call before making the next."""
        for event in events:
            self._remember(event)
            self.seq = event.seq
            self.last_caption = time.time()
        self.draft = draft or self.draft
        started = time.perf_counter()
        # Whoever joins while the crowd is being served already counts these events as past.
        for level, viewers in [(level, list(viewers)) for level, viewers in self._audience.items() if viewers]:
            messages: list[Message] = [event.at(level) for event in events]
            await post_to_all(viewers, framed([*messages, draft] if draft else messages))
            self._metrics.deliveries.inc(len(events) * len(viewers))
        if events:
            self._metrics.stages.labels("fanout").observe(time.perf_counter() - started)

    def rewrite(self, rewrite: Rewrite) -> None:
        self.recent = deque(map(rewrite, self.recent), self.recent.maxlen)

    def forget(self, until: int) -> None:
        while self.recent and self.recent[0].seq <= until:
            self.recent.popleft()

    def restart(self, epoch: str, seq: int) -> None:
        """Carry on from another position, and tell viewers that theirs no longer holds."""
        if seq != self.seq:
            self.recent.clear()
        self.epoch, self.seq = epoch, seq
        hello = framed([self.hello(recovered=False)])
        for viewers in self._audience.values():
            for viewer in viewers:
                viewer.post_frames(hello)

    async def confirm(self, epoch: str | None, since: int) -> None:
        """Called with a returning viewer's place. A relay that does not know it asks upstream, or raises Refusal."""

    async def holds(self, since: int) -> bool:
        """Whether every event after `since` can still be had."""
        before_recent = self.seq - len(self.recent)
        if since >= before_recent:
            return since <= self.seq
        with suppress(JournalError):
            if self.history:
                return await self.history.count(self.name, since, before_recent) == before_recent - since
        return False

    async def after(self, since: int) -> list[Event]:
        """The first few events after `since` that can still be had."""
        while self.history and since < (before_recent := self.seq - len(self.recent)):
            try:
                if events := await self.history.after(self.name, since, before_recent):
                    return events
            except JournalError:
                break
            since = before_recent
        return [event for event in self.recent if event.seq > since]

    def _remember(self, event: Event) -> None:
        """`recent` never has a gap, and ends at `seq`."""
        if self.recent and self.recent[-1].seq != event.seq - 1:
            self.recent.clear()
        if event.target is not None:
            self.rewrite(lambda earlier: amended(earlier, event))
        self.recent.append(event)
