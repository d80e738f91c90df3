"""Splits English into words. A word is what stands between spaces: doesn't, U.S., $3.5 and twenty-one stay whole."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

_CORE = r"(?:(?<![\w.-])[-−+±~≈<>≤≥#.](?=[$£€¥]?\d))?[$£€¥]?\w(?:\S*\w)?[\u0300-\u036f]*[%°+#]?"
_WORD = re.compile(_CORE)
_OPENING = re.compile(r"(?:(?<=\s)|^)(?:[\"'“‘(\[{¿¡$£€¥#@]+|[“‘(\[{$£€¥<>≤≥±~]+\s+)$")
_DIGITS = re.compile(r"\d[\d,.]*")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]|[A-HJ-Z]|Ph\.D")
_FULL_STOP = re.compile(r"[!?]|(?<!\.)\.(?!\.)")
_STRAY_SPACE = re.compile(r" (?=[,.;:!?]+(?: |$)|(?:['’](?:s|re|ve|ll|d|m)|n['’]t)\b)")


TITLES = word_set("mr mrs ms dr prof st mt gen sen rep gov lt col sgt capt cpl maj adm rev hon pres supt det insp vs v")
_ABBREVIATIONS = word_set("inc corp co ltd jr sr bros dept ave blvd approx etc jan feb aug sept sep oct nov dec ft")
_SENTENCE_OPENERS = word_set("The A An He She It They We I You But And This That There In So If When His Her Our Their")


def length(text: str) -> int:
    return len(_WORD.findall(text))


def join(pieces: Iterable[str]) -> str:
    return _STRAY_SPACE.sub("", " ".join(" ".join(pieces).split()))


@lru_cache(maxsize=1 << 16)
def spell(text: str) -> str:
    """In lower case, without full stops, and with every figure as 0."""
    return _DIGITS.sub("0", text.lower().replace("’", "'")).replace(".", "")


def texts(text: str) -> list[str]:
    return _WORD.findall(text)


def spellings(text: str) -> list[str]:
    return [spell(word) for word in texts(text)]


def ends_sentence(word: Word) -> bool:
    return _FULL_STOP.search(word.after) is not None


def _owns_full_stop(word: str, following: str) -> bool:
    if word.lower() in TITLES:
        return True
    if word.lower() == "no":
        return following[:1].isdigit()
    shortened = word.lower() in _ABBREVIATIONS or _INITIALS.fullmatch(word) is not None
    return shortened and bool(following) and following not in _SENTENCE_OPENERS


def tokenise(text: str) -> list[Word]:
    """The words, not yet tagged."""
    matches = list(_WORD.finditer(text))
    words = []
    before = text[: matches[0].start()].lstrip() if matches else ""
    for index, match in enumerate(matches, 1):
        following = matches[index] if index < len(matches) else None
        own, after, opening = match[0], text[match.end() : following.start() if following else None], ""
        if after != " ":
            if after[:1] == "." and _owns_full_stop(own, following[0] if following else ""):
                own, after = own + ".", after[1:]
            if own.count("(") + own.count("[") > own.count(")") + own.count("]") and after[:1] in (")", "]"):
                own, after = own + after[0], after[1:]  # friend(s)
            if following and (opener := _OPENING.search(after, max(1, len(after) - 8))):
                after, opening = after[: opener.start()], opener[0]
        words.append(Word(own, match.start(), 1, "", "X", "", before, after, index - 1))
        before = opening
    return words
