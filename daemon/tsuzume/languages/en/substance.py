"""Keeps the point of a sentence: where only the small talk around it would fit, the caption runs over instead."""

from collections.abc import Iterator
from itertools import accumulate

from tsuzume.languages.en import cues
from tsuzume.languages.en.lexicon import COLUMNS
from tsuzume.languages.en.tree import Need, Tree
from tsuzume.languages.word_lists import word_set

LESSER_STATEMENT = 0.6  # a clause with less than this share of the weightiest one's substance is no caption alone
WIDEST_GAP = 0.65  # no one deletion takes more than this share of the sentence's substance
_SUBSTANTIAL = word_set("NOUN PROPN VERB ADJ NUM SYM")
_COMMON, _CHATTY = COLUMNS.index("common"), COLUMNS.index("chatty")
_MOSTLY_TALK = 6


def substance(tree: Tree) -> list[int]:
    """How much each word tells: its rarity, and nothing for small words or talk about the talk."""
    traits = tree.rows[1:-1, _COMMON : _CHATTY + 1].tolist()
    return [
        0
        if tag not in _SUBSTANTIAL or cue & cues.META
        else 4
        if tag == "NUM"
        else max(8 - common - (chatty >= _MOSTLY_TALK), 1)
        for tag, cue, (common, chatty) in zip(tree.tags, tree.cues, traits, strict=False)
    ]


def lesser_statements(tree: Tree, free: list[bool], weights: list[int]) -> Iterator[Need]:
    totals = {word: 0 for word in tree.order if free[word]}
    if len(totals) > 1:
        owners = list(range(tree.count))
        for word in tree.order:
            owners[word] = word if free[word] else owners[tree.heads[word]]
            totals[owners[word]] += weights[word]
        point = max(totals, key=totals.__getitem__)
        for clause, total in totals.items():
            if total < LESSER_STATEMENT * totals[point]:
                yield clause, point, "the point of the sentence"


def gutting_gaps(weights: list[int]) -> Iterator[tuple[int, int]]:
    """The pairs of words that have most of the sentence between them."""
    sums = [0, *accumulate(weights)]
    most, end = WIDEST_GAP * sums[-1], 0
    for start, before in enumerate(sums):
        while end < len(sums) and sums[end] - before <= most:
            end += 1
        yield from ((start - 1, right) for right in range(end, len(sums)))
