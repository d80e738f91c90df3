"""The journal as the event loop sees it: group commit in one thread, reads in others, and a disk that may fail."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from tsuzume.journal.folder import remove, write_private
from tsuzume.journal.records import Entry, JournalError, Rewrite, Saved, Summary, amended, chained
from tsuzume.journal.store import LAST, Reader, Writer
from tsuzume.journal.threads import DISK_ERRORS, PATIENCE, ReadingThread, Result, outcome
from tsuzume.live.events import Event

RETRY = 1.0
UNWRITTEN_EVENTS = 500  # of one channel, kept for when a failing disk comes back
RECEIPT_SECONDS = 7 * 86400

log = logging.getLogger(__name__)


def new_epoch() -> str:
    return secrets.token_hex(8)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        self.failures = 0
        self.events_lost = 0
        self.epoch = new_epoch()
        self._writer: Writer | None = None
        self._writing_thread = ThreadPoolExecutor(1, "journal-writer")
        # However many viewers ask for history at once, a producer's look-up does not queue behind them.
        self._history, self._lookups = (ReadingThread(folder, lambda: bool(self.problem)) for _ in range(2))
        self._queued: dict[str, Entry] = {}
        self._writing: dict[str, Entry] = {}
        self._waiters: list[asyncio.Future[bool]] = []
        self._rewrites: dict[str, tuple[Rewrite, int]] = {}  # each with the seq that it has reached
        self._log_is_stale = True
        self._work = asyncio.Event()
        self._erased = asyncio.Event()
        self._renouncing: asyncio.Future[None] | None = None
        try:
            self._open_writer()
            self.epoch = self._lasting_epoch()
        except DISK_ERRORS as error:
            self._fail(str(error))
        self._task = asyncio.create_task(self._keep_writing())
        self._work.set()

    async def write(self, channel: str, entry: Entry) -> bool:
        """Whether the entry is on disk. One that is not is tried again until the disk takes it."""
        self._queue(channel, entry.after(self._queued[channel]) if channel in self._queued else entry)
        self._work.set()
        if entry.erases:
            self._erased.clear()
        if self.problem:
            return False
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiters.append(stored)
        return await stored

    async def erased(self) -> None:
        """Wait, but not for long, until words that were taken back are off the disk."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self.problem else PATIENCE):
                await self._erased.wait()

    async def renounce_epoch(self) -> bool:
        """Make the next start choose a new epoch. Deleting a file works on a full disk, where writing one would not."""
        self._renouncing = self._renouncing or asyncio.ensure_future(asyncio.to_thread(remove, self.folder / "epoch"))
        await asyncio.wait([self._renouncing], timeout=PATIENCE)
        return self._renouncing.done() and not self._renouncing.exception()

    def owes(self, channel: str) -> bool:
        return channel in self._queued or channel in self._writing or channel in self._rewrites

    @property
    def unwritten(self) -> int:
        return sum(len(entry.events) for entries in (self._queued, self._writing) for entry in entries.values())

    async def channels(self) -> list[Summary]:
        return await self._history.read(Reader.channels)

    async def unfinished(self) -> list[str]:
        """The channels that still had work to do when the daemon last stopped."""
        return await self._history.read(Reader.unfinished)

    async def saved(self, channel: str, events: int, receipts: int) -> Saved | None:
        return await self._lookups.read(lambda reader: reader.saved(channel, events, receipts))

    async def receipt(self, channel: str, key: int) -> int | None:
        return await self._lookups.read(lambda reader: reader.receipt(channel, key))

    async def count(self, channel: str, since: int, until: int) -> int:
        return await self._history.read(lambda reader: reader.count(channel, since, until))

    async def after(self, channel: str, since: int, until: int = LAST) -> list[Event]:
        """The first few events after `since`. Words that were taken back stay out of sight even while the disk lags."""
        owed = [entries[channel] for entries in (self._writing, self._queued) if channel in entries]
        changes = [event for entry in owed for _, event in entry.events if event.target is not None]
        rewrite = self._rewrites[channel][0] if channel in self._rewrites else None
        for entry in owed:
            rewrite = chained(rewrite, entry.rewrite)

        def read(reader: Reader) -> list[Event]:
            events = [event for _, event in reader.page(channel, since, until)]
            for change in changes:
                events = [amended(event, change) for event in events]
            return list(map(rewrite, events)) if rewrite else events

        return await self._history.read(read)

    async def expire(self, channel: str, retention: float | None) -> int:
        """Delete what is over `retention` seconds old, a little at a time. Returns the last `seq` deleted, or 0."""
        now, expired = time.time(), 0
        # The search is long, so a reader does it and commits are not held up.
        old, keys = partial(Reader.old_receipts, channel=channel, before=now - RECEIPT_SECONDS), [-LAST - 1]
        while keys := await self._history.read(partial(old, first_key=keys[-1])):
            await self._change(partial(Writer.forget_receipts, channel=channel, keys=keys))
        while retention and (last := await self._change(lambda writer: writer.expire_events(channel, now - retention))):
            expired, self._log_is_stale = last, True
        self._work.set()
        return expired

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])
        with suppress(JournalError, TimeoutError):
            async with asyncio.timeout(2 * PATIENCE):
                await self._commit()
                await self._history.close()
                await self._lookups.close()
                await self._change(Writer.close)

    async def _keep_writing(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            try:
                await self._commit()
                await self._erase()
            except JournalError as error:
                self._fail(str(error))
                await asyncio.sleep(RETRY)
                self._work.set()
            else:
                if self.problem:
                    log.info("the journal is being written again")
                self.problem = None

    async def _commit(self) -> None:
        """Everything that arrived during one commit shares the next."""
        if not self._queued:
            return
        self._writing, self._queued = self._queued, {}
        waiters = list(self._waiters)
        stored = False
        try:
            await self._change(partial(Writer.write, entries=self._writing))
            stored = True
        finally:
            written, self._writing = self._writing, {}
            for channel, entry in written.items():
                if stored:
                    self._note_erasure(channel, entry)
                else:
                    self._queue(channel, self._queued[channel].after(entry) if channel in self._queued else entry)
            _answer(waiters, stored)
            self._waiters = [waiter for waiter in self._waiters if not waiter.done()]

    def _note_erasure(self, channel: str, entry: Entry) -> None:
        self._log_is_stale |= entry.erases
        earlier, _ = self._rewrites.get(channel, (None, 0))
        if entry.rewrite and (rewrite := chained(earlier, entry.rewrite)):
            self._rewrites[channel] = rewrite, 0

    async def _erase(self) -> None:
        """Take one step towards a disk with no trace of withdrawn words. Commits go on between the steps."""
        if self._rewrites:
            channel, (rewrite, since) = next(iter(self._rewrites.items()))
            reached = await self._change(lambda writer: writer.rewrite(channel, rewrite, since))
            del self._rewrites[channel]
            if reached is not None:
                self._rewrites[channel] = rewrite, reached
            self._log_is_stale = True
            self._work.set()
        elif self._log_is_stale and not await self._change(Writer.empty_log):
            # Another program is in the middle of a read. Each try holds up captions, so tries are rare.
            self._log_is_stale = False
            asyncio.get_running_loop().call_later(RETRY, self._retry_emptying)
        else:
            self._log_is_stale = False
            if not any(entry.erases for entry in self._queued.values()):
                self._erased.set()

    def _retry_emptying(self) -> None:
        self._log_is_stale = True
        self._work.set()

    def _queue(self, channel: str, entry: Entry) -> None:
        if (excess := len(entry.events) - UNWRITTEN_EVENTS) > 0 and self.problem:
            # Corrections and retractions stay, since they change what is already on disk.
            kept = [stored for stored in entry.events[:excess] if stored.event.target is not None]
            self.events_lost += excess - len(kept)
            entry.events[:excess] = kept
        if len(entry.receipts) > 2 * UNWRITTEN_EVENTS:
            entry.receipts = dict(list(entry.receipts.items())[-UNWRITTEN_EVENTS:])
        self._queued[channel] = entry

    def _fail(self, cause: str) -> None:
        if not self.problem:
            log.error("the journal cannot be written (%s); captions go on unstored", cause)
        self.problem = f"the journal cannot be written: {cause}"
        self.failures += 1
        waiters, self._waiters = self._waiters, []
        _answer(waiters, False)

    def _lasting_epoch(self) -> str:
        path = self.folder / "epoch"
        if self._open_writer().is_new or not path.exists():
            remove(path)
            write_private(path, self.epoch)
        return path.read_text()

    def _open_writer(self) -> Writer:
        self._writer = self._writer or Writer(self.folder)
        return self._writer

    async def _change(self, work: Callable[[Writer], Result]) -> Result:
        def check() -> None:
            # The thread's own future is asked, since a busy event loop is late to hear of it.
            if not job.done():
                self._fail("the disk is not answering")

        job = self._writing_thread.submit(lambda: work(self._open_writer()))
        alarm = asyncio.get_running_loop().call_later(PATIENCE, check)
        try:
            return await outcome(job)
        finally:
            alarm.cancel()


def _answer(waiters: list[asyncio.Future[bool]], stored: bool) -> None:
    for waiter in waiters:
        if not waiter.done():
            waiter.set_result(stored)
