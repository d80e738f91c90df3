"""Breaks a caption into lines."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from tsuzume.languages.breaks import Breaks
from tsuzume.languages.pack import Word

# Kinsoku, and its counterpart in other scripts.
NEVER_FIRST = frozenset(
    "、。，．,.・：；:;？！?!）)］]｝}」』】〕〉》’”ゝゞヽヾ々〻ー〜～‐–…‥%％℃°ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ"
    "｡､｣･ｰｧｨｩｪｫｬｭｮｯﾞﾟ"
)
NEVER_LAST = frozenset("（(［[｛{「『【〔〈《‘“｢¥￥$＄£€≫")

_LINE = 1.0  # the cost of one more line, beside those of a bad break and of uneven lines
_UNEVEN = 0.6
_INSIDE_PHRASE, _INSIDE_WORD, _AGAINST_KINSOKU = 2.0, 5.0, 50.0


@lru_cache(maxsize=1 << 14)
def _cells(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    kind = unicodedata.east_asian_width(character)
    # Arrows, shapes and the like are drawn wide in Japanese fonts. Accented letters and curly quotes are not.
    return 2 if kind in ("W", "F") or (kind == "A" and character >= "\u2025") else 1


def width(text: str) -> int:
    """In half-width cells, as displayed."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def break_lines(text: str, words: Sequence[Word], breaks: Breaks, columns: int) -> list[str]:
    """The best lines no wider than `columns`. `words` are those that the text shows, in order."""
    if width(text) <= columns:
        return [text] if text else []
    reach = range(len(text) + 1) if text.isascii() else [0, *accumulate(map(_cells, text))]
    between_words = dict(_between_words(text, words, breaks))
    costs = {0: 0.0, len(text): 0.0} | {at: cost for at, cost in between_words.items() if cost is not None}
    # A stretch that no line can hold is opened up, first between its words and then anywhere.
    for start, stop in pairwise(sorted(costs)):
        if reach[stop] - reach[start] > columns:
            for at in range(start + 1, stop):
                own = _INSIDE_PHRASE if at in between_words or text[at - 1] == " " else _INSIDE_WORD
                costs[at] = own if _may_break(text, at) else _AGAINST_KINSOKU
    offsets = sorted(costs)
    best, previous = [0.0], [0]
    for k in range(1, len(offsets)):
        stop = offsets[k]
        edge = reach[stop] - (text[stop - 1] == " ")
        least, chosen = float("inf"), k - 1
        for j in range(k - 1, -1, -1):
            spare = (columns - edge + reach[offsets[j]]) / columns
            if spare < 0:
                break
            if (cost := best[j] + _UNEVEN * spare * spare) < least:
                least, chosen = cost, j
        best.append(least + _LINE + costs[stop])
        previous.append(chosen)
    lines, k = [], len(offsets) - 1
    while k:
        lines.append(text[offsets[previous[k]] : offsets[k]].strip())
        k = previous[k]
    return [line for line in reversed(lines) if line]


def _between_words(text: str, words: Sequence[Word], breaks: Breaks) -> Iterator[tuple[int, float | None]]:
    lower = text.lower() if len(text.lower()) == len(text) else text
    reached, left = 0, None
    for word in words:
        found = lower.find(word.text.lower(), reached)
        if found < 0:
            continue
        at = found
        while at > reached and text[at - 1] != " " and (text[at - 1] in NEVER_LAST or text[at - 1] in word.before):
            at -= 1
        if left and _may_break(text, at):
            yield at, breaks.line_cost(left, word)
        reached, left = found + len(word.text), word


def _may_break(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at]
    joined = not _cells(after) or before == "\u200d" or "\U0001f3fb" <= after <= "\U0001f3ff"
    return not (joined or after == " " or after in NEVER_FIRST or before in NEVER_LAST)
