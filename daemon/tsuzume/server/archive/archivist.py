"""The process that reads the journal and indexes its talks, one order at a time."""

import gc
import os
import sys
import time
import traceback
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

import msgspec

from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.errors import InputError
from tsuzume.framing import framed, frames
from tsuzume.journal.exports import reading
from tsuzume.journal.store import Reader
from tsuzume.journal.talks import SILENCE, Talks, TalkSpan
from tsuzume.lectures import formats
from tsuzume.lectures.assembly import assemble
from tsuzume.lectures.choices import DEFAULT_RATIO
from tsuzume.lectures.indexer import load_indexer
from tsuzume.lectures.page import Link, as_html
from tsuzume.lectures.story import story_so_far
from tsuzume.messages import Utterance
from tsuzume.server.archive.orders import STORY, Answer, Order

NICENESS = 10

_talks_of = lru_cache(maxsize=256)(Talks)


def answer(order: Order, reader: Reader, models: Models) -> Answer:
    # A newly masked word is still on disk until the rewriting has reached it.
    while (saved := reader.saved(order.channel, 0, 0)) and saved.rewriting:
        time.sleep(0.05)
    spans = _talks_of(order.channel).look(reader)
    span = next((own for own in reversed(spans) if order.talk is None or own.first <= order.talk <= own.last), None)
    if order.talk is not None and span is None:
        return Answer(HTTPStatus.NOT_FOUND, b"there is no such talk: it may have expired")
    live = span is not None and span is spans[-1] and time.time() - span.ended < SILENCE
    indexer = load_indexer(span.lang if span else order.lang, models.folder)
    wanted = span is not None and (live or order.format != STORY)
    talk = assemble(indexer.language, _utterances(span, reader, order.channel) if span and wanted else [])
    if order.format == STORY:
        sentences = story_so_far(indexer, load_condenser(indexer.language.code, models), talk)
        return Answer(HTTPStatus.OK, msgspec.json.encode({"lang": indexer.language.code, "sentences": sentences}))
    index = indexer.index(talk, DEFAULT_RATIO)
    title = f"{order.channel} · {_when(span)}" if span else order.channel
    if order.format == "html":
        return Answer(HTTPStatus.OK, as_html(index, title, talks=_links(spans, span, order.token), live=live).encode())
    return Answer(HTTPStatus.OK, formats.as_text(index, title, order.format).encode())


def _utterances(span: TalkSpan, reader: Reader, channel: str) -> list[Utterance]:
    """Times count from the talk's start, but a channel's first talk keeps its own, which are its recording's."""
    origin = span.start if span.start > SILENCE or span.first > 1 else 0.0
    return [
        Utterance(
            caption.verbatim,
            start=max(0.0, round(caption.start - origin, 3)),
            end=max(0.0, round(caption.end - origin, 3)),
            speaker=caption.speaker,
        )
        for caption in span.captions(reader, channel)
    ]


def _when(span: TalkSpan) -> str:
    return f"{datetime.fromtimestamp(span.began).astimezone():%Y-%m-%d %H:%M %Z}"


def _links(spans: Sequence[TalkSpan], current: TalkSpan | None, token: str | None) -> list[Link]:
    """The newest first."""
    query = {"token": token} if token else {}
    return [
        Link(
            f"{_when(span)} ({formats.clock(max(0.0, span.end - span.start))})",
            "?" + urlencode({"talk": span.first, **query}),
            span is current,
        )
        for span in reversed(spans)
    ]


def serve(state_dir: Path, models: Models) -> None:
    answers = sys.stdout.buffer
    for frame in frames(sys.stdin.buffer):
        order = msgspec.msgpack.decode(frame, type=Order)
        try:
            with reading(state_dir) as reader:
                result = answer(order, reader, models)
        except InputError as error:
            result = Answer(HTTPStatus.SERVICE_UNAVAILABLE, str(error).encode())
        answers.write(framed(result))
        answers.flush()


if __name__ == "__main__":
    # Out of Ctrl-C's reach, but in the daemon's session: Linux shares the CPU equally between sessions.
    os.setpgid(0, 0)
    os.nice(NICENESS)
    gc.set_threshold(20_000)  # or each long talk has the models searched for garbage
    # An exception's message may quote a caption, and this goes to the daemon's log.
    sys.excepthook = lambda kind, _, place: print(*traceback.format_tb(place), kind.__name__, file=sys.stderr)
    serve(Path(sys.argv[1]), msgspec.json.decode(sys.argv[2], type=Models, dec_hook=lambda _, text: Path(text)))
