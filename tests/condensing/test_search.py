import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.condensing.condenser import load_condenser
from tsuzume.condensing.joins import faithful_joins
from tsuzume.condensing.search import BestPaths, share_budget
from tsuzume.languages.analysis import Rules

VOCABULARY = ["政府", "は", "を", "の", "発表", "し", "た", "新しい", "計画", "ぬゑ"]


def subsets(count):
    return [kept for size in range(1, count + 1) for kept in itertools.combinations(range(1, count + 1), size)]


def steps(kept, count):
    return list(itertools.pairwise([0, *kept, count + 1]))


@given(st.lists(st.sampled_from(VOCABULARY), min_size=1, max_size=7), st.integers(0, 10_000))
def test_the_search_finds_the_best_caption_of_every_length(words, seed):
    trigrams, random, count = load_condenser("ja").trigrams, np.random.default_rng(seed), len(words)
    cuts = [(k, k + 1) for k in range(count) if random.random() < 0.8]
    joins = faithful_joins(count, Rules(cuts=cuts))
    lengths = np.array([0, *random.integers(0, 4, count), 0])
    join_scores = random.normal(0, 3, len(joins))
    allowed = dict(zip(map(tuple, joins.tolist()), join_scores, strict=True))

    def score(kept):
        likelihood = trigrams.model.score(" ".join(words[row - 1] for row in kept)) * math.log(10)
        return likelihood + sum(allowed.get(step, -np.inf) for step in steps(kept, count))

    expected = np.full(lengths.sum() + 1, -np.inf)
    for kept in subsets(count):
        length = lengths[list(kept)].sum()
        expected[length] = max(expected[length], score(kept))

    lattice = trigrams.lattice(words, joins)
    rows = joins[lattice.join, 1]
    paths = BestPaths(lattice, lattice.likelihood + join_scores[lattice.join], lengths[rows], lengths.sum())
    np.testing.assert_allclose(paths.scores, expected, atol=1e-3)
    for length in np.flatnonzero(np.isfinite(expected)):
        kept = rows[paths.arcs(length)][:-1].tolist()
        assert lengths[kept].sum() == length
        assert score(kept) == pytest.approx(expected[length], abs=1e-3)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=6), st.sets(st.integers(0, 6), max_size=2))
def test_no_allowed_caption_breaks_a_rule(needs, essential):
    rules = Rules([(k, k + 1) for k in range(7)], [(a, b, "") for a, b in needs], dict.fromkeys(essential, ""))
    allowed = set(map(tuple, faithful_joins(7, rules).tolist()))
    captions = [{row - 1 for row in kept} for kept in subsets(7) if allowed.issuperset(steps(kept, 7))]
    assert set(range(7)) in captions
    for kept in captions:
        assert essential <= kept
        assert all(needed in kept for word, needed in needs if word in kept)


def test_bridges_never_pass_over_an_essential_word():
    def joins(**rules):
        return faithful_joins(4, Rules(bridges=[(0, 2)], endings=[2], **rules)).tolist()

    assert [1, 3] in joins() and [3, 5] in joins()
    assert [1, 3] not in joins(essential={1: ""}) and [3, 5] not in joins(essential={3: ""})


@given(st.integers(1, 4), st.integers(0, 14), st.integers(0, 10_000))
def test_sharing_a_budget_matches_brute_force(count, budget, seed):
    random = np.random.default_rng(seed)
    scores = [random.normal(0, 3, random.integers(2, 7)) for _ in range(count)]
    for options in scores:
        options[:-1][random.random(len(options) - 1) < 0.4] = -np.inf

    def total(lengths):
        return sum(options[length] for options, length in zip(scores, lengths, strict=True))

    possible = [c for c in itertools.product(*(range(len(o)) for o in scores)) if np.isfinite(total(c))]
    fitting = [choice for choice in possible if sum(choice) <= budget] or [min(possible, key=sum)]
    chosen = share_budget(scores, budget)
    assert tuple(chosen) in fitting
    assert total(chosen) == pytest.approx(max(map(total, fitting)))
