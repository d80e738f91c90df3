"""How many of a recogniser's wrong words reach the captions."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tsuzume.condensing.candidates import budget_for
from tsuzume.condensing.condenser import Condenser
from tsuzume.corpora import records
from tsuzume.evaluation.references import units

PAUSE, FEWEST_WORDS, MOST_WORDS = 0.4, 8, 40


class Heard(NamedTuple):
    word: str
    confidence: float
    wrong: bool


def read_stretches(path: Path, recogniser: str) -> Iterator[list[Heard]]:
    """Speech cut at pauses. Records have a `reference`, and `[word, start, end, confidence]`s under `asr`."""
    for record in records(path, "reference", "asr"):
        recognised = [
            entry for entry in record["asr"].get(recogniser, ()) if units(entry[0], "en") and entry[0][0] != "<"
        ]
        spoken = units(" ".join(record["reference"]).replace("-", " "), "en")
        blocks = SequenceMatcher(
            None, [units(entry[0], "en")[0] for entry in recognised], spoken, autojunk=False
        ).get_matching_blocks()
        right = {start + offset for start, _, size in blocks for offset in range(size)}
        stretch: list[Heard] = []
        for index, (word, _, end, confidence) in enumerate(recognised):
            stretch.append(Heard(word.lower(), min(confidence, 1.0), index not in right))
            paused = index + 1 == len(recognised) or recognised[index + 1][1] - end > PAUSE
            if (paused and len(stretch) >= FEWEST_WORDS) or len(stretch) == MOST_WORDS:
                yield stretch
                stretch = []


class Reach(NamedTuple):
    wrong_heard: int
    wrong_shown: int
    shown: int


def reach(condenser: Condenser, stretches: Sequence[Sequence[Heard]], ratio: float) -> Reach:
    wrong_shown = shown = 0
    for stretch in stretches:
        text = " ".join(heard.word for heard in stretch)
        ends = accumulate(len(heard.word) + 1 for heard in stretch)
        at = {
            offset: heard
            for heard, end in zip(stretch, ends, strict=True)
            for offset in range(end - len(heard.word) - 1, end)
        }
        words = condenser.language.words(text)
        candidates = condenser.prepare(text, words, [at[word.start].confidence for word in words])
        kept = [at[word.start] for word in candidates.within(budget_for(len(words), ratio)).words if word.kept]
        shown += len(kept)
        wrong_shown += sum(heard.wrong for heard in kept)
    return Reach(sum(heard.wrong for stretch in stretches for heard in stretch), wrong_shown, shown)
