import asyncio
import time

from hypothesis import given
from hypothesis import strategies as st

from tests.speech.sounds import silence
from tsuzume.messages import Error, Flush
from tsuzume.speech import stream as streams
from tsuzume.speech.protocol import Reply
from tsuzume.speech.settings import BYTES_PER_SECOND, LONGEST_BITE


def opened():
    return streams.Stream(0, "en", tuple, wake=lambda: None)


def serve(stream):
    requests = []
    while request := stream.next_request([]):
        requests.append(request)
        stream.take(Reply(), request.flush)
    return requests


@given(st.lists(st.binary(max_size=9).map(lambda piece: piece * 301) | st.none(), max_size=20))
def test_frames_of_any_size_arrive_whole_and_in_order_with_each_flush_answered(frames):
    async def play():
        stream, requests = opened(), []
        for frame in frames:
            await (stream.flush() if frame is None else stream.feed(frame))
            requests += serve(stream)
        stream.end()
        return requests + serve(stream), [event async for event in stream]

    requests, events = asyncio.run(play())
    sent = b"".join(filter(None, frames))
    assert b"".join(request.pcm for request in requests) == sent[: len(sent) // 2 * 2]
    assert all(len(request.pcm) % 2 == 0 for request in requests)
    assert events == [Flush()] * frames.count(None)


async def test_a_new_recogniser_is_sent_what_the_old_one_had_not_settled():
    stream = opened()
    await stream.feed(silence(5))
    stream.next_request([])
    stream.take(Reply(done_until=3), flushed=False)
    stream.rewind()
    request = stream.next_request([])
    assert (request.restart_at, request.pcm) == (3, silence(2))


async def test_sound_sent_ahead_of_time_is_not_late(monkeypatch):
    stream = opened()
    await stream.feed(silence(60))
    serve_at = time.monotonic() + 20
    monkeypatch.setattr(streams, "time", type("Clock", (), {"monotonic": lambda: serve_at}))
    assert stream.lag >= 20
    stream.next_request([])
    stream.next_request([])
    assert stream.lag < LONGEST_BITE


async def test_skipping_keeps_the_newest_sound_and_says_so():
    stream = opened()
    await stream.feed(silence(60))
    assert stream.skip_backlog() == 60 - LONGEST_BITE
    stream.end()
    assert serve(stream)[0].restart_at == 60 - LONGEST_BITE
    assert [event.code async for event in stream if isinstance(event, Error)] == ["audio_skipped"]


async def test_a_producer_far_ahead_waits_for_room():
    stream = opened()
    await stream.feed(bytes(streams.MOST_BYTES))
    feeding = asyncio.create_task(stream.feed(silence(1)))
    await asyncio.sleep(0)
    assert not feeding.done()
    stream.take(Reply(done_until=len(stream.next_request([]).pcm) / BYTES_PER_SECOND), flushed=False)
    await feeding
