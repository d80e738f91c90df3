"""Trains the model that finds sentence and clause ends in English with no punctuation."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from tsuzume.corpora import records
from tsuzume.languages.arrays import Ints
from tsuzume.languages.en import tokens
from tsuzume.languages.en.breaks import COLUMNS, HESITATIONS, OFFSETS, boundary_rows
from tsuzume.languages.network import Layout, windows
from tsuzume.training.learner import Learner, epochs

_SLOTS = ("l3", "l2", "l1", "l0", "r1", "r2")
_WORDS = [f"{slot}.word" for slot in _SLOTS]
LAYOUT = Layout(
    COLUMNS,
    _SLOTS,
    wide=[
        *_WORDS,
        *(" ".join(_WORDS[k : k + 2]) for k in range(1, 5)),
        *(" ".join(_WORDS[k : k + 3]) for k in range(1, 4)),
        "l0.suffix r1.word",
        "l0.word r1.suffix",
    ],
    deep=[*_WORDS, "l1.suffix", "l0.suffix", "r1.suffix", "r2.suffix"],
    outputs=3,
    hidden=16,
    wide_bits=18,
    deep_bits=15,
)
# Words taken from each file of text; talk counts for more than writing.
_SOURCES = {
    "earnings22_spoken": 700_000,
    "rev16_podcasts_spoken": 300_000,
    "sotu_1934_on": 500_000,
    "wikinews_2019_2020": 300_000,
    "onestop_news": 300_000,
    "oanc_part": 700_000,
}
_BATCH = 64


def train_boundaries(lang: str, data: Path, folder: Path) -> None:
    """Write `boundaries.npz` into `folder / lang`. Japanese needs none: its verb endings tell."""
    if lang != "en":
        return
    batches = []
    for spellings, marks in _documents(data / lang):
        rows, instances = boundary_rows(spellings), windows(len(spellings), OFFSETS)
        batches += [(rows, instances[k : k + _BATCH], marks[k : k + _BATCH]) for k in range(0, len(marks), _BATCH)]
    learner = Learner(LAYOUT)
    for batch in epochs(batches, 2, "Sentence boundaries"):
        learner.classify(*batch)
    learner.finish().save(folder / lang / "boundaries.npz")


def _documents(data: Path) -> Iterator[tuple[list[str], Ints]]:
    for name, wanted in _SOURCES.items():
        for record in records(data / "text" / f"{name}.jsonl.xz", "text"):
            if record.get("split", "train") == "train":
                spellings, marks = labelled(record["text"])
                yield spellings, marks
                if (wanted := wanted - len(spellings)) <= 0:
                    break
    meetings = (record for record in records(data / "keysent" / "ami.jsonl.xz") if record["split"] == "train")
    for meeting in islice(meetings, 100):
        by_speaker = sorted(meeting["sentences"], key=lambda sentence: sentence["speaker"])
        yield labelled(" ".join(sentence["text"] for sentence in by_speaker))


def labelled(text: str) -> tuple[list[str], Ints]:
    """The words without hesitations, and after each: 0 for no mark, 1 for a comma, 2 for a full stop."""
    spellings, marks = [], []
    for word in tokens.tokenise(text):
        mark = 2 if tokens.ends_sentence(word) or "\n" in word.after else int(bool(re.search("[,;:—]", word.after)))
        if (spelling := tokens.spell(word.text)) not in HESITATIONS:
            spellings.append(spelling)
            marks.append(mark)
    return spellings, np.array(marks, np.int64)
