import stat
import subprocess
import tomllib

import pytest
from websockets.exceptions import InvalidStatus

from tests.serving import Daemon, eventually
from tsuzume.server.hosting.access import Access, Right
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.settings import load_config

GUARDED = """
public_url = "https://captions.example.org"
tokens.producer = "first-producer-token"
channels.lobby.public = true
channels.board.archive = false
"""


def status(daemon, path, **options):
    try:
        daemon.connect(path, **options).close()
    except InvalidStatus as refusal:
        return refusal.response.status_code
    return 101


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("guarded"), GUARDED) as running:
        running.tokens = tomllib.loads((running.state / "tokens.toml").read_text())
        running.tokens["producer"] = "first-producer-token"
        yield running
    assert not any(secret in running.log for secret in [*running.tokens.values(), "Traceback", "です"])


@pytest.mark.parametrize("path", ["/captions/a", "/ingest/a", "/control/a"])
def test_a_web_page_from_elsewhere_can_neither_read_nor_write(daemon, path):
    for origin in ("https://example.org", "null", "http://127.0.0.1:1", f"{daemon.url}.example.org"):
        assert status(daemon, path, headers={"Origin": origin}) == 403
    assert status(daemon, path, headers={"Origin": daemon.url}) == 101


def test_foreign_hosts_and_unannounced_proxies_are_refused(daemon):
    for host in ("example.org", f"127.0.0.1.example.org:{daemon.port}", "192.0.2.1", "[", "localhost@example.org"):
        assert daemon.get("/metrics", headers={"Host": host}).status_code == 403
    for host in (f"localhost:{daemon.port}", "LOCALHOST", "[::1]:80"):
        assert daemon.get("/healthz", headers={"Host": host}).json() == {"status": "ok", "causes": []}
    assert "public_url" in daemon.get("/healthz", headers={"X-Forwarded-For": "192.0.2.1"}).text


def test_any_other_address_needs_tokens_which_are_made_once(tmp_path):
    config = load_config(state_dir=tmp_path)
    access = Access(config, loopback=False)
    assert access.rights(None, "news") == access.rights("", "news") == Right.ANYONE
    link = access.viewing_token("news")
    again = Access(config, loopback=False)
    assert again.rights(link, "news") == Right.ANYONE | Right.VIEWER
    assert again.rights(link, "other") == again.rights(link, "") == Right.ANYONE
    access.check({"host": "192.0.2.1:8765", "origin": "http://192.0.2.1:8765"})
    with pytest.raises(Refusal, match="allowed_hosts"):
        access.check({"host": "example.org"})


def test_rights_are_separate(guarded):
    def opens(token):
        headers = {"Authorization": f"Bearer {token}"}
        return {
            path
            for path in ("captions", "ingest", "control")
            if status(guarded, f"/{path}/news", headers=headers) == 101
        }

    assert {role: opens(token) for role, token in guarded.tokens.items()} == {
        "viewer": {"captions"},
        "producer": {"ingest"},
        "operator": {"captions", "control"},
        "monitor": set(),
    }
    assert status(guarded, "/captions/news") == status(guarded, "/ingest/lobby") == 401
    assert status(guarded, "/captions/news", token="wrong-é") == 403
    assert status(guarded, "/captions/news", token=guarded.tokens["viewer"]) == 101
    assert status(guarded, "/captions/lobby", headers={"Origin": "https://captions.example.org"}) == 101


def test_only_a_monitor_sees_channels_named_in_the_metrics(guarded):
    with guarded.connect("/captions/lobby") as viewer:
        viewer.receive()
        assert "lobby" not in guarded.get("/metrics").text
        assert "lobby" in guarded.get("/metrics", token=guarded.tokens["monitor"]).text


def test_the_state_is_private(guarded):
    for path in (guarded.state, *guarded.state.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_an_unarchived_channel_works_from_memory_alone(guarded):
    token = guarded.tokens["operator"]
    with guarded.connect("/ingest/board", token=guarded.tokens["producer"]) as producer:
        assert producer.ask(text="買収の", id=1) == {"type": "ack", "id": 1, "stored": False}
        producer.ask(text="計画です。", id=2)
    assert [caption["verbatim"] for caption in guarded.history("board", token=token)] == ["買収の計画です。"]
    assert not any("買収".encode() in file.read_bytes() for file in guarded.state.iterdir())


def test_sighup_reloads_tokens_glossaries_and_levels_on_open_connections(guarded):
    operator = guarded.tokens["operator"]
    with (
        guarded.connect("/ingest/talk", token="first-producer-token") as producer,
        guarded.connect("/captions/talk", token=operator) as viewer,
    ):
        viewer.receive()
        changed = (
            GUARDED.replace("first", "second")
            + 'glossary = [{term = "約め", heard = ["スズメ"]}]\nlevels.slow.lines = 1'
        )
        assert guarded.reload(changed)
        for broken in ("port = ", "colour = 1", 'lang = "xx"', 'tokens.viewer = "です"'):
            assert not guarded.reload(GUARDED + broken)
        assert status(guarded, "/ingest/talk", token="first-producer-token") == 403
        assert status(guarded, "/ingest/talk", token="second-producer-token") == 101
        producer.send(text="これがスズメです。")
        assert viewer.receive("caption")["text"] == "これが約めです。"
        assert guarded.history("talk", token=operator, level="slow")[0]["level"] == "slow"
    assert "`colour`" in guarded.log
    assert guarded.reload(GUARDED)


def test_limits_are_refused_by_name(guarded):
    producer, operator = guarded.tokens["producer"], guarded.tokens["operator"]
    eventually(lambda: guarded.metric("tsuzume_connections") == 0)
    limits = "[limits]\nviewers = 1\nproducers = 3\nchannels = 1\npartials_per_second = 1\ncommands_per_second = 1"
    assert guarded.reload(GUARDED + limits)
    with (
        guarded.connect("/captions/lobby") as viewer,
        guarded.connect("/ingest/lobby", token=producer) as source,
        guarded.connect("/control/lobby", token=operator) as console,
    ):
        assert viewer.receive()["type"] == "hello"
        assert status(guarded, "/captions/lobby") == 503
        assert guarded.connect("/ingest/one-too-many", token=producer).receive()["code"] == "too_many_channels"
        for _ in range(100):
            source.send(text="まだ途中", final=False)
            console.send(type="resume")
        assert source.receive()["code"] == console.receive("error")["code"] == "rate_limited"
        source.send(text="確定です。", id=1)
        assert source.receive("ack")["stored"]
    assert guarded.reload(GUARDED)


def test_retention_reaches_a_channel_that_is_only_in_memory(start_daemon):
    daemon = start_daemon("archive = false")
    daemon.say("clinic", "期限切れの話です。")
    assert daemon.connect("/captions/clinic", since=0).receive()["recovered"]
    assert daemon.reload("archive = false\nretention_days = 1e-9")
    eventually(lambda: not daemon.connect("/captions/clinic", since=0).receive()["recovered"])


def test_retention_and_configured_masks_reach_what_is_stored(guarded):
    producer, operator = guarded.tokens["producer"], guarded.tokens["operator"]
    guarded.say("brief", "期限切れの話です。", token=producer)
    guarded.say("trial", "証人は綾小路です。", token=producer)
    assert guarded.reload(GUARDED + 'channels.brief.retention_days = 1e-9\nchannels.trial.masks = ["綾小路"]')
    eventually(
        lambda: (
            not any(
                word.encode() in file.read_bytes()
                for word in ("期限切れ", "綾小路")
                for file in guarded.state.iterdir()
            )
        )
    )
    with guarded.connect("/captions/brief", token=operator, since=0) as viewer:
        assert {"recovered": False, "seq": 1}.items() <= viewer.receive().items()
    assert guarded.history("trial", token=operator)[0]["text"].startswith("証人は＊")
    assert guarded.reload(GUARDED)


@pytest.mark.system
def test_tls_with_a_certificate_renewed_on_sighup(start_daemon, tmp_path):
    def issue(name):
        path = tmp_path / name
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -addext subjectAltName=IP:127.0.0.1"
        files = ["-subj", f"/CN={name}", "-out", f"{path}.crt", "-keyout", f"{path}.key"]
        subprocess.run(["openssl", *request.split(), *files], check=True, capture_output=True)
        return f'tls = {{certificate = "{path}.crt", key = "{path}.key"}}'

    daemon = start_daemon(issue("first"))
    daemon.trust(tmp_path / "first.crt")
    renewed = issue("second")
    daemon.trust(tmp_path / "second.crt")
    viewer = daemon.connect("/captions/news")
    viewer.receive()
    assert daemon.ws.startswith("wss:")
    assert daemon.reload(renewed)
    daemon.say("news", "暗号化されています。")
    assert viewer.receive("caption")["text"] == "暗号化されています。"
    assert daemon.connect("/captions/news").socket.socket.getpeercert()["subject"] == ((("commonName", "second"),),)
