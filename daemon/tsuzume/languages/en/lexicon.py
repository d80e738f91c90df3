"""What plain text teaches about each word: its classes, its rarity and register, its lemma and its fixed partners."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tsuzume.languages.en.tokens import spell
from tsuzume.languages.model_files import read_model
from tsuzume.languages.network import code

# `broad`, `middle` and `fine` are classes of words used alike. `proper` is how often the word has a capital, and
# `chatty` how much commoner it is in talk than in writing. All are 0 for an unknown word.
TRAITS = ("broad", "middle", "fine", "proper", "common", "chatty")
COLUMNS = ("word", "form", "suffix", "ending", "prefix", *TRAITS)
COMMON_WORDS = 1500  # a word's `form` is itself if it is one of these, and otherwise its fine class
_UNKNOWN = (0,) * len(TRAITS)
PREPOSITIONS = ("of", "to", "in", "on", "for", "with", "from", "at", "by", "as", "about", "into", "that", "against")
_INFLECTED = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing", "JJR": "er", "JJS": "est"}


class Habits(NamedTuple):
    """In what percentage of its uses a word ends a clause, and in how many its usual preposition follows."""

    closes: int
    leans: int
    preposition: str


def inflection(word: str, detail: str) -> str:
    """The key of a form in the table of lemmas seen in the treebanks."""
    return f"{word} {_INFLECTED.get(detail, detail[:2])}"


def _stems(word: str, suffix: str) -> Iterator[str]:
    stem = word.removesuffix(suffix)
    if suffix == "s":
        if stem.endswith("ie"):
            yield stem[:-2] + "y"
        if stem.endswith(("sse", "she", "che", "xe", "oe", "use")):
            yield stem[:-1]
        yield stem
        return
    if stem.endswith("i"):
        yield stem[:-1] + "y"
    if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1] not in "sf":
        yield stem[:-1]
    # One vowel and one consonant would have doubled: hoped is from hope, not hop.
    if len(stem) > 4 or len(stem) < 3 or stem[-1] in "wxy" or stem[-2] not in "aeiou" or stem[-3] in "aeiou":
        yield stem
    yield stem + "e"


class Lexicon:
    def __init__(self, path: Path) -> None:
        header, arrays = read_model(path)
        self._numbers = {word: number for number, word in enumerate(header["words"].split())}
        self._traits = arrays["traits"]
        self._pairs = frozenset(arrays["pairs"].cumsum().tolist())
        self._linked = frozenset(header["linked"])
        self._lemmas: dict[str, str] = header["lemmas"]
        self.row = lru_cache(maxsize=1 << 15)(self._row)
        self.habits = lru_cache(maxsize=1 << 15)(self._habits)
        self.lemma = lru_cache(maxsize=1 << 15)(self._lemma)

    def _row(self, text: str) -> tuple[int, ...]:
        """The word's `COLUMNS`. An unknown hyphenated word is taken for its last part."""
        word = spell(text)
        number = self._numbers.get(word, self._numbers.get(word.rpartition("-")[2]))
        traits = _UNKNOWN if number is None else self._traits[number, : len(TRAITS)].tolist()
        form = code(word) if self._numbers.get(word, COMMON_WORDS) < COMMON_WORDS else traits[2]
        return code(word), form, code(word[-3:]), code(word[-2:] + "-" * ("-" in word)), code(word[:3]), *traits

    def _habits(self, spelling: str) -> Habits:
        if spelling not in self._numbers:
            return Habits(10, 0, "")
        closes, leans, preposition = self._traits[self._numbers[spelling], len(TRAITS) :].tolist()
        return Habits(closes, leans, PREPOSITIONS[preposition])

    def _lemma(self, text: str, detail: str) -> str:
        word = text.lower().replace("’", "'")
        if "+" in detail and "'" in word:
            return word.rpartition("'")[0]
        suffix = _INFLECTED.get(detail)
        if known := self._lemmas.get(inflection(word, detail)):
            return known
        if not suffix or not word.endswith(suffix) or len(word) < len(suffix) + 2:
            return word
        return min(_stems(word, suffix), key=lambda stem: self._numbers.get(stem, len(self._numbers)))

    def linked(self, *spellings: str) -> bool:
        """Whether three spellings are most often a name with a small word inside, as in House of Lords."""
        return " ".join(spellings) in self._linked

    def paired(self, left: str, right: str) -> bool:
        """Whether two spellings form a name or a fixed term, as in black hole."""
        numbers = self._numbers
        return left in numbers and right in numbers and numbers[left] * len(numbers) + numbers[right] in self._pairs
