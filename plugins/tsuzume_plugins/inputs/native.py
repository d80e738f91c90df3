"""tsuzume's own messages: the default on /ingest, and one to a line in .jsonl files."""

from collections.abc import Iterable

from tsuzume.plugin_api import DecodeError, Event, Flush, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, label


class Word(Fields):
    word: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Message(Fields):
    type: str | None = None
    text: str | None = None
    id: str | int | None = None
    final: bool | None = None
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None
    confidence: float | None = None
    ratio: float | None = None
    words: list[Word] | None = None


class Native(JsonDialect[Message]):
    shape = Message
    strict = True
    priority = -2  # nearly every recogniser has a `text` too

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return sample.is_json

    def convert(self, message: Message) -> Iterable[Event]:
        if message.type == "flush":
            return [Flush()]
        if message.type not in (None, "utterance"):
            raise DecodeError(f'unknown `type` {message.type[:40]!r}: use "flush", or leave it out', "unknown_type")
        if message.text is None:
            raise DecodeError("`text` is missing")
        utterance = Utterance(
            message.text,
            message.id,
            message.final is not False,
            message.start,
            message.end,
            label(message.speaker),
            message.confidence,
            message.ratio,
            [RecognisedWord(word.word, word.start, word.end, word.confidence) for word in message.words or ()],
        )
        return [utterance]
