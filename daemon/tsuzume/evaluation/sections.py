"""Pk and WindowDiff: how often a window sliding over a talk is cut otherwise than in the reference."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tsuzume.evaluation.labelled_talks import LabelledTalk
from tsuzume.languages.arrays import Flags
from tsuzume.lectures.talks import Talk


@dataclass(frozen=True)
class SectionErrors:
    pk: float
    window_diff: float
    sections: float  # found in a talk, and in its reference
    reference_sections: float


def section_errors(reference: Flags, found: Flags) -> SectionErrors:
    """Both say of each sentence whether it opens a section. The window is half the reference's mean section."""
    window = max(1, round(len(reference) / reference.sum() / 2))
    counts = np.cumsum([reference, found], axis=1)
    true, guessed = counts[:, window:] - counts[:, :-window]
    windows = max(len(true), 1)
    return SectionErrors(
        float(((true > 0) != (guessed > 0)).sum() / windows),
        float((true != guessed).sum() / windows),
        float(found.sum()),
        float(reference.sum()),
    )


def evaluate_sections(talks: Iterable[LabelledTalk], starts: Callable[[Talk], Sequence[int]]) -> SectionErrors | None:
    """The mean over the talks that have sections, or None if none has."""
    errors = [
        list(vars(section_errors(one.openings, np.isin(np.arange(len(one.talk)), [0, *starts(one.talk)]))).values())
        for one in talks
        if one.openings is not None
    ]
    return SectionErrors(*np.mean(errors, axis=0).tolist()) if errors else None
