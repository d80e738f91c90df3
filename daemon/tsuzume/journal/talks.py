"""Divides a channel's captions into talks."""

from collections.abc import Iterator
from dataclasses import dataclass

from tsuzume.journal.store import Reader
from tsuzume.messages import Caption

SILENCE = 600.0  # seconds; a longer one ends a talk
MOST_CAPTIONS = 12_000  # a channel that never falls silent is archived in parts


@dataclass
class TalkSpan:
    """A talk's first and last captions' `seq`, Unix times, and times on the channel's clock."""

    lang: str
    first: int
    began: float
    start: float
    last: int = 0
    ended: float = 0.0
    end: float = 0.0

    def captions(self, reader: Reader, channel: str) -> Iterator[Caption]:
        return (caption for _, caption in reader.captions(channel, since=self.first - 1, until=self.last))


class Talks:
    """One channel's talks. Each look reads only the events that are new."""

    def __init__(self, channel: str) -> None:
        self._channel = channel
        self._spans: list[TalkSpan] = []

    def look(self, reader: Reader) -> list[TalkSpan]:
        spans = self._spans
        while spans and not reader.page(self._channel, spans[0].first - 1, spans[0].last, size=1):
            del spans[0]  # it has expired
        for time, caption in reader.captions(self._channel, since=spans[-1].last if spans else 0):
            if not spans or _begins_anew(spans[-1], time, caption):
                spans.append(TalkSpan(caption.lang, caption.seq, time, caption.start))
            spans[-1].last, spans[-1].ended, spans[-1].end = caption.seq, time, caption.end
        return spans


def _begins_anew(span: TalkSpan, time: float, caption: Caption) -> bool:
    silent = max(time - span.ended, caption.start - span.end) > SILENCE
    return silent or caption.lang != span.lang or caption.seq - span.first >= MOST_CAPTIONS
