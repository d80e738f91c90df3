"""What must stay together for a Japanese caption to remain true and grammatical."""

from collections.abc import Iterator

from tsuzume.languages.analysis import Rules
from tsuzume.languages.arrays import Floats
from tsuzume.languages.brackets import Pair, pairs
from tsuzume.languages.ja import cues, latitude, needs
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.chunking import NOMINAL_TAGS
from tsuzume.languages.ja.complements import same_voice
from tsuzume.languages.ja.shortcuts import endings, wrappers
from tsuzume.languages.ja.tree import Tree
from tsuzume.languages.ja.trims import trims
from tsuzume.languages.ja.word_order import Need, gutting_gaps, word_order_ties

RIVAL_HEAD = 0.3  # a head this likely is treated as if it might be the true one
LONGEST_TITLE = 30  # words


def meaning_rules(tree: Tree, joins: Floats) -> Rules:
    phrases = tree.phrases
    ties = (*_dependencies(tree), *word_order_ties(tree))
    rules = Rules(
        cuts=[*((phrase.start, phrase.end) for phrase in phrases[:-1]), *trims(tree)],
        needs=[(phrases[phrase].anchor, phrases[needed].anchor, reason) for phrase, needed, reason in ties],
        endings=list(endings(tree)),
        bridges=list(wrappers(tree)),
        apart=list(gutting_gaps(tree)),
    )
    rules.bridges += [pair for pair in latitude.liberties(tree, joins, rules.needs) if pair not in rules.apart]
    for pair in pairs(tree.words):
        if _is_title(tree, pair):
            rules.cuts = [
                (start, end) for start, end in rules.cuts if not pair.first < start <= pair.last or end > pair.last + 1
            ]
            rules.bridges = [
                (left, right)
                for left, right in rules.bridges
                if not (pair.first <= left < pair.last or pair.first < right <= pair.last)
            ]
            rules.cuts.append((_phrase_start(tree, pair.first), _phrase_end(tree, pair.last)))
            rules.needs.append((pair.last, pair.first, "a name in quotes"))
    rules.cuts = [cut for cut in rules.cuts if cut[1] < len(tree.words) or cut[0] > phrases[-1].anchor]
    return rules


def _phrase_start(tree: Tree, position: int) -> int:
    return max(phrase.start for phrase in tree.phrases if phrase.start <= position)


def _phrase_end(tree: Tree, position: int) -> int:
    return min(phrase.end for phrase in tree.phrases if phrase.end > position)


def _is_title(tree: Tree, pair: Pair) -> bool:
    """A name or slogan in quotes, which stays whole, as against reported speech."""
    following = tree.words[pair.last + 1 : pair.last + 2]
    spoken = (not following or following[0].text in ("と", "って", "など")) and tree.words[
        pair.last
    ].tag not in NOMINAL_TAGS
    return pair.opener not in "(（" and not spoken and pair.last - pair.first < LONGEST_TITLE


def _dependencies(tree: Tree) -> Iterator[Need]:
    """Every phrase needs its head, and a head needs the dependents that limit or complete it."""
    scopes = needs.negative_scopes(tree)
    likely: list[list[int]] = [[] for _ in tree.phrases]
    for dependent, head in zip(*(axis.tolist() for axis in (tree.posteriors > RIVAL_HEAD).nonzero()), strict=True):
        likely[dependent].append(head)
    for dependent in range(len(tree.phrases) - 1):
        heirs = _heirs(tree, dependent, likely[dependent])
        yield dependent, heirs[-1], "its head"
        for head in {*heirs, *likely[dependent]}:
            if reason := needs.why_needed(tree, dependent, head, head in heirs and scopes[head] > 0):
                yield head, dependent, reason
                # Set off by a comma, these may well govern the whole sentence, whatever they attach to.
                if reason in (needs.CONDITION, needs.FRAME, needs.HEDGE) and tree.may_pause(dependent):
                    yield from ((ancestor, dependent, reason) for ancestor in tree.ancestors(head))


def _heirs(tree: Tree, dependent: int, likely: list[int]) -> list[int]:
    """The phrase's head, then those that can take that head's place: it needs only the last."""
    heirs, kind, phrase = [tree.heads[dependent]], tree.roles[dependent], tree.phrases[dependent]
    while (head_role := tree.roles[head := heirs[-1]]) != role.ROOT and not _is_the_point(tree, head):
        above = tree.heads[head]
        # In 男が入って、発砲した both verbs share the subject; in A、B及びC any item can go.
        chained = head_role == role.CHAIN and same_voice(tree, head, above)
        leading = dependent < head - 1 and (
            head_role == role.SOURCE or (head_role == role.CLAUSE and tree.is_preamble(head))
        )
        retopicalised = any(k > head and tree.phrases[k].last.text == "は" for k in tree.dependents[above])
        shared = kind == role.SUBJECT and phrase.last.text != "も" and (chained or (leading and not retopicalised))
        listed = (
            kind == role.LIST
            and bool(phrase.tail or phrase.comma)
            and head_role in (role.LIST, role.CONNECTIVE)
            and not tree.quantities[head]
            and "など" not in tree.phrases[head].tail
        )
        # A remark put in after a comma is easily taken for the head of what came before it.
        interrupted = tree.may_pause(dependent) and head_role == role.CLAUSE and _is_remark(tree, dependent, head)
        if not ((shared and not tree.has(above, role.SUBJECT)) or listed or interrupted or above in likely):
            break
        heirs.append(above)
    return heirs


def _is_remark(tree: Tree, before: int, clause: int) -> bool:
    if any(tree.cues[k] & cues.META for k in range(before + 1, clause + 1)):
        return True
    return tree.is_preamble(clause) and tree.posteriors[before, tree.heads[clause]] > 0.03


def _is_the_point(tree: Tree, index: int) -> bool:
    """A statement that denies, forbids or hedges, and is not talk about the talk."""
    marked = tree.cues[index] & (cues.REVERSING | cues.HEDGE | cues.DENIAL) and not tree.cues[index] & cues.META
    return (
        bool(marked)
        and tree.phrases[index].predicate
        and not (tree.roles[index] == role.CLAUSE and tree.is_preamble(index))
    )
