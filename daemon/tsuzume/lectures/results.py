"""What indexing returns. Times are seconds, and None where the transcript has none."""

from dataclasses import dataclass


@dataclass(slots=True)
class IndexedSentence:
    text: str
    start: float | None
    end: float | None
    speaker: str | None
    score: float  # from 0 to 1; comparable within one talk
    key: bool
    section: int


@dataclass(slots=True)
class Section:
    title: str
    keywords: list[str]
    first: int  # its first sentence, and one past its last
    stop: int
    start: float | None
    end: float | None


@dataclass(slots=True)
class Index:
    lang: str
    keywords: list[str]
    sections: list[Section]
    sentences: list[IndexedSentence]  # all of them, in order

    @property
    def key_sentences(self) -> list[IndexedSentence]:
        return [sentence for sentence in self.sentences if sentence.key]
