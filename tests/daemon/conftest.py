import itertools
import re

import pytest

from tests.serving import Daemon, start_daemon  # noqa: F401

_numbers = itertools.count()


@pytest.fixture(scope="package")
def daemon(tmp_path_factory):
    with Daemon(
        tmp_path_factory.mktemp("daemon"),
        "channels.hurried.waits = {complete = 0, unfinished = 0.1}\nlimits.unread_bytes = 65536",
    ) as running:
        yield running
    assert running.process.returncode == 0
    assert not re.search("WARNING|ERROR|Traceback", running.log), running.log


@pytest.fixture
def channel():
    """A name that no other test has used."""
    return f"channel-{next(_numbers)}"
