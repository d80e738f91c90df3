"""AmiVoice: websocket packets (a letter, a space, a payload), and synchronous and asynchronous HTTP results."""

import re
from collections.abc import Iterable, Iterator

from tsuzume.plugin_api import Dialect, Event, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, turns

_PACKET = re.compile(r"([A-Za-z])(?: (.*)|\s*)", re.DOTALL)
_LOGGED_RESULT = re.compile(r'^[AU] \{\s*"', re.MULTILINE)
# Kept fillers are written %えー%. They hold only letters, which tells them from two percentages.
_FILLER = re.compile(r"%(?<![\d０-９]%)([ぁ-ヿa-z-]+)%")
_STILL_SPEAKING = re.compile(r"(?:\.\.\.|…)$")
_NOT_SPEECH = ("o", "<")  # codes for audio that gave no confident result


class Token(Fields):
    written: str
    starttime: float | None = None
    endtime: float | None = None
    confidence: float | None = None
    label: str | None = None


class Result(Fields):
    text: str | None = None
    tokens: list[Token] | None = None
    starttime: float | None = None
    endtime: float | None = None
    confidence: float | None = None


class Message(Fields):
    text: str | None = None
    results: list[Result] | None = None
    segments: "list[Message] | None" = None
    code: str | None = None
    message: str | None = None
    error_message: str | None = None


class AmiVoice(JsonDialect[Message]):
    shape = Message

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        return "utteranceid" in sample.keys or {"tokens", "written"} <= sample.keys or _is_packet_log(sample)

    def decode(self, frame: str) -> Iterable[Event]:
        packet = _PACKET.fullmatch(frame)
        if not packet:
            return super().decode(frame)
        kind, payload = packet[1], (packet[2] or "").strip()
        if kind in "spe" and payload:
            raise failure("AmiVoice", payload)
        return self.convert(self.parse(payload, Message), final=kind == "A") if kind in "AU" else ()

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        return super().read(lines) if self.sample.is_json else Dialect.read(self, lines)

    def convert(self, message: Message, final: bool = True) -> Iterator[Event]:
        if message.error_message or (message.code and message.code not in _NOT_SPEECH):
            raise failure("AmiVoice", message.error_message or message.message)
        if message == Message():
            raise foreign("AmiVoice", "results")
        for segment in message.segments or ():
            yield from self.convert(segment)
        if not message.segments:
            for result in (not message.code and message.results) or [Result(message.text)]:
                yield from _utterances(result, final)


def _is_packet_log(sample: Sample) -> bool:
    return bool(sample.lines and _PACKET.fullmatch(sample.lines[0]) and _LOGGED_RESULT.search(sample.text))


def _utterances(result: Result, final: bool) -> Iterator[Utterance]:
    tokens = result.tokens or []
    text = _spelling(result.text or "".join(token.written for token in tokens))
    if not final:  # a partial's tokens have no times, and it ends in dots that were not spoken
        return turns(Utterance(_STILL_SPEAKING.sub("", text), final=False))
    words = [RecognisedWord(_spelling(token.written), *_span(token), token.confidence) for token in tokens]
    whole = Utterance(text, None, True, *_span(result), None, result.confidence, words=words)
    return turns(whole, [token.label for token in tokens])


def _spelling(written: str) -> str:
    return _FILLER.sub(r"\1", written) if "%" in written else written


def _span(timed: Token | Result) -> tuple[float | None, float | None]:
    return timed.starttime and timed.starttime / 1000, timed.endtime and timed.endtime / 1000
