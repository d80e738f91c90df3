"""HLS, EBU-TT Live and growing files, as other people's programs read them."""

import json
import os
import re
import subprocess
import time
import xml.etree.ElementTree as ET
from fractions import Fraction

import m3u8
import pytest
import ttconv.imsc.reader
import ttconv.srt.reader
import ttconv.vtt.reader
from ttconv.isd import ISD
from ttconv.model import Br, Text

from tests.outputs import services
from tests.outputs.parts import AWKWARD, Setting, opened, said
from tests.serving import eventually
from tsuzume.plugin_api import OutputError
from tsuzume_plugins.outputs.ebu_tt import EbuTt
from tsuzume_plugins.outputs.files import Srt, WebVtt
from tsuzume_plugins.outputs.hls import Hls

MARKUP = f"<b>1 & 2</b> --> 3\n{AWKWARD}"
EPOCH = 1_900_000_000.0


@pytest.fixture
def clock(monkeypatch):
    now = [EPOCH]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def on_screen(document, seconds):
    regions = ISD.from_model(document, Fraction(seconds)).iter_regions()
    nodes = [node for region in regions for node in region.dfs_iterator() if isinstance(node, Text | Br)]
    return "".join(node.get_text() if isinstance(node, Text) else "\n" for node in nodes)


def seconds(stamp):
    return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":"))))


def video_ticks(segment):
    """When a player shows each cue, on the video's clock."""
    local, ticks = re.match(r"WEBVTT\nX-TIMESTAMP-MAP=LOCAL:([\d:.]+),MPEGTS:(\d+)\n", segment).groups()
    assert int(ticks) < 2**33
    cues = re.findall(r"(\S+) --> \S+\n(.+)", segment)
    return {(text, round(int(ticks) + (seconds(start) - seconds(local)) * 90_000) % 2**33) for start, text in cues}


async def test_an_hls_clock_wraps_and_cues_stay_aligned_through_a_restart(tmp_path, clock):
    context, settings = Setting(), {"folder": str(tmp_path), "clock": 95_430, "window": 3}
    output, expected, segments = await opened(Hls, context, **settings), set(), {}
    for second in range(61):
        clock[0] = EPOCH + second
        if second % 5 == 2 and not 35 < second < 50 and second < 55:
            await output.send(said(second, f"At {second}", seconds=3))
            expected.add((f"At {second}", (95_430 + second) * 90_000 % 2**33))
        if second == 27:
            await output.close()
            output = await opened(Hls, context, **settings)
        await output.tick()
        if second >= 4:
            playlist = m3u8.loads((tmp_path / "captions.m3u8").read_text())
            assert not playlist.is_endlist
            assert playlist.playlist_type is None
            assert playlist.media_sequence + len(playlist.segments) == second // 4
            assert len(playlist.segments) == min(3, second // 4)
            for number, segment in enumerate(playlist.segments, playlist.media_sequence):
                assert segment.program_date_time.timestamp() == EPOCH + 4 * number
                text = (tmp_path / segment.uri).read_text()
                assert segments.setdefault(number, text) == text
    assert set().union(*map(video_ticks, segments.values())) == expected
    maps = [int(re.search(r"MPEGTS:(\d+)", text)[1]) for text in segments.values()]
    assert maps[3] > 2**33 - 4 * 90_000 > 4 * 90_000 > maps[4]
    assert "At 2\n" in segments[0]
    assert "At 2\n" in segments[1], "a cue is repeated in each segment that it touches"
    assert "-->" not in segments[10], "silence has segments too"
    assert sorted(int(path.stem[9:]) for path in tmp_path.glob("*.vtt")) == list(range(8, 15))


async def test_ebu_tt_documents_are_read_by_ttconv_and_numbered_across_restarts(clock):
    context = Setting()
    with services.Receiver("/evening%20%22news%22/publish") as receiver:
        for seq in (1, 2):
            output = await opened(EbuTt, context, url=receiver.url)
            await output.send(said(seq, MARKUP))
            await output.tick()
            clock[0] += 10
            await output.tick()
            await output.close()
            eventually(lambda seq=seq: len(receiver.lines) == 2 * seq)
    roots = [ET.fromstring(document) for document in receiver.lines]
    assert [root.get("{urn:ebu:tt:parameters}sequenceNumber") for root in roots] == ["1", "2", "3", "4"]
    assert {root.get("{urn:ebu:tt:parameters}sequenceIdentifier") for root in roots} == {'evening "news"'}
    assert {root.get("{http://www.w3.org/ns/ttml#parameter}timeBase") for root in roots} == {"media"}
    cue, cleared = (ttconv.imsc.reader.to_model(ET.ElementTree(root)) for root in roots[:2])
    assert [on_screen(cue, 1), on_screen(cue, 5), on_screen(cleared, 0)] == [MARKUP, "", ""]


@pytest.mark.parametrize(("plugin", "reader"), [(Srt, ttconv.srt.reader), (WebVtt, ttconv.vtt.reader)])
async def test_a_file_is_whole_at_every_step_and_survives_crashes(plugin, reader, tmp_path):
    path, context = tmp_path / "new" / "talk", Setting()

    async def after_restart(*deliveries):
        output = await opened(plugin, context, path=str(path))
        for delivery in deliveries:
            await output.send(delivery)
        with path.open(encoding="utf-8") as file:
            document = reader.to_model(file)
        return [on_screen(document, second) for second in (2, 6, 8)]

    one, two = said(1, AWKWARD, start=1), said(2, "Two\nlines.", start=5)
    assert await after_restart(one) == [AWKWARD, "", ""]
    assert await after_restart(one, two) == [AWKWARD, "Two\nlines.", ""]
    whole = path.read_bytes()
    os.truncate(path, len(whole) - 9)
    await after_restart(one, two)
    assert path.read_bytes() == whole
    assert await after_restart(said(1, "A new journal.", epoch="f")) == [AWKWARD, "Two\nlines.", "A new journal."]


async def test_a_file_is_carried_on_as_an_editor_left_it_and_no_other_kind_is_touched(tmp_path):
    path = tmp_path / "talk.srt"
    edited = b"\xef\xbb\xbf41\r\n01:00:00,000 --> 01:00:02,500\r\nEdited."
    path.write_bytes(edited)
    await (await opened(Srt, path=str(path))).send(said(9, "More.", start=77))
    assert path.read_bytes() == edited + b"\n\n42\n01:00:02,500 --> 01:00:04,500\nMore.\n\n"
    path.write_text("My notes")
    with pytest.raises(OutputError, match="some other kind"):
        await opened(Srt, path=str(path))
    assert path.read_text() == "My notes"


@pytest.fixture
async def written(tmp_path, clock):
    for plugin, settings in ((Srt, {"path": "a.srt"}), (WebVtt, {"path": "a.vtt"}), (Hls, {"folder": "."})):
        clock[0] = EPOCH
        output = await opened(plugin, **{key: str(tmp_path / name) for key, name in settings.items()})
        clock[0] += 1
        await output.send(said(1, MARKUP, "Second.", start=1, seconds=1))
        clock[0] += 12
        await output.tick()
    return tmp_path


@pytest.mark.system
@pytest.mark.parametrize("name", ["a.srt", "a.vtt", "captions-0.vtt"])
async def test_ffprobe_finds_the_cues(written, name):
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_entries", "packet=pts_time,duration_time", written / name]
    packets = json.loads(subprocess.check_output(probe))["packets"]  # noqa: ASYNC221
    assert [(float(packet["pts_time"]), float(packet["duration_time"])) for packet in packets] == [(1, 1), (2, 1)]
