"""Drives one output: hands it its queue in order, and tries again when it fails."""

import asyncio
import logging
import random
import time
from contextlib import suppress
from pathlib import Path

from prometheus_client import Counter

from tsuzume.errors import InputError
from tsuzume.journal.folder import read_state, write_state
from tsuzume.journal.records import JournalError
from tsuzume.server.channels.outbox import Update
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.metrics import PREFIX, Metrics
from tsuzume.server.hosting.process import background
from tsuzume.server.isolation.cells import cell_for
from tsuzume.server.isolation.guests import OUTPUTS, Do, Fault, Reply, Request, Send
from tsuzume.server.outputs.backlog import Backlog
from tsuzume.server.outputs.plans import Plan

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0
SAVING = 1.0
QUIET = 60.0  # seconds between two log lines for one cause
BATCH = 20  # events between ticks

log = logging.getLogger(__name__)


class Tally:
    def __init__(self, metrics: Metrics) -> None:
        self.failures = metrics.counter("output_failures_total", "Failed attempts to deliver.", output=[])
        self.sent = metrics.counter("output_sent_total", "Events that outputs have taken.", output=[])
        about = "Events that outputs gave up on."
        self.dropped = Counter(PREFIX + "output_dropped_total", about, ["output", "reason"], registry=metrics.registry)


class _Setback(Exception):
    pass


class Sender:
    def __init__(self, plan: Plan, channels: Channels, tally: Tally) -> None:
        self.plan = plan
        self.backlog = Backlog(plan, channels, self._dropped)
        self.bookmark = Path(plan.load.folder, f"{plan.traits.key}.position")
        self._channels, self._tally = channels, tally
        self._cell = cell_for(OUTPUTS, plan.load.kind)
        self._work = asyncio.Event()
        self._stopping = self._complained = False
        self._failing: set[str] = set()  # "sending", "upkeep": each is cleared by its own success
        self._pause = FIRST_PAUSE
        self._logged: dict[str, float] = {}
        self._saved: dict[str, int] | None = None

    @property
    def up(self) -> bool:
        return not self._failing

    async def start(self) -> None:
        """The caller passes on updates from before this call, so that none falls in between."""
        self._tally.failures.labels(self.plan.name)
        self._tally.sent.labels(self.plan.name)
        self._dropped("stale", 0)
        if self.plan.max_delay is None or self.plan.traits.settles:
            await self._find_place()
        self._task = asyncio.create_task(self._run())

    def notice(self, update: Update) -> None:
        if self.backlog.concerns(update.feed.name) and (update.events or update.revised):
            self.backlog.notice(update)
            self._work.set()

    def resettle(self) -> None:
        self.backlog.resettle()
        self._work.set()

    async def stop(self, seconds: float) -> None:
        """An output that works gets this long to finish its queue."""
        self._stopping = True
        self._work.set()
        await asyncio.wait([self._task], timeout=seconds)
        self._task.cancel()
        await asyncio.wait([self._task])
        self._cell.vacate()
        await self._save()

    async def _find_place(self) -> None:
        """A new output begins with what comes next. One that catches up begins where it left off."""
        with suppress(OSError, ValueError):
            self._saved = await asyncio.to_thread(read_state, self.bookmark) if self.plan.max_delay is None else None
        with suppress(JournalError):
            for channel, head, _ in await self._channels.services.journal.channels():
                if self.backlog.concerns(channel):
                    sent = head if self._saved is None else min(head, self._saved.get(channel, 0))
                    self.backlog.resume(channel, sent, head)
        await self._save()

    async def _save(self) -> None:
        if self.plan.max_delay is None and (positions := self.backlog.positions) != self._saved:
            with suppress(OSError):
                await asyncio.to_thread(write_state, self.bookmark, positions)
                self._saved = positions

    async def _keep_saving(self) -> None:
        while self.plan.max_delay is None:
            await asyncio.sleep(SAVING)
            await self._save()

    async def _run(self) -> None:
        async with background(self._keep_saving()):
            while True:
                try:
                    await self._deliver()
                except (InputError, JournalError) as error:
                    self._failed("upkeep", Fault(f"its channel cannot be read: {error}"))
                except _Setback:
                    pass
                if self._cell.occupied:
                    await self._cell.ask(Do("close"), self.plan.timeout)
                if self._stopping:
                    return
                await asyncio.sleep(random.uniform(0, self._pause))
                self._pause = min(2 * self._pause, LONGEST_PAUSE)

    async def _deliver(self) -> None:
        """Returns when the daemon is stopping and the queue is empty."""
        if not self._cell.occupied and (fault := (await self._cell.ask(self.plan.load)).fault):
            self._cell.vacate()
            self._failed("upkeep", fault)
            raise _Setback
        await self._ask(Do("open"), "upkeep")
        self.backlog.resettle()
        while True:
            self._work.clear()
            for _ in range(BATCH):
                if (request := await self.backlog.first()) is None:
                    break
                reply = await self._ask(request, "sending" if isinstance(request, Send) else "upkeep")
                if isinstance(request, Send):
                    self.backlog.done(request.delivery, taken=not reply.fault)
                    self._count(reply, bool(request.delivery.line))
            else:
                self._work.set()
            pause = (await self._ask(Do("tick"), "upkeep")).pause
            self._succeeded("upkeep")
            if self._stopping and not self.backlog.busy:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(pause if pause is None else min(QUIET, max(0.005, pause))):
                    await self._work.wait()

    async def _ask(self, request: Request, duty: str) -> Reply:
        reply = await self._cell.ask(request, self.plan.timeout)
        for reason in reply.drops:
            self._dropped(reason, 1)
        if reply.fault:
            self._failed(duty, reply.fault)
            if reply.fault.unsure and isinstance(request, Send):
                self.backlog.doubt(request.delivery)
            if reply.fault.retry or isinstance(request, Do):
                raise _Setback
        return reply

    def _count(self, reply: Reply, had_words: bool) -> None:
        if reply.fault:
            self._dropped("refused", 1)
        else:
            self._tally.sent.labels(self.plan.name).inc()
            # Most outputs do nothing with an event that has no words, which shows nothing about the destination.
            if had_words or self.plan.max_delay is None:
                self._succeeded("sending")

    def _succeeded(self, duty: str) -> None:
        if self._failing == {duty} and self._complained:
            self._complained = False
            log.info("the %s output works again", self.plan.name)
        self._failing.discard(duty)
        if not self._failing:
            self._pause = FIRST_PAUSE

    def _failed(self, duty: str, fault: Fault) -> None:
        self._failing.add(duty)
        self._tally.failures.labels(self.plan.name).inc()
        if self._is_news(fault.message):
            log.error("the %s output failed: %s", self.plan.name, fault.message)
            self._complained = True

    def _dropped(self, reason: str, count: int) -> None:
        self._tally.dropped.labels(self.plan.name, reason).inc(count)
        if count and self._is_news(reason):
            log.warning("the %s output is dropping some of what it is given: %s", self.plan.name, reason)

    def _is_news(self, cause: str) -> bool:
        now = time.monotonic()
        self._logged = {known: at for known, at in self._logged.items() if at > now - QUIET}
        if cause in self._logged or len(self._logged) > 10:
            return False
        self._logged[cause] = now
        return True
