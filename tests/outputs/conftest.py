import pytest

from tests.outputs.broker import Mosquitto
from tests.serving import start_daemon  # noqa: F401


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "broker") as running:
        yield running
