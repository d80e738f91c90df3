import pytest

from tests.speech.sounds import TINY


@pytest.fixture(scope="session")
def whisper():
    from tsuzume.speech.whisper import Whisper

    return Whisper(TINY)
