"""What the English reader learns from."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tsuzume.corpora import records
from tsuzume.evaluation.references import Reference, read_references
from tsuzume.languages.arrays import Flags, Ints
from tsuzume.languages.en import syntax, tagging
from tsuzume.languages.en.pack import English
from tsuzume.languages.en.tokens import join, tokenise
from tsuzume.languages.pack import Word
from tsuzume.training.en import text
from tsuzume.training.en.syntax import held_out, with_asides
from tsuzume.training.en.treebank import read_treebank
from tsuzume.training.passages import Passage, Syllabus

SENTENCES = {
    "wikinews_2019_2020": 12_000,
    "onestop_news": 12_000,
    "sotu_1934_on": 20_000,
    "oanc_part": 30_000,
    "wikipedia": 32_000,
    "ungd_2018_2023": 5_000,
    "rev16_podcasts_spoken": 16_000,
    "earnings22_spoken": 22_000,
}
MEETING_SENTENCES = 20_000


class EnglishSyllabus(Syllabus):
    teacher = "FacebookAI/roberta-base"
    tags, relations = len(tagging.TAGS), len(syntax.RELATIONS)
    language: English

    def tables(self, words: Sequence[Word]) -> tuple[Ints, Ints, Flags]:
        written = tagging.word_rows(words, self.language.lexicon)
        heard = written.copy()
        # One sentence in six keeps its capitals, as some recognisers give those and no punctuation.
        heard[:, tagging.PAUSE - (len(words) % 6 > 0) :] = tagging.UNMARKED
        return written, heard, np.ones(len(words), bool)

    def trees(self, treebanks: Sequence[Path]) -> Iterator[Passage]:
        sentences = [own for path in treebanks if path not in held_out(treebanks) for own in read_treebank(path)]
        for _, parsed in with_asides(sentences, 0.2, random.Random(0)):
            yield self.passage(tokenise(parsed.text), heads=parsed.heads, tags=parsed.tags, relations=parsed.relations)

    def references(self, data: Path) -> list[Reference]:
        """Half of the broadcast stories are left for measuring accuracy. The rest, being few, count twice."""
        written, broadcast = (
            read_references(data / f"en/compression/clarke_{name}.jsonl.xz", "en") for name in ("written", "broadcast")
        )
        return [*super().references(data), *written, *2 * [own for own in broadcast if own.fold(2) == 0]]

    def unlabelled(self, data: Path) -> Iterator[str]:
        sources = defaultdict(set)
        for sentence, source in text.sentences(data):
            sources[source.name].add(sentence)
        for meeting in records(data / "en/keysent/ami.jsonl.xz"):
            if meeting["split"] == "train":
                sources["meetings"].update(sentence["text"] for sentence in meeting["sentences"])
        choose = random.Random(0)
        for name, count in (SENTENCES | {"meetings": MEETING_SENTENCES}).items():
            found = sorted(sentence for sentence in sources[name] if 3 < sentence.count(" ") < 45)
            yield from choose.sample(found, min(count, len(found)))
        # News leads. Their labels make headlines, not captions, so only the text is used.
        yield from (join([lead["text"]]) for lead in records(data / "en/compression/google_dev9000.jsonl.xz"))
