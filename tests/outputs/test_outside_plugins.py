"""An outside package, installed by pip: the manual's output, and plugins that fail in every way they can."""

import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.outputs.parts import table
from tests.serving import Daemon, eventually

MANUAL = Path(__file__).parents[2] / "docs" / "plugins.md"
FAULTS = ["raise", "spin", "backtrack", "crash"]
FAULTY = '''
import os, re, time
from pathlib import Path
from ticker import Ticker
from tsuzume.plugin_api import Dialect, Utterance

def misbehave(how):
    if how == "raise":
        raise RuntimeError("https://sign.example/?key=s3cr3t")
    while how == "spin":
        pass
    if how == "backtrack":
        re.match("(a+)+$", "a" * 80 + "b")  # holds the interpreter's lock
    if how == "crash":
        os._exit(3)

class Faulty(Ticker):
    """Fails once, in the way that its device is named for."""

    async def send(self, delivery):
        device = Path(self.settings.device)
        if not device.exists():
            device.touch()
            misbehave(device.name)
        await super().send(delivery)

class Stuck(Ticker):
    async def send(self, delivery):
        Path(self.settings.device).write_text(str(os.getpid()))
        time.sleep(3600)

class Moody(Dialect):
    def decode(self, frame):
        misbehave(frame)
        return [Utterance(frame, id=frame)]
'''
POINTS = """
[tsuzume.outputs]
ticker = ticker:Ticker
faulty = faulty:Faulty
stuck = faulty:Stuck
[tsuzume.inputs]
moody = faulty:Moody
"""


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    wheel = folder / "ticker-1-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        archive.writestr("ticker.py", re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1])
        archive.writestr("faulty.py", FAULTY)
        archive.writestr("ticker-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: ticker\nVersion: 1\n")
        archive.writestr("ticker-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("ticker-1.dist-info/entry_points.txt", POINTS)
        archive.writestr("ticker-1.dist-info/RECORD", "")
    install = ["install", "--quiet", "--no-index", "--disable-pip-version-check", "--target", folder / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    config = 'lang = "en"\n' + table(type="ticker", channel="news", device=folder / "sign", max_delay=60)
    config += table(type="stuck", channel="news", device=folder / "pid", timeout=60, max_delay=60)
    for how in FAULTS:
        config += table(type="faulty", name=how, channel="news", device=folder / how, timeout=2, max_delay=60)
    with Daemon(folder, config, env={"PYTHONPATH": str(folder / "site")}) as running:
        yield running
    assert "s3cr3t" not in running.log
    assert "Traceback" not in running.log
    if (folder / "pid").exists():
        eventually(lambda: not Path("/proc", (folder / "pid").read_text()).exists())


def test_outputs_that_fail_are_retried_and_counted_and_hold_up_nobody(daemon):
    def lines(name):
        return (daemon.folder / name).read_text().splitlines() if (daemon.folder / name).exists() else []

    viewer = daemon.connect("/captions/news")
    daemon.say("news", "One.")
    eventually(lambda: lines("pid") and all((daemon.folder / how).exists() for how in FAULTS))
    daemon.say("news", "Two.")
    assert [viewer.receive("caption")["text"] for _ in range(2)] == ["One.", "Two."]
    assert daemon.metric("tsuzume_output_queued", output="stuck") == 2
    eventually(lambda: all(lines(name) == ["One.", "Two."] for name in ("sign", *FAULTS)))
    assert all(daemon.metric("tsuzume_output_failures_total", output=how) >= 1 for how in FAULTS)
    assert daemon.metric("tsuzume_output_failures_total", output="ticker") == 0
    assert "the raise output failed: it raised RuntimeError" in daemon.log
    eventually(lambda: daemon.get("/healthz").json()["status"] == "ok")


def test_a_dialect_that_fails_costs_one_frame_and_holds_up_nobody(daemon):
    viewer, producer = daemon.connect("/captions/talk"), daemon.connect("/ingest/talk", format="moody")
    for frame in ("Before.", "backtrack", "crash", "raise", "After."):
        producer.send(frame)
    assert viewer.receive("caption")["text"] == "Before."
    daemon.say("talk", "Meanwhile.")
    assert {viewer.receive("caption")["text"] for _ in range(2)} == {"Meanwhile.", "After."}
    replies = [producer.receive() for _ in range(5)]
    assert [reply.get("code") for reply in replies] == [None, *["plugin_error"] * 3, None]
    assert "the moody dialect was stopped: it gave no answer" in replies[1]["message"]
    assert daemon.metric("tsuzume_refusals_total", code="plugin_error") == 3
