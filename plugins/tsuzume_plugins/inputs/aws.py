"""Amazon Transcribe: batch results, and streaming events once they are out of their binary framing."""

from collections.abc import Iterator

from tsuzume.plugin_api import Event, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, interleave, join, label, turns


class LiveItem(Fields, rename="pascal"):
    content: str
    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    confidence: float | None = None
    speaker: str | int | None = None


class LiveAlternative(Fields, rename="pascal"):
    transcript: str | None = None
    items: list[LiveItem] | None = None


class LiveResult(Fields, rename="pascal"):
    alternatives: list[LiveAlternative] | None = None
    result_id: str | None = None
    is_partial: bool | None = None
    start_time: float | None = None
    end_time: float | None = None
    channel_id: str | None = None


class LiveTranscript(Fields, rename="pascal"):
    results: list[LiveResult] | None = None


class LiveEvent(Fields, rename="pascal"):
    transcript: LiveTranscript | None = None


class Alternative(Fields):
    content: str
    confidence: float | None = None


class Item(Fields):
    alternatives: tuple[Alternative, ...] | None = None
    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker_label: str | None = None


class Labelled(Fields):
    """A speaker's segment, or an audio channel."""

    items: list[Item] | None = None
    speaker_label: str | None = None
    channel_label: str | None = None


class Labels(Fields):
    segments: list[Labelled] | None = None
    channels: list[Labelled] | None = None


class Transcript(Fields):
    transcript: str


class Batch(Fields):
    transcripts: list[Transcript] | None = None
    items: list[Item] | None = None
    speaker_labels: Labels | None = None
    channel_labels: Labels | None = None


class Message(Fields, rename={"transcript": "Transcript", "event": "TranscriptEvent", "problem": "Message"}):
    transcript: LiveTranscript | None = None
    event: LiveEvent | None = None
    problem: str | None = None
    results: Batch | None = None


class AwsTranscribe(JsonDialect[Message]):
    shape = Message

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        keys = sample.keys
        return "jobName" in keys or {"Transcript", "Results"} <= keys or {"results", "transcripts"} <= keys

    def convert(self, message: Message) -> Iterator[Event]:
        live = message.event.transcript if message.event else message.transcript
        if live:
            for result in live.results or ():
                yield from _live(result)
        elif message.results:
            yield from _batch(message.results)
        elif message.problem:
            raise failure("Amazon Transcribe", message.problem)
        else:
            raise foreign("Amazon Transcribe", "Transcript` or `results")


def _live(result: LiveResult) -> Iterator[Utterance]:
    for best in (result.alternatives or [])[:1]:
        spoken = [item for item in best.items or () if item.type not in ("punctuation", "speaker-change")]
        words = [RecognisedWord(item.content, item.start_time, item.end_time, item.confidence) for item in spoken]
        text, final = best.transcript or "", not result.is_partial
        whole = Utterance(text, result.result_id, final, result.start_time, result.end_time, result.channel_id)
        whole.words = words
        yield from turns(whole, [label(item.speaker) for item in spoken])


def _batch(batch: Batch) -> Iterator[Utterance]:
    segments = (batch.speaker_labels and batch.speaker_labels.segments) or []
    speakers = {item.start_time: segment.speaker_label for segment in segments for item in segment.items or ()}
    if batch.channel_labels and batch.channel_labels.channels:
        channels = batch.channel_labels.channels
        yield from interleave([(part.channel_label, _items(part.items or [], speakers)) for part in channels])
    elif batch.items:
        yield from _items(batch.items, speakers)
    else:
        yield from (Utterance(whole.transcript) for whole in batch.transcripts or ())


def _items(items: list[Item], speakers: dict[float | None, str | None]) -> Iterator[Utterance]:
    text = join(item.alternatives[0].content for item in items if item.alternatives)
    spoken = [(item, item.alternatives[0]) for item in items if item.alternatives and item.type != "punctuation"]
    words = [RecognisedWord(best.content, item.start_time, item.end_time, best.confidence) for item, best in spoken]
    labels = [item.speaker_label or speakers.get(item.start_time) for item, _ in spoken]
    return turns(Utterance(text, words=words), labels)
