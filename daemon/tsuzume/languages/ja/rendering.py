"""Writes the kept words as a caption, with the punctuation tidied around each deletion."""

from collections.abc import Sequence

from tsuzume.languages.brackets import CLOSERS, moved_marks
from tsuzume.languages.ja.chunking import FUNCTION_TAGS, NOMINAL_TAGS
from tsuzume.languages.ja.tokens import COMMAS, FILLER, FULL_STOPS
from tsuzume.languages.pack import Word


def _only(marks: str, wanted: str) -> str:
    return "".join([mark for mark in marks if mark in wanted])


def _separator(words: Sequence[Word], left: int, right: int) -> str:
    """What stands between two kept words that were not neighbours."""
    before, after = words[left], words[right]
    depth, own = 0, ""
    for position in range(left, right):
        word = words[position]
        depth += len(_only(word.before, "(（「『")) if position > left else 0
        for mark in word.after:
            depth -= depth > 0 and mark in ")）」』"
            if depth == 0 and mark in FULL_STOPS and (word.phrase == before.phrase or word.detail == FILLER):
                return mark
            if (
                depth == 0
                and mark in COMMAS
                and word.phrase == before.phrase
                and (word.detail != FILLER or position == left)
            ):
                own = mark
    if after.phrase == before.phrase or after.tag in FUNCTION_TAGS:
        return "、" if before.tag == after.tag == "NUM" else ""
    following = words[left + 1]
    if following.tag == after.tag == "NUM" != before.tag and not (before.after or following.before):
        return ""  # a repaired number takes the slip's place
    # Two nouns brought together would read as one compound, and two numbers as one number.
    fused = (
        before.tag in NOMINAL_TAGS
        and after.tag in NOMINAL_TAGS
        and not (right == left + 2 and following.text in ("の", "な"))
    )
    return own or ("、" if fused and not after.before and not _only(before.after, CLOSERS) else "")


def render(words: Sequence[Word], kept: Sequence[int]) -> str:
    openers, closers = moved_marks(words, kept)
    parts: list[str] = []
    for place, position in enumerate(kept):
        word = words[position]
        parts += (openers.get(position, ""), word.before, word.text)
        following = kept[place + 1] if place + 1 < len(kept) else len(words)
        if following == position + 1:
            parts.append(word.after)
            continue
        parts += (_only(word.after, CLOSERS), closers.get(position, ""))
        if following < len(words):
            parts.append(_separator(words, position, following))
        else:
            stops = (_only(words[at].after.rpartition("」")[2], FULL_STOPS) for at in range(position, len(words)))
            parts.append(next(filter(None, stops), ""))
    return "".join(parts).strip()
