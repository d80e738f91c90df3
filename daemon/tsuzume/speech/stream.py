"""One producer's sound as the daemon holds it: what waits for the recogniser, how late it is, and what came back."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence

from tsuzume.messages import Error, Flush, Utterance
from tsuzume.speech.protocol import Hear, Reply
from tsuzume.speech.settings import BYTES_PER_SECOND, LONGEST_BITE, SAMPLE_RATE

# A producer that is this far ahead of the recogniser is made to wait.
MOST_BYTES = 300 * BYTES_PER_SECOND
MOST_FLUSHES = 100
# When sound stops arriving for this many seconds, the words in hand are settled.
STALL = 2.0
_BITE_BYTES = LONGEST_BITE * BYTES_PER_SECOND
_LEAST_BYTES = BYTES_PER_SECOND // 20


class Stream:
    """Positions count bytes since the stream opened. Sound is kept until its words are settled, to outlast a crash."""

    def __init__(self, number: int, lang: str, terms: Callable[[], Sequence[str]], wake: Callable[[], None]) -> None:
        self.number, self.lang = number, lang
        self.closed = False
        self._terms, self._wake = terms, wake
        self._sound = bytearray()
        self._kept_from = self._sent_until = 0
        self._follows_on = False
        self._flushes: deque[tuple[int, bool]] = deque()  # where, and whether the producer asked for it
        self._ending = False
        self._due = 0.0
        self._room = asyncio.Event()
        self._stall: asyncio.TimerHandle | None = None
        self._events: asyncio.Queue[Utterance | Flush | Error | None] = asyncio.Queue()

    async def feed(self, pcm: bytes) -> None:
        await self._wait_for_room()
        if self.closed or self._ending:
            return
        if not self._waiting:
            self.forgive_lag()
        self._sound += pcm
        self._cancel_stall()
        self._stall = asyncio.get_running_loop().call_later(STALL, self._mark, False)
        self._wake()

    async def flush(self) -> None:
        """End the speech. A Flush follows its last words."""
        await self._wait_for_room()
        self._mark(asked=True)

    def end(self) -> None:
        """No more sound will come. Iteration stops after the last words."""
        self._ending = True
        self._mark(asked=False)

    def close(self, error: Error | None = None) -> None:
        """Stop at once, and drop what was not recognised."""
        if not self.closed:
            self.closed = True
            self._cancel_stall()
            if error:
                self._events.put_nowait(error)
            self._events.put_nowait(None)
            self._room.set()

    async def __aiter__(self) -> AsyncIterator[Utterance | Flush | Error]:
        while (event := await self._events.get()) is not None:
            yield event

    @property
    def lag(self) -> float:
        """Seconds by which waiting sound is late. Sound sent ahead of real time is not due until its time comes."""
        return max(time.monotonic() - self._due, 0.0) if self._waiting >= _LEAST_BYTES else 0.0

    def forgive_lag(self) -> None:
        self._due = time.monotonic()

    def next_request(self, forget: list[int]) -> Hear | None:
        """Take the next bite of sound, if there is enough to be worth sending."""
        stop = self._flushes[0][0] if self._flushes else self._end
        start, until = self._sent_until, min(stop, self._sent_until + _BITE_BYTES)
        flush = bool(self._flushes) and until == stop
        if self.closed or (until - start < _LEAST_BYTES and not flush):
            return None
        restart_at = None if self._follows_on else start / BYTES_PER_SECOND
        self._sent_until, self._follows_on = max(start, until), True
        self._due += (self._sent_until - start) / BYTES_PER_SECOND
        pcm = bytes(self._sound[start - self._kept_from : self._sent_until - self._kept_from])
        return Hear(self.number, self.lang, list(self._terms()), pcm, restart_at, flush, forget)

    def take(self, reply: Reply, flushed: bool) -> None:
        for utterance in reply.utterances:
            self._events.put_nowait(utterance)
        self._drop_before(self._sent_until if flushed else 2 * int(reply.done_until * SAMPLE_RATE))
        if flushed and self._flushes.popleft()[1]:
            self._events.put_nowait(Flush())
        if self._ending and not self._flushes:
            self.close()

    def rewind(self) -> None:
        """Send again whatever a lost recogniser had not settled."""
        self._due -= (self._sent_until - self._kept_from) / BYTES_PER_SECOND
        self._sent_until, self._follows_on = self._kept_from, False

    def skip_backlog(self) -> float:
        """Give up on all but the newest bite. Return the seconds lost."""
        if self._waiting <= _BITE_BYTES:
            return 0.0
        self.forgive_lag()
        return self._skip_to(self._end - _BITE_BYTES, "recognition cannot keep up; a smaller model is faster")

    def skip_sent(self) -> float:
        """Give up on the sound that the recogniser was working on. Return the seconds lost."""
        return self._skip_to(self._sent_until, "the recogniser failed on it twice")

    def _skip_to(self, position: int, reason: str) -> float:
        seconds = (position - self._kept_from) / BYTES_PER_SECOND
        self._sent_until, self._follows_on = position, False
        self._drop_before(position)
        self._events.put_nowait(Utterance("", final=False))
        self._events.put_nowait(Error("audio_skipped", f"{seconds:.1f} s of sound was not captioned: {reason}"))
        return seconds

    @property
    def _end(self) -> int:
        # A frame may stop halfway through a sample.
        return self._kept_from + len(self._sound) // 2 * 2

    @property
    def _waiting(self) -> int:
        return self._end - self._sent_until

    def _drop_before(self, position: int) -> None:
        count = max(min(position, self._sent_until) - self._kept_from, 0)
        del self._sound[:count]
        self._kept_from += count
        self._room.set()

    def _mark(self, asked: bool) -> None:
        self._cancel_stall()
        self._flushes.append((self._end, asked))
        self._wake()

    def _cancel_stall(self) -> None:
        if self._stall:
            self._stall.cancel()

    async def _wait_for_room(self) -> None:
        while not self.closed and (len(self._sound) >= MOST_BYTES or len(self._flushes) >= MOST_FLUSHES):
            self._cancel_stall()
            self._room.clear()
            await self._room.wait()
