"""Tags each word from the words around it, with or without capitals and punctuation."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tsuzume.languages.arrays import Ints
from tsuzume.languages.en import lexicon
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.network import table
from tsuzume.languages.pack import Word

# Each part of speech with its Penn tags, the usual one first. A contraction adds what it holds: +POS a possessive,
# +V a verb (I'm, who's) and +S the verb's subject (there's).
DETAILS = {
    "NOUN": "NN NNS NN+POS NN+V",
    "PROPN": "NNP NNPS NNP+POS NNP+V",
    "PRON": "PRP PRP$ DT WP WDT EX NN PRP+V DT+V WP+V",
    "NUM": "CD",
    "ADJ": "JJ JJR JJS",
    "DET": "DT PDT WDT",
    "ADV": "RB WRB RBR RBS RB+V",
    "VERB": "VB VBP VBZ VBD VBG VBN VBZ+S",
    "AUX": "VBZ VB VBP VBD VBG VBN MD",
    "ADP": "IN RP",
    "SCONJ": "IN",
    "CCONJ": "CC",
    "PART": "TO RB",
    "INTJ": "UH",
    "SYM": "SYM",
    "X": "FW",
}
TAGS = [(tag, detail) for tag, details in DETAILS.items() for detail in details.split()]
FINITE = frozenset({"VBP", "VBZ", "VBD", "MD", "VBZ+S", *(detail for _, detail in TAGS if detail.endswith("+V"))})
COLUMNS = (*lexicon.COLUMNS, "shape", "pause")
OFFSETS = (0, -1, 1, -2, 2, -3, 3)
SLOTS = ("w", "b1", "a1", "b2", "a2", "b3", "a3")
PAUSE = COLUMNS.index("pause")
UNMARKED, NO_PAUSE, QUOTE, COMMA, DASH, STOP, QUESTION = range(7)


@lru_cache(maxsize=1024)
def _pause(marks: str) -> int:
    for kind, signs in ((QUESTION, "?"), (STOP, ".!"), (DASH, ";:-–—…()[]"), (COMMA, ","), (QUOTE, '"“”')):
        if any(sign in marks for sign in signs):
            return kind
    return NO_PAUSE


def follows(left: Word, right: Word) -> bool:
    """Whether nothing was taken out between two words."""
    return left.end + len(left.after) + len(right.before) == right.start


def word_rows(words: Sequence[Word], known: Lexicon) -> Ints:
    """Capitals and pauses are `UNMARKED` in a text that has none, as is the pause around a word taken out."""
    shapes = [2 if not word.text[0].isupper() else 4 if word.text.isupper() else 3 for word in words]
    pauses = [
        NO_PAUSE
        if word.after == " " and not following.before
        else _pause(word.after + following.before)
        if word.after != ", " or follows(word, following)
        else UNMARKED
        for word, following in pairwise(words)
    ]
    pauses += [_pause(word.after) for word in words[-1:]]
    rows = table(
        [(*known.row(word.text), shape, pause) for word, shape, pause in zip(words, shapes, pauses, strict=True)],
        len(COLUMNS),
    )
    if 3 not in shapes:
        rows[:, PAUSE - 1] = UNMARKED
    if max(pauses, default=0) == NO_PAUSE:
        rows[:, PAUSE] = UNMARKED
    return rows


def starts_clause(words: Sequence[Word], at: int) -> bool:
    """Whether a short subject and its verb begin here."""
    for word in words[at : at + 5]:
        if word.detail in FINITE:
            return word is not words[at] or "+" in word.detail
        if word.tag not in ("DET", "ADJ", "NOUN", "PROPN", "PRON", "NUM") or word.detail[0] == "W" or "," in word.after:
            break
    return False


def tagged(word: Word, tag: int, known: Lexicon) -> Word:
    word.tag, word.detail = TAGS[tag]
    word.lemma = known.lemma(word.text, word.detail)
    return word
