"""Whisper's JSON, as OpenAI, faster-whisper, WhisperX, whisper-timestamped and WhisperLive write it."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from tsuzume.plugin_api import Event, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, label, turns


class Word(Fields):
    word: str | None = None
    text: str | None = None
    start: float | None = None
    end: float | None = None
    probability: float | None = None
    score: float | None = None
    confidence: float | None = None
    speaker: str | int | None = None


class Segment(Fields):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    avg_logprob: float | None = None
    confidence: float | None = None
    speaker: str | int | None = None
    words: list[Word] | None = None
    completed: bool | None = None


class Result(Segment):
    """A whole result, or one segment by itself."""

    segments: list[Segment] | None = None
    error: object = None


class Update(Fields):
    uid: str | None = None
    segments: list[Segment] | None = None
    status: str | None = None
    message: object = None


class Whisper(JsonDialect[Result]):
    shape = Result
    priority = -1  # others have `segments` too

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        telling = {"segments", "word_segments", "avg_logprob", "no_speech_prob", "probability", "task"}
        return bool(sample.keys & telling) and bool(sample.keys & {"text", "segments"})

    def convert(self, message: Result) -> Iterator[Event]:
        if message.error:
            raise failure("Whisper", message.error)
        if message.segments is None and message.text is None:
            raise foreign("Whisper", "segments")
        if message.segments and message.words:
            _share_out(message.words, message.segments)
        for segment in message.segments or [message]:
            yield from _utterances(segment)


class WhisperLive(JsonDialect[Update]):
    """Each update repeats the last few segments, so those already passed on are known by their times."""

    shape = Update

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._session: str | None = None
        self._settled = (-1.0, -1.0)
        self._unsettled: list[Segment] = []

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return {"segments", "completed"} <= sample.keys or (
            "uid" in sample.keys and bool(sample.keys & {"segments", "backend", "status"})
        )

    def convert(self, message: Update) -> Iterator[Event]:
        if message.status == "ERROR":
            raise failure("WhisperLive", message.message)
        if message == Update():
            raise foreign("WhisperLive", "segments")
        if not message.segments:
            return
        if message.uid != self._session:
            self._session, self._settled = message.uid, (-1.0, -1.0)
        self._unsettled = []
        for segment in message.segments:
            if segment.start is None or segment.end is None:
                raise foreign("WhisperLive", "segments[].start` or `end")
            if (segment.start, segment.end) <= self._settled:
                continue
            # Old servers have no `completed`: there, only the last segment may change.
            if segment.completed or (segment.completed is None and segment is not message.segments[-1]):
                self._settled = (segment.start, segment.end)
                yield from _utterances(segment, message.uid and f"{message.uid}@{segment.start}-{segment.end}")
            else:
                self._unsettled.append(segment)
        if self._unsettled:
            text = "".join(segment.text or "" for segment in self._unsettled).strip()
            yield Utterance(text, final=False, start=self._unsettled[0].start, end=self._unsettled[-1].end)

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        yield from super().read(lines)
        for segment in self._unsettled:  # the server never completes a recording's last segment
            yield from _utterances(segment)


def _share_out(words: list[Word], segments: list[Segment]) -> None:
    """OpenAI's API lists the words apart from the segments."""
    starts = [segment.start or 0 for segment in segments]
    for segment in segments:
        segment.words = []
    for word in words:
        middle = ((word.start or 0) + (word.end or 0)) / 2
        owned = segments[max(bisect_right(starts, middle) - 1, 0)].words
        assert owned is not None
        owned.append(word)


def _utterances(segment: Segment, name: str | None = None) -> Iterable[Utterance]:
    words = [_word(word) for word in segment.words or ()]
    confidence = segment.confidence
    if confidence is None and segment.avg_logprob is not None and segment.avg_logprob <= 0:
        confidence = math.exp(segment.avg_logprob)
    text = (segment.text or "").strip()
    whole = Utterance(text, name, True, segment.start, segment.end, label(segment.speaker), confidence, words=words)
    # WhisperX labels words too, but less steadily than segments.
    return turns(whole, () if whole.speaker else [label(word.speaker) for word in segment.words or ()])


def _word(word: Word) -> RecognisedWord:
    confidence = word.probability
    if confidence is None:
        confidence = word.confidence if word.score is None else word.score
    start, end = word.start, word.end
    # WhisperX writes NaN for what it cannot align, such as numerals; Whisper sometimes ends a word before it starts.
    if start is None or end is None or start != start or end != end:
        start = end = None
    elif end < start:
        end = start
    spelling = (word.word or word.text or "").strip()
    return RecognisedWord(spelling, start, end, confidence if confidence == confidence else None)
