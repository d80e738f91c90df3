"""The sources and settings behind the bundled Japanese models."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tsuzume.condensing.scoring import JOIN_SLOTS, KEEP_SLOTS
from tsuzume.corpora import records
from tsuzume.evaluation.references import Reference, read_references, sentences_of
from tsuzume.languages.ja.features import COLUMNS
from tsuzume.languages.network import Layout
from tsuzume.training.ja.habits import write_habits
from tsuzume.training.ja.syntax import train_syntax
from tsuzume.training.pipeline import LABELS, Trainer
from tsuzume.training.scores import Recipe
from tsuzume.training.trigrams import Corpus

# How much each source counts. News is the style that captions should read like.
TEXT_WEIGHTS = {
    "text/wikinews": 8.0,
    "text/wikipedia_jaquad": 1.0,
    "text/wikipedia_jsquad": 1.0,
    "text/wikipedia_kyoto": 0.3,
    "text/persona_chat": 0.7,
    "text/diet_excerpts": 0.5,
    "spoken/pm_speeches": 1.0,
}
SHARED_REFERENCES = "ja/compression/model_labelled.jsonl"

KEEP = Layout(
    COLUMNS,
    KEEP_SLOTS,
    wide=[
        *("word.word word.part", "word.word word.part word.role", "word.kind word.part word.role", "word.part word.text"),
        *(f"word.part word.role {other}" for other in (
            "word.size", "word.subtree", "word.level", "word.reach", "word.place", "word.from_end", "word.dependents",
            "word.cues", "word.cues_below", "word.detail", "word.final", "word.repeated", "word.needed", "word.comma word.place",
            "parent.lemma", "parent.role parent.detail", "word.depth", "word.certainty", "word.opening",
            "word.rarity", "word.takes", "parent.rarity", "parent.modified word.inner_rank", "parent.opening_modified word.reach",
            "word.inner_rank word.siblings", "parent.words word.reach", "word.quantity", "word.words",
        )),
        *(f"word.part word.tail {other}" for other in ("word.comma", "word.detail", "word.lemma", "parent.lemma", "word.meta")),
        *("word.part word.lemma parent.lemma", "word.part word.clause_end word.clause_meta", "word.part word.clause_verb word.clause_meta"),
        *("word.word previous.word", "word.word next.word", "word.word word.clause_meta"),
        "word.part word.ending parent.governs word.inner_rank",
    ],
    deep=[
        *(f"word.{column}" for column in COLUMNS[1:] if column not in ("text", "punctuated")),
        *(f"parent.{column}" for column in ("lemma", "detail", "role", "ending", "cues", "dependents", "needed", "rarity", "modified", "governs", "opening_modified", "words")),
        *("grandparent.role", "previous.kind", "next.kind"),
    ],
    hidden=24,
    wide_bits=19,
    deep_bits=15,
)  # fmt: skip
JOIN = Layout(
    COLUMNS,
    JOIN_SLOTS,
    wide=[
        *("size", "left.ending right.opening", "left.role right.role", "left.word right.word", "left.kind right.kind"),
        *("first.word last.word size", "left.word first.word last.word", "first.part last.part size", "left.kind first.word right.kind"),
        *("last.role size", "last.tail last.comma", "last.text", "last.role parent.role", "last.ending parent.lemma"),
        *("last.lemma last.role", "last.role last.place", "left.role last.role", "last.role last.meta size", "first.first last.role"),
        *("last.role right.opening_modified right.words", "last.ending right.governs", "last.role right.rarity", "last.role right.lemma"),
    ],
    deep=[
        *(f"{slot}.{column}" for slot in ("left", "right", "first", "last") for column in ("word", "kind", "part", "role")),
        *("size", "last.lemma", "last.detail", "last.comma", "left.comma", "last.cues", "last.cues_below", "parent.detail", "parent.role"),
        *("right.opening_modified", "right.governs", "right.rarity", "right.words", "last.rarity", "last.ending"),
    ],
    hidden=16,
    wide_bits=18,
    deep_bits=14,
)  # fmt: skip


class JapaneseTrainer(Trainer):
    recipe = Recipe(
        KEEP, JOIN, pull=2.0, margin=0.1, tightness=0.25, fill=0.5, confidence=4.0, passes=4, rate=0.02, dropout=0.4
    )

    def text(self, data: Path) -> Iterator[tuple[str, float]]:
        # The scores are fitted on sentences that the trigram model has not seen, as it will meet them in use.
        held_out = {reference.text for reference in self.references(data)}
        for name, weight in TEXT_WEIGHTS.items():
            for record in records(data / "ja" / f"{name}.jsonl.xz"):
                if record.get("split", "train") == "train":
                    yield from ((sentence, weight) for sentence in sentences_of(record) if sentence not in held_out)

    def describe_words(self, corpus: Corpus, folder: Path) -> None:
        write_habits(corpus, folder / "ja/habits.npz")

    def treebanks(self, data: Path) -> list[Path]:
        return [data / f"ja/treebank/{name}.jsonl.xz" for name in ("wac", "kwdlc", "gsd_train_derived", "gsd")]

    def train_syntax(self, treebanks: Sequence[Path], folder: Path) -> dict[str, float]:
        return train_syntax(treebanks, folder / "ja")

    def references(self, data: Path) -> list[Reference]:
        probes = (probe for probe in records(LABELS / "probes.jsonl") if probe["lang"] == "ja")
        return [
            *read_references(data / SHARED_REFERENCES, "ja"),
            *(label for path in sorted(LABELS.glob("ja_*.jsonl")) for label in read_references(path, "ja", data=data)),
            *(Reference("ja", probe["id"], probe["text"], [probe["good"]]) for probe in probes),
        ]


TRAINER = JapaneseTrainer()
