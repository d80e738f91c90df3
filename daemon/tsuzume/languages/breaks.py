"""Where sentences, clauses and lines may end."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import ClassVar

from tsuzume.languages.pack import Word


class Gap(IntEnum):
    """How safely a caption can end after a word."""

    BOUND = 0  # never: what follows is part of it, or has not been heard yet
    RISKY = 1  # only as a last resort: a condition, frame or quotation is still open
    AWKWARD = 2  # it reads badly, but neither side misleads
    PHRASE = 3
    WEAK = 4  # a clause ends, but leans on what follows
    CLAUSE = 5  # what has been said stays true whatever follows
    SENTENCE = 6


class Ending(Enum):
    """What words with no full stop amount to, if nothing follows them."""

    CLOSED = auto()  # a form that only ends sentences
    COMPLETE = auto()  # they could be a whole statement
    UNFINISHED = auto()


class Breaks(ABC):
    """A pack's judgement of speech that may have no punctuation, and may not be over yet."""

    speaking_rate: ClassVar[float]  # budget units a second, assumed of text that has no times
    speaker_mark: ClassVar[str]
    term_separator: ClassVar[str]

    @abstractmethod
    def gaps(self, words: Sequence[Word], pauses: Sequence[float]) -> list[Gap]:
        """The gap after each word, given the seconds of silence after each. Full stops are the caller's business."""

    @abstractmethod
    def ending(self, words: Sequence[Word]) -> Ending: ...

    @abstractmethod
    def continues(self, words: Sequence[Word], at: int) -> bool:
        """Whether the words from `at` negate, qualify, frame, repair or complete those before."""

    @abstractmethod
    def attaches(self, word: Word) -> bool:
        """Whether the word cannot begin a sentence, even after a full stop or from another speaker."""

    @abstractmethod
    def qualified(self, words: Sequence[Word]) -> bool:
        """Whether the sentence's nouns, shown alone, could say what it does not: it negates, hedges or supposes."""

    @abstractmethod
    def line_cost(self, left: Word, right: Word) -> float | None:
        """From 0 to 1, how badly a line break between two words reads. None: only if the phrase fits no line."""
