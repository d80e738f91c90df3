"""Ties between Japanese phrases that word order alone justifies, so that a wrong parse cannot make a caption false."""

from collections.abc import Iterator
from itertools import pairwise

from tsuzume.languages.ja import cues, needs
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.tree import Tree

Need = tuple[int, int, str]  # if this phrase stays, so must that one, because


def word_order_ties(tree: Tree) -> Iterator[Need]:
    phrases, count = tree.phrases, len(tree.phrases)
    statement = subject = None
    for index, phrase in enumerate(phrases[:-1]):
        kind = tree.roles[index]
        if kind == role.CLAUSE and not tree.is_preamble(index) and not tree.cues[index] & cues.META:
            statement = index
            for earlier in range(index):
                if tree.heads[earlier] > index and tree.roles[earlier] in (role.SUBJECT, role.OBJECT, role.CASE):
                    yield earlier, index, "the statement that follows it"
        elif kind == role.QUOTE:
            yield index, next((k for k in range(index + 1, count) if phrases[k].predicate), count - 1), needs.FRAME
        elif kind == role.SUBJECT:
            if subject is not None and phrases[subject].tail == phrase.tail:
                yield from _gapped(tree, subject, index)
            subject = index
        elif phrase.tail == "から" and not phrase.predicate:
            yield from _range(tree, index)
        if kind == role.CLAUSE and tree.is_quoted_by_next(index):
            yield from _both_ways(index, index + 1, needs.FRAME)
        if phrase.tail.endswith(("はなく", "はなくて", "じゃなく", "じゃなくて")):
            yield index, index + 1, "what is said instead"
        if (
            index
            and tree.core_cues[index] & cues.REPAIR
            and not tree.dependents[index]
            and (phrases[index - 1].comma or not phrases[index - 1].tail)
        ):
            yield from _both_ways(index - 1, index, "correction")
            yield index, index + 1, "correction"
        if index and tree.cues[index] & cues.EXTREME and _sets_the_field(tree, index - 1):
            yield from _both_ways(index - 1, index, "what it is first or most among")
        if index and tree.core_cues[index] & cues.BOUND and tree.quantities[index - 1] and not phrases[index - 1].tail:
            yield from _both_ways(index - 1, index, "a number's sign or bound")
        if tree.cues[index] & cues.EXTREME and kind == role.GENITIVE:
            siblings = [
                k
                for k in tree.dependents[tree.heads[index]]
                if k != index and tree.roles[k] in (role.GENITIVE, role.CASE)
            ]
            yield from ((index, sibling, "what it is first or most among") for sibling in siblings)
    if statement is not None and tree.ends_in_remark():
        yield count - 1, statement, "the statement that the remark is about"


def _both_ways(first: int, second: int, reason: str) -> tuple[Need, Need]:
    return (first, second, reason), (second, first, reason)


def _range(tree: Tree, start: int) -> Iterator[Need]:
    """The two ends of AからBまで stay or go together."""
    for end, following in pairwise(range(start + 1, min(start + 6, len(tree.phrases)))):
        if tree.phrases[end].tail.startswith("まで") or tree.phrases[following].core.lemma == "掛ける":
            yield from _both_ways(start, end, "a range")
            return


def _gapped(tree: Tree, first: int, second: int) -> Iterator[Need]:
    """In 兄は6月、弟は11月に来た the first subject has no verb of its own, and means nothing without 6月."""
    between = range(first + 1, second)
    own = [k for k in between if tree.phrases[k].comma]
    if own and not any(tree.phrases[k].predicate for k in between if k <= own[0]):
        yield from _both_ways(first, own[0], "what is said of it")
        if quantity := tree.quantities[own[0]]:
            twins = [k for k in range(second + 1, len(tree.phrases)) if tree.quantities[k] == quantity]
            yield from ((second, twin, "what is said of it") for twin in twins[:1])


def _sets_the_field(tree: Tree, index: int) -> bool:
    """日本人として before 初めて, or 世界で before 最も."""
    phrase = tree.phrases[index]
    return phrase.tail.endswith(("で", "では", "として", "としては", "のうち")) or (
        not phrase.tail and not phrase.comma
    )
