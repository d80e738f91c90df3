"""Serves each talk's index and the story so far. A process of low priority makes them, so no caption ever waits."""

import asyncio
import sys
import time
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import get_args

import msgspec
from websockets.http11 import Response

from tsuzume.framing import framed, read_frame
from tsuzume.lectures.choices import Format
from tsuzume.server.archive.orders import STORY, Answer, Order
from tsuzume.server.channels.outbox import Update
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.process import background
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Call, Site, respond
from tsuzume.settings import Config

KEPT_ANSWERS = 16
KEPT_SECONDS = 30.0  # talks end with no event to say so
MOST_WAITING = 64
PATIENCE = 25.0  # a page handler has 30 s
LONGEST_JOB = 120.0
IDLE_SECONDS = 600.0

CONTENT_TYPES = {"html": "text/html", "markdown": "text/markdown", "vtt": "text/vtt"}


@asynccontextmanager
async def running(site: Site, channels: Channels) -> AsyncIterator[None]:
    archive = Archive(site, channels)
    channels.services.listeners.append(archive.notice)
    site.page("/archive/<channel>", Right.OPERATOR, archive.talk)
    site.page("/story/<channel>", Right.VIEWER, archive.story)
    try:
        async with background(archive.work()):
            yield
    finally:
        await archive.worker.stop()


def _unavailable(cause: str) -> Refusal:
    return Refusal("archive_unavailable", cause, HTTPStatus.SERVICE_UNAVAILABLE)


@dataclass
class _Job:
    """An order that everyone asking the same shares."""

    order: Order
    answer: asyncio.Future[Answer]
    started: float | None = None
    erased: bool = False  # words were taken back after it started


class Archive:
    def __init__(self, site: Site, channels: Channels) -> None:
        self._site, self._journal = site, channels.services.journal
        self._jobs: OrderedDict[Order, _Job] = OrderedDict()  # those whose answer is, or will be, up to date
        self._queue: asyncio.Queue[_Job] = asyncio.Queue(MOST_WAITING)
        self._running: _Job | None = None
        self.worker = Worker(site.config)

    async def talk(self, call: Call) -> Response:
        format = call.query.get("format", "html")
        if format not in get_args(Format):
            raise Refusal("invalid_query", f"`format` must be one of {', '.join(get_args(Format))}")
        return await self._serve(call, format, call.number("talk"), call.query.get("token"))

    async def story(self, call: Call) -> Response:
        return await self._serve(call, STORY, None, None)

    def notice(self, update: Update) -> None:
        """What has been made of a channel is out of date once the channel changes."""
        if not (update.events or update.revised):
            return
        channel = update.feed.name
        for order in [order for order, job in self._jobs.items() if order.channel == channel and job.started]:
            del self._jobs[order]
        if update.takes_back and self._running and self._running.order.channel == channel:
            self._running.erased = True

    async def work(self) -> None:
        while True:
            try:
                async with asyncio.timeout(IDLE_SECONDS):
                    job = self._running = await self._queue.get()
            except TimeoutError:
                self._jobs.clear()
                await self.worker.stop()
                continue
            job.started, job.erased = time.monotonic(), True
            while job.erased:
                job.erased = False
                answer = await self.worker.ask(job.order)
            if answer.status != HTTPStatus.OK and self._jobs.get(job.order) is job:
                del self._jobs[job.order]
            job.answer.set_result(answer)
            self._running = None

    async def _serve(self, call: Call, format: str, talk: int | None, token: str | None) -> Response:
        channel = self._site.config.channel(call.channel)
        if not channel.archive:
            raise Refusal("not_archived", "this channel keeps no archive", HTTPStatus.NOT_FOUND)
        job = self._job(Order(call.channel, channel.lang, format, talk, token))
        try:
            answer = await asyncio.wait_for(asyncio.shield(job.answer), PATIENCE)
        except TimeoutError:
            raise _unavailable("the index is still being made: try again in a moment") from None
        # What is on disk may then hold words that have since been taken back.
        if self._journal.problem:
            raise _unavailable(self._journal.problem)
        if answer.status != HTTPStatus.OK:
            code = "archive_unavailable" if answer.status == HTTPStatus.SERVICE_UNAVAILABLE else "no_such_talk"
            raise Refusal(code, answer.body.decode(), HTTPStatus(answer.status))
        content_type = CONTENT_TYPES.get(format, "application/json")
        return respond(answer.body, f"{content_type}; charset=utf-8")

    def _job(self, order: Order) -> _Job:
        job = self._jobs.get(order)
        if job is None or (job.started and job.answer.done() and time.monotonic() - job.started > KEPT_SECONDS):
            if self._queue.full():
                raise _unavailable("too many indexes are being made: try again in a moment")
            job = self._jobs[order] = _Job(order, asyncio.Future())
            self._queue.put_nowait(job)
        self._jobs.move_to_end(order)
        for finished in [order for order, own in self._jobs.items() if own.answer.done()][:-KEPT_ANSWERS]:
            del self._jobs[finished]
        return job


class Worker:
    """The process, which is started on first use and ends when its input closes."""

    def __init__(self, config: Config) -> None:
        self._arguments = config.state_dir, config.models.model_dump_json()
        self._process: asyncio.subprocess.Process | None = None

    async def ask(self, order: Order) -> Answer:
        try:
            async with asyncio.timeout(LONGEST_JOB):
                if not self._process or self._process.returncode is not None:
                    self._process = await self._start()
                assert self._process.stdin and self._process.stdout
                self._process.stdin.write(framed(order))
                return msgspec.msgpack.decode(await read_frame(self._process.stdout), type=Answer)
        except (OSError, EOFError, RuntimeError):
            await self.stop()
            return Answer(HTTPStatus.SERVICE_UNAVAILABLE, b"the index could not be made: try again")

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _start(self) -> asyncio.subprocess.Process:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "tsuzume.server.archive.archivist", *self._arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
