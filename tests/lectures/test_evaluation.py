from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.evaluation.key_sentences import agreement, answer_sets, human_agreement, system_agreement
from tsuzume.evaluation.resegmenting import aligned_scores
from tsuzume.evaluation.sections import section_errors
from tsuzume.lectures.talks import Spoken, Talk


def marks(*rows):
    return np.array([[mark == "1" for mark in row] for row in rows])


THREE = marks("111000", "110100", "100110")


def test_agreement_on_a_worked_case():
    assert astuple(agreement(*marks("1111000000", "1110110000"))) == pytest.approx((0.75, 0.6, 2 / 3, 0.4))


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("2and", ["110000", "100000", "100100"]),
        ("2or", ["111100", "111110", "110110"]),
        ("1", ["111000", "110100", "100110"]),
    ],
)
def test_the_papers_answer_sets(answers, expected):
    assert np.array_equal([wanted for wanted, _ in answer_sets(THREE, answers)], marks(*expected))


def test_people_are_measured_against_the_set_that_they_had_no_part_in():
    assert human_agreement([THREE], "2and").recall == pytest.approx((1 / 2 + 1 + 1 / 2) / 3)
    assert human_agreement([THREE], "2or").precision == pytest.approx((2 / 3 + 1 + 2 / 3) / 3)
    assert human_agreement([THREE[:1]], "1") is None


def test_a_system_picks_as_many_as_the_annotators_unless_told():
    talks = [(THREE, np.array([6.0, 5, 4, 3, 2, 1]))]
    assert system_agreement(talks, "2and").precision == pytest.approx((2 + 1 + 1) / 9)
    assert system_agreement(talks, "2and", ratio=1 / 6).precision == 1


def test_window_diff_counts_the_extra_boundary_that_pk_forgives():
    errors = section_errors(*marks("10001000", "10001100"))
    assert (errors.pk, errors.window_diff) == pytest.approx((1 / 6, 2 / 6))


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=40))
def test_pk_is_zero_for_the_reference_and_never_above_window_diff(pairs):
    reference, found = np.array([(True, True), *pairs]).T
    assert section_errors(reference, reference).window_diff == 0
    assert 0 <= section_errors(reference, found).pk <= section_errors(reference, found).window_diff <= 1


def test_scores_follow_the_letters_from_found_sentences_to_given_ones():
    given = Talk([Spoken("Ab, cd.", speaker="A"), Spoken("Oh!", speaker="B"), Spoken("Ef.", speaker="A")])
    found = Talk([Spoken("ab", speaker="A"), Spoken("cd ef", speaker="A"), Spoken("oh", speaker="B")])
    assert aligned_scores(given, found, np.array([1.0, 0.5, 0.1])).tolist() == [0.75, 0.1, 0.5]
