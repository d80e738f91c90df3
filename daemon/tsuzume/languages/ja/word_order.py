"""Ties between Japanese phrases that word order alone justifies, so that a wrong parse cannot make a caption false."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise

from tsuzume.languages.ja import cues, needs
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.tree import Tree

Need = tuple[int, int, str]  # if this phrase stays, so must that one, because

WIDEST_GAP = 0.6  # no one deletion takes more than this share of what a sentence tells
_AFTER_MOU = ("少し", "ちょっと", "すぐ", "しばらく")
_PEOPLE = ("方", "人", "者", "かた")
POLITE = ("ます", "ました", "ません", "です", "でした")
_BEFORE_AMOUNT = re.compile("^(?:もう|さらに|あと|[日週月年]に?|[1１一](?:日|年|時間|週間|[かヶカ]月|分)に?)$|から$")


def word_order_ties(tree: Tree) -> Iterator[Need]:
    yield from _statements(tree)
    yield from _gapped_subjects(tree)
    yield from _twins(tree)
    yield from _own_comments(tree)
    yield from _strayed_subjects(tree)
    for index, (phrase, following) in enumerate(pairwise(tree.phrases)):
        kind, next_cues = tree.roles[index], tree.core_cues[index + 1]
        if kind == role.QUOTE:
            predicates = (k for k in range(index + 1, len(tree.phrases)) if tree.phrases[k].predicate)
            yield index, next(predicates, len(tree.phrases) - 1), needs.FRAME
        if phrase.tail.endswith(("はなく", "はなくて", "じゃなく", "じゃなくて")):
            yield index, index + 1, "what is said instead"
        if (
            not phrase.tail
            and not phrase.last.after
            and phrase.core.tag == "NOUN"
            and not tree.quantities[index]
            and "地名" in following.words[0].detail
        ):
            yield from _both_ways(index, index + 1, "one name")  # 南部アフリカ
        if kind == role.OBJECT and "サ変" in following.words[0].detail and following.tail == "の":
            yield index, index + 1, "its verb"  # 海上を北上中の台風
        if phrase.content == "非常" and following.core.lemma in ("強い", "激しい"):
            yield index + 1, index, "a class in weather warnings"
        if phrase.tail == "から" and not phrase.predicate:
            yield from _range(tree, index)
        if (
            next_cues & cues.HOLLOW
            and not phrase.comma
            and (phrase.last.text in ("の", "た") or phrase.content in ("この", "その", "あの"))
            and following.words[0] is following.core
        ):
            yield index + 1, index, "completes the noun"
        initial = phrase.content.isascii() and len(phrase.content.rstrip(".")) == 1 and phrase.content[0].isupper()
        if not (phrase.tail or phrase.comma) and (initial or following.content == "新聞"):
            yield from _both_ways(index, index + 1, "one name")  # J.スミス, 毎日|新聞
        if phrase.content == "もう" and following.content.startswith(_AFTER_MOU):
            yield index + 1, index, "one term"
        if phrase.last.tag == "INTJ" and len(phrase.last.text) < 3 and not phrase.last.after and index:
            yield from _both_ways(index, index + 1, "may be a word, or part of one")  # ええ色, う|その
        if tree.takes_back(index + 1):
            yield from _both_ways(index, index + 1, "correction")
            yield from ((index + 1, later, "correction") for later in (index + 2, len(tree.phrases) - 1))
        elif next_cues & cues.REPAIR and (phrase.comma or not phrase.tail) and not tree.dependents[index + 1]:
            yield from _both_ways(index, index + 1, "correction")
            yield index + 1, min(index + 2, len(tree.phrases) - 1), "correction"
        if tree.quantities[index] or tree.quantities[index + 1]:
            yield from _bounds(tree, index)
        if (tree.cues[index] | tree.cues[index + 1]) & cues.EXTREME:
            yield from _superlatives(tree, index)


def _both_ways(first: int, second: int, reason: str) -> tuple[Need, Need]:
    return (first, second, reason), (second, first, reason)


def _statements(tree: Tree) -> Iterator[Need]:
    """What comes before a whole statement belongs to it, and a closing remark cannot stand in its place."""
    statement, punctuated = None, any(phrase.comma for phrase in tree.phrases)
    for index, kind in enumerate(tree.roles):
        # With no commas, the parse may take a sentence's polite ending for a modifier of the next one's first word.
        run_on = kind == role.RELATIVE and tree.phrases[index].tail.endswith(POLITE) and not punctuated
        if not run_on and (kind != role.CLAUSE or tree.is_preamble(index)):
            continue
        if tree.is_quoted_by_next(index):
            yield from _both_ways(index, index + 1, needs.FRAME)
        if not tree.cues[index] & cues.META:
            statement = index
            for earlier in range(index):
                if tree.heads[earlier] > index and tree.roles[earlier] in (role.SUBJECT, role.OBJECT, role.CASE):
                    yield earlier, index, "the statement that follows it"
    if statement is not None and tree.ends_in_remark():
        yield len(tree.phrases) - 1, statement, "the statement that the remark is about"


def _gapped_subjects(tree: Tree) -> Iterator[Need]:
    """In 兄は6月、弟は11月に来た the first subject has no verb of its own, and means nothing without 6月."""
    phrases = tree.phrases
    for first, second in pairwise(index for index, kind in enumerate(tree.roles) if kind == role.SUBJECT):
        own = next((k for k in range(first + 1, second) if phrases[k].comma or phrases[k].predicate), None)
        if own is not None and not phrases[own].predicate and phrases[first].tail == phrases[second].tail:
            yield from _both_ways(first, own, "what is said of it")
            twins = [k for k in range(second + 1, len(phrases)) if tree.quantities[k] == tree.quantities[own] != 0]
            yield from ((second, twin, "what is said of it") for twin in twins[:1])


def _strayed_subjects(tree: Tree) -> Iterator[Need]:
    """A predicate with no subject of its own has the sentence's topic, or one that the parse has hung on a noun."""
    phrases, root = tree.phrases, len(tree.phrases) - 1
    subjects = [k for k, kind in enumerate(tree.roles) if kind == role.SUBJECT and phrases[k].core.tag != "PRON"]
    for subject in subjects:
        if phrases[subject].tail == "が" and not phrases[tree.heads[subject]].predicate:
            later = [k for k in range(subject + 1, root) if phrases[k].predicate][:1] or [root]
            yield later[0], subject, "its subject"
    topics = [k for k in subjects if phrases[k].tail == "は" and not tree.cues_below[k] & cues.META]
    for index, phrase in enumerate(phrases):
        if phrase.tail in ("に関しては", "については") and tree.heads[index] == root and not subjects:
            yield root, index, "its topic"
        if phrase.content in _PEOPLE and phrase.tail in ("は", "には") and tree.dependents[index] and index < root:
            yield root, index, "whom it is true of"  # 住所が変わった方は
    if topics and not tree.has(root, role.SUBJECT) and not tree.cues[root] & cues.META:
        yield root, topics[-1], "its topic"


def _twins(tree: Tree) -> Iterator[Need]:
    """In 国の支援と県の支援, only their modifiers tell the two apart."""
    for item, kind in enumerate(tree.roles):
        listed = kind in (role.LIST, role.SUBJECT) or (kind == role.ADVERB and tree.roles[item + 1] == role.CONNECTIVE)
        for twin in range(item + 1, min(item + 6, len(tree.phrases))) if listed and item else ():
            if tree.phrases[twin].content == tree.phrases[item].content:
                yield from ((own, own - 1, "tells the two apart") for own in (item, twin))


def gutting_gaps(tree: Tree) -> Iterator[tuple[int, int]]:
    """Words with most of the sentence between them, not counting talk about the talk, sources or connectives."""
    idle = [False] * (len(tree.phrases) + 1)
    for index in reversed(range(len(tree.phrases) - 1)):
        kind, head = tree.roles[index], tree.heads[index]
        remark = kind in (role.CLAUSE, role.CONDITION) and (
            tree.cues_below[index] & cues.META or tree.is_preamble(index)
        )
        idle[index] = idle[head] or kind in (role.SOURCE, role.CONNECTIVE) or bool(remark)
    sums = [0, *accumulate(len(phrase.content) * (not idle[k]) for k, phrase in enumerate(tree.phrases))]
    for first, phrase in enumerate(tree.phrases):
        for after in range(bisect_right(sums, sums[first] + WIDEST_GAP * sums[-1]), len(tree.phrases)):
            yield phrase.start - 1, tree.phrases[after].start


def _own_comments(tree: Tree) -> Iterator[Need]:
    """In AはXしたが、BはYした, the first topic would pass for part of the second's comment if its own went."""
    topics = [
        index
        for index, phrase in enumerate(tree.phrases)
        if phrase.tail.endswith("は") and tree.roles[index] == role.SUBJECT
    ]
    for first, second in pairwise(topics):
        predicates = [k for k in range(first + 1, second) if tree.phrases[k].predicate and tree.heads[k] != second]
        paused = [k for k in range(first + 1, second) if tree.may_pause(k) and predicates and k >= predicates[0]]
        if paused and not tree.cues_below[paused[0]] & cues.META:
            yield first, paused[0], "what is said of it"


def _range(tree: Tree, start: int) -> Iterator[Need]:
    """The two ends of AからBまで stay or go together."""
    for end, following in pairwise(range(start + 1, min(start + 6, len(tree.phrases)))):
        if tree.phrases[end].tail.startswith("まで") or tree.phrases[following].content in ("かけ", "掛け"):
            yield from _both_ways(start, end, "a range")
            if not tree.phrases[end].tail.startswith("まで"):
                yield following, end, "a range"
            return


def _bounds(tree: Tree, index: int) -> Iterator[Need]:
    """A number and the word beside it that says how to read it: 千箱|近く, もう|1組, 月に|450円, 駅から|2キロ."""
    phrase = tree.phrases[index]
    unitless = phrase.last.tag == "NUM" and not phrase.last.after  # 三十分 may have been read as 三 and 十分
    if unitless or (tree.quantities[index] and not phrase.tail and tree.core_cues[index + 1] & cues.BOUND):
        yield from _both_ways(index, index + 1, needs.BOUND)
    leads = tree.core_cues[index] & cues.BOUND or _BEFORE_AMOUNT.search(phrase.content + phrase.tail)
    if leads and tree.quantities[index + 1] == role.AMOUNT and not phrase.comma:
        yield from _both_ways(index, index + 1, needs.BOUND)


def _superlatives(tree: Tree, index: int) -> Iterator[Need]:
    """日本人として初めて and 初の南米での開催 are false without the field they are first in."""
    reason = "what it is first or most among"
    for earlier in range(index, -1, -1) if tree.cues[index + 1] & cues.EXTREME else ():
        phrase = tree.phrases[earlier]
        bare = not (phrase.tail or phrase.comma)
        if bare or phrase.tail.endswith(("で", "では", "として", "としては")):
            yield from _both_ways(earlier, index + 1, reason)
        if not bare:
            break
    if tree.cues[index] & cues.EXTREME and tree.roles[index] == role.GENITIVE:
        for sibling in tree.dependents[tree.heads[index]]:
            if sibling != index and tree.roles[sibling] in (role.GENITIVE, role.CASE):
                yield index, sibling, reason
