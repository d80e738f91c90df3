"""What the Japanese reader learns from."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tsuzume.corpora import records
from tsuzume.evaluation.references import sentences_of
from tsuzume.languages.arrays import Flags, Ints
from tsuzume.languages.ja.pack import Japanese
from tsuzume.languages.ja.phrases import phrases_of
from tsuzume.languages.ja.reader_table import reader_rows
from tsuzume.languages.pack import Word
from tsuzume.training.ja.syntax import UNSPOKEN, phrase_heads, polite_remarks, read_treebank
from tsuzume.training.passages import Passage, Syllabus

SENTENCES = {
    "text/wikinews": 25_000,
    "text/diet_excerpts": 28_000,
    "text/persona_chat": 32_000,
    "text/wikipedia_jaquad": 12_000,
    "spoken/tokyo_assembly": 20_000,
    "spoken/pm_speeches": 5_000,
}
_SENTENCE = re.compile(r"[^。\s][^。]*。?")


class JapaneseSyllabus(Syllabus):
    teacher = "FacebookAI/xlm-roberta-base"
    language: Japanese

    def tables(self, words: Sequence[Word]) -> tuple[Ints, Ints, Flags]:
        heard = [replace(w, before=UNSPOKEN.sub("", w.before), after=UNSPOKEN.sub("", w.after)) for w in words]
        phrases = phrases_of(words)
        return (
            reader_rows(words, phrases, self.language.habits),
            reader_rows(heard, [replace(phrase, comma=False) for phrase in phrases], self.language.habits),
            np.isin(range(len(words)), [phrase.anchor for phrase in phrases]),
        )

    def trees(self, treebanks: Sequence[Path]) -> Iterator[Passage]:
        sentences = [parsed for path in treebanks for parsed in read_treebank(path, "train")]
        choose, remarks = random.Random(0), polite_remarks(sentences)
        for sentence in sentences:
            parsed = sentence.with_remark(remarks, choose) if choose.random() < 0.3 else sentence
            words, phrases, heads = phrase_heads(parsed, self.language.compounds)
            if len(phrases) > 2:
                anchors = np.array([*(phrase.anchor for phrase in phrases), len(words)])
                yield self.passage(words, heads=np.repeat(anchors[heads], [p.end - p.start for p in phrases]))

    def unlabelled(self, data: Path) -> Iterator[str]:
        choose = random.Random(0)
        for name, count in SENTENCES.items():
            documents = (own for own in records(data / f"ja/{name}.jsonl.xz") if own.get("split", "train") == "train")
            lines = (line for document in documents for line in sentences_of(document))
            found = sorted({text for line in lines for text in _SENTENCE.findall(line) if 14 < len(text) < 130})
            yield from choose.sample(found, min(count, len(found)))
