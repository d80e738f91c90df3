"""Japanese words from SudachiPy, with punctuation attached to its neighbours."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from sudachipy import Dictionary, SplitMode

from tsuzume.languages.brackets import CLOSER_OF, CLOSERS
from tsuzume.languages.pack import Word

FULL_STOPS = "。．.！!？?"
COMMAS = "、，,､"
FILLER = "感動詞-フィラー"

_PUNCTUATION = FULL_STOPS + COMMAS + "…‥―；; 　\t\r\n\xa0\u200b\ufeff｡" + CLOSERS + "".join(CLOSER_OF)
_COUNTED = re.compile(r"\w|(?<=\d)(?:%|\.(?=\d))|(?<!\w)[$-](?=\d)")
# Drawn-out sounds derail the tokeniser when no comma sets them off, so it is shown commas in their place.
_HESITATION = re.compile(
    r"(?<![ねへげいめぜ])(?:え[ーぇ〜]+っ?と(?![いてもこきり])[ーぉ]*|ええっ?と(?![いてもこきり])ー*|えっと[ーぉ]*|え[ーぇ〜]+)"
    r"|[あそ]の[ーぉ〜]+|[あそ]のう(?![ちえしわみたでまらそ])|う[ー〜]+んと?(?![いてもこきり])|うーん|(?<![さなまゃわ])あー+|んー+と?|まー+|(?<![いさまたあ])まあ(?![まりるっげ]|い[だて])ー*"
)
_UNSAFE = re.compile("[\x00\ud800-\udfff]")
# Sudachi refuses more than 49,149 bytes, before or after its own normalising.
_PIECE = re.compile(r".{1,1500}\Z|.{500,1500}[。、\s]|.{500,1500}[ぁ-ん](?=[一-龥])|.{1,1500}", re.DOTALL)

_TAGS = {
    "名詞-固有名詞": "PROPN", "名詞-数詞": "NUM", "名詞-助動詞語幹": "AUX", "形状詞-助動詞語幹": "AUX",
    "助詞-接続助詞": "SCONJ", "助詞-準体助詞": "SCONJ", "助詞-終助詞": "PART", "名詞": "NOUN", "代名詞": "PRON",
    "形状詞": "ADJ", "形容詞": "ADJ", "連体詞": "DET", "副詞": "ADV", "接続詞": "CCONJ", "感動詞": "INTJ",
    "動詞": "VERB", "助動詞": "AUX", "助詞": "ADP", "接頭辞": "X", "接尾辞": "X",
}  # fmt: skip

_local = threading.local()


def length(text: str) -> int:
    """Letters and digits, and the sign, point and unit marks that belong to a number."""
    return len(_COUNTED.findall(text))


@cache
def _dictionary() -> Any:
    return Dictionary()


@cache
def _part_of_speech(number: int) -> tuple[str, str]:
    """The universal tag, and Sudachi's own, such as `動詞-一般-音便-連用形`."""
    *kinds, conjugation, form = _dictionary().pos_of(number)
    detail = [kind for kind in kinds[:3] if kind != "*"]
    # These verbs change their stem before た and て.
    if conjugation.startswith("五段") and not conjugation.endswith("サ行"):
        detail.append("音便")
    if form != "*":
        detail.append("音便形" if form.startswith("連用形") and "音便" in form else form.partition("-")[0])
    return _TAGS.get("-".join(kinds[:2])) or _TAGS.get(kinds[0], "SYM"), "-".join(detail)


def _morphemes(text: str) -> Iterator[Any]:
    # A tokeniser cannot be shared between threads.
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer(SplitMode.C)
    for piece in _PIECE.findall(_UNSAFE.sub(" ", text)):
        yield from _local.tokenizer.tokenize(piece)


def spell(surface: str) -> str:
    """A word as the trigram model knows it: one token, and all numbers alike."""
    return "0" if surface[-1].isdecimal() else surface if surface.isalpha() else "_".join(surface.split())


def spellings(text: str) -> list[str]:
    return [
        spell(surface) for morpheme in _morphemes(text) if (surface := morpheme.surface()).strip(_PUNCTUATION).strip()
    ]


def tokenise(text: str) -> list[Word]:
    fillers = {match.start(): match.end() for match in _HESITATION.finditer(text)}
    shown = _HESITATION.sub(lambda match: "、" * len(match[0]), text) if fillers else text
    words: list[Word] = []
    end = reached = 0
    for morpheme in _morphemes(shown):
        start, end = end, end + len(surface := morpheme.raw_surface())
        if surface.isalnum():
            word = Word(
                surface, start, end - start, morpheme.normalized_form(), *_part_of_speech(morpheme.part_of_speech_id())
            )
        elif fillers and (found := [at for at in range(start, end) if at in fillers]):
            start = found[0]
            word = Word(text[start : fillers[start]], start, fillers[start] - start, "えー", "INTJ", FILLER)
        elif surface.strip(_PUNCTUATION).strip() or _inside_term(text, start, end):
            size = sum(1 for match in _COUNTED.finditer(text, start, end + 1) if match.start() < end)
            word = Word(
                surface, start, size, morpheme.normalized_form(), *_part_of_speech(morpheme.part_of_speech_id())
            )
        else:
            continue
        if start > reached:
            _share_punctuation(text[reached:start], words[-1] if words else None, word)
        words.append(word)
        reached = word.start + len(word.text)
    if words:
        words[-1].after = text[reached:]
    return words


def _inside_term(text: str, start: int, end: int) -> bool:
    """The stop in example.com, or the apostrophe in O'Neil."""
    around = text[start - 1 : start] + text[end : end + 1]
    return (
        text[start:end] in (".", "'", "’", "．")
        and len(around) == 2
        and all(c.isdigit() or (c.isascii() and c.isalpha()) for c in around)
    )


def _share_punctuation(marks: str, previous: Word | None, word: Word) -> None:
    if previous is None:
        word.before = marks
        return
    opener = next((at for at, mark in enumerate(marks) if mark in CLOSER_OF), len(marks))
    # A straight quote closes when a particle follows it or it comes before a stop.
    if opener < len(marks) and marks[opener] in "\"'" and (word.tag in ("ADP", "AUX") or marks[opener + 1 :].strip()):
        opener = len(marks)
    previous.after, word.before = marks[:opener], marks[opener:]
