import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.condensing.joins import concatenation_scores
from tsuzume.languages.inside_outside import head_posteriors


def projective_trees(count):
    def descends(heads, word, ancestor):
        for _ in range(count + 1):
            if word in (ancestor, count):
                return word == ancestor
            word = heads[word]
        return False

    for heads in itertools.product(range(count + 1), repeat=count):
        rooted = heads.count(count) == 1 and all(descends(heads, word, count) for word in range(count))
        spans = ((head, between) for d, head in enumerate(heads) for between in range(min(d, head) + 1, max(d, head)))
        if rooted and all(descends(heads, between, head) for head, between in spans):
            yield heads


TREES = {count: list(projective_trees(count)) for count in range(1, 6)}


def grammar(count, seed, head_final):
    scores = np.random.default_rng(seed).normal(0, 2, (count, count + 1))
    if head_final:
        scores[np.tril_indices(count)] = -np.inf
    return scores


def tree_probabilities(scores):
    trees = TREES[len(scores)]
    weights = np.exp([sum(scores[d, head] for d, head in enumerate(heads)) for heads in trees])
    return list(zip(trees, weights / weights.sum(), strict=True))


def test_the_enumeration_finds_the_known_number_of_trees():
    assert [len(trees) for trees in TREES.values()] == [1, 2, 7, 30, 143]


@given(st.integers(1, 5), st.integers(0, 10_000), st.booleans())
def test_posteriors_equal_the_sum_over_all_trees(count, seed, head_final):
    scores = grammar(count, seed, head_final)
    expected = np.zeros_like(scores)
    for heads, probability in tree_probabilities(scores):
        expected[range(count), heads] += probability
    np.testing.assert_allclose(head_posteriors(scores), expected, atol=1e-9)


@given(st.integers(2, 5), st.integers(0, 10_000))
def test_concatenation_is_the_chance_of_attaching_at_or_beyond(count, seed):
    scores = grammar(count, seed, head_final=True)
    pairs = list(itertools.combinations(range(count), 2))
    found = concatenation_scores(np.array(pairs) + 1, np.arange(count), head_posteriors(scores))
    expected = [sum(p for heads, p in tree_probabilities(scores) if heads[left] >= right) for left, right in pairs]
    np.testing.assert_allclose(np.exp(found), np.maximum(expected, 1e-4), atol=1e-9)


def test_only_neighbours_join_within_a_phrase():
    found = concatenation_scores(np.array([[1, 2], [1, 3]]), np.zeros(3, np.int64), np.array([[0.0, 1.0]]))
    np.testing.assert_allclose(np.exp(found), [1, 1e-4])


def test_a_long_sentence_with_extreme_scores_stays_a_distribution():
    posteriors = head_posteriors(np.random.default_rng(0).normal(0, 15, (80, 81)))
    np.testing.assert_allclose(posteriors.sum(axis=1), 1)
