"""The features that refine the Japanese grammar's non-terminals. Every head lies to the right of its dependent."""

from collections.abc import Sequence

import numpy as np

from tsuzume.languages.arrays import Ints, compiled
from tsuzume.languages.grammar import Arcs
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.network import code, table

COLUMNS = (
    *("comma", "predicate", "topic", "depth", "ending", "lemma", "detail", "class", "final", "tail", "form"),
    *("first", "opening", "marks", "punctuated"),
)
SLOTS = (
    *("d", "h", "before_d", "after_d", "before_h", "after_h", "distance", "commas", "predicates", "topics", "twins"),
    *("nesting", "remaining", "likeness", "rivals"),
)
_COMMA, _PREDICATE, _TOPIC, _DEPTH, _ENDING, _LEMMA, _DETAIL, _CLASS, _FINAL = range(9)


def phrase_rows(phrases: Sequence[Phrase]) -> Ints:
    rows = []
    depth, punctuated = 0, any(phrase.comma for phrase in phrases)
    for phrase in phrases:
        first, core, last = phrase.words[0], phrase.core, phrase.last
        opened = closed = 0
        for word in phrase.words:
            if word.before or word.after:
                opened += word.before.count("「") + word.before.count("『")
                closed += word.after.count("」") + word.after.count("』")
        form = last.detail.rpartition("-")[2]
        ending = last.text + form if last.tag in ("ADP", "SCONJ", "PART") else last.tag + form
        rows.append((
            phrase.comma, phrase.predicate, last.text == "は", depth + opened - closed, code(ending), code(core.lemma),
            code(core.detail), code(core.tag), ord(core.text[-1]), code(phrase.tail[-6:]), code(last.lemma + form),
            code(first.lemma), code(first.detail), 2 * bool(opened) + bool(closed), punctuated,
        ))  # fmt: skip
        depth += opened - closed
    return table(rows, len(COLUMNS))


def arcs_of(phrases: Sequence[Phrase]) -> Arcs:
    rows = phrase_rows(phrases)
    return Arcs(rows, _instances(rows))


@compiled
def _instances(rows: Ints) -> Ints:
    count = len(rows) - 2
    instances = np.zeros((count * (count - 1) // 2 + 1, 15), np.int64)
    found = 0
    for d in range(1, count):
        commas = predicates = topics = twins = 0
        for h in range(d + 1, count + 1):
            likeness = rivals = 0
            for column in (_ENDING, _LEMMA, _DETAIL, _FINAL):
                likeness = 2 * likeness + (rows[d, column] == rows[h, column])
            for between in range(d + 1, h):
                rivals += rows[between, _CLASS] == rows[h, _CLASS]
            distance = h - d if h - d < 5 else 5 + (h - d > 6) + (h - d > 10)
            nesting = rows[h - 1, _DEPTH] - rows[d, _DEPTH]
            instances[found] = (
                d, h, d - 1, d + 1, h - 1, h + 1, distance, min(commas, 2), min(predicates, 3), min(topics, 1),
                min(twins, 1), nesting, min(count - h, 3), likeness, min(rivals, 2),
            )  # fmt: skip
            found += 1
            commas += rows[h, _COMMA]
            predicates += rows[h, _PREDICATE]
            topics += rows[h, _TOPIC]
            twins += rows[h, _ENDING] == rows[d, _ENDING]
    instances[found, 0], instances[found, 1] = count, count + 1
    return instances
