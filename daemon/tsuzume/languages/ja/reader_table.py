"""What the reader sees of a Japanese sentence."""

from collections.abc import Sequence

from tsuzume.languages.arrays import Ints
from tsuzume.languages.ja import cues, habits
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.ja.tokens import COMMAS, spell
from tsuzume.languages.network import code, table
from tsuzume.languages.pack import Word

_ONE_COMMA = str.maketrans(dict.fromkeys(COMMAS, "、"))


def reader_rows(words: Sequence[Word], phrases: Sequence[Phrase], known: habits.Habits) -> Ints:
    kinds, punctuated = cues.cue_table(), any(phrase.comma for phrase in phrases)
    rows = []
    for phrase in phrases:
        for position in range(phrase.start, phrase.end):
            word = words[position]
            text = spell(word.text)
            place = 2 * ((position >= phrase.anchor) + (position > phrase.anchor)) + (position == phrase.start)
            after = code(word.after.translate(_ONE_COMMA)[:2]) if word.after else 0
            rows.append((
                code(word.lemma if text != "0" else text), code(word.detail), ord(text[0]), ord(text[-1]),
                min(word.length, 8), kinds.get(word.lemma, 0), *known.get(word.text, habits.UNKNOWN), 1 + place,
                code(word.before[-1:]), 2 * after + punctuated,
            ))  # fmt: skip
    return table(rows, len(rows[0]))
