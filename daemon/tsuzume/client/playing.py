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
LONG_FINAL = 10.0  # seconds; a batch recogniser's may hold minutes of speech, which no live one would keep back
SHORTEST_PART, BREATH = 2.0, 0.3  # seconds
_CLOSING_MARKS = ",.;:?!)”、。？！」』）"
_STOPS = ".?!。？！"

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
    """Text with no times is taken as spoken without a break at the language's usual rate, as `condense` takes it.

    A long final whose words have times comes in parts.
    """
    reached = 0.0
    for event in events:
        pieces: Iterable[Utterance | Flush] = [event]
        if isinstance(event, Utterance) and event.start is None and event.end is None:
            from tsuzume.languages.pack import load_language
            from tsuzume.live.recorded import timed

            pieces = timed(event, reached, load_language(lang))
        elif isinstance(event, Utterance) and event.final and (event.end or 0.0) - (event.start or 0.0) > LONG_FINAL:
            pieces = _parts(event)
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


def _word_ends(utterance: Utterance) -> Iterator[tuple[int, int, float]]:
    """For each timed word but the last: how many words and characters have been said with it, and by when."""
    said = 0
    for count, word in enumerate(utterance.words[:-1], 1):
        found = utterance.text.find(word.word, said, said + len(word.word) + 8)
        if found >= 0:
            said = found + len(word.word)
            if word.end is not None and word.end < (utterance.end or 0.0):
                yield count, said, word.end


def _partials(utterance: Utterance) -> Iterator[Utterance]:
    """At most five for each second of speech."""
    last = utterance.start or 0.0
    for _, said, end in _word_ends(utterance):
        if end >= last + 0.2:
            last = end
            yield replace(utterance, text=utterance.text[:said], id=None, final=False, end=end, words=[])


def _parts(utterance: Utterance) -> Iterator[Utterance]:
    """Cut at punctuation and pauses. The daemon joins the parts again, and decides where captions end."""
    text, words = utterance.text, utterance.words
    first, begin, start = 0, 0, utterance.start or 0.0
    for count, said, end in _word_ends(utterance):
        stop = len(text) - len(text[said:].lstrip(_CLOSING_MARKS))
        resumed = min(max(end, words[count].start or 0.0), utterance.end or end)
        # English is cut only at a space, since the daemon puts one between finals.
        apart = text[stop : stop + 1] == " " or not text[stop - 1].isascii()
        rests = end - start >= SHORTEST_PART and (text[stop - 1] in _CLOSING_MARKS or resumed - end >= BREATH)
        # However short, a sentence's end must not wait for the next one's words, and be read with them.
        if apart and (rests or (text[stop - 1] in _STOPS and not text[stop + 1 : stop + 2].islower())):
            yield replace(utterance, text=text[begin:stop].strip(), start=start, end=end, words=words[first:count])
            first, begin, start = count, stop, resumed
    yield replace(utterance, text=text[begin:].strip(), start=start, words=words[first:])


async def _until(moment: float) -> None:
    if (wait := moment - monotonic()) > 0:
        await asyncio.sleep(wait)
