"""What condensing returns."""

from dataclasses import dataclass


@dataclass(slots=True)
class CondensedWord:
    text: str
    start: int  # where it stands in the verbatim text
    end: int
    kept: bool
    confidence: float | None  # the recogniser's, if it gave one


@dataclass(slots=True)
class Condensed:
    text: str
    verbatim: str
    confidence: float  # geometric mean of the kept words' confidences; 1 where the recogniser gave none
    words: list[CondensedWord]
    length: int
    over_budget: bool  # no faithful caption fitted, so this is the shortest faithful one


@dataclass(slots=True)
class Summary:
    text: str
    sentences: list[Condensed]  # one for each sentence given; one that was left out has no text
    length: int
    over_budget: bool
