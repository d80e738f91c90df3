from math import log

import numpy as np
import pytest

from tsuzume.errors import InputError
from tsuzume.languages.pack import load_language
from tsuzume.lectures import measures
from tsuzume.lectures.redundancy import without_repeats
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.lectures.terms import Terms, Vocabulary

VOCABULARY = Vocabulary(100, {"wave": 10, "sound": 20, "sound wave": 2, "a": 100}, frozenset({"a"}), {"waves": "wave"})


def terms(*sentences):
    return Terms([sentence.split() for sentence in sentences], VOCABULARY)


def paused(*pairs):
    sentences, time = [], 0
    for pause, text in pairs:
        sentences.append(Spoken(text, time + pause, time := time + pause + 1))
    return Talk(sentences)


def test_candidates_are_pauses_above_the_talks_own_mean():
    for pace in (1, 10):
        talk = paused(*((pace * pause, "x") for pause in (0, 0.1, 0.2, 0.9, 0.1, 0.5)))
        assert talk.candidates.tolist() == [True, False, False, True, False, True]


def test_silence_under_another_speaker_is_no_pause():
    talk = Talk([Spoken("a", 0, 10, "A"), Spoken("b", 1, 2, "B"), Spoken("c", 10.5, 11, "A")])
    assert talk.gaps[1:].tolist() == [-9, 0.5]


def test_paragraphs_and_turns_stand_in_for_pauses():
    talk = Talk([Spoken("a"), Spoken("b"), Spoken("c", opens_paragraph=True), Spoken("d", speaker="B")])
    assert talk.candidates.tolist() == [True, False, True, True]


def test_markers_are_scored_by_equation_one():
    talk = paused((0, "next the cat"), (0.1, "the dog"), (2, "next next the cow"), (0.1, "the next hen the end"))
    markers = measures.derive_markers(load_language("en"), [talk, talk])
    assert markers["next"] == pytest.approx(6 * log(8 / 6))
    assert not {"the", "dog"} & markers.keys()
    assert measures.marker_scores(terms("next a next", "a"), markers).tolist() == [2 * markers["next"], 0]


def test_a_word_of_one_talk_is_no_marker():
    talks = [paused((0, f"now {topic}"), (0.1, "and so on"), (2, f"now {topic}")) for topic in "abcd"]
    assert list(measures.derive_markers(load_language("en"), talks)) == ["now"]


def test_markers_need_some_boundary():
    with pytest.raises(InputError, match="pauses, paragraphs"):
        measures.derive_markers(load_language("en"), [Talk([Spoken("a"), Spoken("b")])])


def test_keywords_are_scored_by_equation_two():
    scores = measures.keyword_scores(terms("a wave", "waves a sound", "a"))
    assert scores == pytest.approx([2 * log(10), 2 * log(10) + log(5), 0])


def test_a_noun_sequence_is_a_compound_from_its_third_use():
    assert measures.keyword_scores(terms(*["a sound wave"] * 2))[0] == pytest.approx(2 * log(5) + 2 * log(10))
    assert measures.keyword_scores(terms(*["a sound wave"] * 3))[0] == pytest.approx(3 * log(50))
    assert "sound wave" not in terms(*["a sound", "wave a"] * 3).keywords.terms


def test_a_sentence_with_no_marker_keeps_its_keywords():
    scores = measures.combined_scores(np.array([0.0, 0, 5, 5]), np.array([1.0, 9, 0, 9]))
    assert scores[3] > scores[1] > scores[0] > 0
    assert scores[2] > 0


def test_only_the_lesser_of_two_like_sentences_is_marked_down():
    talk = terms("x y z a", "a z y x", "x y z p q r")
    assert (without_repeats(np.array([0.5, 0.8, 0.4]), talk) < [0.5, 0.8, 0.4]).tolist() == [True, False, False]
