"""Starts the real `tsuzume serve` on a free port, for tests and benchmarks.

`from tests.serving import daemon, start_daemon` brings the fixtures into a test module or a conftest.
"""

import json
import os
import re
import signal
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

PATIENCE = 60


def eventually(condition, seconds=PATIENCE):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return value


class Client:
    """A websocket that speaks JSON. It reads ahead without limit, so the daemon never finds it slow."""

    def __init__(self, socket):
        self.socket = socket

    def send(self, message=None, **fields):
        """Text and bytes go as they are; a dictionary, or the keywords, as JSON."""
        message = fields if message is None else message
        self.socket.send(message if isinstance(message, str | bytes) else json.dumps(message))

    def receive(self, *types):
        """The next message, or the next of one of these types."""
        while True:
            message = json.loads(self.socket.recv(PATIENCE))
            if not types or message["type"] in types:
                return message

    def ask(self, **fields):
        """Send an utterance with an id, or a command, and return the reply."""
        self.send(fields)
        return self.receive("ack", "done", "error")

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Daemon:
    """`folder` gets the configuration, the log and the state directory. A restart keeps the port."""

    def __init__(self, folder, config="", flags=(), env=None, command="serve", launcher=None, **popen):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.state, self.config = self.folder / "state", self.folder / "tsuzume.toml"
        self.config.write_text(config, "utf-8")
        self.port = 0
        self._command = [*(launcher or [sys.executable, "-m", "tsuzume"]), command, *flags]
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("TSUZUME_")}
        self._popen = {"env": inherited | (env or {}), **popen}
        self._clients = ExitStack()
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    def start(self):
        flags = ["--config", self.config, "--state-dir", self.state, "--port", str(self.port)]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen([*self._command, *flags], stdout=subprocess.PIPE, stderr=log, **self._popen)
        ready = re.search(rb"(https?)://\S+:(\d+)", self.process.stdout.readline())
        assert ready, self.log
        self.port = int(ready[2])
        self.url = f"{ready[1].decode()}://127.0.0.1:{self.port}"
        self.ws = self.url.replace("http", "ws")
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.process.stdout.close()

    def kill(self):
        self.stop(signal.SIGKILL)

    def reload(self, config):
        """Rewrite the file, send SIGHUP, and return whether the daemon took it."""

        def counts():
            return [self.metric("tsuzume_reloads_total", result=result) for result in ("ok", "failed")]

        before = counts()
        self.config.write_text(config, "utf-8")
        self.process.send_signal(signal.SIGHUP)
        eventually(lambda: counts() != before)
        return counts()[0] > before[0]

    def trust(self, certificate):
        self._tls.load_verify_locations(certificate)

    def connect(self, path, headers=None, **query):
        address = self.ws + path + (f"?{urlencode(query)}" if query else "")
        tls = self._tls if address.startswith("wss") else None
        options = {"proxy": None, "max_queue": None, "ping_interval": None, "open_timeout": PATIENCE}
        return Client(self._clients.enter_context(connect(address, additional_headers=headers, ssl=tls, **options)))

    def get(self, path, headers=None, **query):
        options = {"verify": self._tls, "trust_env": False, "timeout": PATIENCE}
        return httpx.get(self.url + path, params=query or None, headers=headers, **options)

    def metric(self, name, **labels):
        """The sum of a metric's series that have these labels."""
        families = text_string_to_metric_families(self.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == name)
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def say(self, channel, *sentences, **query):
        """Have the sentences captioned, and return when they have been."""
        with self.connect(f"/ingest/{channel}", **query) as producer:
            for sentence in sentences:
                producer.send(text=sentence)
                producer.send(type="flush")
            assert producer.ask(text="", id="end")["type"] == "ack"

    def history(self, channel, **query):
        """Every message that a viewer asking for the whole channel is replayed."""
        with self.connect(f"/captions/{channel}", since=0, **query) as viewer:
            last, messages = viewer.receive("hello")["seq"], []
            while (messages[-1]["seq"] if messages else 0) < last:
                messages.append(viewer.receive("caption", "correction", "retraction"))
            return messages

    @property
    def log(self):
        return (self.folder / "log").read_text("utf-8")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self._clients.close()
        self.stop()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """One daemon with default settings for a whole module: give each test a channel of its own."""
    with Daemon(tmp_path_factory.mktemp("daemon")) as running:
        yield running
    assert "Traceback" not in running.log, running.log
    assert "ERROR" not in running.log, running.log


@pytest.fixture
def start_daemon(tmp_path_factory):
    """Call it with `Daemon`'s arguments but the folder. Whatever it starts is stopped after the test."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Daemon(tmp_path_factory.mktemp("daemon"), *args, **options))
