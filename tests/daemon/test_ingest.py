import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.load import Speaker

NEWS = "えー、政府は今日、新しい経済対策を正式に発表しました。"


def verbatims(daemon, channel):
    return [caption["verbatim"] for caption in daemon.history(channel)]


def test_a_viewer_who_came_first_gets_the_caption_at_their_own_level(daemon, channel):
    viewers = {level: daemon.connect(f"/captions/{channel}", level=level) for level in ("standard", "verbatim")}
    for viewer in viewers.values():
        assert {"type": "hello", "seq": 0, "recovered": True}.items() <= viewer.receive().items()
    assert daemon.connect(f"/ingest/{channel}").ask(text=NEWS, id="u1") == {"type": "ack", "id": "u1", "stored": True}
    standard, verbatim = (viewer.receive() for viewer in viewers.values())
    assert standard["seq"] == verbatim["seq"] == 1
    assert standard["verbatim"] == verbatim["text"] == NEWS
    assert "えー" not in standard["text"]


def test_partials_become_drafts_that_are_never_stored(daemon, channel):
    viewer, producer = daemon.connect(f"/captions/{channel}"), daemon.connect(f"/ingest/{channel}")
    producer.send(text="明日の天気は", final=False, id=1)
    assert viewer.receive("draft")["text"] == "明日の天気は"
    assert daemon.connect(f"/captions/{channel}").receive("draft")["text"] == "明日の天気は"
    assert producer.ask(text="今日は晴れです。", id=1)["stored"]
    assert verbatims(daemon, channel) == ["今日は晴れです。"]


@pytest.mark.parametrize("ending", ["flush", "disconnect", "silence"])
def test_an_unfinished_sentence_goes_out(daemon, channel, ending):
    channel = "hurried" if ending == "silence" else channel
    viewer, producer = daemon.connect(f"/captions/{channel}"), daemon.connect(f"/ingest/{channel}")
    assert producer.ask(text="明日の東京の天気は", id=1)["stored"]
    if ending == "flush":
        producer.send(type="flush")
    elif ending == "disconnect":
        producer.close()
    assert viewer.receive("caption")["verbatim"].startswith("明日の東京の天気は")


def test_each_producer_brings_its_language_and_format(daemon, channel):
    viewer = daemon.connect(f"/captions/{channel}")
    daemon.connect(f"/ingest/{channel}", lang="en", format="text").send("Um, the bridge is closed today.")
    assert {"lang": "en", "text": "The bridge is closed today."}.items() <= viewer.receive("caption").items()
    daemon.say(channel, NEWS)
    assert viewer.receive("caption")["lang"] == "ja"


def test_ids_belong_to_a_stream_or_else_to_the_connection(daemon, channel):
    for _ in range(2):
        with daemon.connect(f"/ingest/{channel}", stream="studio") as producer:
            assert producer.ask(text="一つ目です。", id=1)["stored"]
            assert producer.ask(text="別の文です。", id=1)["code"] == "id_conflict"
    for _ in range(2):
        with daemon.connect(f"/ingest/{channel}") as producer:
            assert producer.ask(text="二つ目です。", id=1) == producer.ask(text="二つ目です。", id=1)
    assert verbatims(daemon, channel) == ["一つ目です。", "二つ目です。", "二つ目です。"]


def test_a_producer_drops_mid_sentence_and_returns_with_its_clock_at_zero(daemon, channel):
    with daemon.connect(f"/ingest/{channel}", stream="studio") as producer:
        producer.ask(text="会議を始めます。", id=1, start=100, end=102)
        producer.ask(text="最初の議題は", id=2, start=102.5, end=104)
        producer.socket.close_socket()
    with daemon.connect(f"/ingest/{channel}", stream="studio") as producer:
        producer.ask(text="最初の議題は", id=2, start=102.5, end=104)
        producer.ask(text="来年の予算です。", id=3, start=0, end=2)
    captions = daemon.history(channel)
    assert "".join(caption["verbatim"] for caption in captions) == "会議を始めます。最初の議題は来年の予算です。"
    times = [time for caption in captions for time in (caption["start"], caption["end"])]
    assert times == sorted(times)


@pytest.mark.parametrize(
    ("frame", "named"),
    [
        ('{"text": 3}', "text"),
        ('{"text": "はい", "start": 5, "end": 1}', "end"),
        ('{"text": "はい", "confidence": NaN}', ""),
        ('{"text": "\\ud800"}', ""),
        ('{"text": "' + "あ" * 10_001 + '"}', "10,000"),
        ("[" * 5000, "nested"),
        (" " * (1 << 20) + "{}", "at most"),
        (b"\xff\xfe", "UTF-8"),
    ],
    ids=["type", "reversed", "nan", "surrogate", "long", "deep", "large", "binary"],
)
def test_a_bad_message_is_answered_in_its_turn_and_the_stream_goes_on(daemon, channel, frame, named):
    with daemon.connect(f"/ingest/{channel}") as producer:
        for message in ({"text": "一つ目です。", "id": 1}, frame, {"text": "二つ目です。", "id": 2}):
            producer.send(message)
        replies = [producer.receive() for _ in range(3)]
    assert [reply["type"] for reply in replies] == ["ack", "error", "ack"]
    assert named in replies[1]["message"]


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["word", "start", "end"]), inner),
    max_leaves=4,
)
_TIMES = st.floats(0, 1e10) | st.floats(0, 10) | _VALUES
_FIELDS = {"id": _VALUES, "final": st.booleans(), "start": _TIMES, "end": _TIMES, "speaker": _VALUES, "words": _VALUES}
_TEXTS = st.text(st.sampled_from("今日はですえー、。「」 a1.𠮷☕\u200d\n") | st.characters(), max_size=30)


def test_no_message_brings_a_traceback_or_a_hang_up(daemon, channel):
    producer = daemon.connect(f"/ingest/{channel}")

    @settings(max_examples=150)
    @given(st.fixed_dictionaries({"text": _TEXTS}, optional=_FIELDS).map(json.dumps) | st.binary(max_size=20))
    def fuzz(frame):
        producer.send(frame)

    fuzz()
    producer.send(text="", id="the end")
    while (reply := producer.receive()).get("id") != "the end":
        assert reply.get("code") not in ("internal_error", "plugin_error")
    assert "ERROR" not in daemon.log


@pytest.mark.parametrize(
    ("path", "query", "code"),
    [
        ("ingest", {"lang": "xx"}, "unknown_language"),
        ("ingest", {"format": "xx"}, "unknown_format"),
        ("ingest", {"stream": "x" * 300}, "invalid_query"),
        ("captions", {"level": "xx"}, "unknown_level"),
        ("captions", {"since": "-1"}, "invalid_query"),
        ("captions", {"since": "9" * 30}, "invalid_query"),
    ],
)
def test_a_bad_query_is_named(daemon, channel, path, query, code):
    client = daemon.connect(f"/{path}/{channel}", **query)
    assert client.receive()["code"] == code
    with pytest.raises(ConnectionClosed, match="1008"):
        client.receive()


@pytest.mark.parametrize("name", ["..", "a/b", "a%2Fb", "a%00", "%ff", "a%20b", "%23", "a%0A", "x" * 65])
def test_odd_channel_names_are_refused(daemon, name):
    with pytest.raises(InvalidStatus) as refusal:
        daemon.connect(f"/ingest/{name}")
    assert refusal.value.response.status_code in (400, 404)


def test_a_japanese_channel_name_has_one_spelling(daemon):
    daemon.say("ガイド", NEWS)
    assert verbatims(daemon, "カ\u3099イト\u3099") == [NEWS]


def test_a_file_sent_at_once_is_slowed_and_never_refused(daemon, channel):
    speaker, producer = Speaker(1), daemon.connect(f"/ingest/{channel}")
    finals = [speaker.whole_sentence() for _ in range(150)]
    for final in finals:
        producer.send(final)
    assert [producer.receive() for _ in finals] == [
        {"type": "ack", "id": final["id"], "stored": True} for final in finals
    ]
    assert verbatims(daemon, channel) == [final["text"] for final in finals]
