"""Daemons, a real Mosquitto and relays, each killed on the way."""

import signal
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from tests.outputs.parts import AWKWARD, order, table
from tests.serving import eventually

pytestmark = pytest.mark.system


class Viewer:
    """Comes back with its place, as the pages do, to the next of its servers."""

    def __init__(self, *servers, channel="news", **query):
        self.servers, self.events, self.recovered = list(servers), [], []
        self._path, self._query, self._client = f"/captions/{channel}", query, None
        self._until(lambda: self.recovered)

    def reach(self, seq):
        self._until(lambda: self.events and self.events[-1]["seq"] >= seq)
        return self

    def _until(self, condition):
        eventually(lambda: any(condition() or self._step() for _ in range(100)) and condition())

    def _step(self):
        try:
            self._client = self._client or self.servers[0].connect(self._path, **self._query)
            message = self._client.receive()
        except (ConnectionClosed, ConnectionError):
            self._client, self.servers = None, self.servers[1:] + self.servers[:1]
            return True
        if message["type"] == "hello":
            self.recovered.append(message["recovered"])
            self._query |= {"epoch": message["epoch"]} | ({} if "since" in self._query else {"since": message["seq"]})
        elif "seq" in message:
            self.events.append(message)
            self._query["since"] = message["seq"]
        return False


def numbers(first, last):
    return [f"This is number {number}." for number in range(first, last + 1)]


def bare(events):
    return [{key: value for key, value in event.items() if key != "replayed"} for event in events]


@pytest.fixture
def start(broker, start_daemon):
    def daemon(config=""):
        return start_daemon('lang = "en"\n' + config + table("[mqtt]", url=broker.url, relays=True))

    def relay(config=""):
        return start_daemon(config, ["--broker", broker.url], command="relay")

    return daemon, relay


def test_each_viewer_gets_every_caption_once_and_in_order(broker, start):
    daemon, first, second = start[0](), start[1](), start[1]()
    viewers = [Viewer(first, second), Viewer(second), Viewer(first, level="easy"), Viewer(daemon)]
    daemon.say("news", *numbers(1, 10))
    for viewer in viewers:
        viewer.reach(10)

    # The broker takes these with it.
    broker.process.send_signal(signal.SIGSTOP)
    daemon.say("news", *numbers(11, 20))
    broker.kill()
    daemon.say("news", *numbers(21, 260))
    viewers[3].reach(260)
    eventually(lambda: second.get("/healthz").json()["causes"] == ["the MQTT broker cannot be reached"])
    with second.connect("/captions/news", since=260) as ahead:
        assert ahead.receive()["code"] == "upstream_unavailable", "a relay that lags does not deny a viewer's place"
    first.kill()
    broker.start()
    viewers[1].reach(260)
    viewers[0].reach(260)

    daemon.say("news", *numbers(261, 270))
    daemon.kill()
    first.start()
    daemon.start().say("news", *numbers(271, 280))
    viewers.append(Viewer(first, since=0))
    for viewer in viewers:
        assert [event["verbatim"] for event in viewer.reach(280).events] == numbers(1, 280)
        assert bare(viewer.events) == bare(daemon.history("news", level=viewer.events[0]["level"]))
        assert all(viewer.recovered)
    assert viewers[1].events[50]["replayed"], "captions from the outage go to scroll-back"
    assert len(viewers[1].recovered) == 1, "its own connection never broke"
    assert second.get("/healthz").json()["status"] == "ok"
    assert not any(library in Path(f"/proc/{second.process.pid}/maps").read_text() for library in ("numba", "sudachi"))
    assert all("Traceback" not in server.log for server in (daemon, first, second))


def test_a_relay_serves_two_daemons_channels_with_pages_access_and_amendments(broker, start):
    tokens = '[tokens]\nviewer = "viewer-token"\n'
    world, tokyo, relay = start[0](), start[0]("[levels.slow]\ncharacters_per_second = 3\n"), start[1](tokens)
    key = {"token": "viewer-token"}
    world.say("news", "The code is 1234.", "That damn dog.", "Give 15 mg.", "A cat.", *numbers(5, 70))
    tokyo.say("東京", AWKWARD, lang="ja")
    assert relay.get("/view/news").status_code == 401
    assert [relay.get(path, **key).status_code for path in ("/", "/view/news", "/overlay/東京")] == [200] * 3
    assert relay.get("/console/news", **key).status_code == 404
    assert [(event["text"], event["level"]) for event in relay.history("%E6%9D%B1%E4%BA%AC", level="slow", **key)] == [
        (AWKWARD, "slow")
    ]
    assert bare(relay.history("news", **key)) == bare(world.history("news"))

    viewer = relay.connect("/captions/news", **key)
    with world.connect("/ingest/news") as producer:
        producer.send(text="Good evening and", final=False)
        assert viewer.receive("draft")["text"].startswith("Good evening")
    order(world, "news", type="retract", target=1)
    order(world, "news", type="correct", target=3, text="Give 50 mg.")
    assert [viewer.receive("retraction", "correction")["target"] for _ in range(2)] == [1, 3]
    order(world, "news", type="mask", word="damn")
    world.say("news", "Another cat.")
    assert world.reload('masks = ["cat"]\n' + world.config.read_text())
    eventually(
        lambda: not any(word in str(Viewer(relay, since=0, **key).reach(73).events) for word in (" cat", "damn"))
    )
    assert bare(relay.history("news", **key)) == bare(world.history("news"))
    assert not broker.retained()
    assert relay.metric("tsuzume_relay_daemons") == 2


def test_a_channel_that_begins_again_is_announced(start):
    daemon, relay = start[0]("archive = false\n"), start[1]()
    viewer = Viewer(relay)
    daemon.say("news", *numbers(1, 3))
    viewer.reach(3).events.clear()
    daemon.kill()
    daemon.start().say("news", "Afresh.")
    assert [event["text"] for event in viewer.reach(1).events] == ["Afresh."]
    assert viewer.recovered[-1] is False


def test_a_relay_lets_expired_captions_go(start):
    daemon, relay = start[0](), start[1]()
    viewer = Viewer(relay)
    daemon.say("news", *numbers(1, 3))
    viewer.reach(3)
    assert daemon.reload("retention_days = 1e-9\n" + daemon.config.read_text())
    eventually(lambda: Viewer(relay, since=0).recovered == [False])
