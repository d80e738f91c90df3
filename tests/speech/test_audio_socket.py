import os
import signal
from pathlib import Path

import pytest

from tests.serving import Daemon, eventually, start_daemon  # noqa: F401
from tests.speech.sounds import TINY, bulletin, music, room_noise, silence, speech

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, whisper):
    with Daemon(tmp_path_factory.mktemp("daemon"), flags=["--model", TINY.model]) as running:
        yield running
    assert "Traceback" not in running.log, running.log


def play(daemon, channel, pcm, lang):
    with daemon.connect(f"/audio/{channel}", lang=lang) as producer:
        for start in range(0, len(pcm), 99_999):
            producer.send(pcm[start : start + 99_999])
        assert producer.ask(type="flush", id="end") == {"type": "ack", "id": "end", "stored": True}
    return daemon.history(channel)


def verbatim(captions):
    return "".join(caption["verbatim"] for caption in captions)


def test_only_what_is_spoken_is_captioned(daemon):
    pcm = silence(60) + room_noise(60) + music(60) + speech("ありがとうございました。", "ja")
    (caption,) = play(daemon, "thanks", pcm, "ja")
    assert caption["verbatim"].rstrip("。") == "ありがとうございました"
    assert 0 < caption["confidence"] < 1
    assert daemon.metric("tsuzume_speech_audio_seconds_total") > 180


def test_a_bad_frame_is_answered_and_hanging_up_captions_the_rest(daemon):
    with daemon.connect("/audio/rest", lang="en", echo=1) as producer:
        for frame in ("hello", '{"type":"stop"}', "[" * 10_000):
            producer.send(frame)
            assert producer.receive()["code"] == "bad_message"
        producer.send(bulletin())
        assert producer.receive("heard")["utterance"]["words"][0]["confidence"] > 0
    eventually(lambda: "north of the country tomorrow" in verbatim(daemon.history("rest")))


def test_text_channels_do_not_notice_a_stuck_recogniser(daemon):
    play(daemon, "stuck", silence(1), "en")
    tasks = Path(f"/proc/{daemon.process.pid}/task")
    (worker,) = [int(pid) for children in tasks.glob("*/children") for pid in children.read_text().split()]
    os.kill(worker, signal.SIGSTOP)
    with daemon.connect("/audio/stuck", lang="en") as producer:
        producer.send(bulletin())
        daemon.say("typed", "The bridge is closed.", lang="en")
        assert verbatim(daemon.history("typed")) == "The bridge is closed."
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: daemon.get("/healthz").json()["status"] == "degraded")
        assert producer.ask(type="flush", id=1)["stored"]
    assert "country" in verbatim(daemon.history("stuck"))
    assert daemon.metric("tsuzume_speech_restarts_total") == 1


def test_a_missing_model_is_reported_to_the_producer_and_by_health(start_daemon, tmp_path):  # noqa: F811
    daemon = start_daemon(flags=["--model", str(tmp_path)])
    assert daemon.get("/healthz").json()["status"] == "ok"
    error = daemon.connect("/audio/news").receive()
    assert (error["code"], str(tmp_path) in error["message"]) == ("model_unavailable", True)
    assert daemon.get("/healthz").json() == {"status": "degraded", "causes": ["the speech model could not be loaded"]}
