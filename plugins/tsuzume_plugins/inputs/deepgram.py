"""Deepgram: live results, Flux turns and pre-recorded results."""

from collections.abc import Iterator

from tsuzume.plugin_api import Event, Flush, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, interleave, label, turns


class Word(Fields):
    word: str
    punctuated_word: str | None = None
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: int | str | None = None


class Alternative(Fields):
    transcript: str | None = None
    confidence: float | None = None
    words: list[Word] | None = None


class Channel(Fields):
    alternatives: list[Alternative] | None = None


class Recording(Fields):
    channels: list[Channel] | None = None


class Message(Alternative):
    type: str | None = None
    channel: Channel | list[int] | None = None
    channel_index: list[int] | None = None
    start: float | None = None
    duration: float | None = None
    is_final: bool | None = None
    speech_final: bool | None = None
    event: str | None = None
    audio_window_start: float | None = None
    audio_window_end: float | None = None
    results: Recording | None = None
    description: str | None = None
    err_msg: str | None = None


class Deepgram(JsonDialect[Message]):
    shape = Message

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        keys = sample.keys
        return bool(keys & {"transaction_key", "speech_final", "punctuated_word", "turn_index", "err_msg"}) or (
            {"alternatives", "transcript"} <= keys and bool(keys & {"channel", "channels"})
        )

    def convert(self, message: Message) -> Iterator[Event]:
        if message.err_msg or message.type == "Error":
            raise failure("Deepgram", message.err_msg or message.description)
        if message.results:
            best = [channel.alternatives[0] for channel in message.results.channels or () if channel.alternatives]
            yield from interleave([(number, _utterances(heard)) for number, heard in enumerate(best)])
        elif isinstance(message.channel, Channel):
            start = message.start
            end = None if start is None or message.duration is None else start + message.duration
            number, channels = [*(message.channel_index or []), 0, 0][:2]
            for heard in (message.channel.alternatives or [])[:1]:
                for utterance in _utterances(heard, message.is_final is not False, start, end):
                    utterance.speaker = utterance.speaker or (f"channel {number}" if channels > 1 else None)
                    yield utterance
        elif message.type == "TurnInfo":
            final = message.event == "EndOfTurn"
            yield from _utterances(message, final, message.audio_window_start, message.audio_window_end)
        elif message.type in (None, "Results"):
            raise foreign("Deepgram", "channel` or `results")
        if message.speech_final or message.type == "UtteranceEnd" or message.event == "EndOfTurn":
            yield Flush()


def _utterances(
    heard: Alternative, final: bool = True, start: float | None = None, end: float | None = None
) -> Iterator[Utterance]:
    words = [RecognisedWord(w.punctuated_word or w.word, w.start, w.end, w.confidence) for w in heard.words or ()]
    if words and words[0].start is not None:
        start = end = None  # the stretch of audio includes silence; the words say when speech was
    whole = Utterance(heard.transcript or "", None, final, start, end, None, heard.confidence, words=words)
    return turns(whole, [label(word.speaker) for word in heard.words or ()])
