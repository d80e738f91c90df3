import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzume.errors import InputError
from tsuzume.evaluation.references import Reference, align
from tsuzume.evaluation.word_network import WordNetwork, measure, trials


def edit_distance(left, right):
    row = list(range(len(right) + 1))
    for i, a in enumerate(left, 1):
        previous, row = row, [i]
        for j, b in enumerate(right, 1):
            row.append(min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (a != b)))
    return row[-1]


@given(
    st.text("abc", min_size=6, max_size=6),
    st.lists(st.sets(st.integers(0, 5), min_size=1), min_size=1, max_size=3),
    st.text("abc", max_size=6),
)
def test_accuracy_is_against_the_nearest_path(source, references, caption):
    paths = [sorted(reference) for reference in references]
    links = {link for path in paths for link in itertools.pairwise([-1, *path, 6])}
    every = (path for size in range(1, 7) for path in itertools.combinations(range(6), size))
    walks = [[source[k] for k in path] for path in every if links.issuperset(itertools.pairwise([-1, *path, 6]))]
    errors, length = min((edit_distance(walk, caption), -len(walk)) for walk in walks)
    assert WordNetwork(source, paths).accuracy(caption) == pytest.approx(max(0, 1 + errors / length))


def test_a_caption_may_mix_two_references():
    text = "The big dog barked very loudly all night"
    cases = list(trials([Reference("en", "s", text, ["The dog barked very loudly", "big dog barked all night"])], 0.7))
    assert measure(cases, ["The dog barked all night."]).accuracy == 1
    assert measure(cases, ["The dog barked night."]).accuracy == pytest.approx(0.8)


def test_alignment_prefers_unbroken_runs_and_refuses_rewording():
    assert align("abxab", "xab") == [2, 3, 4]
    with pytest.raises(InputError, match="must only delete"):
        align("abc", "ca")
