import subprocess
import sys

import pytest

from tests.outputs.parts import table
from tsuzume.errors import InputError
from tsuzume.server import links
from tsuzume.settings import load_config

URL = "https://127.0.0.1/closedcaption?signature=s3cr3t"
ZOOM = {"type": "zoom", "channel": "news", "url": URL}
MQTT = '[mqtt]\nurl = "mqtt://me:s3cr3t@127.0.0.1"\n'


@pytest.mark.parametrize(
    ("config", "words"),
    [
        (table(channel="news"), "output 1: missing key `type`"),
        (table(type="fax"), "choose from ebu-tt, hls, mqtt"),
        (table(type="zoom", url=URL), r"output 1 \(zoom\): `channel` is missing"),
        (table(type="zoom", channel="news"), "missing key `url`"),
        (table(**ZOOM, ulr=URL), "unknown key `ulr`"),
        (table(**ZOOM, level="hard"), "`level` must be one of standard"),
        (table(**ZOOM, queue=0), "`queue`: Expected `int` >= 1"),
        (table(**ZOOM, name=URL), "`name`"),
        (table(**ZOOM | {"channel": "a/b"}), "a channel's name"),
        (table(**ZOOM | {"url": URL.removeprefix("https://")}), "begins with https://"),
        (table(**ZOOM | {"url": "https://127.0.0.1:s3cr3t/"}), "whole address"),
        (table(**ZOOM) + table(**ZOOM, level="easy"), "output 2 .*output 1 has the same destination"),
        (table(type="obs", channel="news"), "no Japanese: add /overlay"),
        (table(type="srt", path="all.srt"), "name a `channel`, or put {channel}"),
        (table(type="vtt", channel="news", path="."), "`path` is a folder"),
        (table(type="hls", channel="news", folder="x", window=2), "`window`"),
        (table(type="hls", channel="news", folder="x") + "started = 2030-04-01T09:00:00", "`started`.*timezone"),
        (table(type="mqtt"), "give a `url`"),
        (table(type="mqtt", url="mqtts://127.0.0.1", ca="absent.pem"), "`ca` cannot be loaded: No such file"),
        (MQTT + 'ca = "ca.pem"', r"\[mqtt\]: .*mqtts://"),
        (MQTT + 'prefix = "a/#"', "`prefix`"),
        (MQTT + "relay = true", "unknown key `relay`"),
        (MQTT + table("[[mqtt.inputs]]", topic="a/#/b"), "not an MQTT topic"),
        (MQTT + table("[[mqtt.inputs]]", topic="a", format="morse"), "input 1: .*choose from"),
        (MQTT + table("[[mqtt.inputs]]", topic="a", lang="xx"), "`lang` must be one of"),
    ],
)
def test_bad_settings_are_named_and_secrets_are_not(config, words, tmp_path):
    (tmp_path / "tsuzume.toml").write_text(config)
    with pytest.raises(InputError, match=words) as refusal:
        links.check(load_config(tmp_path / "tsuzume.toml"))
    assert "s3cr3t" not in str(refusal.value)


def test_checking_touches_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TSUZUME_MQTT__PASSWORD", "12345678")
    config = MQTT + table("[channels.world]", lang="en") + table(type="obs", channel="world") + table(type="MQTT")
    config += table(type="hls", channel="news", folder=tmp_path / "hls") + "started = 2030-04-01T09:00:00+09:00\n"
    config += table(type="srt", channel="news", path=tmp_path / "a.srt")
    (tmp_path / "tsuzume.toml").write_text(config)
    links.check(load_config(tmp_path / "tsuzume.toml", state_dir=tmp_path / "state"))
    assert [path.name for path in tmp_path.iterdir()] == ["tsuzume.toml"]


@pytest.mark.parametrize(
    ("command", "words"), [("serve", "no Japanese"), ("check-config", "no Japanese"), ("relay", "needs its broker")]
)
def test_commands_refuse_in_one_line(command, words, tmp_path):
    (tmp_path / "tsuzume.toml").write_text(f'port = 0\nstate_dir = "{tmp_path}"\n' + table(type="obs", channel="news"))
    arguments = [sys.executable, "-m", "tsuzume", command, "--config", tmp_path / "tsuzume.toml"]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done.stderr
    assert words in done.stderr
