"""A talk as the indexer reads it: its sentences, and the pauses between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tsuzume.languages.arrays import Flags, Floats, Ints

MOST_PARAGRAPHS = 0.8  # for each sentence


@dataclass(slots=True)
class Spoken:
    """One sentence of a talk."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    opens_paragraph: bool = False


class Talk:
    def __init__(self, sentences: Sequence[Spoken]) -> None:
        self.sentences = sentences
        # A missing time becomes NaN.
        self.starts: Floats = np.array([sentence.start for sentence in sentences], np.float64)
        self.ends: Floats = np.array([sentence.end for sentence in sentences], np.float64)
        names: dict[str | None, int] = {}
        self.speakers: Ints = np.array([names.setdefault(one.speaker, len(names)) for one in sentences], np.int64)

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def gaps(self) -> Floats:
        """The seconds before each sentence since anyone last spoke: negative in overlap, NaN where unknown."""
        gaps = np.full(len(self), np.nan)
        gaps[1:] = self.starts[1:] - np.fmax.accumulate(self.ends)[:-1]
        gaps[1:][np.isnan(self.ends[:-1])] = np.nan
        return gaps

    @cached_property
    def pauses(self) -> Floats:
        """The pause before each sentence, as a multiple of the talk's mean pause."""
        pauses: Floats = np.fmax(self.gaps, 0)
        return pauses / pauses[pauses > 0].mean() if pauses.any() else pauses

    @cached_property
    def paragraphs(self) -> Flags:
        """Which sentences open a paragraph. A file with a sentence on each line has none."""
        opening = np.array([sentence.opens_paragraph for sentence in self.sentences], np.bool_)
        return opening if opening.sum() <= MOST_PARAGRAPHS * len(opening) else np.zeros_like(opening)

    @cached_property
    def candidates(self) -> Flags:
        """Where a section may begin: after a pause above the mean or, with no pauses, at a paragraph or turn."""
        if self.pauses.any():
            candidates = self.pauses > 1 + 1e-6
        else:
            candidates = self.paragraphs | (np.diff(self.speakers, prepend=0) != 0)
        candidates[:1] = True
        return candidates
