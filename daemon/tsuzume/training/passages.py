"""The sentences that the reader learns from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

import numpy as np

from tsuzume.condensing.sentences import fluent_sentences
from tsuzume.evaluation.references import Reference, kept_words, read_references
from tsuzume.languages.arrays import Flags, Ints
from tsuzume.languages.pack import Language, Word

LABELS = Path(__file__).parent / "labels"


@dataclass(slots=True)
class Passage:
    text: str
    spans: Ints  # where each word starts and ends in the text
    lengths: Ints
    written: Ints  # the reader's table
    heard: Ints  # the same without punctuation or capitals
    nodes: Flags  # the words that stand for their phrases in the tree
    answers: dict[str, Ints] = field(default_factory=dict)  # any of `heads`, `tags`, `relations` and `captions`


def is_spared(reference: Reference) -> bool:
    """One label in twelve is kept from the teacher, so that the scores can learn how far to trust the reader."""
    return crc32(reference.text.encode()) % 12 == 0


class Syllabus(ABC):
    """What is particular to teaching the reader one language."""

    teacher: str  # a text encoder on Hugging Face
    tags = relations = 0  # how many there are

    def __init__(self, language: Language) -> None:
        self.language = language

    @abstractmethod
    def tables(self, words: Sequence[Word]) -> tuple[Ints, Ints, Flags]:
        """A passage's `written`, `heard` and `nodes`."""

    @abstractmethod
    def trees(self, treebanks: Sequence[Path]) -> Iterator[Passage]:
        """The parsed sentences outside the test splits."""

    def labels(self, data: Path) -> list[Reference]:
        code = self.language.code
        return [own for path in sorted(LABELS.glob(f"{code}_*")) for own in read_references(path, code, data=data)]

    def references(self, data: Path) -> list[Reference]:
        """The teacher's captions."""
        return [own for own in self.labels(data) if not is_spared(own)]

    @abstractmethod
    def unlabelled(self, data: Path) -> Iterator[str]:
        """Sentences for the teacher to read to the student."""

    def passage(self, words: Sequence[Word], **answers: Sequence[int] | Ints) -> Passage:
        text, spans = "", []
        for word in words:
            start = len(text) + len(word.before)
            spans.append((start, start + len(word.text)))
            text += word.before + word.text + word.after
        lengths = np.array([0, *(word.length for word in words), 0])
        arrays = {name: np.array(values) for name, values in answers.items()}
        return Passage(text.rstrip(), np.array(spans), lengths, *self.tables(words), arrays)

    def passages(self, reference: Reference) -> Iterator[Passage]:
        """A text's fluent sentences, each with what its captions keep of it."""
        words = self.language.words(reference.text)
        versions = np.array([kept_words(reference, caption, words) for caption in reference.captions]) > 0.5
        for fluent in fluent_sentences(self.language, words, self.language.disfluencies(words)):
            spoken = [words[position] for position in fluent]
            if captions := [kept for version in versions if (kept := version[fluent]).any()]:
                yield self.passage(spoken, captions=np.array(captions))
            elif len(fluent) > 1:
                yield self.passage(spoken)
