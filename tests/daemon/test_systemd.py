import os
import re
import secrets
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

from tests.outputs.broker import free_port
from tests.serving import PATIENCE

UNITS = Path(__file__).parents[2] / "systemd"
# What systemd does between fork and exec.
ACTIVATE = """
import os, sys
os.dup2(int(sys.argv[1]), 3)
os.environ.update(LISTEN_PID=str(os.getpid()), LISTEN_FDS="1")
os.execv(sys.executable, [sys.executable, "-m", "tsuzume", *sys.argv[2:]])
"""


def test_a_whole_life_under_a_service_manager(start_daemon, tmp_path):
    (tmp_path / "secrets.toml").write_text('tokens = {producer = "from-a-credential", viewer = "from-a-credential"}')
    name = f"tsuzume-test-{secrets.token_hex(8)}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager, socket.create_server(("127.0.0.1", 0)) as port:
        manager.bind("\0" + name)
        manager.settimeout(PATIENCE)

        def told(*expected):
            """Skips the watchdog's pings, unless one is expected."""
            for field in expected:
                while not (notice := manager.recv(4096).decode()).startswith(field):
                    assert notice == "WATCHDOG=1"

        daemon = start_daemon(
            "waits = {complete = 60, unfinished = 60}",
            env={"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "2000000", "CREDENTIALS_DIRECTORY": os.fspath(tmp_path)},
            launcher=[sys.executable, "-c", ACTIVATE, str(port.fileno())],
            pass_fds=[port.fileno()],
        )
        assert daemon.port == port.getsockname()[1]
        told("READY=1", "WATCHDOG=1")
        daemon.process.send_signal(signal.SIGHUP)
        told("RELOADING=1\nMONOTONIC_USEC=", "READY=1")

        viewer = daemon.connect("/captions/news", token="from-a-credential")
        viewer.receive()
        producer = daemon.connect("/ingest/news", token="from-a-credential")
        assert producer.ask(text="最後のお知らせは", id=1)["stored"]
        daemon.process.terminate()
        told("STOPPING=1")
        assert viewer.receive("caption")["verbatim"] == "最後のお知らせは"
        with pytest.raises(ConnectionClosed, match="1001"):
            viewer.receive("caption")
        assert daemon.process.wait(PATIENCE) == 0
    assert "Traceback" not in daemon.log


def test_a_relay_starts_as_its_unit_says_with_the_broker_away(tmp_path):
    (tmp_path / "tsuzume.toml").write_text(f'mqtt.url = "mqtt://127.0.0.1:{free_port()}"')
    line = re.search(r"ExecStart=\S+ (.*)", (UNITS / "tsuzume-relay@.service").read_text())[1]
    words = [re.sub("%S|/etc/tsuzume", str(tmp_path), word).replace("%i", "0") for word in line.split()]
    name = f"tsuzume-test-{secrets.token_hex(8)}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("\0" + name)
        manager.settimeout(PATIENCE)
        env = os.environ | {"NOTIFY_SOCKET": f"@{name}", "WATCHDOG_USEC": "400000"}
        with subprocess.Popen([sys.executable, "-m", *words], env=env) as relay:
            try:
                for expected in (b"READY=1", b"WATCHDOG=1"):
                    while not manager.recv(4096).startswith(expected):
                        pass
            finally:
                relay.terminate()
    assert relay.returncode == 0


@pytest.mark.system
@pytest.mark.parametrize("unit", ["tsuzume.service", "tsuzume-relay@.service"])
@pytest.mark.parametrize(
    "check", [["verify", UNITS / "tsuzume.socket"], ["security", "--offline=yes", "--threshold=25"]]
)
def test_systemd_accepts_the_units(check, unit):
    result = subprocess.run(["systemd-analyze", *check, UNITS / unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "tsuzume" not in result.stderr
