"""An output's queue. It holds numbers, not words: each attempt reads the event as it stands then."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from tsuzume import subtitles
from tsuzume.errors import InputError
from tsuzume.live.events import Event
from tsuzume.messages import Caption, Correction, Cue, Retraction
from tsuzume.plugin_api import Delivery
from tsuzume.server.channels.outbox import Update
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.isolation.guests import Send, Settle
from tsuzume.server.outputs.plans import Plan

AMENDMENT_DELAY = 60.0  # a wrong caption is worth putting right for longer than a caption is worth showing
LATE = 10.0
MARK_SECONDS = 2.0
REMEMBERED = 200


@dataclass
class _Line:
    """One channel's part of the queue: the events after `sent`, up to `head`."""

    sent: int
    head: int
    aired: deque[tuple[int, float, float]]  # of the latest: seq, monotonic time, Unix time
    shown: dict[int, int | None] = field(default_factory=dict)  # a hash of each caption's words there; None: in doubt
    unsettled: bool = False

    def note(self, caption: int, words: str | None) -> None:
        self.shown[caption] = None if words is None else hash(words)
        if len(self.shown) > REMEMBERED:
            del self.shown[next(iter(self.shown))]


class Backlog:
    """With a `max_delay`, the oldest events give way. Without, the journal is the queue, and none does."""

    def __init__(self, plan: Plan, channels: Channels, dropped: Callable[[str, int], None]) -> None:
        self._plan, self._channels, self._dropped = plan, channels, dropped
        self._lines: dict[str, _Line] = {}
        self._turns: dict[str, None] = {}  # the channels with work, in order
        self._chores: list[str] = []  # those to settle when there is nothing else to do

    @property
    def busy(self) -> bool:
        return bool(self._turns)

    @property
    def waiting(self) -> int:
        return sum(self._lines[channel].head - self._lines[channel].sent for channel in self._turns)

    @property
    def positions(self) -> dict[str, int]:
        return {channel: line.sent for channel, line in self._lines.items()}

    def concerns(self, channel: str) -> bool:
        return self._plan.load.channel in (None, channel)

    def resume(self, channel: str, sent: int, head: int) -> None:
        line = self._line(channel, sent)
        line.sent, line.head = min(sent, line.sent), max(head, line.head)

    def notice(self, update: Update) -> None:
        channel, events = update.feed.name, update.events
        if events:
            before = events[0].seq - 1
            line = self._line(channel, before)
            if before < line.head:
                # The channel's numbers have begun again.
                line.sent = min(line.sent, before)
                line.aired.clear()
                line.shown.clear()
            line.head = events[-1].seq
            line.aired.extend((event.seq, time.monotonic(), time.time()) for event in events)
            if self._plan.max_delay is not None:
                self._skip(line, line.head - self._plan.queue, "overflow")
        if self._plan.traits.settles:
            self._line(channel, update.feed.seq).unsettled = True

    def resettle(self) -> None:
        """Have every channel's latest caption handed over again."""
        self._chores = list(self._lines) if self._plan.traits.settles else []

    async def first(self) -> Send | Settle | None:
        """What to do next. Channels take turns, and each one's event stays first until `done`, or until too old."""
        while self._turns:
            channel = next(iter(self._turns))
            line = self._lines[channel]
            del self._turns[channel]
            if line.sent < line.head or line.unsettled:
                self._turns[channel] = None
            if line.sent < line.head:
                if delivery := await self._delivery(channel, line):
                    return Send(delivery)
            elif line.unsettled:
                line.unsettled = False
                return Settle(channel, await self._latest(channel))
        while self._chores:
            channel = self._chores.pop()
            with suppress(InputError):
                return Settle(channel, await self._latest(channel))
        return None

    def doubt(self, delivery: Delivery) -> None:
        """An attempt failed, but its words may be on the screen: any later change to them must be marked."""
        self._lines[delivery.channel].note(_subject(delivery.message), None)

    def done(self, delivery: Delivery, taken: bool) -> None:
        line, message = self._lines[delivery.channel], delivery.message
        if line.sent == message.seq - 1:
            line.sent = message.seq
        if (subject := _subject(message)) == message.seq:
            if subject not in line.shown:
                line.note(subject, _words(message) if taken else "")
        elif taken:
            line.note(subject, _words(message))

    def _line(self, channel: str, sent: int) -> _Line:
        self._turns[channel] = None
        return self._lines.setdefault(channel, _Line(sent, sent, deque(maxlen=self._plan.queue)))

    async def _delivery(self, channel: str, line: _Line) -> Delivery | None:
        sent = line.sent
        async with self._channels.feed(channel) as feed:
            event = await self._after(feed, sent)
        if sent != line.sent:
            return None
        if event is None or event.seq > sent + 1:
            self._skip(line, min(event.seq - 1, line.head) if event else line.head, "expired")
            return None
        aired, at = next(((aired, at) for seq, aired, at in line.aired if seq == event.seq), (None, time.time()))
        waited, limit = float("inf") if aired is None else time.monotonic() - aired, self._plan.max_delay
        if limit is not None and waited > (limit if event.target in (None, event.seq) else max(limit, AMENDMENT_DELAY)):
            self._skip(line, event.seq, "stale")
            return None
        message = replace(event.at(self._plan.load.level), replayed=waited > LATE)
        text = _appended(message, line)
        return Delivery(channel, feed.epoch, message, at, text, _cues(message, text))

    async def _after(self, feed: Feed, seq: int) -> Event | None:
        """A journal that cannot be read is an error here, where a viewer's replay would skip what it holds."""
        forgotten = feed.seq - len(feed.recent)
        if feed.history and seq < forgotten and (events := await feed.history.after(feed.name, seq, seq + 1)):
            return events[0]
        return next(iter(await feed.after(seq)), None)

    async def _latest(self, channel: str) -> Caption | None:
        """An unarchived channel's words are kept nowhere."""
        async with self._channels.feed(channel) as feed:
            for event in reversed(feed.recent if feed.history else ()):
                message = event.at(self._plan.load.level)
                if event.target == event.seq:
                    break
                if event.target is None and isinstance(message, Caption) and message.text:
                    return message
        return None

    def _skip(self, line: _Line, to: int, reason: str) -> None:
        if to > line.sent:
            self._dropped(reason, to - line.sent)
            for seq in range(max(line.sent, to - REMEMBERED) + 1, to + 1):
                if seq not in line.shown:
                    line.note(seq, "")
            line.sent = to


def _subject(message: Caption | Retraction) -> int:
    return message.target if isinstance(message, Correction | Retraction) else message.seq


def _words(message: Caption | Retraction) -> str:
    return message.text if isinstance(message, Caption) else ""


def _appended(message: Caption | Retraction, line: _Line) -> str:
    """A mark for words that were never shown would seem to be about the line before."""
    subject, words = _subject(message), _words(message)
    if subject == message.seq:
        return (words and subtitles.appended(message)) or ""
    if line.shown.get(subject) == hash(words):
        return ""
    return subtitles.appended(message if words else Retraction(message.seq, subject)) or ""


def _cues(message: Caption | Retraction, line: str) -> list[Cue]:
    if not line:
        return []
    if isinstance(message, Retraction) or not message.cues:
        return [Cue([line], 0.0, MARK_SECONDS)]
    if not isinstance(message, Correction):
        return [Cue(cue.lines, cue.start - message.now, cue.end - message.now) for cue in message.cues]
    first, *rest = [
        Cue(cue.lines, cue.start - message.cues[0].start, cue.end - message.cues[0].start) for cue in message.cues
    ]
    return [replace(first, lines=[f"-- {first.lines[0]}", *first.lines[1:]]), *rest]
