"""English, put together."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path

from tsuzume.languages.analysis import Analysis
from tsuzume.languages.breaks import Breaks
from tsuzume.languages.en import rendering, syntax, tagging, tokens
from tsuzume.languages.en.breaks import EnglishBreaks
from tsuzume.languages.en.clauses import free_clauses
from tsuzume.languages.en.disfluencies import find_disfluencies
from tsuzume.languages.en.features import describe
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.en.meaning import meaning_rules
from tsuzume.languages.en.parser import Parser, best_heads
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.network import Network
from tsuzume.languages.pack import Language, Word


class English(Language):
    code = "en"
    bundled_models = Path(__file__).parent / "models"
    sample = "Um, forecasters say heavy rain could, you know, reach the the coast tonight. Please take care outside."
    longest_sentence = 70

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.model("lexicon.npz"))

    @cached_property
    def _parser(self) -> Parser:
        return Parser(*(Network.load(self.model(f"{name}.npz")) for name in Parser._fields))

    @cached_property
    def _fillers(self) -> Network:
        return Network.load(self.model("fillers.npz"))

    @cached_property
    def breaks(self) -> Breaks:
        return EnglishBreaks(self.model("boundaries.npz"))

    def length(self, text: str) -> int:
        return tokens.length(text)

    def join(self, pieces: Iterable[str]) -> str:
        return tokens.join(pieces)

    def words(self, text: str) -> list[Word]:
        words = tokens.tokenise(text)
        tags = self._parser.tags(tagging.word_rows(words, self.lexicon)).tolist()
        return [tagging.tagged(word, tag, self.lexicon) for word, tag in zip(words, tags, strict=True)]

    def spellings(self, text: str) -> list[str]:
        return tokens.spellings(text)

    def spelling(self, word: Word) -> str:
        return tokens.spell(word.text)

    def ends_sentence(self, word: Word) -> bool:
        return tokens.ends_sentence(word)

    def disfluencies(self, words: Sequence[Word]) -> dict[int, str]:
        return find_disfluencies(words, self.lexicon, self._fillers)

    def parse(self, words: Sequence[Word]) -> Tree:
        plain = tagging.word_rows(words, self.lexicon)
        tags = self._parser.tags(plain)
        # Tags can change once the disfluencies and the neighbouring sentences are out of sight.
        words = [
            word if (word.tag, word.detail) == tagging.TAGS[tag] else tagging.tagged(copy(word), tag, self.lexicon)
            for word, tag in zip(words, tags.tolist(), strict=True)
        ]
        rows = syntax.tagged_rows(plain, tags)
        posteriors = self._parser.posteriors(rows)
        heads = best_heads(posteriors)
        return Tree(words, self.lexicon, rows, posteriors, heads, self._parser.labels(rows, heads))

    def analyse(self, words: Sequence[Word]) -> Analysis:
        tree = self.parse(words)
        free = free_clauses(tree)
        return describe(tree, free, meaning_rules(tree, free))

    def render(self, words: Sequence[Word], kept: Sequence[int]) -> str:
        return rendering.render(words, kept)
