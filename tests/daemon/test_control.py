"""The operator's commands, followed through to viewers, replay and the disk."""

import json

from tests.serving import eventually


def on_disk(daemon, words):
    return any(words.encode() in file.read_bytes() for file in daemon.state.iterdir())


def test_a_console_is_greeted_with_the_state_and_the_latest_captions(daemon, channel):
    daemon.say(channel, "えー、会議を始めます。")
    console = daemon.connect(f"/control/{channel}")
    assert console.receive()["type"] == "state"
    review = console.receive()
    assert review["caption"]["replayed"]
    assert "えー" in "".join(part["text"] for part in review["parts"] if not part["kept"])
    assert console.ask(type="retract", target=9)["code"] == "unknown_target"
    assert console.ask(type="explode")["code"] == "invalid_command"


def test_a_correction_reaches_viewers_and_replay_even_of_an_old_caption(daemon, channel):
    daemon.say(channel, "薬は15ミリグラムです。", *(f"{number}番です。" for number in range(60)))
    viewer, console = daemon.connect(f"/captions/{channel}", since=61), daemon.connect(f"/control/{channel}")
    viewer.receive("hello")
    assert console.ask(type="correct", target=1, text="薬は50ミリグラムです。", id="a") == {
        "type": "done",
        "id": "a",
        "seq": 62,
    }
    assert {"type": "correction", "target": 1, "text": "薬は50ミリグラムです。"}.items() <= viewer.receive().items()
    assert daemon.history(channel)[0]["verbatim"] == "薬は50ミリグラムです。"


def test_retracted_words_leave_replay_and_the_disk(daemon, channel):
    with daemon.connect(f"/ingest/{channel}") as producer:
        producer.ask(text="金庫の番号は", id=1)
        producer.ask(text="秘密です。", id=2)
    assert on_disk(daemon, "金庫")
    console = daemon.connect(f"/control/{channel}")
    console.ask(type="correct", target=1, text="金庫の鍵は秘密です。")
    assert console.ask(type="retract", target=1)["seq"] == 3
    assert [message["type"] for message in daemon.history(channel)] == ["retraction"] * 3
    eventually(lambda: not on_disk(daemon, "金庫"))


def test_masked_words_leave_replay_and_the_disk(daemon, channel):
    daemon.say(channel, "容疑者は綾小路です。", *(f"{number}番です。" for number in range(120)))
    assert on_disk(daemon, "容疑者は綾小路")
    daemon.connect(f"/control/{channel}").ask(type="mask", word="綾小路")
    with daemon.connect(f"/ingest/{channel}") as producer:
        producer.ask(text="また綾小路の", id=1)
        producer.ask(text="話です。", id=2)
    assert "綾小路" not in json.dumps(daemon.history(channel), ensure_ascii=False)
    # The word itself stays in the channel's list of masks.
    eventually(lambda: not on_disk(daemon, "は綾小路") and not on_disk(daemon, "綾小路の"))


def test_paused_words_are_nowhere_even_when_sent_again(daemon, channel):
    console, producer = daemon.connect(f"/control/{channel}"), daemon.connect(f"/ingest/{channel}", stream="main")
    console.ask(type="pause")
    assert not producer.ask(text="ここだけの内緒話です。", id=1)["stored"]
    console.ask(type="resume")
    assert not producer.ask(text="ここだけの内緒話です。", id=1)["stored"]
    assert producer.ask(text="再開します。", id=2)["stored"]
    assert [caption["verbatim"] for caption in daemon.history(channel)] == ["再開します。"]
    assert not on_disk(daemon, "内緒話")


def test_a_held_caption_that_is_dropped_never_airs_and_leaves_the_disk(daemon, channel):
    console = daemon.connect(f"/control/{channel}")
    console.ask(type="hold", seconds=30)
    daemon.say(channel, "とんだ失言でした。")
    held = daemon.connect(f"/control/{channel}").receive("held")
    assert console.ask(type="retract", target=held["id"], held=True)["type"] == "done"
    assert daemon.history(channel) == []
    eventually(lambda: not on_disk(daemon, "失言"))
