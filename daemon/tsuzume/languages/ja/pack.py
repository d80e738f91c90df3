"""Japanese, put together."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from tsuzume.languages.analysis import Analysis
from tsuzume.languages.breaks import Breaks
from tsuzume.languages.ja import rendering, spacing, tokens
from tsuzume.languages.ja.breaks import JapaneseBreaks
from tsuzume.languages.ja.chunking import number_phrases
from tsuzume.languages.ja.disfluencies import find_disfluencies
from tsuzume.languages.ja.features import describe
from tsuzume.languages.ja.habits import Habits, read_habits
from tsuzume.languages.ja.meaning import meaning_rules
from tsuzume.languages.ja.phrases import phrases_of
from tsuzume.languages.ja.reader import Reader, reader_rows
from tsuzume.languages.ja.syntax import arcs_of
from tsuzume.languages.ja.tree import Tree
from tsuzume.languages.network import Network
from tsuzume.languages.pack import Language, Word

# The two err in different places, so together they parse better than either.
GRAMMAR_VOTE, READER_VOTE = 0.7, 0.6


class Japanese(Language):
    code = "ja"
    bundled_models = Path(__file__).parent / "models"
    sample = "えー、気象庁によりますと、あす東京で強い雨が降るおそれがあります。外出の際は十分に注意してください。"
    longest_sentence = 160

    @cached_property
    def compounds(self) -> Network:
        return Network.load(self.model("compounds.npz"))

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.model("reader.npz"))

    @cached_property
    def _grammar(self) -> Network:
        return Network.load(self.model("grammar.npz"))

    @cached_property
    def habits(self) -> Habits:
        return read_habits(self.model("habits.npz"))

    @cached_property
    def breaks(self) -> Breaks:
        return JapaneseBreaks()

    def length(self, text: str) -> int:
        return tokens.length(text)

    def join(self, pieces: Iterable[str]) -> str:
        return spacing.join(pieces)

    def words(self, text: str) -> list[Word]:
        words = tokens.tokenise(text)
        number_phrases(words, self.compounds)
        return words

    def spellings(self, text: str) -> list[str]:
        return tokens.spellings(text)

    def spelling(self, word: Word) -> str:
        return tokens.spell(word.text)

    def ends_sentence(self, word: Word) -> bool:
        return any(mark in tokens.FULL_STOPS for mark in word.after.rpartition("」")[2].rpartition("』")[2])

    def disfluencies(self, words: Sequence[Word]) -> dict[int, str]:
        return find_disfluencies(words)

    def analyse(self, words: Sequence[Word]) -> Analysis:
        phrases = phrases_of(words)
        arcs, reading = arcs_of(phrases), self.reader.read(reader_rows(words, phrases, self.habits))
        anchors = np.array([0, *(phrase.anchor + 1 for phrase in phrases), len(words) + 1])
        read = reading.arcs[anchors[arcs.instances[:, :1]], anchors[arcs.instances[:, 1:2]]]
        posteriors = arcs.posteriors(GRAMMAR_VOTE * self._grammar(arcs.rows, arcs.instances) + READER_VOTE * read)
        tree = Tree.read(words, phrases, posteriors, self.habits)
        return describe(tree, arcs.rows, meaning_rules(tree, reading.joins), self.habits, reading.joins)

    def render(self, words: Sequence[Word], kept: Sequence[int]) -> str:
        return rendering.render(words, kept)
