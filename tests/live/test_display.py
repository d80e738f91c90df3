"""Lines, cues and drafts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.live.driving import BULLETIN, Studio, spoken
from tsuzume.languages.pack import load_language
from tsuzume.live.layout import NEVER_FIRST, NEVER_LAST, break_lines, width


def lines_of(text, lang, columns):
    language = load_language(lang)
    return break_lines(text, language.words(text), language.breaks, columns)


def test_width_is_counted_as_displayed():
    assert [width(text) for text in ("abc", "ｶﾌｪ", "𠮷野家", "☕", "e\u0301", "é", "→")] == [3, 3, 6, 2, 1, 1, 2]


def test_japanese_lines_break_between_phrases():
    assert lines_of("地元の自治体は、住民に早めの避難を呼びかけています。", "ja", 20) == [
        "地元の自治体は、",
        "住民に早めの避難を",
        "呼びかけています。",
    ]


def test_english_lines_keep_a_negation_with_its_verb_and_a_name_whole():
    lines = lines_of("The committee said that it would not invite Mary Robinson to the hearing in March.", "en", 37)
    assert any("not invite" in line for line in lines)
    assert any("Mary Robinson" in line for line in lines)


@given(
    st.lists(
        st.sampled_from(
            ["「東京」", "で", "コンピューター", "を、", "使っちゃった。", "ｶﾌｪ", "New York", "3.5%", "々", "👩‍👩‍👧"]
        ),
        min_size=1,
    ),
    st.integers(16, 32),
)
def test_japanese_lines_fit_lose_nothing_and_obey_kinsoku(pieces, columns):
    text = load_language("ja").join(["雨", *pieces]).replace("々々", "々")[:120].rstrip("「\u200d ")
    lines = lines_of(text, "ja", columns)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    for line in lines:
        assert width(line) <= columns
        assert line[0] not in NEVER_FIRST | {"\u200d"}
        assert line[-1] not in NEVER_LAST | {"\u200d"}


@given(st.lists(st.sampled_from(["the", "river,", "will not", "(really)", "$3.5", "x" * 50, "well-known"]), min_size=1))
def test_english_lines_fit_and_split_no_word_that_fits(pieces):
    text = " ".join(pieces)
    lines = lines_of(text, "en", 37)
    assert max(map(width, lines)) <= 37
    assert [word for word in " ".join(lines).split() if "x" not in word] == [w for w in text.split() if "x" not in w]


@pytest.mark.parametrize(("lang", "rate", "columns"), [("ja", 4, (32, 26)), ("en", 2, (37, 32))])
def test_cues_have_two_lines_and_a_sensible_time_on_screen(lang, rate, columns):
    studio = Studio(lang).play(spoken([*BULLETIN[lang], 9, "OK."], rate, lang))
    for level, most in zip(("standard", "easy"), columns, strict=True):
        for cue in studio.cues(level):
            assert len(cue.lines) <= 2
            assert max(map(width, cue.lines)) <= most
            assert 0.84 <= cue.end - cue.start <= 7.001


def test_a_change_of_speaker_is_marked():
    studio = Studio("en")
    for speaker in "AAB":
        studio.say("Good morning.", speaker=speaker)
    assert [cue.lines for cue in studio.cues("verbatim")] == [
        ["Good morning."],
        ["Good morning."],
        [">> Good morning."],
    ]


def test_the_draft_does_not_blink():
    studio = Studio("en")
    for text in ("we will not", "we will", "", "we will not go"):
        studio.say(text, final=False)
        studio.wait(0.3)
    assert (studio.drafts, studio.sent) == (["we will not", "we will not go"], [])
    assert not any(step.changed for step in studio.steps)


def test_words_that_the_recogniser_takes_back_leave_the_draft():
    studio = Studio("en")
    studio.say("we will not", final=False)
    studio.say("we will", final=False)
    studio.wait(2)
    assert studio.drafts == ["we will not", "we will"]
    studio.wait(30)
    assert (studio.drafts[-1], studio.sent) == ("", [])


def test_an_empty_partial_leaves_the_cue_its_reading_time():
    studio = Studio()
    studio.say("きょうは全国的によく晴れるでしょう。", 0, 4)
    studio.say("", 4, 4.2, final=False)
    studio.wait(1)
    studio.say("以上です。", 5, 5.8)
    first, second = studio.cues()
    assert first.end - first.start == pytest.approx(17 / 5)
    assert second.start >= first.end
    assert studio.drafts == []
