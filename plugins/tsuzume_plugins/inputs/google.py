"""Google Speech-to-Text v1 and v2: streaming responses, batch results and finished operations."""

import re
from collections.abc import Iterator
from typing import TypeVar

from tsuzume.plugin_api import DecodeError, Event, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, interleave, turns

Parsed = TypeVar("Parsed")
_SNAKE_KEY = re.compile(r'"([a-z]+(?:_[a-z]+)+)"(?=\s*:)')


class Duration(Fields):
    seconds: int | None = None
    nanos: int | None = None


Time = str | float | Duration | None
Span = tuple[float | None, float | None]


class Word(Fields, rename="camel"):
    word: str | None = None
    start_time: Time = None
    end_time: Time = None
    start_offset: Time = None
    end_offset: Time = None
    confidence: float | None = None
    speaker_label: str | None = None
    speaker_tag: int | None = None


class Alternative(Fields):
    transcript: str | None = None
    confidence: float | None = None
    words: list[Word] | None = None


class Result(Fields, rename="camel"):
    alternatives: list[Alternative] | None = None
    is_final: bool | None = None
    stability: float | None = None
    result_end_time: Time = None
    result_end_offset: Time = None
    channel_tag: int | None = None


class Status(Fields):
    message: str | None = None


class Response(Fields, rename="camel"):
    """A response, or one of the wrappers that operations and v2 batches put round it."""

    results: "list[Result] | dict[str, Response] | None" = None
    response: "Response | None" = None
    inline_result: "Response | None" = None
    transcript: "Response | None" = None
    error: Status | None = None
    speech_event_type: str | int | None = None
    total_billed_time: Time = None
    metadata: object = None


class Google(JsonDialect[Response]):
    shape = Response

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._is_saved_batch = bool(sample.text) and not sample.keys & {"isFinal", "is_final", "stability"}
        self._settled: dict[int | None, float] = {}  # for each channel, the end of its last final word

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        keys = sample.keys
        others = {"channel", "channels", "transcripts", "content", "transaction_key"}
        return "speechEventType" in keys or ({"results", "alternatives"} <= keys and not keys & others)

    def parse(self, document: str, shape: type[Parsed]) -> Parsed:
        """Protocol buffers' JSON may spell its keys either way."""
        if "_" in document:
            document = _SNAKE_KEY.sub(lambda key: re.sub("_(.)", lambda part: part[1].upper(), key[0]), document)
        return super().parse(document, shape)

    def convert(self, message: Response, wrapped: bool = False) -> Iterator[Event]:
        if message.error and message.error.message:
            raise failure("Google", message.error.message)
        if inner := message.response or message.inline_result or message.transcript:
            yield from self.convert(inner, wrapped=True)
        elif isinstance(message.results, dict):
            for recording in message.results.values():
                self._settled.clear()
                yield from self.convert(recording, wrapped=True)
        elif message.results:
            yield from self._results(message.results, wrapped or self._is_saved_batch)
        elif message == Response() and not wrapped:
            raise foreign("Google Speech-to-Text", "results")

    def _results(self, results: list[Result], batch: bool) -> Iterator[Event]:
        heard = [(result, result.alternatives[0]) for result in results if result.alternatives]
        # v1 names speakers in a last result that repeats every word.
        last = (heard[-1][1].words or []) if heard else []
        speakers = {_span(word): speaker for word in last if (speaker := _speaker(word))}
        finals, interim = [], []
        for result, best in heard:
            # A false `isFinal` is left out, but only finals have a confidence and only interim results a stability.
            unmarked = result.is_final is None and not result.stability and (batch or best.confidence)
            if not (result.is_final or unmarked):
                interim.append(best.transcript or "")
            elif best.transcript or len(heard) == 1:
                finals.append((result.channel_tag, self._final(result, best, speakers)))
        yield from interleave(finals)
        if interim:
            yield Utterance("".join(interim).strip(), final=False)

    def _final(self, result: Result, best: Alternative, speakers: dict[Span, str]) -> Iterator[Utterance]:
        heard = [(word, _span(word)) for word in best.words or ()]
        settled = self._settled.get(result.channel_tag, 0)
        if speakers and heard and (heard[-1][1][1] or 0) > settled:  # a stream repeats every word since its start
            heard = [(word, span) for word, span in heard if span[1] is None or span[1] > settled]
        if heard:
            self._settled[result.channel_tag] = heard[-1][1][1] or 0
        # A Japanese word carries its readings after a bar, and a confidence of 0 means that there is none.
        words = [RecognisedWord(_spelling(word), *span, word.confidence or None) for word, span in heard]
        end = None if words else _seconds(result.result_end_time or result.result_end_offset)
        text = (best.transcript or "").strip()
        whole = Utterance(text, end=end, confidence=best.confidence or None, words=words)
        return turns(whole, [_speaker(word) or speakers.get(span) for word, span in heard] if speakers else ())


def _spelling(word: Word) -> str:
    return (word.word or "").partition("|")[0].lstrip("▁")


def _speaker(word: Word) -> str | None:
    return word.speaker_label or (str(word.speaker_tag) if word.speaker_tag else None)


def _span(word: Word) -> Span:
    end = _seconds(word.end_time or word.end_offset)
    start = _seconds(word.start_time or word.start_offset)
    return (0.0 if start is None and end is not None else start), end  # a zero is left out


def _seconds(time: Time) -> float | None:
    if isinstance(time, Duration):
        return (time.seconds or 0) + (time.nanos or 0) / 1e9
    try:
        return float(time.removesuffix("s")) if isinstance(time, str) else time
    except ValueError:
        raise DecodeError(f'a time such as `startTime` must look like "1.300s", not {time!r:.40}') from None
