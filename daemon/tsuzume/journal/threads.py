"""Keeps the disk's delays and errors away from the event loop."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import msgspec

from tsuzume.journal.records import JournalError
from tsuzume.journal.store import Reader

PATIENCE = 2.0  # seconds that a caption waits for the disk
LONGEST_READ = 30.0
DISK_ERRORS = (sqlite3.Error, OSError, msgspec.DecodeError)

Result = TypeVar("Result")


async def outcome(job: Future[Result]) -> Result:
    try:
        return await asyncio.wrap_future(job)
    except DISK_ERRORS as error:
        raise JournalError(str(error)) from error


class ReadingThread:
    def __init__(self, folder: Path, failing: Callable[[], bool]) -> None:
        self._folder, self._failing = folder, failing
        self._thread = ThreadPoolExecutor(1, "journal-reader")
        self._reader: Reader | None = None

    async def read(self, work: Callable[[Reader], Result]) -> Result:
        try:
            async with asyncio.timeout(PATIENCE if self._failing() else LONGEST_READ):
                return await outcome(self._thread.submit(lambda: work(self._open())))
        except TimeoutError:
            raise JournalError("the disk is not answering") from None

    async def close(self) -> None:
        if self._reader:
            await self.read(Reader.close)

    def _open(self) -> Reader:
        self._reader = self._reader or Reader(self._folder)
        return self._reader
