"""The sources and settings behind the bundled Japanese models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from tsuzume.condensing.scoring import JOIN_SLOTS, KEEP_SLOTS
from tsuzume.corpora import records
from tsuzume.evaluation.references import Reference, read_references, sentences_of
from tsuzume.languages.ja.features import COLUMNS
from tsuzume.languages.ja.pack import Japanese
from tsuzume.languages.network import Layout
from tsuzume.training.ja.habits import write_habits
from tsuzume.training.ja.syntax import train_syntax
from tsuzume.training.pipeline import LABELS, Trainer
from tsuzume.training.progress import track
from tsuzume.training.scores import Recipe
from tsuzume.training.templates import each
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

_ROLE, _TAIL = "word.part word.role", "word.part word.tail"
KEEP = Layout(
    COLUMNS,
    KEEP_SLOTS,
    wide=[
        *each("word", "word text clause_end clause_verb", "word.part"),
        *each("word", "word kind size subtree level reach place from_end dependents cues cues_below detail", _ROLE),
        *each("word", "final repeated needed depth certainty opening rarity takes quantity words", _ROLE),
        *each("parent", "lemma rarity", _ROLE),
        *each("word", "comma detail lemma meta", _TAIL),
        *each("previous next", "word", "word.word"),
        *each("word", "word clause_end clause_verb", "word.part word.clause_meta"),
        *each("parent", "opening_modified words", f"{_ROLE} word.reach"),
        *(f"{_ROLE} word.comma word.place", f"{_ROLE} parent.role parent.detail", f"{_TAIL} parent.lemma"),
        *(f"{_ROLE} word.inner_rank parent.modified", f"{_ROLE} word.inner_rank word.siblings"),
        *("word.part word.lemma parent.lemma", "word.part word.ending parent.governs word.inner_rank"),
    ],
    deep=[
        *(f"word.{column}" for column in COLUMNS[1:] if column != "text"),
        *each("parent", "lemma detail role ending cues dependents needed rarity modified governs opening_modified"),
        *("parent.words", "grandparent.role", "previous.kind", "next.kind"),
    ],
    hidden=24,
    wide_bits=19,
    deep_bits=15,
)
JOIN = Layout(
    COLUMNS,
    JOIN_SLOTS,
    wide=[
        *("size", "left.ending right.opening", "left.role right.role", "left.word right.word", "left.kind right.kind"),
        *("first.word last.word size", "left.word first.word last.word", "first.part last.part size"),
        *("left.kind first.word right.kind", "last.tail last.comma", "last.text", "last.ending parent.lemma"),
        *("last.role size", "last.role last.meta size", "last.role first.first", "last.ending right.governs"),
        *each("parent left", "role", "last.role"),
        *each("last right", "lemma", "last.role"),
        *("last.role last.place", "last.role right.rarity", "last.role right.opening_modified right.words"),
    ],
    deep=[
        *each("left right first last", "word kind part role"),
        *each("last", "lemma detail comma cues cues_below rarity ending"),
        *each("right", "opening_modified governs rarity words"),
        *("size", "left.comma", "parent.detail", "parent.role"),
    ],
)


def _labels(data: Path) -> list[Reference]:
    return [label for path in sorted(LABELS.glob("ja_*")) for label in read_references(path, "ja", data=data)]


def _is_spared(label: Reference) -> bool:
    """One label in twelve is kept from the reader, so that the scores can learn how far to trust it."""
    return crc32(label.text.encode()) % 12 == 0


class JapaneseTrainer(Trainer):
    recipe = Recipe(
        KEEP,
        JOIN,
        pull=2.0,
        margin=0.1,
        tightness=0.25,
        fill=0.6,
        confidence=4.0,
        strain=0.3,
        passes=2,
        rate=0.008,
        dropout=0.4,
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

    def train_reader(self, data: Path, folder: Path) -> None:
        from tsuzume.training.ja.reader import learning, passages, vectors

        language, taught = Japanese(folder), [label for label in _labels(data) if not _is_spared(label)]
        examples = [*passages.parsed_passages(language, self.treebanks(data))]
        examples += [own for label in track(taught, "Captions") for own in passages.captioned_passages(language, label)]
        texts = (text for place, (text, weight) in enumerate(self.text(data)) if place % 8 < weight)
        spellings = vectors.usual_spellings(track(texts, "Counting words"))
        learning.train_reader(examples, spellings, folder / "ja/reader.npz")

    def references(self, data: Path) -> list[Reference]:
        probes = (probe for probe in records(LABELS / "probes.jsonl") if probe["lang"] == "ja")
        written = [
            *read_references(data / SHARED_REFERENCES, "ja"),
            *filter(_is_spared, _labels(data)),
            *(Reference("ja", probe["id"], probe["text"], [probe["good"]]) for probe in probes),
        ]
        # Most recognisers give no commas.
        return [
            *written,
            *(replace(own, text=own.text.replace("、", ""), weight=0.5) for own in written if "、" in own.text),
        ]


TRAINER = JapaneseTrainer()
