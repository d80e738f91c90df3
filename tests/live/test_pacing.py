"""Budgets, levels, cue times and the channel's clock."""

from math import inf

import pytest

from tests.live.driving import BULLETIN, Studio, spoken
from tsuzume.errors import InputError
from tsuzume.languages.pack import load_language
from tsuzume.live.settings import Level, Settings

FAST = {"ja": 7.5, "en": 220 / 60}


def length(studio, level):
    return sum(map(load_language(studio.channel.settings.lang).length, studio.texts(level)))


def rate(studio, level):
    return length(studio, level) / sum(cue.end - cue.start for cue in studio.cues(level))


def test_while_speech_fits_only_hesitations_go():
    sentence = BULLETIN["ja"][0]
    studio = Studio().play(spoken(["えー、" + sentence], 4.5))
    assert (studio.texts(), studio.texts("verbatim")) == ([sentence], ["えー、" + sentence])
    assert rate(studio, "standard") == pytest.approx(5, rel=0.01)


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_fast_speech_is_condensed_to_each_levels_rate(lang):
    studio = Studio(lang).play(spoken(BULLETIN[lang] * 5, FAST[lang], lang))
    assert rate(studio, "standard") <= 1.05 * Level().rate(lang)
    assert all(caption.cues[0].start - caption.end <= 2 for caption in studio.captions())
    sizes = [length(studio, level) for level in ("keywords", "easy", "standard", "verbatim")]
    assert sizes == sorted(set(sizes))
    assert {caption.verbatim for caption in studio.captions("easy")} == set(BULLETIN[lang])


def test_below_half_the_rate_gives_way_and_is_counted():
    studio = Studio().play(spoken(BULLETIN["ja"] * 3, 16))
    assert 0.4 < length(studio, "standard") / length(studio, "verbatim") < 0.7
    assert all(caption.cues for caption in studio.captions())
    assert any(measure.gave_way for step in studio.steps for measure in step.measures if measure.level == "standard")


def test_lag_stays_bounded_over_two_hours_and_after_a_silence():
    studio = Studio("en")
    studio.channel.narrow("verbatim")
    pieces = [*BULLETIN["en"], "Thank you."] * 460
    studio.play(spoken([*pieces, 300, *BULLETIN["en"]], 4, "en"), inf)
    assert studio.captions()[-5].end > 7200
    for level in ("standard", "verbatim"):
        lags = [caption.cues[0].start - caption.end for caption in studio.captions(level)]
        assert max(lags) < 5
        assert lags[-4] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("speed", [0.5, 1, 10])
def test_a_replay_at_any_speed_gives_the_same_cues(speed):
    pieces = [
        BULLETIN["ja"][0],
        "はい。",
        "九州の南部では",
        "あすの朝にかけて",
        1.5,
        "雨が降る",
        9,
        "本日の会議では",
        20,
        "以上です",
    ]
    utterances = spoken(pieces, 7.5)
    assert Studio().play(utterances, speed).stored == Studio().play(utterances, inf).stored


def test_untimed_speech_is_paced_by_arrival():
    slow, quick = Studio(), Studio()
    for sentence in BULLETIN["ja"]:
        for studio, seconds in ((slow, 10), (quick, 3)):
            studio.say(sentence)
            studio.wait(seconds)
    assert slow.texts() == BULLETIN["ja"]
    assert length(quick, "standard") < 0.8 * length(slow, "standard")


def test_a_flood_of_untimed_sentences_leaves_no_backlog():
    studio = Studio()
    for sentence in BULLETIN["ja"] * 25:
        studio.say(sentence)
    assert len(studio.texts()) == 100
    assert all(caption.cues for caption in studio.captions())
    assert studio.channel.backlog(studio.now) < 8


def test_an_utterances_ratio_overrides_the_fixed_one():
    studio = Studio(ratio=0.7).play(spoken(BULLETIN["ja"][:1], 3))
    studio.say(BULLETIN["ja"][0], ratio=1)
    assert len(studio.texts()[0]) <= 0.75 * len(BULLETIN["ja"][0])
    assert studio.texts()[1] == BULLETIN["ja"][0]


@pytest.mark.parametrize(
    ("lang", "text", "needed"),
    [
        ("ja", "この地震による津波の心配はありません。", "ません"),
        ("ja", "堤防が決壊するおそれがあります。", "おそれ"),
        ("en", "The tests found no poison in the town's water.", "no "),
        ("en", "The manager allegedly stole the money.", "allegedly"),
    ],
)
def test_keywords_never_state_what_the_sentence_does_not(lang, text, needed):
    studio = Studio(lang)
    studio.say(text)
    assert needed in studio.texts("keywords")[0]


def test_keywords_are_terms_in_the_order_spoken():
    studio = Studio()
    studio.say("東京で国際会議が開かれました。")
    assert studio.texts("keywords") == ["東京・国際会議"]


def test_more_levels_can_be_configured():
    studio = Studio(levels={"phone": Level(line_ja=8, lines=3)})
    studio.say(BULLETIN["ja"][0])
    assert max(len(line) for cue in studio.cues("phone") for line in cue.lines) <= 8
    assert len(studio.cues("phone")[0].lines) == 3


@pytest.mark.parametrize(
    "make", [lambda: Level(lines=0), lambda: Settings(ratio=float("nan")), lambda: Settings(hold=99)]
)
def test_bad_settings_are_refused_by_name(make):
    with pytest.raises(InputError, match=r"lines|ratio|hold"):
        make()


def test_a_producer_that_returns_with_its_clock_at_zero_loses_nothing():
    studio = Studio()
    studio.say(BULLETIN["ja"][0], 50, 55, producer="desk")
    studio.say("あすは学校へ行き", 55, 56.2, producer="desk")
    studio.wait(1)
    studio.say("ません", 0, 0.5, producer="desk")
    studio.say("以上です。", 1, 2, producer="desk")
    assert studio.texts("verbatim")[1:] == ["あすは学校へ行きません", "以上です。"]
    edges = [edge for caption in studio.captions() for edge in (caption.start, caption.end)]
    assert edges == sorted(edges)


def test_unix_times_are_offset_onto_the_channels_clock():
    studio = Studio()
    studio.say("以上です。", 1.8e9, 1.8e9 + 1)
    assert (studio.captions()[0].start, studio.captions()[0].end) == (0, 1)


def test_a_producer_idle_for_twenty_minutes_is_heard_whole():
    studio = Studio()
    studio.say("以上です。")
    studio.wait(1200)
    studio.say(BULLETIN["ja"][0])
    assert studio.texts()[1] == BULLETIN["ja"][0]
    assert studio.captions()[1].now == pytest.approx(1200, abs=2)


@pytest.mark.parametrize("lang", ["ja", "en"])
@pytest.mark.parametrize("times", [(), (0, 18)], ids=["untimed", "timed"])
def test_each_sentence_of_one_long_final_gets_its_reading_time(lang, times):
    studio = Studio(lang)
    studio.say(load_language(lang).join(BULLETIN[lang]), *times)
    notes = [event.notes["standard"] for event in studio.stored]
    assert len(notes) == len(BULLETIN[lang])
    assert max(note.rate for note in notes) < 1.5 * Level().rate(lang)
