"""Vosk: the server's frames, and what its recogniser prints."""

from collections.abc import Iterable

from tsuzume.plugin_api import Event, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, foreign, join, turns

_UNKNOWN = ("[unk]", "<unk>", "<UNK>")


class Word(Fields):
    word: str
    start: float | None = None
    end: float | None = None
    conf: float | None = None


class Alternative(Fields):
    text: str | None = None
    result: list[Word] | None = None


class Result(Alternative):
    alternatives: list[Alternative] | None = None  # their `confidence` is a likelihood, not a probability
    partial: str | None = None
    partial_result: list[Word] | None = None


class Vosk(JsonDialect[Result]):
    shape = Result

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        keys = sample.keys
        own = {"partial", "partial_result", "text", "result", "alternatives", "confidence", "word", "start", "end"}
        return {"result", "conf"} <= keys or (keys <= own and bool(keys & {"partial", "result", "alternatives"}))

    def convert(self, message: Result) -> Iterable[Event]:
        best = message.alternatives[0] if message.alternatives else message
        final = best.text is not None
        text, words = (best.text, best.result) if final else (message.partial, message.partial_result)
        if text is None:
            raise foreign("Vosk", "text` or `partial")
        known = [RecognisedWord(w.word, w.start, w.end, w.conf) for w in words or () if w.word not in _UNKNOWN]
        return turns(Utterance(join(word for word in text.split() if word not in _UNKNOWN), final=final, words=known))
