"""Runs the recogniser process for the daemon: shares it among streams in turn, and restarts it when it fails."""

import asyncio
import itertools
import logging
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import msgspec

from tsuzume.errors import InputError
from tsuzume.framing import framed, read_frame
from tsuzume.messages import Error
from tsuzume.speech.protocol import Hear, Reply
from tsuzume.speech.settings import BYTES_PER_SECOND, SpeechSettings
from tsuzume.speech.stream import Stream

log = logging.getLogger(__name__)

MOST_STREAMS = 32
MOST_FAILED_LOADS = 3
# Seconds.
BEHIND = 10.0
LONGEST_LAG = 30.0
PATIENCE = 15.0  # for an answer; more when passes have been slow
LONGEST_PATIENCE = 120.0
TROUBLE_SHOWS = 10.0  # so that a health check cannot fall between a fault and its cure

State = Literal["idle", "loading", "ready", "behind", "restarting", "failed"]


@dataclass
class Counters:
    audio_seconds: float = 0
    skipped_seconds: float = 0
    busy_seconds: float = 0
    restarts: float = 0
    loops: float = 0


class Recogniser:
    def __init__(self, settings: SpeechSettings) -> None:
        self.counters = Counters()
        self.process: asyncio.subprocess.Process | None = None
        self._settings = settings
        self._state: State = "idle"
        self._streams: list[Stream] = []
        self._numbers = itertools.count()
        self._finished: list[int] = []
        self._work = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._patience = PATIENCE
        self._asked_at: float | None = None
        self._suspect: Stream | None = None
        self._trouble, self._trouble_until = "", 0.0

    def open(self, lang: str, terms: Callable[[], Sequence[str]] = tuple) -> Stream:
        stream = Stream(next(self._numbers), lang, terms, self._work.set)
        self._sweep()
        if len(self._streams) >= MOST_STREAMS:
            stream.close(Error("too_many_streams", f"the recogniser takes at most {MOST_STREAMS} streams at once"))
            return stream
        self._streams.append(stream)
        if self._task is None or self._task.done():
            self._state = "loading"
            self._task = asyncio.create_task(self._supervise(), name="recogniser")
        return stream

    async def close(self) -> None:
        for stream in self._streams:
            stream.close()
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._state = "idle"

    @property
    def lag(self) -> float:
        return max((stream.lag for stream in self._streams if not stream.closed), default=0.0)

    @property
    def state(self) -> State:
        return "behind" if self._state == "ready" and self.lag > BEHIND else self._state

    @property
    def problem(self) -> str | None:
        """What a health check should say. It is public, so it names no paths."""
        now = time.monotonic()
        if self._asked_at is not None and now - self._asked_at > self._patience / 2:
            return "the recogniser is not answering"
        if self._state in ("restarting", "failed") or now < self._trouble_until:
            return self._trouble
        if self.lag <= BEHIND:
            return None
        return (
            "the speech model is still loading"
            if self._state == "loading"
            else f"recognition is {self.lag:.0f} s behind"
        )

    async def _supervise(self) -> None:
        failed_loads = 0
        try:
            while True:
                fault = await self._run_worker()
                failed_loads = 0 if self._state == "ready" else failed_loads + 1
                if failed_loads == MOST_FAILED_LOADS:
                    raise InputError(f"the recogniser {fault} while loading the model '{self._settings.model}'")
                self._state = "restarting"
                self.counters.restarts += 1
                self._note(f"the recogniser {fault} and is being restarted")
                for stream in self._streams:
                    stream.rewind()
        except (InputError, OSError) as error:
            # The next stream to open tries again.
            self._state = "failed"
            log.warning("%s", error)
            self._note("the speech model could not be loaded")
            for stream in self._streams:
                stream.close(Error("model_unavailable", str(error)))

    async def _run_worker(self) -> str:
        """Serve the streams until the process fails, and return how it did."""
        self._finished = []
        self.process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "tsuzume.speech.worker", msgspec.json.encode(self._settings).decode()),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # NumPy's own threads would only spin.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        try:
            await self._load(process)
            while process.returncode is None:
                self._work.clear()
                self._sweep()
                if not any([await self._serve(process, stream) for stream in list(self._streams)]):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._work.wait(), timeout=1)
        except TimeoutError:
            self._patience = min(2 * self._patience, LONGEST_PATIENCE)
            return "hung"
        except (EOFError, ConnectionError, msgspec.DecodeError):
            pass
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        return "crashed"

    async def _load(self, process: asyncio.subprocess.Process) -> None:
        first = self._state == "loading"
        # A first load may be a long download.
        async with asyncio.timeout(None if first else LONGEST_PATIENCE):
            if refusal := (await _exchange(process, None)).refusal:
                raise InputError(refusal)
        if first:
            for stream in self._streams:
                stream.forgive_lag()
        self._state = "ready"

    async def _serve(self, process: asyncio.subprocess.Process, stream: Stream) -> bool:
        """Give the stream its turn, and return whether it had use for it."""
        if stream.lag > LONGEST_LAG:
            self._count_skip(stream.skip_backlog())
        if (request := stream.next_request(self._finished)) is None:
            return False
        self._finished = []
        self._asked_at = asked_at = time.monotonic()
        try:
            async with asyncio.timeout(self._patience):
                reply = await _exchange(process, request)
        except Exception:
            if self._suspect is stream:
                self._count_skip(stream.skip_sent())
            self._suspect = stream
            raise
        finally:
            self._asked_at = None
        took = time.monotonic() - asked_at
        if self._suspect is stream:
            self._suspect = None
        self._patience = min(max(PATIENCE, 4 * took, 0.95 * self._patience), LONGEST_PATIENCE)
        self.counters.busy_seconds += took
        self.counters.audio_seconds += len(request.pcm) / BYTES_PER_SECOND
        self.counters.loops += reply.loops
        if reply.refusal:
            stream.close(Error("model_unavailable", reply.refusal))
        else:
            stream.take(reply, request.flush)
        return True

    def _sweep(self) -> None:
        self._finished += [stream.number for stream in self._streams if stream.closed]
        self._streams = [stream for stream in self._streams if not stream.closed]

    def _count_skip(self, seconds: float) -> None:
        if seconds:
            self.counters.skipped_seconds += seconds
            self._note(f"recognition skipped {seconds:.0f} s of sound")

    def _note(self, trouble: str) -> None:
        log.warning("%s", trouble)
        self._trouble, self._trouble_until = trouble, time.monotonic() + TROUBLE_SHOWS


async def _exchange(process: asyncio.subprocess.Process, request: Hear | None) -> Reply:
    assert process.stdin and process.stdout
    if request:
        if process.stdin.is_closing():
            raise BrokenPipeError
        process.stdin.write(framed(request))
    return msgspec.msgpack.decode(await read_frame(process.stdout), type=Reply)
