"""Runs a whole recording or text through a channel, as if it were live."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tsuzume.languages.pack import Language, load_language
from tsuzume.live.events import Event
from tsuzume.live.segmenter import Reading
from tsuzume.live.speech import Speech, Stamp
from tsuzume.live.vocabulary import vocabulary
from tsuzume.messages import Flush, Utterance

if TYPE_CHECKING:
    from tsuzume.live.channel import Channel


def play(channel: "Channel", source: Iterable[Utterance | Flush]) -> Iterator[Event]:
    """The channel's events. Text with no times is taken as spoken without a break, at the language's usual rate."""
    language = load_language(channel.settings.lang)
    reached = 0.0
    for item, following in pairwise(chain(source, [Flush()])):
        if isinstance(item, Flush):
            yield from channel.flush(0.0).events
            continue
        assert isinstance(item, Utterance)
        untimed = item.start is None and item.end is None
        pieces = list(timed(item, reached, language)) if untimed else [item]
        for piece in pieces:
            reached = max(reached, piece.end or 0.0)
            yield from channel.hear(piece, 0.0, closed=piece is pieces[-1] and isinstance(following, Flush)).events
    yield from channel.drain(0.0).events


def timed(utterance: Utterance, start: float, language: Language) -> Iterator[Utterance]:
    """A paragraph is heard a sentence at a time."""
    text = language.join([utterance.text])
    offsets = [0, len(text)]
    if not utterance.words and sum(map(text.count, "。.!?！？")) > (text[-1:] in "。.!?！？"):
        reading = Reading(Speech(text, (Stamp(len(text), 0.0, 0.0),)), language, vocabulary(language, (), ()))
        offsets = sorted({*offsets, *map(reading.offset, reading.full_stops())})
    for begin, stop in pairwise(offsets):
        end = start + language.length(text[begin:stop]) / language.breaks.speaking_rate
        yield replace(utterance, text=text[begin:stop], start=start, end=end)
        start = end
