"""One live channel: its producers' words, its operator's commands and its timer take turns at the pipeline."""

import asyncio
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msgspec.structs import replace as replace_field

from tsuzume import commands
from tsuzume.journal.journal import new_epoch
from tsuzume.journal.records import JournalError, Saved
from tsuzume.live.channel import Channel
from tsuzume.live.events import Event, Step, review
from tsuzume.live.snapshot import Orders, Snapshot
from tsuzume.messages import Utterance
from tsuzume.server.channels.outbox import Outbox, Parcel, Services, pause_record
from tsuzume.server.channels.pipeline import LONG, Kept, Pipeline, Work
from tsuzume.server.channels.receipts import DISCARDED, REMEMBERED, Receipt, Receipts
from tsuzume.server.hosting.feed import RECENT, Feed
from tsuzume.server.hosting.peer import Peer
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.settings import ChannelConfig


class Desk:
    """Methods that take in words return a future: it says whether they are on disk, once their captions are out."""

    def __init__(self, feed: Feed, pipeline: Pipeline, receipts: Receipts, services: Services) -> None:
        self.feed, self.pipeline = feed, pipeline
        self.outbox = Outbox(feed, services, pipeline.channel.paused)
        self.streams: Counter[str] = Counter()  # the producers connected
        self.last_input = 0.0
        self.stranded = False  # it should be archived, but opened while the journal could not be read
        self._receipts, self._services = receipts, services
        self._orphans = {voice.producer for voice in pipeline.snapshot.voices}
        self._turn = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._ticks: set[asyncio.Task[None]] = set()
        self._describe()

    @classmethod
    async def open(cls, name: str, config: ChannelConfig, services: Services) -> "Desk":
        journal, archived = services.journal, config.archive
        saved: Saved | None = None
        try:
            saved = await journal.saved(name if archived else pause_record(name), RECENT, REMEMBERED)
        except JournalError:
            # With no way to know which numbers it has used, the channel runs from memory under an epoch of its own.
            archived = False
        kept = Kept.of(saved) if saved else Kept(Snapshot(config.lang))
        await services.workshop.load(kept.snapshot.lang)
        idle = time.time() - saved.time if saved else 0.0
        pipeline = Pipeline(services.workshop, config.live(kept.snapshot.lang), kept.snapshot, idle)
        epoch, history = (journal.epoch, journal) if archived else (new_epoch(), None)
        feed = Feed(name, services.metrics, epoch, kept.snapshot.seq, history, saved.recent if saved else ())
        feed.last_caption = saved.time if saved and saved.recent else None
        desk = cls(feed, pipeline, Receipts(saved.receipts if saved else {}), services)
        desk.stranded = archived != config.archive
        feed.now = pipeline.channel.clock(time.monotonic())
        if saved and (saved.rewriting or not pipeline.masks <= kept.masks):
            await (await desk._take_turn(lambda *_: Step(changed=True, rewrite=pipeline.masking())))
        desk._set_timer()
        return desk

    @property
    def dispensable(self) -> bool:
        """Whether it could leave memory with nothing lost."""
        if self._timer or self._turn.locked() or not self.outbox.idle or self._services.journal.owes(self.feed.name):
            return False
        return self.feed.history is not None or replace_field(self.pipeline.snapshot.orders, paused=False) == Orders()

    async def hear(self, utterance: Utterance, producer: str, lang: str, lasting: bool) -> asyncio.Future[bool]:
        """Ids belong to `producer`, and outlive its connection if that is `lasting`."""
        receipt = Receipt.of(utterance, producer) if utterance.final and utterance.id is not None else None
        self.last_input = time.monotonic()
        await self.outbox.room()
        async with self._turn:
            if receipt and (digest := await self._digest(receipt.key, lasting)) is not None:
                if digest not in (receipt.digest, DISCARDED):
                    raise Refusal("id_conflict", f"`id` {utterance.id} has already been used for other text")
                self._services.metrics.drops.labels("duplicate").inc()
                return self.outbox.put(await self._run(lambda *_: Step(accepted=digest != DISCARDED)))
            if self._orphans and utterance.text:
                await self._release_orphans()
            if lang != self.feed.lang:
                settings = replace(self.pipeline.channel.settings, lang=lang)
                self.outbox.put(await self._run(lambda channel, now: channel.configure(settings, now)))
            size = len(utterance.text) + 1
            parcel = await self._run(lambda channel, now: channel.hear(utterance, now, producer), size)
            if receipt:
                receipt = receipt if parcel.step.accepted else Receipt(receipt.key, DISCARDED)
                self._receipts.add(receipt)
                parcel.receipt = receipt if lasting else None
            if utterance.final:
                self._services.measures.utterances.inc()
                self._services.measures.last_input.set_to_current_time()
            return self.outbox.put(parcel)

    async def flush(self, producer: str) -> asyncio.Future[bool]:
        return await self._take_turn(lambda channel, now: channel.flush(now, producer))

    async def command(self, command: commands.Command) -> int | None:
        """Returns the `seq` of the last event that the command made."""
        async with self._turn:
            await self.outbox.settled()
            stored = await self._concerned(command)
            size = LONG if isinstance(command, commands.Mask) else len(getattr(command, "text", "")) + 1
            parcel = await self._run(lambda channel, now: channel.command(command, now, stored), size)
            parcel.erases = isinstance(command, commands.Correct | commands.Retract | commands.Mask)
            self.outbox.put(parcel)
        await self.outbox.settled()
        if parcel.erases and self.feed.history:
            await self._services.journal.erased()
        return parcel.step.events[-1].seq if parcel.step.events else None

    async def configure(self, config: ChannelConfig) -> None:
        if self.feed.history and not config.archive:
            await self._stop_archiving()
        # A channel in use keeps its language; its next producer brings the configured one.
        settings = config.live(self.feed.lang if self.streams else None)
        if settings != self.pipeline.channel.settings:
            await self._take_turn(lambda channel, now: channel.configure(settings, now))

    async def expire(self, until: int) -> None:
        async with self._turn:
            await self.outbox.settled()
            self.outbox.expire(until)

    async def drain(self) -> None:
        with suppress(Refusal):
            await self._take_turn(lambda channel, now: channel.drain(now))
        await self.outbox.settled()

    async def seat(self, console: Peer, level: str) -> None:
        """Bring a console up to date, and keep it so."""
        async with self._turn:
            await self.outbox.settled()
            channel = self.pipeline.channel
            past = [review(_replayed(event), level) for event in list(self.feed.recent)[-RECENT:]]
            console.post(channel.state(), *past, *channel.held())
            self.outbox.consoles[console] = level

    async def _digest(self, key: int, lasting: bool) -> int | None:
        digest = self._receipts.digests.get(key)
        if digest is None and lasting and self.feed.history and not self._receipts.complete:
            with suppress(JournalError):
                return await self._services.journal.receipt(self.feed.name, key)
        return digest

    async def _release_orphans(self) -> None:
        """Words that a crash left waiting go out ahead of new ones, unless their own stream is back to finish them."""
        orphans, self._orphans = self._orphans - self.streams.keys(), set()
        for producer in orphans:
            self.outbox.put(await self._run(partial(Channel.flush, producer=producer)))

    async def _concerned(self, command: commands.Command) -> list[Event]:
        if isinstance(command, commands.Correct | commands.Retract) and not command.held:
            return (await self.feed.after(command.target - 1))[:1]
        return list(self.feed.recent)[-RECENT:]

    async def _stop_archiving(self) -> None:
        async with self._turn:
            self.outbox.put(await self._run(lambda channel, now: channel.drain(now)))
            await self.outbox.settled()
            self.feed.history = None
            self.feed.restart(new_epoch(), self.feed.seq)

    async def _take_turn(self, work: Work) -> asyncio.Future[bool]:
        async with self._turn:
            return self.outbox.put(await self._run(work))

    async def _run(self, work: Work, size: int = 0) -> Parcel:
        started, pipeline = time.monotonic(), self.pipeline
        try:
            step = await pipeline.run(work, size)
        finally:
            self._set_timer()
        self._services.measures.record(step)
        if step.console:
            self._describe()
        kept = Kept(pipeline.snapshot, pipeline.masks) if step.changed else None
        return Parcel(step, kept, pipeline.channel.clock(started), started)

    def _describe(self) -> None:
        settings = self.pipeline.channel.settings
        self.feed.lang, self.feed.levels = settings.lang, settings.all_levels.keys()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        deadline = self.pipeline.channel.deadline
        # The loop's timers are only good to a millisecond, and an early one would find nothing to do.
        delay = None if deadline is None else max(0.0, deadline - time.monotonic()) + 0.001
        self._timer = None if delay is None else asyncio.get_running_loop().call_later(delay, self._on_timer)

    def _on_timer(self) -> None:
        async def tick() -> None:
            with suppress(Refusal):
                await self._take_turn(lambda channel, now: channel.tick(now))

        task = asyncio.create_task(tick())
        self._ticks.add(task)
        task.add_done_callback(self._ticks.discard)


def _replayed(event: Event) -> Event:
    messages = {level: replace_field(message, replayed=True) for level, message in event.messages.items()}
    return replace_field(event, messages=messages)
