import socket
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.serving import eventually


def test_a_returning_viewer_gets_the_whole_gap_in_order_while_captions_go_on(daemon, channel):
    epoch = daemon.connect(f"/captions/{channel}").receive()["epoch"]
    daemon.say(channel, *(f"{number}番です。" for number in range(1, 271)))
    producer = daemon.connect(f"/ingest/{channel}")
    for number in range(271, 321):
        producer.send(text=f"{number}番です。")
    viewer = daemon.connect(f"/captions/{channel}", since=3, epoch=epoch)
    hello = viewer.receive()
    assert hello["recovered"]
    for number in range(4, 321):
        caption = viewer.receive("caption")
        assert (caption["seq"], caption["verbatim"]) == (number, f"{number}番です。")
        assert caption["replayed"] == (number <= hello["seq"])


@pytest.mark.parametrize("position", [{"since": 0, "epoch": "another"}, {"since": 5}])
def test_a_position_from_elsewhere_is_not_recovered(daemon, channel, position):
    daemon.say(channel, "おはようございます。")
    hello = daemon.connect(f"/captions/{channel}", **position).receive()
    assert (hello["recovered"], hello["seq"]) == (False, 1)


def test_a_late_viewer_gets_the_cue_now_showing_and_no_older_one(daemon, channel):
    producer = daemon.connect(f"/ingest/{channel}")
    producer.ask(text="もう消えた字幕です。", id=1, start=0, end=2)
    producer.ask(
        text="市の担当者は新しい調査の詳しい結果を来週の会議で住民に説明する予定です。", id=2, start=60, end=70
    )
    viewer = daemon.connect(f"/captions/{channel}")
    hello, caption = viewer.receive(), viewer.receive()
    assert caption["seq"] == 2
    assert hello["now"] <= caption["now"] < caption["cues"][-1]["end"]


def test_a_viewer_that_stops_reading_is_cut_off_and_delays_nobody(daemon, channel):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 256)
    narrow.connect(("127.0.0.1", daemon.port))
    cuts = daemon.metric("tsuzume_drops_total", reason="slow_reader")
    with connect(f"{daemon.ws}/captions/{channel}", sock=narrow, max_queue=1, ping_interval=None) as stalled:
        reader, console = daemon.connect(f"/captions/{channel}"), daemon.connect(f"/control/{channel}")

        def is_cut():
            for _ in range(5):
                assert (
                    console.ask(type="type", text="字幕を読まない視聴者がいます。" * 60)["seq"]
                    == reader.receive("caption")["seq"]
                )
            return daemon.metric("tsuzume_drops_total", reason="slow_reader") > cuts

        eventually(is_cut)
        with pytest.raises(ConnectionClosed):
            list(stalled)
    assert daemon.metric("tsuzume_channel_subscribers", channel=channel) == 1


def test_a_viewer_cannot_keep_the_daemon_busy(daemon, channel):
    viewer = daemon.connect(f"/captions/{channel}")
    with pytest.raises(ConnectionClosed, match="rate_limited"):
        while True:
            viewer.send(text="ここには送れません。")
    assert daemon.history(channel) == []


def test_the_viewers_side_loads_no_models():
    check = "import sys, tsuzume.server.relay.relay; assert not {'numpy', 'numba', 'sudachipy'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)
