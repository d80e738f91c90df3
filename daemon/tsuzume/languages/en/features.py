"""The table that the learned keep and join scores read for an English sentence."""

import numpy as np

from tsuzume.languages.analysis import Analysis, Rules
from tsuzume.languages.arrays import Ints, compiled
from tsuzume.languages.en import cues, syntax
from tsuzume.languages.en.tagging import PAUSE
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.network import code, table

_OWN = ("lemma", "relation", "marker", "subject", "cues", "needed", "free", "closes", "head", "first", "last")
# A word's `unit` is the smallest phrase around it that its head can spare, and its `clause` the smallest that could
# stand alone. `talk` and `rarity` average over a subtree; `edge` is by how much it is rarer than the other words.
_SUBTREE = ("size", "share", "opening", "fenced", "place", "talk", "rarity", "edge", "facts", "meta", "side", "depth")
_INHERITED = ("lemma", "relation", "marker", "subject", *_SUBTREE)
COLUMNS = (
    *syntax.COLUMNS,
    *_OWN,
    *_SUBTREE,
    *(f"{owner}_{name}" for owner in ("unit", "clause") for name in _INHERITED),
    *("position", "remaining", "length", "repeated"),
)
_INHERITED_AT = np.array([COLUMNS.index(name) for name in _INHERITED])
_COMMON, _CHATTY, _CLASS, _LEMMA, _CUES = map(COLUMNS.index, ("common", "chatty", "class", "lemma", "cues"))
_NEEDED, _FREE, _HEAD, _FIRST, _LAST = map(COLUMNS.index, ("needed", "free", "head", "first", "last"))
_SIZE, _POSITION = COLUMNS.index("size"), COLUMNS.index("position")
_META = cues.META


def describe(tree: Tree, free: list[bool], rules: Rules) -> Analysis:
    heads = tree.heads
    needed = {word for head, word, _ in rules.needs if heads[word] == head}
    own = [
        (
            code(tree.lemmas[word]), code(tree.relations[word]), code(tree.markers[word]),
            code(tree.lemmas[subject] if tree.tags[subject] == "PRON" else tree.tags[subject]) if subject >= 0 else 0,
            tree.cues[word], word in needed, free[word], min(tree.habits[word].closes // 5, 7),
            heads[word] + 1, tree.first[word] + 1, tree.last[word] + 1,
        )
        for word, subject in enumerate(tree.subjects)
    ]  # fmt: skip
    rows = _complete(tree.rows, table(own, len(_OWN)), np.array(tree.order) + 1, _INHERITED_AT)
    return Analysis(np.arange(tree.count), tree.posteriors, np.array(heads), rows, rules)


@compiled
def _bucket(value: int) -> int:
    return value if value < 4 else int(2 * np.log2(value))


@compiled
def _complete(parsed: Ints, own: Ints, order: Ints, inherited: Ints) -> Ints:
    count = len(order)
    rows = np.zeros((count + 2, _POSITION + 4), np.int64)
    rows[:, :_LEMMA], rows[:, _LEMMA:_SIZE] = parsed, own
    # Sums over each subtree: words, talk, rarity, names and numbers, and words about the talk itself.
    sums = np.zeros((count + 2, 5), np.int64)
    for row in order[::-1]:
        sums[row, 0] += 1
        sums[row, 1] += rows[row, _CHATTY]
        sums[row, 2] += 9 - rows[row, _COMMON]
        sums[row, 3] += rows[row, _CLASS] == 2 or rows[row, _CLASS] == 4
        sums[row, 4] += rows[row, _CUES] & _META > 0
        sums[rows[row, _HEAD]] += sums[row]
    # A clause is measured without the clauses that hang on it.
    for row in order:
        if rows[row, _FREE] and rows[row, _HEAD] <= count:
            sums[rows[row, _HEAD]] -= sums[row]
    units, clauses = np.zeros(count + 2, np.int64), np.zeros(count + 2, np.int64)
    for row in order:
        head, first, last = rows[row, _HEAD], rows[row, _FIRST], rows[row, _LAST]
        size, talk, rarity, facts, meta = sums[row]
        edge = rarity / size - (sums[-1, 2] - rarity) / max(count - size, 1)
        rows[row, _SIZE : _SIZE + 12] = (
            _bucket(size), 5 * size // count, rows[first, 0], 8 * rows[first - 1, PAUSE] + rows[last, PAUSE],
            (first == 1) + 2 * (last == count), 2 * talk // size, 2 * rarity // size, int(np.floor(1.5 * edge)),
            min(facts, 2), min(meta, 3), np.int64(row > head), min(rows[head, _SIZE + 11] + 1, 6),
        )  # fmt: skip
        units[row] = units[head] if rows[row, _NEEDED] and not rows[row, _FREE] else row
        clauses[row] = row if rows[row, _FREE] else clauses[head]
        for k, column in enumerate(inherited):
            rows[row, _SIZE + 12 + k] = rows[units[row], column]
            rows[row, _SIZE + 12 + len(inherited) + k] = rows[clauses[row], column]
        repeated = np.int64((rows[:row, _LEMMA] == rows[row, _LEMMA]).any())
        rows[row, _POSITION:] = (_bucket(row - 1), _bucket(count - row), _bucket(count), repeated)
    return rows
