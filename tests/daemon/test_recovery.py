import asyncio
import resource
import sys
from subprocess import run

from tests.daemon.crashes import survive
from tests.serving import PATIENCE, eventually
from tsuzume.journal.exports import reading


def test_random_kills_lose_and_repeat_nothing(start_daemon):
    talks = asyncio.run(survive(start_daemon(), kills=2))
    assert sum(talk.acknowledged for talk in talks) > 0


def test_what_was_acknowledged_or_ordered_outlives_a_kill(start_daemon):
    daemon = start_daemon("waits = {complete = 60, unfinished = 60}\nchannels.board.archive = false")
    epochs = {name: daemon.connect(f"/captions/{name}").receive()["epoch"] for name in ("news", "board", "unused")}
    for name in ("hearing", "board"):
        daemon.connect(f"/control/{name}").ask(type="pause")
    producer = daemon.connect("/ingest/news")
    producer.ask(text="お知らせです。", id=1)
    assert producer.ask(text="明日の会議は", id=2)["stored"]
    assert daemon.connect("/ingest/alone").ask(text="戻らない話者の", id=1)["stored"]
    daemon.kill()
    with reading(daemon.state) as journal:
        assert journal.count("news", 0, 9) == 1
    daemon.start()
    for name in ("hearing", "board"):
        assert daemon.connect(f"/control/{name}").receive()["paused"]
    assert daemon.connect("/captions/unused", since=0, epoch=epochs["unused"]).receive()["recovered"]
    assert not daemon.connect("/captions/board", since=0, epoch=epochs["board"]).receive()["recovered"]
    viewer = daemon.connect("/captions/news", since=1, epoch=epochs["news"])
    assert viewer.receive()["recovered"]
    daemon.say("news", "別の話です。")
    assert {"seq": 2, "verbatim": "明日の会議は"}.items() <= viewer.receive("caption").items()
    assert viewer.receive("caption")["verbatim"] == "別の話です。"
    # Nobody has opened this channel since the kill, and still its words come out.
    assert daemon.stop() == 0
    export = [sys.executable, "-m", "tsuzume", "export", "alone", "--state-dir", daemon.state]
    assert run(export, capture_output=True, check=True).stdout.decode() == "戻らない話者の\n"


def test_captions_go_on_while_the_disk_is_full(start_daemon):
    daemon = start_daemon()

    def limit_files(size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    viewer, producer = daemon.connect("/captions/news"), daemon.connect("/ingest/news")
    epoch = viewer.receive()["epoch"]
    assert producer.ask(text="取り消す文です。", id=1)["stored"]
    limit_files(1024)
    assert not producer.ask(text="保存できない文です。", id=2)["stored"]
    assert [viewer.receive("caption")["seq"] for _ in range(2)] == [1, 2]
    assert daemon.get("/healthz").json()["status"] == "degraded"
    assert daemon.metric("tsuzume_degraded") == 1
    assert daemon.connect("/control/news").ask(type="retract", target=1)["seq"] == 3

    limit_files(resource.RLIM_INFINITY)
    eventually(lambda: daemon.get("/healthz").json()["status"] == "ok")
    assert producer.ask(text="直りました。", id=3)["stored"]
    limit_files(1024)
    assert not producer.ask(text="失われる文です。", id=4)["stored"]
    daemon.kill()
    daemon.start()
    hello = daemon.connect("/captions/news", since=4, epoch=epoch).receive()
    assert not hello["recovered"]
    assert hello["epoch"] != epoch
    assert [message.get("text") for message in daemon.history("news")] == [
        None,
        "保存できない文です。",
        None,
        "直りました。",
    ]
    assert "文です" not in daemon.log


def test_a_second_daemon_is_refused_the_state_directory(daemon):
    command = [sys.executable, "-m", "tsuzume", "serve", "--port", "0", "--state-dir", daemon.state]
    second = run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert second.returncode == 1
    assert "another tsuzume is using" in second.stderr
