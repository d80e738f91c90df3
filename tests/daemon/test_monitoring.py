import json
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def promtool(*arguments, **options):
    result = subprocess.run(["promtool", *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_caption_moves_the_metrics(daemon, channel):
    counted = {
        "tsuzume_utterances_total": {},
        "tsuzume_deliveries_total": {},
        "tsuzume_caption_lag_seconds_count": {"level": "standard"},
        "tsuzume_caption_ratio_sum": {"level": "easy"},
        "tsuzume_caption_confidence_sum": {"level": "standard"},
        "tsuzume_drops_total": {"reason": "duplicate"},
        "tsuzume_stage_seconds_count": {"stage": "journal"},
    }
    before = {name: daemon.metric(name, **labels) for name, labels in counted.items()}
    daemon.connect(f"/captions/{channel}").receive()
    producer = daemon.connect(f"/ingest/{channel}")
    for _ in range(2):
        producer.ask(text="市の担当者は新しい調査の結果を説明しました。", id=1)
    assert [name for name, labels in counted.items() if daemon.metric(name, **labels) <= before[name]] == []
    assert daemon.metric("tsuzume_channel_subscribers", channel=channel) == 1


@pytest.mark.parametrize("file", ["config/alerts.yml", "config/dashboard.json", "docs/operations.md"])
def test_every_metric_that_is_mentioned_exists(daemon, file):
    exposed = set(re.findall(r"# TYPE (\w+)", daemon.get("/metrics").text))
    mentioned = re.findall(r"\btsuzume_[a-z_]+", (ROOT / file).read_text("utf-8"))
    assert mentioned
    assert {re.sub(r"_(bucket|sum|count)$", "", name) for name in mentioned} <= exposed


@pytest.mark.system
def test_promtool_accepts_the_metrics_the_rules_and_the_dashboards_queries(daemon, channel, tmp_path):
    daemon.say(channel, "指標を確かめます。")
    promtool("check", "metrics", input=daemon.get("/metrics").text)
    promtool("test", "rules", Path(__file__).with_name("alerts_test.yml"))
    panels = json.loads((ROOT / "config/dashboard.json").read_text())["panels"]
    queries = [target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]]
    rules = [{"record": f"panel:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "panels.json").write_text(json.dumps({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", ROOT / "config/alerts.yml", tmp_path / "panels.json")
