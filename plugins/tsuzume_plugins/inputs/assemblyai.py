"""AssemblyAI: streaming turns, the older real-time transcripts, and batch transcripts."""

from collections.abc import Iterator

from tsuzume.plugin_api import Event, Flush, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, join, label, turns


class Word(Fields):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | int | None = None


class Message(Fields):
    type: str | None = None
    message_type: str | None = None
    status: str | None = None
    error: str | None = None
    text: str | None = None
    transcript: str | None = None
    confidence: float | None = None
    words: list[Word] | None = None
    turn_order: int | None = None
    end_of_turn: bool | None = None
    turn_is_formatted: bool | None = None
    speaker_label: str | None = None


class AssemblyAi(JsonDialect[Message]):
    """With `format_turns` a turn ends twice: bare, then punctuated. Nothing says so until it has happened once."""

    shape = Message

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._formats = False
        self._ended: int | None = None
        self._awaited: Message | None = None  # a bare ending whose punctuated twin is due

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        telling = {"acoustic_model", "audio_url", "audio_duration", "turn_order", "expires_at", "audio_start"}
        return bool(sample.keys & telling)

    def convert(self, message: Message) -> Iterator[Event]:
        if message.error:
            raise failure("AssemblyAI", message.error)
        if self._awaited and (
            message.type == "Termination" or message.turn_order not in (None, self._awaited.turn_order)
        ):
            yield from self._end(self._awaited)
        if message.type == "Begin":
            self._ended = None
        elif message.transcript is not None:
            yield from self._turn(message)
        elif message.text is not None:
            yield from _utterances(message, message.text, message.message_type != "PartialTranscript")
        elif message.status in ("queued", "processing"):
            raise failure("AssemblyAI", f"the transcript is still {message.status}")
        elif not (message.type or message.message_type or message.status):
            raise foreign("AssemblyAI", "text` or `transcript")

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        yield from super().read(lines)
        if self._awaited:
            yield from self._end(self._awaited)

    def _turn(self, turn: Message) -> Iterator[Event]:
        if turn.turn_order is not None and turn.turn_order == self._ended:
            self._formats = self._formats or bool(turn.turn_is_formatted)
        elif turn.end_of_turn and (turn.turn_is_formatted or not self._formats):
            yield from self._end(turn)
        else:
            self._awaited = turn if turn.end_of_turn else None
            # `transcript` stops short of the word that is still being heard.
            yield from _utterances(turn, join(word.text for word in turn.words or ()) or turn.transcript or "", False)

    def _end(self, turn: Message) -> Iterator[Event]:
        self._ended, self._awaited = turn.turn_order, None
        yield from _utterances(turn, turn.transcript or "", True)
        yield Flush()


def _utterances(message: Message, text: str, final: bool) -> Iterator[Utterance]:
    heard = message.words or ()
    words = [RecognisedWord(w.text, w.start and w.start / 1000, w.end and w.end / 1000, w.confidence) for w in heard]
    speaker = label(message.speaker_label, "UNKNOWN")
    whole = Utterance(text, final=final, speaker=speaker, confidence=message.confidence, words=words)
    return turns(whole, [label(word.speaker, "UNKNOWN") for word in heard])
