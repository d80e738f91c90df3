"""Every bundled output but MQTT, fed by a real daemon in an ASCII locale."""

import re
import xml.etree.ElementTree as ET
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.outputs import services
from tests.outputs.parts import ASCII_LOCALE, AWKWARD, order, table
from tests.serving import Daemon, eventually
from tsuzume import subtitles
from tsuzume.journal.store import Reader


@pytest.fixture(scope="module")
def station(tmp_path_factory):
    folder = tmp_path_factory.mktemp("station")
    with ExitStack() as stack:
        config, channels = 'lang = "en"\n', {}
        for channel in ("news", "ward"):
            mocks = {"zoom": services.Zoom(), "youtube": services.YouTube(), "teams": services.Teams()}
            mocks |= {"ebu-tt": services.Receiver(f"/{channel}/publish"), "obs": services.Obs()}
            for kind, mock in mocks.items():
                extra = {"password": services.SECRET} if kind == "obs" else {}
                url = stack.enter_context(mock).url
                config += table(type=kind, name=f"{kind}-{channel}", channel=channel, url=url, max_delay=60, **extra)
            config += table(type="hls", channel=channel, folder=folder / channel, segment=1, window=100)
            channels[channel] = mocks
        config += table(type="srt", path=folder / "{channel}.srt") + table(type="vtt", path=folder / "{channel}.vtt")
        daemon = stack.enter_context(Daemon(folder / "daemon", config, env=ASCII_LOCALE))
        yield SimpleNamespace(daemon=daemon, folder=folder, channels=channels)
    assert services.SECRET not in daemon.log
    assert "Traceback" not in daemon.log


def shown(station, channel):
    """All that each output has shown, as one line."""
    texts = {kind: " ".join(mock.lines) for kind, mock in station.channels[channel].items()}
    documents = station.channels[channel]["ebu-tt"].lines
    texts["ebu-tt"] = " ".join(" ".join(ET.fromstring(document).itertext()) for document in documents)
    texts["hls"] = " ".join(path.read_text("utf-8") for path in (station.folder / channel).glob("captions-*.vtt"))
    for kind in ("srt", "vtt"):
        path = station.folder / f"{channel}.{kind}"
        texts[kind] = path.read_text("utf-8") if path.exists() else ""
    return {kind: re.sub(r"\s+", " ", text) for kind, text in texts.items()}


def test_awkward_characters_arrive_intact_or_are_refused_by_name(station):
    station.daemon.say("news", AWKWARD, lang="ja")
    eventually(lambda: all(AWKWARD in text for kind, text in shown(station, "news").items() if kind != "obs"))
    assert station.channels["news"]["zoom"].lang == "jp-JP"
    eventually(lambda: station.daemon.metric("tsuzume_output_dropped_total", output="obs-news", reason="refused"))
    assert not station.channels["news"]["obs"].lines
    assert "CEA-608, which has no Japanese: add /overlay" in station.daemon.log
    assert services.SECRET not in station.daemon.get("/metrics").text + station.daemon.get("/healthz").text


def test_a_correction_reaches_append_only_outputs_as_a_marked_line(station):
    station.daemon.say("ward", "Give 15 mg.")
    eventually(lambda: all("Give 15 mg." in text for text in shown(station, "ward").values()))
    order(station.daemon, "ward", type="correct", target=1, text="Give 50 mg.")
    eventually(lambda: all("-- Give 50 mg." in text for text in shown(station, "ward").values()))
    assert "15 mg" not in shown(station, "ward")["hls"], "segments can still be fetched"
    order(station.daemon, "ward", type="retract", target=1)
    eventually(lambda: all(re.search(r"-- \[[×x]\]", text) for text in shown(station, "ward").values()))
    assert "50 mg" not in shown(station, "ward")["hls"]


def test_queues_during_an_outage(start_daemon, tmp_path):
    with services.Zoom() as short, services.Zoom() as hasty, services.Zoom() as patient, services.Teams() as vague:
        vague.outage = 504
        short.outage = hasty.outage = patient.outage = 400
        config = 'lang = "en"\n' + table(type="zoom", name="short", channel="a", url=short.url, queue=2, max_delay=60)
        config += table(type="zoom", name="hasty", channel="a", url=hasty.url, max_delay=0.2)
        config += table(type="zoom", name="patient", channel="b", url=patient.url, max_delay=60)
        config += table(type="teams", channel="b", url=vague.url, max_delay=60)
        daemon = start_daemon(config)
        daemon.say("a", "One.", "Two.", "Three.", "Four.", "Five.")
        daemon.say("b", "The code is 1234.", "That damn dog.", "Goodbye.")
        eventually(lambda: vague.posts)
        order(daemon, "b", type="retract", target=1)
        order(daemon, "b", type="mask", word="damn")
        eventually(lambda: daemon.metric("tsuzume_output_dropped_total", output="hasty", reason="stale") == 5)
        assert daemon.metric("tsuzume_output_dropped_total", output="short", reason="overflow") == 3
        assert daemon.metric("tsuzume_output_queued", output="short") == 2
        eventually(lambda: "400: the meeting has not started" in daemon.log)
        eventually(lambda: "short" in daemon.get("/healthz").text)
        # An attempt that began before the operator's orders may still be on its way.
        eventually(lambda: all("****" in mock.posts[-1][1] for mock in (patient, vague)))

        assert not daemon.reload(config + table(type="zoom", channel="a", url="zoom.example"))
        assert daemon.reload(config + table(type="srt", channel="a", path=tmp_path / "a.srt"))
        short.outage = hasty.outage = patient.outage = vague.outage = None
        eventually(lambda: not daemon.metric("tsuzume_output_queued"))
        assert short.lines == ["Four.", "Five."]
        masked = daemon.history("b")[1]["text"]
        assert "damn" not in masked
        assert patient.lines == [masked, "Goodbye."], "what was taken back in time is neither sent nor marked"
        assert "-- [×]" in vague.lines, "unless it may have got through"

        daemon.say("a", "Six.")
        assert daemon.stop() == 0
        assert short.lines[2:] == ["Six."]
        assert set(hasty.lines) <= {"Six."}
        assert re.fullmatch(r"1\n00:00:00,000 --> \S+\nSix.\n\n", (tmp_path / "a.srt").read_text())
    assert services.SECRET not in daemon.log


@pytest.fixture(scope="module")
def restarted(tmp_path_factory):
    """A daemon that is killed during a meeting, while the folder for its subtitles is missing."""
    folder = tmp_path_factory.mktemp("restarted")
    blocked = folder / "mount"
    blocked.write_text("a file, where the folder should be")
    with services.Zoom() as zoom, services.YouTube() as youtube:
        zoom.seq = 40  # another captioner has been at work
        config = 'lang = "en"\n' + table(type="srt", channel="lecture", path=blocked / "lecture.srt", queue=1)
        config += table(type="zoom", channel="talk", url=zoom.url, max_delay=60)
        config += table(type="youtube", channel="talk", url=youtube.url, max_delay=60)
        with Daemon(folder, config) as daemon:
            daemon.say("talk", "One.", "Two.")
            daemon.say("lecture", *(f"This is sentence number {number}." for number in range(60)))
            eventually(lambda: len(zoom.lines) == len(youtube.lines) == 2)
            eventually(lambda: daemon.metric("tsuzume_output_up", output="srt") == 0)
            daemon.kill()
            blocked.unlink()
            daemon.start().say("talk", "Three.")
            daemon.say("lecture", "That is all.")
            eventually(lambda: not daemon.metric("tsuzume_output_queued"))
    return SimpleNamespace(state=daemon.state, zoom=zoom, youtube=youtube, file=blocked / "lecture.srt")


def test_seq_carries_on_when_the_daemon_restarts_during_a_meeting(restarted):
    assert restarted.zoom.lines == restarted.youtube.lines == ["One.", "Two.", "Three."]
    assert (restarted.zoom.seq, restarted.youtube.seq) == (43, 3)
    assert all(services.SECRET not in path.read_text() + path.name for path in restarted.state.glob("outputs/*"))


def test_a_file_catches_up_after_a_restart_and_agrees_with_the_export(restarted):
    captions = [caption for _, caption in Reader(restarted.state).captions("lecture")]
    assert len(captions) == 61
    assert restarted.file.read_text() == "".join(subtitles.document(captions, "srt"))
