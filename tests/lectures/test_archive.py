import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.lectures.talks import ENGLISH, sentences
from tests.serving import Daemon

CONFIG = """
[tokens]
producer = "producer-token-0123456789"
operator = "operator-token-0123456789"
viewer = "viewer-token-0123456789"

[channels.secret]
archive = false

[channels.open]
public = true
"""
PRODUCER, OPERATOR = {"token": "producer-token-0123456789"}, {"token": "operator-token-0123456789"}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("archive"), 'allowed_hosts = ["captions.example"]\n' + CONFIG) as running:
        yield running
    assert "Traceback" not in running.log, running.log


def spoken(daemon, channel, **query):
    index = daemon.get(f"/archive/{channel}", format="json", **OPERATOR, **query).json()
    return [sentence["text"] for sentence in index["sentences"]]


def test_a_talk_is_indexed_while_it_goes_on(daemon):
    assert "まだ発言がありません" in daemon.get("/archive/growing", **OPERATOR).text
    daemon.say("growing", *ENGLISH[0], lang="en", **PRODUCER)
    assert spoken(daemon, "growing") == ENGLISH[0]
    daemon.say("growing", *ENGLISH[1], lang="en", **PRODUCER)
    assert spoken(daemon, "growing") == ENGLISH[0] + ENGLISH[1]
    page = daemon.get("/archive/growing", **OPERATOR)
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    assert '<p class="live">' in page.text
    assert f'href="?talk=1&amp;token={OPERATOR["token"]}"' in page.text
    assert daemon.get("/archive/growing", format="vtt", **OPERATOR).text.startswith("WEBVTT")


def test_corrected_retracted_and_masked_words_leave_the_index_and_the_story(daemon):
    daemon.say("dose", "Take 15 mg each day.", "The password is swordfish.", "Blast the pills.", lang="en", **PRODUCER)
    assert len(spoken(daemon, "dose")) == 3
    assert daemon.get("/story/dose", **OPERATOR).json()["sentences"]
    with daemon.connect("/control/dose", **OPERATOR) as console:
        console.ask(type="correct", target=1, text="Take 50 mg each day.")
        console.ask(type="retract", target=2)
        console.ask(type="mask", word="blast")
    first, second = spoken(daemon, "dose")
    assert first == "Take 50 mg each day."
    for text in (second, daemon.get("/story/dose", **OPERATOR).text):
        assert not any(word in text.lower() for word in ("15", "swordfish", "blast"))


def test_a_long_silence_begins_a_new_talk(daemon):
    with daemon.connect("/ingest/hall", lang="en", **PRODUCER) as producer:
        producer.send(text=ENGLISH[0][0], start=5, end=10)
        producer.send(text=ENGLISH[1][0], start=2000, end=2005)
        producer.ask(text="", id="end")
    assert spoken(daemon, "hall") == [ENGLISH[1][0]]
    assert spoken(daemon, "hall", talk=1) == [ENGLISH[0][0]]
    assert daemon.get("/archive/hall", talk=99, **OPERATOR).status_code == 404
    assert daemon.get("/archive/hall", format="pdf", **OPERATOR).status_code == 400


def test_a_talk_that_is_over_has_an_index_but_no_story(daemon):
    daemon.say("yesterday", *ENGLISH[2], lang="en", **PRODUCER)
    with closing(sqlite3.connect(daemon.state / "journal.sqlite")) as journal, journal:
        journal.execute("UPDATE events SET time = time - 86400 WHERE channel = 'yesterday'")
    assert daemon.get("/story/yesterday", **OPERATOR).json()["sentences"] == []
    assert '<p class="live">' not in daemon.get("/archive/yesterday", **OPERATOR).text
    assert spoken(daemon, "yesterday") == ENGLISH[2]


def test_a_crowd_of_viewers_gets_one_short_story_but_not_the_archive(daemon):
    daemon.say("open", *sentences("ja"), **PRODUCER)
    with ThreadPoolExecutor(8) as crowd:
        story, *others = crowd.map(lambda _: daemon.get("/story/open").json(), range(8))
    assert others == [story] * 7
    assert story["lang"] == "ja"
    assert 0 < len("".join(story["sentences"])) < 0.6 * len("".join(sentences("ja")))
    assert daemon.get("/archive/open").status_code == daemon.get("/story/growing").status_code == 401


def test_an_unarchived_channel_shows_nothing(daemon):
    daemon.say("secret", "内緒の話です。", **PRODUCER)
    assert [daemon.get(f"/{page}/secret", **OPERATOR).status_code for page in ("archive", "story")] == [404, 404]
