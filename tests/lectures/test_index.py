import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsuzume
from tests.lectures.talks import SUBJECTS, sentences, timed
from tsuzume.evaluation.labelled_talks import unpunctuated
from tsuzume.lectures.formats import as_json, as_markdown
from tsuzume.lectures.page import as_html
from tsuzume.messages import Utterance

LANGS = pytest.mark.parametrize("lang", ["en", "ja"])
TOPICS = {
    "en": ["volcano|magma", "hive|colony|bee", "loan|mortgage|interest"],
    "ja": ["火山|噴火|マグマ", "ミツバチ|群れ", "ローン|返済|金利"],
}


def texts(index):
    return [sentence.text for sentence in index.sentences]


def letters(pieces):
    return sorted(filter(str.isalnum, "".join(pieces)))


@LANGS
@pytest.mark.parametrize("form", [timed, sentences, lambda lang: "\n".join(map(" ".join, SUBJECTS[lang]))])
def test_sections_follow_the_subjects_and_are_named_after_them(lang, form):
    index, size = tsuzume.index(form(lang), lang), len(SUBJECTS[lang][0])
    assert texts(index) == sentences(lang)
    assert [section.first for section in index.sections] == [0, size, 2 * size]
    for section, topic in zip(index.sections, TOPICS[lang], strict=True):
        assert re.search(topic, section.title, re.IGNORECASE)


@LANGS
@pytest.mark.parametrize("method", ["full", "dm", "kw", "dm+kw"])
def test_the_best_share_is_key_and_small_talk_is_not(lang, method):
    index = tsuzume.index(timed(lang), lang, ratio=1 / 3, method=method)
    keys = index.key_sentences
    assert len(keys) == len(index.sentences) // 3
    assert min(key.score for key in keys) >= max(other.score for other in index.sentences if not other.key)
    assert method == "dm" or min(len(key.text) for key in keys) > 15


def test_a_long_pause_divides_a_talk_whose_words_do_not_change():
    for cut in (9, 14):
        talk = [
            Utterance("The same few words come round again and again in this talk.", start=start, end=start + 3.7)
            for start in (4 * k + 8 * (k >= cut) for k in range(24))
        ]
        assert cut in [section.first for section in tsuzume.index(talk, "en").sections]


@LANGS
def test_a_transcript_with_no_punctuation_or_times_is_still_indexed(lang):
    text = (" " if lang == "en" else "").join(map(unpunctuated, sentences(lang)))
    index = tsuzume.index(text, lang)
    assert letters(texts(index)) == letters(text)
    assert len(index.sentences) >= 10
    assert len(index.sections) >= 2
    assert index.sentences[-1].start is None


def test_fragments_are_joined_around_an_interjection_and_keep_their_times():
    index = tsuzume.index(
        [
            {"text": "We asked Dr.", "start": 1, "end": 2, "speaker": "A"},
            {"text": "Mm-hmm.", "start": 1.5, "end": 2, "speaker": "B"},
            {"text": "Sato about", "start": 2, "end": 3, "speaker": "A", "final": False},
            {"text": "Sato about it. She said no.", "start": 2, "end": 6, "speaker": "A"},
        ],
        "en",
    )
    assert texts(index) == ["We asked Dr. Sato about it.", "Mm-hmm.", "She said no."]
    first, _, last = index.sentences
    assert (first.start, last.end, last.speaker) == (1, 6, "A")
    assert 3 < last.start < 5


def test_a_passage_longer_than_is_held_at_once_loses_nothing():
    words = " ".join(map(unpunctuated, sentences("en") * 6)).split()
    talk = [Utterance(" ".join(words[k : k + 7]), start=k / 3, end=(k + 7) / 3) for k in range(0, len(words), 7)]
    index = tsuzume.index(talk, "en")
    assert " ".join(texts(index)).split() == words
    assert (starts := [sentence.start for sentence in index.sentences]) == sorted(starts)


def test_segmented_utterances_stay_as_they_are():
    given = ["One. Two.", "and then", "", "…"]
    assert texts(tsuzume.index(given, "en", segmented=True)) == given


@pytest.mark.parametrize(
    ("utterances", "options", "cause"),
    [
        (["a"], {"ratio": 0}, "ratio"),
        (["a"], {"ratio": math.nan}, "ratio"),
        (["a"], {"method": "best"}, "unknown method"),
        (["a"], {"lang": "xx"}, "unknown language"),
        (["a", {"words": []}], {}, "utterance 2.*text"),
        ([{"text": "a", "start": -1}], {}, "utterance 1.*start"),
        ([3], {}, "utterance 1"),
    ],
)
def test_bad_input_is_named(utterances, options, cause):
    with pytest.raises(tsuzume.InputError, match=cause):
        tsuzume.index(utterances, **options)


@st.composite
def utterances(draw):
    pieces = st.sampled_from(
        ["magma ", "the ", "So ", ". ", "?", "火山", "です", "。", "「", '"', " ", "3.5 ", "İ", "😀"]
    )
    start = draw(st.none() | st.floats(0, 100))
    end = draw(st.none() | st.floats(start or 0, 200))
    text = "".join(draw(st.lists(pieces, max_size=12)))
    return Utterance(text, start=start, end=end, speaker=draw(st.sampled_from([None, "A", "B"])))


@LANGS
@settings(max_examples=80)
@given(talk=st.lists(utterances(), max_size=12), segmented=st.booleans(), ratio=st.floats(0.01, 1))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_talk_is_kept_whole_and_tiled_by_its_sections(lang, talk, segmented, ratio):
    index = tsuzume.index(talk, lang, ratio, segmented)
    assert letters(texts(index)) == letters(one.text for one in talk)
    tiles = [number for number, section in enumerate(index.sections) for _ in range(section.first, section.stop)]
    assert tiles == [sentence.section for sentence in index.sentences]
    assert all(0 <= sentence.score <= 1 for sentence in index.sentences)
    assert abs(len(index.key_sentences) - ratio * len(index.sentences)) <= 1
    assert all(write(index, "Talk") for write in (as_html, as_json, as_markdown))
