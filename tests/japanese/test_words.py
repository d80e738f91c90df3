import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.languages.pack import load_language

JA = load_language("ja")


@pytest.mark.parametrize(
    "phrases",
    [
        "気象庁によると|あす|東京で|雨が|降るかもしれません",
        "水道料金を|値上げせざるを得ない",
        "元警察官の|男が|約3.5%の|株を|持っています",
        "地上デジタル放送について|説明していただきます",
    ],
)
def test_words_group_into_phrases(phrases):
    groups = itertools.groupby(JA.words(phrases.replace("|", "")), lambda word: word.phrase)
    assert "|".join("".join(word.text for word in group) for _, group in groups) == phrases


@given(st.text("あのえー、。「」（） 東京で1.5%-𠮷☕ｶﾌAb'\"\n㍿…", max_size=30))
def test_words_and_their_punctuation_rebuild_the_text(text):
    words = JA.words(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    assert sum(word.length for word in words) == JA.length(text)
    assert not words or "".join(word.before + word.text + word.after for word in words) == text


def test_stray_spaces_go_but_words_and_numbers_never_fuse():
    assert JA.join(["今日 は New York の 話 です"]) == "今日はNew Yorkの話です"
    assert JA.join(["残り は 12", "3 人 が"]) == "残りは12 3人が"


def test_length_counts_a_numbers_marks_but_no_punctuation():
    assert JA.length("「気温は、-3.5度。」") == 8
