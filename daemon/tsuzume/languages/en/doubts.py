"""What the parse's own uncertainty forbids: a phrase goes only if it is surely a phrase, and surely optional."""

from collections.abc import Iterator

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.languages.en.clauses import is_comment
from tsuzume.languages.en.tree import AUXILIARIES, NOMINALS, Need, Tree

# The expected number of faults, such as words left without their head, above which a phrase stays.
# Unpunctuated text leaves more in doubt, and could hardly be shortened under the same limit.
MOST_RISK, MOST_RISK_UNPUNCTUATED = 0.55, 1.0
_RULED_ELSEWHERE = frozenset({"det", "mark", "aux", "cc", "iobj", "obj", "nmod:poss"})
RIVAL_SUBJECT = 0.15  # a noun this likely to depend on the verb after it may be its subject


@compiled
def _stranded(posteriors: Floats, first: Ints, last: Ints) -> Floats:
    """For each word's subtree, how many words outside it are expected to depend on a word inside."""
    count = len(first)
    sums = np.zeros((count + 1, count + 1))
    for word in range(count):
        for head in range(count):
            sums[word + 1, head + 1] = (
                posteriors[word, head] + sums[word, head + 1] + sums[word + 1, head] - sums[word, head]
            )
    stranded = np.empty(count)
    for word in range(count):
        start, end = first[word], last[word] + 1
        within = sums[end, end] - sums[start, end] - sums[end, start] + sums[start, start]
        stranded[word] = sums[count, end] - sums[count, start] - within
    return stranded


def doubtful_phrases(tree: Tree, free: list[bool]) -> Iterator[Need]:
    risks = _stranded(tree.posteriors, np.array(tree.first), np.array(tree.last)) + tree.argument_chances
    for word in np.flatnonzero(risks > (MOST_RISK if tree.punctuated else MOST_RISK_UNPUNCTUATED)).tolist():
        # A statement's neighbours can stand without it, and function words have rules of their own.
        if free[word] or tree.relations[word] in _RULED_ELSEWHERE or is_comment(tree, word):
            continue
        head = tree.heads[word]
        if not (word < tree.subjects[head] and tree.set_off(word)):  # a comma shows where a lead-in ends
            yield head, word, "the parse is unsure of it"


def rival_subjects(tree: Tree) -> Iterator[Need]:
    for verb in range(tree.count):
        if tree.finite[verb] and tree.relations[verb] not in AUXILIARIES:
            noun = min([verb, *tree.dependents(verb, *AUXILIARIES)]) - 1
            doubtful = tree.subjects[verb] < 0 or tree.posteriors[noun, verb] > RIVAL_SUBJECT
            if tree.tags[noun] in NOMINALS and not tree.paused[noun] and doubtful:
                yield verb, noun, "its subject"


def rival_root(tree: Tree) -> Iterator[Need]:
    """A sentence that has a finite verb is not cut down to a fragment without one."""
    root = tree.order[0]
    if tree.markers[root] in ("although", "though", "while", "when", "if", "as", "once", "since"):
        verbs = [k for k in range(root + 1, tree.count) if tree.tags[k] == "VERB" and any(tree.paused[root:k])]
        yield from ((root, verb, "the statement itself") for verb in verbs[:1])
    elif not tree.finite[root] and not tree.is_command(root):
        verbs = [k for k in range(tree.count) if tree.finite[k] and tree.relations[k] not in AUXILIARIES]
        if verbs:
            yield root, max(verbs, key=lambda k: tree.posteriors[k, -1]), "the statement itself"
