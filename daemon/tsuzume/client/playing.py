"""Gives out a recording's words or sound at the pace at which they were spoken."""

import asyncio
import math
import threading
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from msgspec.structs import replace

from tsuzume.messages import Flush, Utterance
from tsuzume.speech.settings import BYTES_PER_SECOND

READ_AHEAD = 600  # items; a minute of sound, which a microphone may need while the daemon is away
NEW_RECORDING = 30.0  # seconds by which times must go back to be another recording's, and not an overlap
WATCHABLE = 4.0  # the greatest speed at which drafts are of use

T = TypeVar("T")


async def read_in_thread(items: Iterable[T]) -> AsyncIterator[T]:
    """Read a source that blocks. Unlike an executor's, this thread cannot keep the program from ending."""
    loop, room = asyncio.get_running_loop(), threading.Semaphore(READ_AHEAD)
    queue: asyncio.Queue[tuple[T] | Exception | None] = asyncio.Queue()

    def read() -> None:
        ending = None
        try:
            for item in items:
                room.acquire()
                loop.call_soon_threadsafe(queue.put_nowait, (item,))
        except Exception as error:
            ending = error
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(queue.put_nowait, ending)

    threading.Thread(target=read, daemon=True).start()
    while isinstance(entry := await queue.get(), tuple):
        room.release()
        yield entry[0]
    if entry:
        raise entry


def with_times(events: Iterable[Utterance | Flush], lang: str) -> Iterator[Utterance | Flush]:
    """Text with no times is taken as spoken without a break at the language's usual rate, as `condense` takes it."""
    reached = 0.0
    for event in events:
        pieces: Iterable[Utterance | Flush] = [event]
        if isinstance(event, Utterance) and event.start is None and event.end is None:
            from tsuzume.languages.pack import load_language
            from tsuzume.live.recorded import timed

            pieces = timed(event, reached, load_language(lang))
        for piece in pieces:
            if isinstance(piece, Utterance):
                reached = max(reached, piece.end or 0.0)
            yield piece


async def spoken(events: AsyncIterable[Utterance | Flush], speed: float) -> AsyncIterator[Utterance | Flush]:
    """Each utterance as it ends, the first at once. Timed words come before their utterance, as partials."""
    origin, reached = 0.0, math.inf
    async for event in events:
        if isinstance(event, Flush) or speed == math.inf:
            yield event
            continue
        for utterance in (*(_partials(event) if speed <= WATCHABLE else ()), event):
            end = utterance.end or utterance.start or 0.0
            if end < reached - NEW_RECORDING:
                origin = monotonic() - end / speed
            reached = end
            await _until(origin + end / speed)
            yield utterance


async def sounded(chunks: AsyncIterable[bytes], speed: float) -> AsyncIterator[bytes]:
    due = None
    async for chunk in chunks:
        due = due or monotonic()
        await _until(due)
        due += len(chunk) / BYTES_PER_SECOND / speed
        yield chunk


def _partials(utterance: Utterance) -> Iterator[Utterance]:
    """At most five for each second of speech."""
    said, last = 0, utterance.start or 0.0
    for word in utterance.words[:-1]:
        found = utterance.text.find(word.word, said, said + len(word.word) + 8)
        if found < 0:
            continue
        said = found + len(word.word)
        if word.end is not None and last + 0.2 <= word.end < (utterance.end or 0.0):
            last = word.end
            yield replace(utterance, text=utterance.text[:said], id=None, final=False, end=word.end, words=[])


async def _until(moment: float) -> None:
    if (wait := moment - monotonic()) > 0:
        await asyncio.sleep(wait)
