"""Azure Speech: real-time hypotheses and phrases, batch transcription and fast transcription."""

from collections.abc import Iterator

from tsuzume.plugin_api import Event, Flush, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, interleave, label, turns

TICKS = 10_000_000  # in a second
_FAILURES = ("Error", "BadRequest", "Forbidden", "TooManyRequests")


class LiveWord(Fields, rename="pascal"):
    word: str
    offset: float | None = None
    duration: float | None = None
    confidence: float | None = None


class LiveCandidate(Fields, rename="pascal"):
    display: str | None = None
    lexical: str | None = None
    confidence: float | None = None
    words: list[LiveWord] | None = None


class Timed(Fields, rename="camel"):
    """Batch transcription counts in ticks, and fast transcription in milliseconds."""

    offset_in_ticks: float | None = None
    duration_in_ticks: float | None = None
    offset_milliseconds: float | None = None
    duration_milliseconds: float | None = None
    confidence: float | None = None

    @property
    def span(self) -> tuple[float | None, float | None]:
        if self.offset_in_ticks is None:
            return _span(self.offset_milliseconds, self.duration_milliseconds, 1000)
        return _span(self.offset_in_ticks, self.duration_in_ticks, TICKS)


class Word(Timed):
    word: str | None = None
    display_text: str | None = None
    text: str | None = None


class Candidate(Timed):
    display: str | None = None
    text: str | None = None
    words: list[Word] | None = None
    display_words: list[Word] | None = None


class Phrase(Candidate):
    n_best: list[Candidate] | None = None
    channel: int | None = None
    speaker: int | str | None = None


class Transcription(Fields, rename="camel"):
    recognized_phrases: list[Phrase] | None = None
    phrases: list[Phrase] | None = None


class Message(Transcription, rename="pascal"):
    recognition_status: str | int | None = None
    text: str | None = None
    display_text: str | None = None
    n_best: list[LiveCandidate] | None = None
    offset: float | None = None
    duration: float | None = None
    speaker_id: str | int | None = None


class Azure(JsonDialect[Message]):
    shape = Message

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        telling = {"RecognitionStatus", "NBest", "DisplayText", "recognizedPhrases", "combinedPhrases"}
        return bool(sample.keys & telling) or {"Text", "Offset"} <= sample.keys

    def convert(self, message: Message) -> Iterator[Event]:
        phrases = message.phrases if message.recognized_phrases is None else message.recognized_phrases
        if phrases is not None:
            yield from interleave([(phrase.channel, _saved(phrase)) for phrase in phrases])
        elif message.recognition_status in _FAILURES:
            raise failure("Azure", message.recognition_status)
        elif message.recognition_status not in (None, 0, "Success"):
            yield Utterance("", final=False)  # silence or noise: what the hypotheses showed was not speech
            yield Flush()
        elif message.n_best or message.display_text is not None or message.text is not None:
            yield from _live(message)
        elif message == Message():
            raise foreign("Azure Speech", "Text`, `DisplayText` or `NBest")


def _live(message: Message) -> Iterator[Utterance]:
    best = message.n_best[0] if message.n_best else LiveCandidate()
    words = [RecognisedWord(w.word, *_span(w.offset, w.duration, TICKS), w.confidence) for w in best.words or ()]
    text = best.display or message.display_text or best.lexical or message.text or ""
    final = message.text is None or message.recognition_status is not None
    start, end = _span(message.offset, message.duration, TICKS)
    speaker = label(message.speaker_id, "Unknown", "Unidentified")
    return turns(Utterance(text, None, final, start, end, speaker, best.confidence, words=words))


def _saved(phrase: Phrase) -> Iterator[Utterance]:
    best = phrase.n_best[0] if phrase.n_best else phrase
    heard = best.display_words or best.words or ()
    words = [RecognisedWord(w.display_text or w.word or w.text or "", *w.span, w.confidence) for w in heard]
    text = best.display or best.text or ""
    return turns(Utterance(text, None, True, *phrase.span, label(phrase.speaker), best.confidence, words=words))


def _span(offset: float | None, duration: float | None, unit: int) -> tuple[float | None, float | None]:
    return (None, None) if offset is None else (offset / unit, (offset + (duration or 0)) / unit)
