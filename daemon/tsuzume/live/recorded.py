"""Runs a whole recording or text through a channel, as if it were live, and reads speech back from captions."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tsuzume.languages.pack import Language, load_language
from tsuzume.live.events import Event
from tsuzume.live.passage import SPEAKERS
from tsuzume.live.segmenter import Reading
from tsuzume.live.speech import Speech, Stamp
from tsuzume.live.vocabulary import vocabulary
from tsuzume.messages import Caption, Flush, Utterance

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
    while (deadline := channel.deadline) is not None:
        yield from channel.tick(deadline).events


def heard_in(caption: Caption) -> list[Utterance]:
    """What each speaker said in a caption. If they are several, they share its time by the length of their words."""
    names = (caption.speaker or "").split(SPEAKERS)
    texts = caption.verbatim.split(load_language(caption.lang).breaks.speaker_mark) if len(names) > 1 else []
    if len(texts) != len(names):
        return [Utterance(caption.verbatim, start=caption.start, end=caption.end, speaker=caption.speaker)]
    each = (caption.end - caption.start) / max(1, sum(map(len, texts)))
    edges = [round(caption.start + each * size, 3) for size in (0, *accumulate(map(len, texts)))]
    return [
        Utterance(text.strip(), start=start, end=end, speaker=name)
        for name, text, (start, end) in zip(names, texts, pairwise(edges), strict=True)
    ]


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
