"""A real Mosquitto on a free port, and a client that records what it hears."""

import json
import os
import pwd
import shutil
import socket
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path

import paho.mqtt.client as paho

from tests.serving import PATIENCE, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Mosquitto:
    """It keeps nothing across a restart."""

    def __init__(self, folder, settings="allow_anonymous true"):
        self.folder, self.port = Path(folder), free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"mqtt://127.0.0.1:{self.port}"
        user = pwd.getpwuid(os.getuid()).pw_name
        config = f"user {user}\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n{settings}\n"
        (self.folder / "mosquitto.conf").write_text(config)
        self._clients = ExitStack()

    def start(self):
        program = shutil.which("mosquitto", path=os.environ["PATH"] + ":/usr/sbin")
        with (self.folder / "log").open("wb") as log:
            self.process = subprocess.Popen([program, "-c", self.folder / "mosquitto.conf"], stderr=log)
        eventually(lambda: " running" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def client(self, topic="#", **options):
        return self._clients.enter_context(Listener(self.port, topic, **options))

    def retained(self, **options):
        """What a new subscriber is handed, by topic."""
        with Listener(self.port, "#", **options) as listener:
            listener.publish("barrier", "x")
            eventually(lambda: listener.on("barrier"))
            return {message.topic: message.payload.decode() for message in listener.heard if message.retain}

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self._clients.close()
        self.kill()


class Listener:
    def __init__(self, port, topic, login=None, ca=None, session=""):
        self.heard, subscribed = [], threading.Event()
        self._client = client = paho.Client(
            paho.CallbackAPIVersion.VERSION2, session, not session, reconnect_on_failure=False
        )
        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _client, _data, message: self.heard.append(message)
        if login:
            client.username_pw_set(*login)
        if ca:
            client.tls_set(str(ca))
        client.connect("127.0.0.1", port)
        client.loop_start()
        assert subscribed.wait(PATIENCE)

    def publish(self, topic, payload, retain=False):
        payload = payload if isinstance(payload, str | bytes) else json.dumps(payload)
        self._client.publish(topic, payload, qos=1, retain=retain).wait_for_publish(PATIENCE)

    def on(self, topic):
        return [message for message in self.heard if message.topic == topic]

    def json(self, topic):
        return [json.loads(message.payload) for message in self.on(topic)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()
