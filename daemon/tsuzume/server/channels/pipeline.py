"""Drives one channel's synchronous pipeline from the event loop, without letting it hold the loop up."""

import asyncio
import logging
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.errors import InputError
from tsuzume.journal.records import Rewrite, Saved
from tsuzume.live.channel import Channel
from tsuzume.live.events import Step
from tsuzume.live.settings import Settings
from tsuzume.live.snapshot import Snapshot
from tsuzume.live.vocabulary import vocabulary
from tsuzume.server.hosting.refusal import Refusal

# Characters. Less than this takes a few milliseconds, and a thread would cost more than it saves.
LONG = 300
SLOW_LOAD = 5.0

log = logging.getLogger(__name__)
Work = Callable[[Channel, float], Step]


@lru_cache(maxsize=1024)
def checksums(words: tuple[str, ...]) -> frozenset[int]:
    return frozenset(zlib.crc32(word.encode()) for word in words)


class Kept(msgspec.Struct):
    """A channel's state as the journal holds it."""

    snapshot: Snapshot
    masks: frozenset[int] = frozenset()  # checksums of the masks that its history has been through

    @classmethod
    def of(cls, saved: Saved) -> "Kept":
        try:
            return msgspec.msgpack.decode(saved.snapshot, type=cls)
        except msgspec.DecodeError:
            raise InputError("the channel's stored state cannot be read by this release") from None


class Workshop:
    """What all pipelines share: the languages' models, and threads for long sentences."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.threads = ThreadPoolExecutor(2, "long-sentences")
        self._loading = asyncio.Lock()
        self._loaded: set[str] = set()

    async def load(self, lang: str) -> None:
        if lang not in self._loaded:
            async with self._loading:
                notice = "still loading the %s models: the first use after an install compiles their code"
                reminder = asyncio.get_running_loop().call_later(SLOW_LOAD, log.info, notice, lang)
                try:
                    await asyncio.to_thread(load_condenser, lang, self.models)
                finally:
                    reminder.cancel()
            self._loaded.add(lang)


class Pipeline:
    """Calls must not overlap."""

    def __init__(self, workshop: Workshop, settings: Settings, snapshot: Snapshot, idle: float) -> None:
        self._workshop = workshop
        self.channel = Channel.restore(snapshot, settings, time.monotonic(), workshop.models, idle)
        self.snapshot = self.channel.snapshot()  # as of the last step that changed it
        self.busy_since: float | None = None
        self._snapshot_time = time.monotonic()

    @property
    def masks(self) -> frozenset[int]:
        return checksums((*self.channel.settings.masks, *self.snapshot.orders.masks))

    def masking(self) -> Rewrite:
        language = load_condenser(self.channel.settings.lang, self._workshop.models).language
        return vocabulary(language, (), tuple(self.channel.state().masks)).mask_event

    async def run(self, work: Work, size: int = 0) -> Step:
        """`size` is how many characters the work brings with it."""
        if size + sum(len(voice.speech.text) for voice in self.snapshot.voices) < LONG:
            return self._attempt(work, size)
        job = asyncio.get_running_loop().run_in_executor(self._workshop.threads, self._attempt, work, size)
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            # The thread cannot be stopped and its step must not be lost, so the cancellation is put off until after it.
            await asyncio.wait([job])
            if (task := asyncio.current_task()) and task.cancelling():
                task.uncancel()
                task.cancel()
            return job.result()

    def _attempt(self, work: Work, size: int) -> Step:
        self.busy_since = now = time.monotonic()
        try:
            step = work(self.channel, now)
        except InputError:
            raise
        except Exception:
            log.exception("the pipeline failed, and goes on from its last good state")
            # With no new words to blame, the waiting ones are at fault, and would fail again for ever.
            self.snapshot = self.snapshot if size else replace(self.snapshot, voices=[])
            settings, idle = self.channel.settings, now - self._snapshot_time
            self.channel = Channel.restore(self.snapshot, settings, now, self._workshop.models, idle)
            raise Refusal("internal_error", "this could not be captioned; the daemon's log has the place") from None
        finally:
            self.busy_since = None
        if step.changed or step.events:
            step.changed, self.snapshot, self._snapshot_time = True, self.channel.snapshot(), now
        return step
