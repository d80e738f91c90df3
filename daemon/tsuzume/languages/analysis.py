"""What a language pack tells the search about one sentence. Positions count the words given to `analyse`."""

from dataclasses import dataclass, field

from tsuzume.languages.arrays import Floats, Ints


@dataclass(slots=True)
class Rules:
    """What a faithful caption may delete. The search obeys these whatever the scores say.

    A run of words may be deleted if `cuts` tile it, it holds nothing `essential`, and no word outside it `needs` a
    word inside. Reasons are short phrases, shown by `--explain`.
    """

    cuts: list[tuple[int, int]] = field(default_factory=list)  # start, and one past the end
    needs: list[tuple[int, int, str]] = field(default_factory=list)  # if this word stays, so must that one, because
    essential: dict[int, str] = field(default_factory=dict)
    endings: list[int] = field(default_factory=list)  # the caption may stop after these, despite `cuts` and `needs`
    bridges: list[tuple[int, int]] = field(default_factory=list)  # pairs that may be joined, likewise
    apart: list[tuple[int, int]] = field(default_factory=list)  # pairs that deletion must not bring together


@dataclass(slots=True)
class Analysis:
    phrases: Ints  # each word's phrase, counted from 0
    heads: Floats  # P(phrase d depends on phrase h); the last column is the root
    parents: Ints  # each word's likeliest governing word, or the number of words at the root
    rows: Ints  # the table that the learned keep and join scores read
    rules: Rules
    joins: Floats | None = None  # the reader's score for one table row following another in a caption
