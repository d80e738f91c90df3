"""Captions out to a real Mosquitto, and utterances in from it."""

import json
import subprocess

import pytest

from tests.outputs.broker import Mosquitto
from tests.outputs.parts import ASCII_LOCALE, AWKWARD, order, table
from tests.serving import eventually

pytestmark = pytest.mark.system

CAPTIONS, LATEST = "tsuzume/captions/news/standard", "tsuzume/latest/news/standard"


def status(broker, **options):
    return [value for topic, value in broker.retained(**options).items() if topic.startswith("tsuzume/status/")]


def test_retained_captions_lose_words_that_are_taken_back(broker, start_daemon):
    def latest():
        return json.loads(broker.retained().get(LATEST, "{}"))

    config = 'lang = "en"\n[channels.private]\narchive = false\n' + table(type="mqtt", url=broker.url)
    listener, daemon = broker.client(), start_daemon(config, env=ASCII_LOCALE)
    daemon.say("news", AWKWARD, lang="ja")
    daemon.say("private", "Between ourselves.")
    eventually(lambda: latest().get("text") == AWKWARD and listener.on("tsuzume/captions/private/standard"))
    assert "ourselves" not in str(broker.retained())
    daemon.say("news", "Give 15 mg.")
    order(daemon, "news", type="correct", target=2, text="Give the damn dog 50 mg.")
    eventually(lambda: "50 mg" in latest().get("text", ""))
    assert (latest()["type"], latest()["seq"]) == ("caption", 2)
    assert "15 mg" not in str(broker.retained())
    order(daemon, "news", type="mask", word="damn")
    eventually(lambda: "damn" not in str(broker.retained()))
    assert daemon.reload('masks = ["dog"]\n' + config)
    eventually(lambda: "dog" not in str(broker.retained()))
    assert "50 mg" in latest()["verbatim"]
    order(daemon, "news", type="retract", target=2)
    eventually(lambda: not latest())
    kinds = [(message["seq"], message["type"]) for message in listener.json(CAPTIONS)]
    assert kinds == [(1, "caption"), (2, "caption"), (3, "correction"), (4, "correction"), (5, "retraction")]
    assert {message.qos for message in listener.on(CAPTIONS)} == {1}
    assert status(broker) == ["online"]
    daemon.kill()
    eventually(lambda: status(broker) == ["offline"])


def test_an_expired_caption_is_not_retained(broker, start_daemon):
    config = 'lang = "en"\n' + table(type="mqtt", url=broker.url)
    daemon = start_daemon(config)
    daemon.say("news", "Said before the restart.")
    daemon.say("kept", "Kept for ever.")
    eventually(lambda: "for ever" in str(broker.retained()))
    daemon.stop()
    daemon.config.write_text("channels.news.retention_days = 1e-5\n" + config)
    daemon.start()
    eventually(lambda: LATEST not in broker.retained())
    listener = broker.client(LATEST)
    daemon.say("news", "Said after it.")
    eventually(lambda: listener.heard and LATEST not in broker.retained())
    assert "for ever" in str(broker.retained())


def test_publishing_resumes_after_the_broker_restarts_and_viewers_never_stall(tmp_path, start_daemon):
    with Mosquitto(tmp_path, f"allow_anonymous true\npersistence true\npersistence_location {tmp_path}/") as broker:
        # A lasting session misses nothing by being slower to return than the daemon.
        before = broker.client(CAPTIONS, session="sign")
        daemon = start_daemon('lang = "en"\n' + table("[mqtt]", url=broker.url) + table(type="mqtt", queue=2))
        viewer = daemon.connect("/captions/news")
        daemon.say("news", "Number 1.")
        eventually(lambda: LATEST in broker.retained())
        broker.process.terminate()
        broker.process.wait()
        daemon.say("news", *(f"Number {number}." for number in range(2, 71)))
        assert [viewer.receive("caption")["seq"] for _ in range(70)] == list(range(1, 71))
        order(daemon, "news", type="retract", target=5)
        eventually(lambda: daemon.get("/healthz").json()["causes"] == ["outputs are failing: mqtt"])
        broker.start()
        after = broker.client(CAPTIONS, session="sign")
        eventually(lambda: any(message["seq"] == 71 for message in after.json(CAPTIONS)))
        heard = before.json(CAPTIONS) + after.json(CAPTIONS)
        assert list(dict.fromkeys(message["seq"] for message in heard)) == list(range(1, 72))
        assert "Number 5." not in str(heard)
        eventually(lambda: "Number 70." in broker.retained().get(LATEST, ""))
        eventually(lambda: daemon.get("/healthz").json()["status"] == "ok")
        assert daemon.stop() == 0
        assert status(broker) == ["offline"]


def test_tls_and_credentials(tmp_path, start_daemon):
    ca, key, passwords = tmp_path / "ca.pem", tmp_path / "key.pem", tmp_path / "passwords"
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=broker", "-addext"]
    subprocess.run([*request, "subjectAltName=IP:127.0.0.1", "-out", ca, "-keyout", key], check=True)
    subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "station", "s3cr3t/@"], check=True)
    with Mosquitto(tmp_path, f"certfile {ca}\nkeyfile {key}\npassword_file {passwords}") as broker:
        url, login = broker.url.replace("mqtt", "mqtts"), {"username": "station", "password": "s3cr3t/@"}
        config = 'lang = "en"\n' + table("[mqtt]", url=url, ca=ca, relays=True, **login) + table(type="mqtt")
        config += table(type="mqtt", prefix="inline", url=url.replace("//", "//station:s3cr3t%2F%40@"), ca=ca)
        config += table(type="mqtt", name="wrong", prefix="wrong", password="s3cr3t?")
        config += table(type="mqtt", name="untrusted", prefix="untrusted", url=url, **login)
        listener = broker.client(login=login.values(), ca=ca)
        daemon = start_daemon(config)
        daemon.say("news", "Hello.")
        eventually(lambda: listener.on(CAPTIONS) and listener.on("inline/captions/news/standard"))
        eventually(lambda: listener.on("tsuzume/relay/v1/beat"))
        eventually(lambda: daemon.get("/healthz").json()["causes"] == ["outputs are failing: wrong, untrusted"])
    assert "Not authorized" in daemon.log
    assert "certificate verify failed" in daemon.log
    assert "s3cr3t" not in daemon.log


def test_utterances_arrive_on_topics(broker, start_daemon):
    def texts(channel, count):
        eventually(lambda: len(daemon.history(channel)) >= count)
        return [caption["verbatim"] for caption in daemon.history(channel)]

    config = 'lang = "en"\n' + table("[mqtt]", url=broker.url) + table("[[mqtt.inputs]]", topic="asr/+")
    config += table("[[mqtt.inputs]]", topic="vosk", format="vosk", channel="tokyo", lang="ja")
    recogniser = broker.client("none")
    recogniser.publish("asr/news", {"text": "Retained from yesterday."}, retain=True)
    daemon = start_daemon(config)
    eventually(lambda: recogniser.publish("asr/probe", {"text": "Ready."}) or daemon.history("probe"))
    for message in (
        {"text": "One.", "id": 1},
        {"text": "One.", "id": 1},
        "{broken",
        b"\xff",
        {"text": "Two.", "id": 2},
        {"text": "The recogniser has restarted.", "id": 1},
    ):
        recogniser.publish("asr/news", message)
    recogniser.publish("asr/no channel", {"text": "Lost."})
    recogniser.publish("vosk", {"text": "今日 は 晴れ です"})
    recogniser.publish("vosk", "")
    assert texts("news", 3) == ["One.", "Two.", "The recogniser has restarted."]
    assert texts("tokyo", 1)[0].startswith("今日は晴れです")
    assert daemon.metric("tsuzume_refusals_total") == 3
    assert daemon.stop() == 0
    recogniser.publish("asr/news", {"text": "Said while the daemon was away."})
    daemon.start()
    assert texts("news", 4)[3:] == ["Said while the daemon was away."]
    assert "Traceback" not in daemon.log
