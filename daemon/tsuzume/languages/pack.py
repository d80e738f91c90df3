"""What a language pack provides, and how packs are found."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from tsuzume.errors import InputError

if TYPE_CHECKING:
    from tsuzume.languages.analysis import Analysis
    from tsuzume.languages.breaks import Breaks


@dataclass(slots=True)
class Word:
    """One spoken word. Punctuation is never a word: it clings to its neighbours."""

    text: str
    start: int  # where `text` begins in the sentence
    length: int  # what it costs of a budget
    lemma: str
    tag: str  # a Universal Dependencies part of speech
    detail: str = ""  # the pack's own finer tag
    before: str = ""  # opening quotes and brackets
    after: str = ""  # all other punctuation and space, up to the next word's `before`
    phrase: int = 0  # which of the sentence's phrases holds it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Language(ABC):
    """A language pack. One instance may be used from several threads."""

    code: ClassVar[str]
    bundled_models: ClassVar[Path]
    sample: ClassVar[str]  # two sentences, condensed at start-up to warm the compiled code
    longest_sentence: ClassVar[int]  # words; a longer run is analysed in pieces, to keep the time linear

    def __init__(self, models: Path | None = None) -> None:
        self.own_models = models

    def model(self, name: str) -> Path:
        """The user's model file of that name if they have trained one, or else the bundled one."""
        if self.own_models and (own := self.own_models / self.code / name).exists():
            return own
        return self.bundled_models / name

    @abstractmethod
    def length(self, text: str) -> int:
        """The text's length in budget units, without punctuation or spaces."""

    @abstractmethod
    def join(self, pieces: Iterable[str]) -> str:
        """Running text from fragments, with a recogniser's stray spaces tidied. Only white space changes."""

    @abstractmethod
    def words(self, text: str) -> list[Word]:
        """Tagged words of a text of any length, without parsing it."""

    @abstractmethod
    def spellings(self, text: str) -> list[str]:
        """The words of a text as the trigram model spells them. Quick, for counting a corpus."""

    @abstractmethod
    def spelling(self, word: Word) -> str:
        """One word as the trigram model spells it."""

    @abstractmethod
    def ends_sentence(self, word: Word) -> bool:
        """Whether the word's punctuation is a full stop, question mark or the like."""

    @abstractmethod
    def disfluencies(self, words: Sequence[Word]) -> dict[int, str]:
        """The positions of hesitations, repeats and repaired slips, each with its kind, in a text of any length."""

    @abstractmethod
    def analyse(self, words: Sequence[Word]) -> "Analysis":
        """Parse one sentence, its disfluencies already left out, and work out what may be deleted from it."""

    @abstractmethod
    def render(self, words: Sequence[Word], kept: Sequence[int]) -> str:
        """The words at the `kept` positions as a caption, with punctuation, spacing and capitals tidied."""

    @property
    @abstractmethod
    def breaks(self) -> "Breaks":
        """Where sentences, clauses and lines may end."""


def load_language(code: str, models: Path | None = None) -> Language:
    """The shared instance of a pack."""
    return _load_language(code, models)


@cache
def _load_language(code: str, models: Path | None) -> Language:
    packs = entry_points(group="tsuzume.languages")
    if code not in packs.names:
        raise InputError(f"unknown language {code!r}: choose from {', '.join(sorted(packs.names))}")
    if models and not models.is_dir():
        raise InputError(f"the models folder {models} does not exist")
    language: Language = packs[code].load()(models)
    return language
