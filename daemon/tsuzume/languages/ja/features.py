"""The table that the learned keep and join scores read for a Japanese sentence."""

import numpy as np

from tsuzume.languages.analysis import Analysis, Rules
from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.ja import cues, habits, syntax
from tsuzume.languages.ja.tree import SOURCE, Tree
from tsuzume.languages.network import code, table

COLUMNS = (
    *("phrase", "word", "kind", "part"),  # of the word; the rest are of its phrase
    *syntax.COLUMNS,
    *("text", "role", "cues", "cues_below", "meta", "size", "subtree", "level", "reach", "place", "from_end"),
    *("dependents", "certainty", "repeated", "clause_end", "clause_verb", "clause_meta", "needed", "quantity"),
    *habits.COLUMNS,
    *("opening_modified", "words", "inner_rank", "siblings"),
)
_BEFORE_CORE, _CORE, _TAIL = range(3)
_SALIENT = cues.NEGATION | cues.BAN | cues.HEDGE | cues.CLAIM | cues.META


def _bucket(value: int) -> int:
    return value if value < 4 else (value * value).bit_length()


def describe(tree: Tree, syntax_rows: Ints, rules: Rules, known: habits.Habits, joins: Floats) -> Analysis:
    words, phrases, heads = tree.words, tree.phrases, tree.heads
    count = len(phrases)
    sizes = [len(phrase.content) + len(phrase.tail) for phrase in phrases]
    subtrees = [*sizes, 0]
    for index, head in enumerate(heads):
        subtrees[head] += subtrees[index]
    # A phrase's clause is the nearest predicate above it that hangs loosely on the rest.
    levels, clauses = [0] * (count + 1), [count - 1] * (count + 1)
    for index in range(count - 2, -1, -1):
        levels[index] = levels[heads[index]] + 1
        clauses[index] = index if tree.roles[index] <= SOURCE else clauses[heads[index]]
    certainties = (tree.posteriors.max(axis=1) * 3.3).astype(np.int64).tolist()
    needed = {word for head, word, _ in rules.needs if word < head}

    phrase_rows, word_rows, parents = [], [], []
    seen = set()
    for index, phrase in enumerate(phrases):
        clause, anchor, below = clauses[index], phrase.anchor, tree.cues_below[index]
        siblings = tree.dependents[heads[index]] if index < count - 1 else [index]
        phrase_rows.append((
            code(phrase.content + phrase.tail), tree.roles[index], tree.core_cues[index], below & _SALIENT,
            bool(below & cues.META), _bucket(sizes[index]), _bucket(subtrees[index]), min(levels[index], 5),
            _bucket(heads[index] - index), index and 1 + 5 * index // count, _bucket(count - index),
            min(len(tree.dependents[index]), 3), certainties[index], phrase.core.lemma in seen,
            code(phrases[clause].tail[-5:]), code(phrases[clause].core.lemma),
            tree.roles[clause] + 16 * bool(tree.cues[clause] & cues.META), anchor in needed, tree.quantities[index],
            *tree.habits[index], known.get(phrase.words[0].text, habits.UNKNOWN)[1],
            min(anchor - phrase.start, 3), min(len(siblings) - siblings.index(index), 4), min(len(siblings), 4),
        ))  # fmt: skip
        seen.add(phrase.core.lemma)
        above = phrases[heads[index]].anchor if index < count - 1 else len(words)
        for position in range(phrase.start, phrase.end):
            word = words[position]
            part = _CORE if position == anchor else _TAIL if position > anchor else _BEFORE_CORE
            word_rows.append((index + 1, code(word.lemma), code(word.detail), part))
            parents.append(above if position == anchor else anchor)
    own = table(word_rows, 4)
    shared = np.concatenate((syntax_rows, table(phrase_rows, len(phrase_rows[0]))), axis=1)
    rows = np.concatenate((own, shared[own[:, 0]]), axis=1)
    return Analysis(own[1:-1, 0] - 1, tree.posteriors, np.array(parents), rows, rules, joins)
