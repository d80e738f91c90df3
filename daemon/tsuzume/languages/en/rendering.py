"""Writes the kept words as a caption, with the punctuation and capitals that the deletions call for."""

import re
from collections.abc import Sequence

from tsuzume.languages.brackets import moved_marks, pairs
from tsuzume.languages.en.cues import SAYING
from tsuzume.languages.en.tagging import FINITE, starts_clause
from tsuzume.languages.en.tokens import ends_sentence
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

_STOPS = re.compile(r"[.?!]+")
_PAUSE = re.compile(r"[,;:—–]|--| - ")
_UNIT = re.compile(r" ?[%°€£¢]")
_LEADING_ON = word_set("DET ADP AUX SCONJ CCONJ PART")
_OPENS_SUBJECT = word_set("PRON DET PROPN NOUN NUM ADJ")
_OPENS_CLAUSE = _OPENS_SUBJECT | {"SCONJ", "CCONJ"}


def _pause(words: Sequence[Word], left: int, right: int, open_comma: bool) -> str:
    """The comma or the like, if any, between two words that deletion has brought together."""
    before, after = words[left], words[right]
    own, moved = _PAUSE.search(before.after), _PAUSE.search(words[right - 1].after)
    if not moved and ((own and after.tag in ("VERB", "AUX")) or words[right - 1].lemma in ("so", "and", "but")):
        moved = _PAUSE.search("".join(word.after for word in words[left + 1 : right]))
    mark = moved if moved and moved[0] == ";" else own or moved
    if not mark or (before.tag in _LEADING_ON and before.detail != "RP") or "+" in before.detail:
        return ""
    predicate = after.detail in FINITE and after.tag != "PRON"
    stumbled = right - left <= 3 and words[right - 1].lemma in (after.lemma, "uh", "um", "er", "erm")
    if (own and moved and own[0] == moved[0] != ",") or (stumbled and not own):
        return ""
    if own and moved:
        # The pair enclosed what was deleted; one stays only where a new clause or list item begins.
        governs = before.tag in ("VERB", "PRON") and not starts_clause(words, right)
        modifies = governs or (before.tag in ("ADJ", "NUM") and after.tag in ("NOUN", "ADJ", "NUM", "PROPN"))
        modifies &= after.tag not in ("CCONJ", "SCONJ")
        credited = words[-1].lemma in SAYING or words[-2].lemma in SAYING  # "…, the agency reported Tuesday"
        modifies &= not (credited and after.tag in _OPENS_SUBJECT and before.lemma not in SAYING)
        if not open_comma and (modifies or (after.tag not in _OPENS_CLAUSE and after.detail not in ("VB", "VBG"))):
            return ""
    elif (predicate and not open_comma) or (own and before.tag == "ADJ" and after.tag == "NOUN"):
        return ""
    return mark[0] if mark[0] in ",;:" else " " + mark[0].strip()


def _full_stop(words: Sequence[Word], opening: int, left: int, right: int) -> str:
    """The mark that ends the sentence, if one lies among these words. A deleted tag question takes its own along."""
    for at in range(left, right):
        if words[at].after.strip(". ") != "," and ends_sentence(words[at]) and (stop := _STOPS.search(words[at].after)):
            asks = words[opening].tag == "AUX" or words[opening].detail[0] == "W"
            tagged = any("," in word.after for word in words[left:at])
            return "." if "?" in stop[0] and tagged and not asks else stop[0]
    return ""


def _parts_clauses(words: Sequence[Word], opening: int, left: int, right: int) -> bool:
    """Whether the "and" between two whole clauses has gone, so that a full stop must stand in."""
    if right == len(words) or words[right - 1].lemma != "and" or words[left].tag in _LEADING_ON:
        return False
    return starts_clause(words, right) and any(word.detail in FINITE for word in words[opening : left + 1])


def render(words: Sequence[Word], kept: Sequence[int]) -> str:
    openers, closers = moved_marks(words, kept)
    own_closers: dict[int, str] = {}
    for pair in pairs(words):
        own_closers[pair.last] = own_closers.get(pair.last, "") + pair.closer
    pieces: list[str] = []
    starts, opening, open_comma = True, 0, False
    for left, right in zip(kept, [*kept[1:], len(words)], strict=False):
        word = words[left]
        text, after = word.text, word.after
        if starts:
            opening, open_comma = left, False
            first = next((at for at in range(left, 0, -1) if ends_sentence(words[at - 1])), 0)
            if first < left and words[first].text[0].isupper() and text.islower():
                text = text[0].upper() + text[1:]
        if right > left + 1:
            stop = _full_stop(words, opening, left, right)
            if not stop and _parts_clauses(words, opening, left, right):
                stop = "."
            unit = _UNIT.match(after)
            plural = after[:1] if after[:1] in "'’" and left not in own_closers else ""
            closing = own_closers.get(left, "") + closers.get(left, "")
            mark = stop or (_pause(words, left, right, open_comma) if right < len(words) else "")
            mark = mark or "," * (right < len(words) and closing[:1] in ('"', "”") and "," in words[right - 1].after)
            mark = "" if mark == "." and text.endswith(".") else mark
            after = (unit[0] if unit else plural) + (mark + closing if closing[:1] in '"”' else closing + mark) + " "
            starts = bool(stop)
        else:
            starts = after != " " and ends_sentence(word)
        open_comma ^= "," in after and word.tag in ("NOUN", "PROPN") and words[opening].tag in _OPENS_SUBJECT
        pieces += (openers.get(left, ""), word.before, text, after)
    return "".join(pieces).strip()
