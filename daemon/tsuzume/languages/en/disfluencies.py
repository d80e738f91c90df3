"""Finds hesitations, repeats, repaired slips and fillers, and leaves the same words alone where they mean something."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tsuzume.languages.arrays import Ints
from tsuzume.languages.en import cues
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.en.repairs import find_repairs
from tsuzume.languages.en.tagging import OFFSETS, word_rows
from tsuzume.languages.en.tokens import ends_sentence, spell
from tsuzume.languages.network import Network, windows
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

LONGEST_REPEAT = 12  # words
LONGEST_NUMBER = 6  # copies of one number; more than this is a recogniser's loop
FILLER_ODDS, RESTART_ODDS = 0.6, 1.5  # the log odds from which the model is believed
FILLERS = {("like",), ("well",), ("you", "know"), ("i", "mean"), ("you", "see")}
_FILLER_OPENERS = frozenset(filler[0] for filler in FILLERS)
_HESITATION = re.compile(r"u+h+m*|u+m+|e+r+m+|er|errr+|a+h+|e+h+|h+m+|m{2,}")
_DOUBLED = word_set("had that do her so bye no ha tut night hear there chop knock tsk")
# After these, "you know" and the like are part of the sentence.
_GOVERNING = word_set(
    "do did don't didn't would wouldn't as if who let until "
    "unless can could very pretty people someone somebody anyone anybody everyone everything anything all what"
)
_SUBJECTS = word_set("i we he she they")
_OBJECT_OPENERS = word_set("how who what where why which that it him her them me this")
_AFTER_RELATIVE = word_set("and or personally well already best about is are has will")  # sellers you know and trust
_OBJECTS = word_set("you it this")
_SMALL = word_set("DET ADP PRON AUX PART SCONJ CCONJ")
_KEPT_CUES = cues.NEGATION | cues.CONDITION | cues.HEDGE | cues.BOUND | cues.UNIVERSAL


def _hesitates(words: Sequence[Word], spellings: Sequence[str], at: int) -> bool:
    word, spelling = words[at], spellings[at]
    if word.after[:1] == "-" and word.after[1:2] != "-" and at + 1 < len(words):
        # A word broken off: "th- the".
        stump = len(spelling) == 1 and word.text.islower() and spellings[at + 1] not in ("and", "or")
        return (stump or spellings[at + 1].startswith(spelling)) and not cues.is_number(spelling)
    if not _HESITATION.fullmatch(spelling):
        return False
    if word.text.isupper() and any(not other.text.isupper() for other in words[max(at - 2, 0) : at + 3]):
        return False
    before = spellings[at - 1] if at and words[at - 1].after == " " else ""
    if spelling in ("mm", "ah"):
        return not cues.is_number(before)
    following = words[at + 1].tag if at + 1 < len(words) else ""
    return not (spelling == "er" and before == "the" and following not in ("NOUN", "PROPN", "ADJ", "NUM", "DET"))


def _is_meant(words: Sequence[Word], spellings: Sequence[str], at: int, size: int, copies: int) -> bool:
    """Whether the words are said twice on purpose."""
    if all(
        cues.is_number(spelling) or (len(spelling) == 1 and spelling not in "ai")
        for spelling in spellings[at : at + size]
    ):
        return copies <= LONGEST_NUMBER
    if copies > 2:
        return False
    first, last, before = words[at], words[at + size - 1], words[at - 1] if at else None
    if ends_sentence(last) or (first.tag == last.tag == "PROPN" and words[at + size].tag == "PROPN"):
        return True
    if last.after == " " and first.text.istitle() and words[at + size].text.istitle() and first.lemma != "i":
        return True
    if size > 2 and before and before.lemma in ("if", "when") and "," in last.after:
        return True  # "if it's over, it's over"
    if size > 1:
        # "from door to door to ask" and "higher and higher and higher"
        links = [word.tag in ("CCONJ", "ADP", "PART") for word in (first, last)]
        echoed = at > 0 and spellings[at - 1] == spellings[at + size - 1]
        return (links[0] and echoed) or (
            size == 2 and links[1] and first.tag in ("NOUN", "ADJ", "ADV") and last.after == " "
        )
    if spellings[at] in _DOUBLED:
        return last.after == " " and spellings[at] not in ("so", "no", "there")
    if before and before.after == " " and before.tag in ("VERB", "ADP"):
        # "if you drop it, it breaks" and "check in in an hour"
        return (spellings[at] in _OBJECTS and before.lemma not in cues.SAYING) or (
            first.detail == "RP" and last.after == " "
        )
    return False


def _repeats(words: Sequence[Word], spellings: Sequence[str]) -> Iterator[int]:
    """All copies but the last, and the broken-off copy that may end a loop."""
    said = [word.text if "0" in spelling else spelling for word, spelling in zip(words, spellings, strict=True)]
    at = 0
    while at < len(said) - 1:
        step = 1
        if said[at] in (ahead := said[at + 1 : at + 1 + LONGEST_REPEAT]):
            for size in (k for k, other in enumerate(ahead, 1) if other == said[at]):
                end = at + size
                while end < len(said) and said[end] == said[end - size]:
                    end += 1
                if (copies := (end - at) // size) > 1:
                    step = size * (copies - 1)
                    if not _is_meant(words, spellings, at, size, copies):
                        yield from range(at, at + step)
                        if copies > 2 and end == len(said):
                            yield from range(at + step + size, end)
                    break
        at += step


def filler_instances(rows: Ints) -> Ints:
    """Each word's window, then which of the next four words repeat it, and the same for the word before."""
    spelled = np.pad(rows[:, 0], (0, 4))
    echoes = np.sum([(spelled[: len(rows)] == spelled[k : k + len(rows)]) << k for k in range(1, 5)], axis=0)
    return np.column_stack((windows(len(rows) - 2, OFFSETS), echoes[1:-1], echoes[:-2]))


def _suspects(words: Sequence[Word], spellings: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Runs that may be fillers, or small words abandoned for others: "we were, we are", "the, a"."""
    for at, spelling in enumerate(spellings[:-1]):
        word, following = words[at], words[at + 1]
        governed = at and words[at - 1].after == " " and spellings[at - 1] in _GOVERNING
        if at and words[at - 1].after == " " and words[at - 1].tag == "NOUN" and spelling == "you":
            governed = not _AFTER_RELATIVE.isdisjoint(spellings[at + 2 : at + 3])
        if spelling in _FILLER_OPENERS and not governed:
            yield from ((at, at + n, "filler") for n in (1, 2) if tuple(spellings[at : at + n]) in FILLERS)
        if word.tag in _SMALL and not cues.cues_of(spelling, word.lemma) & _KEPT_CUES:
            if spelling in _SUBJECTS and spellings[at + 1].startswith(f"{spelling}'"):
                yield at, at + 1, "repeat"
            elif word.tag == following.tag == "DET" or (
                word.tag == "PRON" and word.lemma == following.lemma != spelling
            ):
                yield at, at + 1, "restart"
            elif at + 2 < len(words) and word.lemma == words[at + 2].lemma and following.tag in _SMALL - {"CCONJ"}:
                cue = cues.cues_of(spellings[at + 1], following.lemma)
                if not cue & _KEPT_CUES:
                    yield at, at + 2, "restart"


def _fillers(words: Sequence[Word], spellings: Sequence[str], lexicon: Lexicon, model: Network) -> dict[int, str]:
    found: dict[int, str] = {}
    odds: list[float] = []
    for start, end, kind in _suspects(words, spellings):
        opened = not start or bool(words[start - 1].after.strip())
        if kind == "repeat" or (kind == "filler" and opened and words[end - 1].after[:1] == ","):
            found |= dict.fromkeys(range(start, end), kind)
        elif kind == "filler" and ends_sentence(words[end - 1]):
            found |= dict.fromkeys(range(start, end) if opened and start else (), kind)
        elif kind == "restart" or (end < len(words) and spellings[end] not in _OBJECT_OPENERS):
            if not odds:
                rows = word_rows(words, lexicon)
                odds = model(rows, filler_instances(rows))[:, 0].tolist()
            if min(odds[start:end]) > (FILLER_ODDS if kind == "filler" else RESTART_ODDS):
                found |= dict.fromkeys(range(start, end), kind)
    return found


def find_disfluencies(words: Sequence[Word], lexicon: Lexicon, model: Network) -> dict[int, str]:
    spellings = [spell(word.text) for word in words]
    found = {at: "hesitation" for at in range(len(words)) if _hesitates(words, spellings, at)}

    def remaining() -> tuple[list[int], list[Word], list[str]]:
        places = [at for at in range(len(words)) if at not in found]
        return places, [words[at] for at in places], [spellings[at] for at in places]

    places, own, spelled = remaining()
    found |= {places[at]: "repeat" for at in _repeats(own, spelled)}
    places, own, spelled = remaining()
    found |= {places[at]: "repaired slip" for at in find_repairs(own, spelled, lexicon)}
    places, own, spelled = remaining()
    return found | {places[at]: kind for at, kind in _fillers(own, spelled, lexicon, model).items()}
