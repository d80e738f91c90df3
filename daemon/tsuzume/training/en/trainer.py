"""The sources and settings behind the bundled English models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tsuzume.condensing.scoring import JOIN_SLOTS, KEEP_SLOTS
from tsuzume.corpora import records
from tsuzume.evaluation.references import Reference, read_references
from tsuzume.languages.en.features import COLUMNS
from tsuzume.languages.en.pack import English
from tsuzume.languages.en.tokens import texts
from tsuzume.languages.network import Layout
from tsuzume.training.en import text
from tsuzume.training.en.fillers import write_fillers
from tsuzume.training.en.lexicon import write_lexicon
from tsuzume.training.en.syntax import train_syntax
from tsuzume.training.pipeline import LABELS, Trainer
from tsuzume.training.scores import Recipe
from tsuzume.training.templates import each

KEEP = Layout(
    COLUMNS,
    KEEP_SLOTS,
    wide=[
        *each("word", "word fine remaining"),
        *each("word", "clause_lemma clause_subject clause_talk clause_edge clause_meta clause_facts"),
        *each("word", "word tag middle", "word.relation"),
        *each("word", "common chatty repeated", "word.class"),
        *each("previous next", "word", "word.word"),
        *("word.position word.length", "word.relation parent.relation"),
        *each("word", "unit_lemma unit_marker unit_size unit_opening unit_fenced", "word.unit_relation"),
        *each("word", "unit_place unit_talk unit_rarity unit_meta unit_depth", "word.unit_relation"),
        *each("word", "clause_subject clause_opening clause_place", "word.clause_relation"),
        *each("word", "clause_edge clause_meta clause_share", "word.clause_relation"),
    ],
    deep=[
        *each("word", "lemma tag broad middle common chatty relation cues needed depth position remaining length"),
        *(f"word.{column}" for column in COLUMNS if column.startswith(("unit_", "clause_"))),
        *each("parent", "tag relation broad"),
    ],
    hidden=24,
    wide_bits=18,
    deep_bits=14,
)
JOIN = Layout(
    COLUMNS,
    JOIN_SLOTS,
    wide=[
        *("size", "left.tag right.tag", "left.word right.tag", "left.tag right.word", "left.pause last.pause"),
        *("left.closes left.class right.class", "first.word last.word size", "first.word size", "last.word right.tag"),
        *each("left", "tag word", "first.word"),
        *each("top", "lemma marker fenced", "top.relation"),
        *each("top", "lemma marker relation", "parent.lemma"),
        *("top.relation size", "top.relation parent.relation"),
    ],
    deep=[
        *each("left right first last", "word tag"),
        *each("top", "lemma middle relation marker subject fenced place talk rarity facts meta depth"),
        *("size", "left.closes", "left.pause", "last.pause", "parent.middle"),
        *each("left right parent", "relation"),
    ],
    hidden=16,
    wide_bits=18,
    deep_bits=14,
)


class EnglishTrainer(Trainer):
    recipe = Recipe(KEEP, JOIN, pull=3.0, margin=0.2, tightness=0.5, fill=0.35, confidence=4.0, passes=3, dropout=0.45)

    def text(self, data: Path) -> Iterator[tuple[str, float]]:
        return ((sentence, source.weight) for sentence, source in text.sentences(data))

    def treebanks(self, data: Path) -> list[Path]:
        names = ("ewt_train", "ewt_dev", "eslspok_all", "pud_test", "ewt_test")
        return [data / f"en/treebank/{name}.conllu.xz" for name in names]

    def train_companions(self, data: Path, folder: Path) -> dict[str, float]:
        sentences = [(sentence, source.talk) for sentence, source in text.sentences(data)]
        write_lexicon(sentences, self.treebanks(data)[:2], folder / "en/lexicon.npz")
        meetings = data / "en/disfluency/ami_disfluency.jsonl.xz"
        write_fillers(meetings, sentences, English(folder).lexicon, folder / "en/fillers.npz")
        return {}

    def train_syntax(self, treebanks: Sequence[Path], folder: Path) -> dict[str, float]:
        return train_syntax(treebanks, English(folder).lexicon, folder / "en")

    def references(self, data: Path) -> list[Reference]:
        probes = (probe for probe in records(LABELS / "probes.jsonl") if probe["lang"] == "en")
        spoken = [
            *read_references(LABELS / "en_spoken.jsonl", "en"),
            *read_references(LABELS / "en_broadcast.jsonl.xz", "en"),
            *(Reference("en", probe["id"], probe["text"], [probe["good"]]) for probe in probes),
        ]
        return [
            *read_references(data / "en/compression/clarke_broadcast.jsonl.xz", "en"),
            *read_references(data / "en/compression/clarke_written.jsonl.xz", "en"),
            *read_references(LABELS / "en_corpora.jsonl.xz", "en", weight=0.25, data=data),
            *spoken,
            *(replace(reference, text=" ".join(texts(reference.text)).lower()) for reference in spoken),
        ]


TRAINER = EnglishTrainer()
