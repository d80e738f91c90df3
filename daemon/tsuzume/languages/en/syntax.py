"""The features that refine the English grammar's non-terminals. Each word is a phrase, with heads on either side."""

import numpy as np

from tsuzume.languages.arrays import Ints, compiled
from tsuzume.languages.en import tagging
from tsuzume.languages.en.tagging import COMMA, DETAILS, FINITE, PAUSE, TAGS
from tsuzume.languages.grammar import Arcs

# `lead` is the word that brings in a noun phrase or a verb group, and `beyond` the tag that follows it. `opener` is
# the nearest conjunction or question word since the last verb, and `run_up` the kinds of word between the two.
COLUMNS = (*tagging.COLUMNS, "tag", "class", "lead", "lead_tag", "beyond", "opener", "run_up", "verbs_before")
SLOTS = (
    *("d", "h", "before_d", "after_d", "before_h", "after_h", "side", "distance", "pauses", "verbs", "finite"),
    *("nouns", "links", "rivals", "twins", "likeness"),
)
RELATION_SLOTS = (
    *("d", "h", "before_d", "after_d", "before_h", "first", "last", "before_first", "marker", "inner", "sibling"),
    *("next_sibling", "above", "side", "distance", "own", "others"),
)
RELATIONS = (
    *("dep", "root", "nsubj", "csubj", "expl", "obj", "iobj", "ccomp", "xcomp", "obl", "obl:unmarked", "obl:agent"),
    *("advcl", "advmod", "discourse", "vocative", "aux", "aux:pass", "cop", "mark", "nmod", "nmod:poss"),
    *("nmod:unmarked", "nmod:desc", "appos", "nummod", "acl", "acl:relcl", "advcl:relcl", "amod", "det", "case"),
    *("conj", "cc", "cc:preconj", "fixed", "flat", "compound", "compound:prt", "parataxis"),
)
TAG, CLASS, _LEAD, _LEAD_TAG, _BEYOND, _OPENER, _RUN_UP, _VERBS_BEFORE = range(len(tagging.COLUMNS), len(COLUMNS))
_BROAD, _MIDDLE, _FORM = (COLUMNS.index(name) for name in ("broad", "middle", "form"))
NOUN, PROPN, PRON, NUM, ADJ, DET, ADV, VERB, AUX, ADP, SCONJ, CCONJ, PART = range(1, 14)
# By tag, counted from 1: the class, and whether the tag is finite, opens a clause, or is possessive.
TRAITS = np.array(
    [(0, 0, 0, 0)]
    + [
        (
            list(DETAILS).index(tag) + 1,
            detail in FINITE,
            tag in ("SCONJ", "CCONJ") or detail[0] == "W" or detail == "TO",
            detail.endswith(("$", "POS")),
        )
        for tag, detail in TAGS
    ]
)


def arcs_of(rows: Ints) -> Arcs:
    return Arcs(rows, _instances(rows))


@compiled
def tagged_rows(plain: Ints, tags: Ints) -> Ints:
    count = len(tags)
    rows = np.zeros((count + 2, _VERBS_BEFORE + 1), np.int64)
    rows[:, :TAG] = plain
    rows[1:-1, TAG] = tags + 1
    rows[1:-1, CLASS] = TRAITS[:, 0][tags + 1]
    opener = run_up = verbs = 0
    for row in range(1, count + 1):
        kind, tag = rows[row, CLASS], rows[row, TAG]
        lead, beyond = row - 1, row + 1
        if kind <= DET:
            while lead and rows[lead, PAUSE] < COMMA and rows[lead + 1, CLASS] != DET:
                if not (rows[lead, CLASS] <= DET and (rows[lead, CLASS] != PRON or TRAITS[rows[lead, TAG], 3])):
                    break
                lead -= 1
            while rows[beyond, CLASS] in (NOUN, PROPN, ADJ, NUM) and rows[beyond - 1, PAUSE] < COMMA:
                beyond += 1
        else:
            while rows[lead, CLASS] == ADV:
                lead -= 1
        while rows[beyond, CLASS] == ADV:
            beyond += 1
        rows[row, _LEAD], rows[row, _LEAD_TAG], rows[row, _BEYOND] = (
            rows[lead, _FORM],
            rows[lead, TAG],
            rows[beyond, TAG],
        )
        rows[row, _OPENER], rows[row, _RUN_UP], rows[row, _VERBS_BEFORE] = opener, run_up, min(verbs, 2)
        verbs += TRAITS[tag, 1]
        if kind == VERB or (run_up & 2 and kind in (NOUN, ADJ)):
            opener = run_up = 0
        elif TRAITS[tag, 2]:
            opener, run_up = rows[row, _FORM], 2 * TRAITS[tag, 1]
        else:
            run_up |= (kind <= PRON) + 2 * TRAITS[tag, 1] + 4 * (rows[row, PAUSE] >= COMMA)
    return rows


@compiled
def _within_reach(dependent: int, head: int, offset: int, verbs: int) -> bool:
    """Rules out the dependencies that treebanks all but never have."""
    distance = abs(offset)
    if head in (DET, ADP, SCONJ, CCONJ, PART):
        return distance <= 2 or (head == DET and distance <= 4)
    if dependent in (DET, ADP):
        return -4 <= offset <= 8 and verbs < 2
    if dependent in (SCONJ, CCONJ, PART):
        return offset >= -2 and verbs < 3
    return verbs < 3 or (head != ADV and (verbs < 5 or dependent == VERB or head == VERB))


@compiled
def _instances(rows: Ints) -> Ints:
    count = len(rows) - 2
    instances = np.empty((count * count, 16), np.int64)
    found = 0
    for d in range(1, count + 1):
        for step in (-1, 1):
            pauses = verbs = finite = nouns = links = 0
            passed = np.zeros(20, np.int64)
            for h in range(d + step, count + 2 if step > 0 else 0, step):
                kind, tag = rows[h, CLASS], rows[h, TAG]
                pauses += rows[h - 1 if step > 0 else h, PAUSE] >= COMMA
                if h > count or _within_reach(rows[d, CLASS], kind, h - d, verbs):
                    far = abs(h - d)
                    distance = 0 if h > count else step * (far if far < 6 else 6 + (far > 8) + (far > 13))
                    likeness = 0
                    for column in (TAG, _BROAD, _MIDDLE, _LEAD):
                        likeness = 2 * likeness + (rows[d, column] == rows[h, column])
                    instances[found] = (
                        d, h, d - 1, d + 1, h - 1, min(h + 1, count + 1), step * (h <= count), distance, min(pauses, 3),
                        min(verbs, 3), min(finite, 3), min(nouns, 3), links, min(passed[kind], 2),
                        min(passed[rows[d, CLASS]], 2), likeness,
                    )  # fmt: skip
                    found += 1
                passed[kind] += 1
                verbs += kind == VERB
                finite += TRAITS[tag, 1]
                nouns += kind <= PRON and rows[min(h + 1, count + 1), CLASS] > PROPN
                links |= (kind == CCONJ) + 2 * (TRAITS[tag, 2] and kind != CCONJ) + 4 * (kind == ADP)
    return instances[:found]


@compiled
def relation_instances(rows: Ints, heads: Ints) -> Ints:
    """`RELATION_SLOTS` for each word, given each word's head."""
    count = len(heads)
    instances = np.zeros((count, 17), np.int64)
    for d in range(1, count + 1):
        h = heads[d - 1] + 1
        marker = inner = sibling = next_sibling = own = others = 0
        for other in range(1, count + 1):
            kind = rows[other, CLASS]
            bit = 1 << ((0 if kind <= PRON else kind) + (16 if other > heads[other - 1] else 0))
            if heads[other - 1] + 1 == d:
                own |= bit if other < d and kind not in (NUM, ADJ, ADV) else 0
                inner = other if other < d or not inner else inner
                marker = other if not marker and other < d and (kind >= ADP or TRAITS[rows[other, TAG], 2]) else marker
            elif heads[other - 1] + 1 == h and other != d:
                others |= bit if kind <= PRON or kind == AUX else 0
                sibling = other if other < d else sibling
                next_sibling = other if other > d and not next_sibling else next_sibling
        first = last = d
        for other in range(d - 1, 0, -1):
            first = other if heads[other - 1] + 1 == first else first
        for other in range(d + 1, count + 1):
            last = other if heads[other - 1] + 1 == last else last
        side = 0 if h > count else 1 if h > d else -1
        instances[d - 1] = (
            d, h, d - 1, d + 1, h - 1, first, last, first - 1, marker, inner, sibling, next_sibling,
            heads[h - 1] + 1 if side else 0, side, side * min(abs(h - d), 5), own, others,
        )  # fmt: skip
    return instances
