"""What the dialects share: joining a recogniser's words into text, and cutting a long result into utterances."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import msgspec

from tsuzume.plugin_api import DecodeError, RecognisedWord, Utterance

PAUSE_SECONDS = 0.7
LONGEST_WORDS = 80
SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")
UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f\U00020000-\U0003ffff"

_NEEDLESS_SPACE = re.compile(rf" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]|[.,?!:;%](?!\w)))")
_OPENING = "\"'“‘(「『（¿¡$£€¥"


class Fields(msgspec.Struct, gc=False):
    """Part of a recogniser's message. None is in a cycle, and a long result has enough to keep the collector busy."""


def join(pieces: Iterable[str]) -> str:
    """Running text: spaces between words, but none beside Japanese or before punctuation."""
    return _NEEDLESS_SPACE.sub("", " ".join(pieces).strip())


def label(speaker: str | int | None, *unknown: str) -> str | None:
    return None if speaker is None or speaker in unknown else str(speaker)


def foreign(maker: str, field: str) -> DecodeError:
    return DecodeError(f"not a message from {maker}: it has no `{field}`")


def failure(maker: str, reason: object) -> DecodeError:
    return DecodeError(f"{maker} reported an error: {reason!r:.300}", "recogniser_error")


def turns(whole: Utterance, speakers: Sequence[str | None] = ()) -> Iterator[Utterance]:
    """A result cut where the speaker changes and, if it is long, at sentence ends and pauses.

    `speakers` has one entry for each word. The result's own text is what is cut, so none of it is lost or respelled.
    """
    words = whole.words
    whole.text = whole.text or join(word.word for word in words)
    named = [speaker for speaker, _ in groupby(filter(None, speakers))]
    speaker = named[0] if named else whole.speaker
    if not whole.final or (len(named) <= 1 and len(words) <= LONGEST_WORDS):
        yield msgspec.structs.replace(whole, speaker=speaker)
        return

    def piece(last: int, end: int) -> Utterance:
        name = f"{whole.id}+{first}" if whole.id is not None and first else whole.id
        text = whole.text[begin:end].strip()
        return Utterance(text, name, speaker=speaker, confidence=whole.confidence, words=words[first:last])

    first = begin = 0
    for index, offset in _offsets(whole.text, words):
        speaking = (speakers[index] if speakers else None) or speaker
        full = index - first >= LONGEST_WORDS
        if index > first and (speaking != speaker or full or _breaks(whole.text, offset, words, index)):
            while offset > begin and whole.text[offset - 1] in _OPENING:
                offset -= 1
            yield piece(index, offset)
            first, begin = index, offset
        speaker = speaking
    yield piece(len(words), len(whole.text))


def _breaks(text: str, offset: int, words: list[RecognisedWord], index: int) -> bool:
    start, end = words[index].start, words[index - 1].end
    if start is not None and end is not None and start - end >= PAUSE_SECONDS:
        return True
    return text.endswith((". ", "? ", "! ", "。", "？", "！"), 0, offset)


def _offsets(text: str, words: list[RecognisedWord]) -> Iterator[tuple[int, int]]:
    """The index of each word that is found in the text, and where. The text may add punctuation and capitals."""
    folded = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    position, reach = 0, 8
    for index, word in enumerate(words):
        spelling = word.word.strip().lower()
        offset = folded.find(spelling, position, position + reach + len(spelling)) if spelling else -1
        if offset < 0 or (offset > position and _is_latin(folded[offset - 1]) and _is_latin(spelling[0])):
            reach = min(reach + len(spelling) + 8, 400)  # spelled otherwise: the next word lies further on
            continue
        yield index, offset
        position, reach = offset + len(spelling), 8


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def interleave(channels: Sequence[tuple[object, Iterable[Utterance]]]) -> Iterable[Utterance]:
    """Audio channels that were recognised one by one, as one conversation. A channel stands in for a speaker."""
    if len({channel for channel, _ in channels}) <= 1:
        return (utterance for _, utterances in channels for utterance in utterances)
    timeline: list[tuple[float, Utterance]] = []
    heard_on: dict[tuple[float, str], object] = {}
    for channel, utterances in channels:
        start = 0.0
        for utterance in utterances:
            times = [utterance.start, *(word.start for word in utterance.words[:1]), start]
            start = next(time for time in times if time is not None)
            # A stereo recording of one microphone says everything twice at once.
            if heard_on.setdefault((start, utterance.text), channel) == channel:
                utterance.speaker = utterance.speaker or f"channel {channel}"
                timeline.append((start, utterance))
    return [utterance for _, utterance in sorted(timeline, key=lambda entry: entry[0])]
