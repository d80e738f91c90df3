import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.condensing.scoring import Formula
from tsuzume.languages.en.tokens import tokenise
from tsuzume.languages.ja.proposals import join_chances, proposals
from tsuzume.languages.recurrent import two_way_lstm


@given(st.integers(1, 6), st.integers(0, 10_000))
def test_the_chances_of_joins_match_counting_every_caption(count, seed):
    random = np.random.default_rng(seed)
    scores, lengths = random.normal(0, 2, (count + 2, count + 2)), np.array([0, *random.integers(1, 4, count), 0])
    expected = np.zeros_like(scores)
    for kept in itertools.product([False, True], repeat=count):
        rows = np.flatnonzero([True, *kept, True])
        expected[rows[:-1], rows[1:]] += np.exp(scores[rows[:-1], rows[1:]].sum() - 0.3 * lengths[rows].sum())
    np.testing.assert_allclose(join_chances(scores, lengths, 0.3), expected / expected[0].sum(), atol=1e-9)


def test_a_proposal_names_the_needs_it_breaks_and_never_holds_a_guarded_word():
    words, needs = tokenise("it may rain hard"), [(2, 3, "completes it"), (3, 2, "its head")]
    found = {(run.start, run.end): run.broken for run in proposals(words, np.zeros((6, 6)), needs, [1])}
    assert found == {(0, 1): [], (2, 3): [needs[1]], (3, 4): [needs[0]], (2, 4): []}


@pytest.mark.parametrize(("strain", "lengths"), [(None, [1, 2, 3, 4, 5]), (1.0, [3, 4, 5])])
def test_captions_that_are_short_at_too_high_a_price_are_ruled_out(strain, lengths):
    scores = np.array([-np.inf, -20, -9, -1, 0, 0])
    Formula(0, 0, 0, 0, 0, strain=strain).rule_out_strained(scores)
    assert np.flatnonzero(np.isfinite(scores)).tolist() == lengths


@given(st.integers(1, 9), st.integers(0, 10_000))
def test_the_recurrent_layer_matches_the_textbook_lstm(count, seed):
    random = np.random.default_rng(seed)
    shapes = ((count, 16), (2, 17, 32), (2, 8, 32))
    states, entering, recurring = (random.normal(0, 0.7, shape).astype(np.float32) for shape in shapes)
    expected = states / 2
    for side, rows in enumerate((range(count), reversed(range(count)))):
        cell = hidden = np.zeros(8)
        for row in rows:
            gates = (np.append(states[row], 1) @ entering[side] + hidden @ recurring[side]).reshape(4, 8)
            enter, remain, _, leave = 1 / (1 + np.exp(-gates))
            cell = remain * cell + enter * np.tanh(gates[2])
            hidden = leave * np.tanh(cell)
            expected[row, 8 * side : 8 * side + 8] += hidden
    expected = (expected - expected.mean(1, keepdims=True)) / expected.std(1, keepdims=True)
    np.testing.assert_allclose(two_way_lstm(states, entering, recurring), expected, atol=5e-3)
