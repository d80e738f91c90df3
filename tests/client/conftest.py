import os
import signal
import subprocess
import sys

import pytest

from tests.serving import PATIENCE, daemon, start_daemon  # noqa: F401


@pytest.fixture
def tsuzume():
    """Starts a command in the plainest of locales, with pipes. Whatever still runs after the test is stopped."""
    started = []

    def start(*arguments, env=None, **options):
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("TSUZUME_")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "tsuzume", *map(str, arguments)]
        environment = inherited | {"LC_ALL": "C"} | (env or {})
        started.append(subprocess.Popen(command, env=environment, encoding="utf-8", **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.terminate()  # the demo must have the chance to stop its daemon
            process.send_signal(signal.SIGCONT)


@pytest.fixture
def run(tsuzume):
    """Runs a command to its end, and gives its exit status, output and complaints."""

    def to_the_end(*arguments, input="", **options):
        process = tsuzume(*arguments, **options)
        output, complaints = process.communicate(input, PATIENCE)
        assert "Traceback" not in complaints, complaints
        return process.returncode, output, complaints

    return to_the_end
