"""Speechmatics: real-time messages and batch transcripts."""

from collections.abc import Iterator

from tsuzume.plugin_api import Event, Flush, JsonDialect, RecognisedWord, Sample, Utterance
from tsuzume_plugins.inputs.turns import Fields, failure, foreign, interleave, join, label, turns


class Alternative(Fields):
    content: str
    confidence: float | None = None
    speaker: str | None = None


class Item(Fields):
    alternatives: tuple[Alternative, ...] | None = None
    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    attaches_to: str | None = None
    is_eos: bool | None = None
    channel: str | None = None


class Metadata(Fields):
    transcript: str | None = None
    start_time: float | None = None
    end_time: float | None = None


class Message(Fields):
    message: str | None = None
    reason: str | None = None
    metadata: Metadata | None = None
    results: list[Item] | None = None


class Speechmatics(JsonDialect[Message]):
    shape = Message

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        keys = sample.keys
        return bool(keys & {"transcription_config", "language_pack_info", "is_eos", "seq_no"}) or (
            {"results", "start_time"} <= keys and bool(keys & {"message", "format"})
        )

    def convert(self, message: Message) -> Iterator[Event]:
        if message.message == "Error":
            raise failure("Speechmatics", message.reason)
        if message.message in ("EndOfUtterance", "EndOfTranscript"):
            yield Flush()
        elif message.message in ("AddTranscript", "AddPartialTranscript"):
            yield from _live(message.results or [], message.metadata or Metadata(), message.message == "AddTranscript")
        elif message.message is None:
            if message.results is None:
                raise foreign("Speechmatics", "message` or `results")
            channels: dict[str | None, list[Item]] = {}
            for item in message.results:
                channels.setdefault(item.channel, []).append(item)
            yield from interleave([(channel, _utterances(items)) for channel, items in channels.items()])


def _live(items: list[Item], metadata: Metadata, final: bool) -> Iterator[Event]:
    if not items:
        yield Utterance((metadata.transcript or "").strip(), None, final, metadata.start_time, metadata.end_time)
        return
    # A final may open with the full stop of the sentence before, which has gone by now.
    while items and items[0].type == "punctuation" and items[0].attaches_to != "next":
        if items[0].is_eos and final:
            yield Flush()
        items = items[1:]
    yield from _utterances(items, final)
    if final and items and items[-1].is_eos:
        yield Flush()


def _utterances(items: list[Item], final: bool = True) -> Iterator[Utterance]:
    pieces: list[str] = []
    words, speakers = [], []
    attached = False
    for item in items:
        if not item.alternatives:
            continue
        best = item.alternatives[0]
        if pieces and (attached or item.attaches_to in ("previous", "both")):
            pieces[-1] += best.content
        else:
            pieces.append(best.content)
        attached = item.attaches_to in ("next", "both")
        if item.type != "punctuation":
            # The confidence in a partial means nothing.
            words.append(
                RecognisedWord(best.content, item.start_time, item.end_time, best.confidence if final else None)
            )
            speakers.append(label(best.speaker, "UU"))
    return turns(Utterance(join(pieces), final=final, words=words), speakers)
