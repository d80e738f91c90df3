import re
import signal
import socket
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.serving import PATIENCE
from tsuzume.client.demo import bulletin
from tsuzume.messages import DEFAULT_PORT
from tsuzume.reading import read_transcript


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_a_bulletin_is_short_and_has_doubtful_words(lang):
    transcript = read_transcript(bulletin(lang))
    utterances = list(transcript.utterances())
    assert transcript.lang == lang
    assert utterances[-1].end < 35
    assert sum(word.confidence < 0.5 for utterance in utterances for word in utterance.words) >= 3


def test_the_demo_condenses_its_bulletin_and_leaves_nothing_behind(run, tmp_path):
    own = {"TMPDIR": str(tmp_path), "HOME": str(tmp_path), "TSUZUME_HOLD": "not a number", "COLUMNS": "200"}
    status, output, complaints = run("demo", "--fast", env=own)
    assert (status, complaints) == (0, "")
    rows = [line.split() for line in output.splitlines() if "。" in line]
    assert "".join(verbatim for verbatim, _ in rows) == "".join(
        utterance.text for utterance in read_transcript(bulletin("ja")).utterances()
    )
    assert all(len(caption) < len(verbatim) and "えー" not in caption for verbatim, caption in rows)
    assert not list(tmp_path.rglob("*tsuzume*demo*")) + list(tmp_path.rglob(".local"))


def test_the_demo_finds_another_port_and_takes_its_daemon_with_it(tsuzume, tmp_path):
    with ExitStack() as stack:
        with suppress(OSError):  # already taken
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        demo = tsuzume("demo", "--lang", "en", "--repeat", env={"TMPDIR": str(tmp_path)})
        viewer = next(found for line in demo.stdout if (found := re.search(r"http://\S+/view/demo", line)))[0]
    assert httpx.get(viewer, trust_env=False, timeout=PATIENCE).status_code == 200
    assert any("evening" in line for line in demo.stdout)
    demo.send_signal(signal.SIGTERM)
    # The daemon shares the demo's standard error, which therefore ends only when both have.
    assert demo.communicate(timeout=PATIENCE)[1] == ""
    assert list(tmp_path.iterdir()) == []
