import asyncio
import signal

import pytest

from tests.speech.sounds import TINY, bulletin, silence
from tsuzume.messages import Error, Flush, Utterance
from tsuzume.speech import service
from tsuzume.speech.settings import LONGEST_BITE

pytestmark = pytest.mark.system


@pytest.fixture
async def recogniser(whisper):
    recogniser = service.Recogniser(TINY)
    yield recogniser
    await recogniser.close()


async def until_flush(stream):
    await stream.flush()
    events = []
    async for event in stream:
        if isinstance(event, Flush):
            break
        events.append(event)
    return events


def text(events):
    return " ".join(event.text for event in events if isinstance(event, Utterance) and event.final)


async def test_a_crash_in_mid_sentence_loses_and_repeats_nothing(recogniser):
    stream, half = recogniser.open("en"), len(bulletin()) // 4 * 2
    await stream.feed(bulletin()[:half])
    events = [await anext(aiter(stream))]
    recogniser.process.kill()
    await stream.feed(bulletin()[half:])
    words = text(events + await until_flush(stream)).lower()
    assert [words.count(word) for word in ("will", "north", "tomorrow")] == [1, 1, 1]
    assert (recogniser.counters.restarts, recogniser.counters.skipped_seconds) == (1, 0)


async def test_a_hung_recogniser_is_reported_and_replaced_but_silence_is_healthy(recogniser, monkeypatch):
    stream = recogniser.open("en")
    await stream.feed(silence(60))
    assert await until_flush(stream) == []
    assert (recogniser.state, recogniser.problem) == ("ready", None)

    hung = recogniser.process
    hung.send_signal(signal.SIGSTOP)
    monkeypatch.setattr(recogniser, "_patience", 0.2)
    await stream.feed(bulletin())
    while not recogniser.counters.restarts:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    monkeypatch.setattr(recogniser, "_patience", service.LONGEST_PATIENCE)
    assert hung.returncode == -signal.SIGKILL
    assert "hung" in recogniser.problem
    assert "country" in text(await until_flush(stream))
    assert recogniser.counters.restarts == 1


async def test_overload_skips_to_the_newest_sound_and_is_counted(recogniser, monkeypatch):
    monkeypatch.setattr(service, "LONGEST_LAG", 0)
    stream = recogniser.open("en")
    await stream.feed(bulletin() * 20 + silence(LONGEST_BITE) + bulletin())
    events = await until_flush(stream)
    assert [event.code for event in events if isinstance(event, Error)] == ["audio_skipped"]
    assert text(events).count("country") == 1
    assert recogniser.counters.skipped_seconds > 60
    assert recogniser.lag == 0


async def test_streams_share_one_process_and_one_refusal_spares_the_rest(recogniser, monkeypatch):
    monkeypatch.setattr(service, "MOST_STREAMS", 2)
    good, bad, extra = recogniser.open("en"), recogniser.open("xx"), recogniser.open("en")
    assert [event.code async for event in extra] == ["too_many_streams"]
    assert "does not know the language 'xx'" in (await until_flush(bad))[0].message
    await good.feed(bulletin())
    # With no flush and no more sound, the words still come.
    async for event in good:
        if "tomorrow" in text([event]):
            break
    assert recogniser.counters.restarts == 0


async def test_sound_that_kills_the_recogniser_twice_is_passed_over(recogniser):
    def terms():
        # Terms are read as each request is made.
        if recogniser.counters.restarts < 2:
            recogniser.process.kill()
        return []

    stream = recogniser.open("en", terms)
    await stream.feed(bulletin())
    assert [event.code for event in await until_flush(stream) if isinstance(event, Error)] == ["audio_skipped"]
    await stream.feed(bulletin())
    assert text(await until_flush(stream)).count("country") == 1
