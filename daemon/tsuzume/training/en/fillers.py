"""Trains the model that tells fillers and abandoned starts from the same words used in earnest."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from tsuzume.corpora import records
from tsuzume.languages.arrays import Ints
from tsuzume.languages.en import tagging
from tsuzume.languages.en.disfluencies import FILLERS, filler_instances
from tsuzume.languages.en.lexicon import Lexicon
from tsuzume.languages.en.tokens import spellings, texts, tokenise
from tsuzume.languages.network import Layout
from tsuzume.training.learner import Learner, epochs
from tsuzume.training.templates import each

LAYOUT = Layout(
    tagging.COLUMNS,
    (*tagging.SLOTS, "echoes", "echoes_before"),
    wide=[
        *(f"w.word {other}" for other in ("b1.word", "a1.word", "b1.word b2.word", "a1.word a2.word", "echoes")),
        *(f"w.word {other}" for other in ("b1.middle", "a1.middle", "b1.broad a1.broad", "a1.word a2.middle")),
        *("w.word b1.word b2.middle", "w.word b1.word a1.middle", "w.word a1.word b1.middle"),
    ],
    deep=[*each("w b1 a1 b2 a2", "form broad middle"), "echoes", "echoes_before"],
    hidden=16,
    wide_bits=17,
    deep_bits=13,
)
_DELETED = {"dm", "eet", "reparandum"}
_ALREADY_GONE = {"hesit", "stutter", "sot"}
_FILLER_WORDS = {filler[-1] for filler in FILLERS}

Labelled = tuple[list[str], list[bool]]


def _meetings(path: Path) -> Iterator[Labelled]:
    for record in records(path, "tokens", "labels"):
        spoken = [
            (token, not _DELETED.isdisjoint(labels))
            for token, labels in zip(record["tokens"], record["labels"], strict=True)
            if _ALREADY_GONE.isdisjoint(labels) and not {"repeat", "reparandum"} <= set(labels) and texts(token)
        ]
        if record.get("split") != "test" and len(spoken) > 2:
            yield [token for token, _ in spoken], [deleted for _, deleted in spoken]


def _transcribed(sentences: Iterable[tuple[str, bool]]) -> Iterator[Labelled]:
    """Transcribers set fillers between commas, which labels them for free; edited writing has none."""
    chance = random.Random(0)
    for sentence, talk in sentences:
        if any(word in sentence for word in _FILLER_WORDS) and chance.random() < (1 if talk else 0.15):
            words, spelled = tokenise(sentence), spellings(sentence)
            deleted = [False] * len(words)
            for start in range(len(words) if talk else 0):
                for end in (start + 1, start + 2):
                    if tuple(spelled[start:end]) in FILLERS and end <= len(words):
                        opened = not start or "," in words[start - 1].after or words[start - 1].text in ("And", "So")
                        if opened and ("," in words[end - 1].after or end == start + 2):
                            deleted[start:end] = [True] * (end - start)
            if not _FILLER_WORDS.isdisjoint(spelled):
                yield [word.text for word in words], deleted


def write_fillers(meetings: Path, sentences: Iterable[tuple[str, bool]], lexicon: Lexicon, path: Path) -> None:
    examples: list[tuple[Ints, Ints]] = [
        (tagging.word_rows(tokenise(" ".join(tokens)), lexicon), np.array(deleted))
        for tokens, deleted in (*_meetings(meetings), *_transcribed(sentences))
    ]
    learner = Learner(LAYOUT, rate=0.06, dropout=0.2)
    for rows, deleted in epochs(examples, 3, "Fillers"):
        learner.classify(rows, filler_instances(rows), deleted)
    learner.finish().save(path)
