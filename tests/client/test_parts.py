import io
import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.client import playing
from tsuzume.client.address import Address
from tsuzume.client.terminal import printer
from tsuzume.errors import InputError
from tsuzume.messages import Caption, Flush, RecognisedWord, Utterance


@pytest.mark.parametrize(
    ("text", "url", "token"),
    [
        ("news", "ws://127.0.0.1:8765/ingest/news", "given"),
        ("localhost:9/captions/news/", "ws://localhost:9/ingest/news", "given"),
        ("HTTPS://example.org/view/%E8%AC%9B?token=own&level=easy", "wss://example.org/ingest/%E8%AC%9B", "own"),
        ("ws://[::1]:9/audio/講", "ws://[::1]:9/ingest/%E8%AC%9B", "given"),
    ],
)
def test_any_of_a_channels_addresses_will_do(text, url, token):
    address = Address.parse(text, "given")
    assert (address.url("ingest", lang=None), address.token) == (url, token)


@pytest.mark.parametrize("text", ["", "ftp://h/view/x", "ws://h:port/view/x", "ws://h/", "ws://[/view/x", "ws://h/x/y"])
def test_a_bad_address_is_refused_without_quoting_its_token(text):
    with pytest.raises(InputError) as refusal:
        Address.parse(f"{text}?token=secret")
    assert "secret" not in str(refusal.value)


class Terminal(io.StringIO):
    def isatty(self):
        return True


def printed(text, out, jsonl=False):
    fields = {"seq": 1, "confidence": 1, "start": 0, "end": 1, "lang": "en", "level": "standard", "now": 1, "cues": []}
    with printer(out, jsonl) as show:
        show(Caption(text=text, verbatim=text, speaker=text, **fields))
    return out.getvalue()


@given(st.text(st.sampled_from("a語 [\x1b\x07\x9b\x7f\r\n\x08\u2028\u202e\u2066"), min_size=1))
def test_a_caption_is_one_line_that_cannot_drive_a_terminal(text):
    as_json = printed(text, io.StringIO(), jsonl=True)
    assert json.loads(as_json)["text"] == text
    for line in (as_json, printed(text, io.StringIO())):
        assert not {unicodedata.category(character) for character in line[:-1]} & {"Cc", "Cf", "Zl"}


def test_the_styled_view_passes_on_no_escape_either():
    shown = printed("\x1b]0;title\x07\x9b2Jend", Terminal())
    assert "end" in shown
    assert not [escape for escape in ("\x1b]", "\x07", "\x9b") if escape in shown]


@pytest.fixture
def timeline(monkeypatch):
    """When each item of a player comes out, on a clock that moves only when the player sleeps."""
    now = 100.0

    async def until(moment):
        nonlocal now
        now = max(now, moment)

    monkeypatch.setattr(playing, "_until", until)
    monkeypatch.setattr(playing, "monotonic", lambda: now)

    async def play(player, items, speed):
        return [(round(now - 100, 3), item) async for item in player(playing.read_in_thread(items), speed)]

    return play


async def test_a_transcript_plays_at_its_own_pace_with_drafts(timeline):
    words = [RecognisedWord("We", 600, 601), RecognisedWord("will", 601, 602), RecognisedWord("not", 602, 604)]
    events = [
        Utterance("We will not.", start=600, end=604, words=words),
        Flush(),
        Utterance("Overlapping.", start=602, end=603),
        Utterance("Later.", start=610, end=611),
        Utterance("Another recording.", start=1, end=2),
        Utterance("It goes on.", start=3, end=6),
    ]
    played = await timeline(playing.spoken, events, 2)
    assert [(time, event.text, event.final) for time, event in played if event != Flush()] == [
        (0, "We", False),
        (0.5, "We will", False),
        (1.5, "We will not.", True),
        (1.5, "Overlapping.", True),
        (5, "Later.", True),
        (5, "Another recording.", True),
        (7, "It goes on.", True),
    ]


async def test_untimed_text_is_read_out_a_sentence_at_a_time(timeline):
    paragraph = playing.with_times([Utterance("今日は晴れです。明日は雨が降るでしょうけれど。")], "ja")
    (first, _), (second, last) = await timeline(playing.spoken, paragraph, 1)
    assert (first, last.text) == (0, "明日は雨が降るでしょうけれど。")
    assert 1.5 < second < 3


@pytest.mark.parametrize(("speed", "times"), [(1, [0, 0.1, 0.2]), (float("inf"), [0, 0, 0])])
async def test_sound_plays_in_real_time_or_at_once(timeline, speed, times):
    assert [time for time, _ in await timeline(playing.sounded, [bytes(3200)] * 3, speed)] == times


@pytest.mark.parametrize(
    "parts",
    [
        ["The bridge is closed,", "as of 3.5 hours", "ago.", "It opens later."],
        ["橋 は 閉鎖 中、", "あす の 朝 まで", "通れ ませ ん。"],
    ],
)
def test_a_long_final_with_timed_words_is_sent_in_parts(parts):
    words, time = [], 0.0
    for part in parts:
        for word in part.split():
            words.append(RecognisedWord(word.rstrip(",.、。"), time, time + 1))
            time += 1
        time += 0.5 * (part[-1] not in ",、")
    whole = Utterance(" ".join(parts), start=0.0, end=words[-1].end, words=words)
    sent = list(playing.with_times([whole], "en"))
    assert [part.text for part in sent] == parts
    assert [word for part in sent for word in part.words] == words
    assert all((part.start, part.end) == (part.words[0].start, part.words[-1].end) for part in sent)
