"""The corpora behind the bundled lecture models."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from tsuzume.corpora import Record, records
from tsuzume.evaluation.labelled_talks import LabelledTalk, labelled_talks
from tsuzume.lectures.talks import Spoken, Talk

# For document frequencies: each corpus, and every how manyth record of it is read.
DOCUMENTS = {
    "en": {
        "text/rev16_podcasts_spoken": 1, "text/earnings22_spoken": 4, "text/oanc_part": 2, "text/onestop_news": 1,
        "text/sotu_1934_on": 4, "text/ungd_2018_2023": 12, "text/wikipedia": 12, "keysent/ami": 3,
        "keysent/icsi_train": 2,
    },
    "ja": {
        "spoken/tokyo_assembly": 3, "spoken/pm_speeches": 3, "text/persona_chat": 6, "text/wikinews": 2,
        "text/wikipedia_jaquad": 2, "text/wikipedia_jsquad": 1,
    },
}  # fmt: skip
LONGEST_SEGMENT = 60  # sentences; the few that are longer have a wrong line number

_JAPANESE_SENTENCE = re.compile(r"[^。]+。?")
_LINE_OF_SPEECH = re.compile(r"^\s*([^〔\s].*)", re.MULTILINE)
_POINT = re.compile(r"〔\d+〕|。")


def _corpus(data: Path, lang: str, name: str) -> Path:
    return data / lang / f"{name}.jsonl.xz"


def _training_records(path: Path) -> Iterator[Record]:
    return (record for record in records(path) if record.get("split", "train") == "train")


def running_text(lang: str, data: Path) -> Iterator[str]:
    """Spoken and written text, a line at a time."""
    for name, step in DOCUMENTS[lang].items():
        for record in islice(_training_records(_corpus(data, lang, name)), 0, None, step):
            if "text" in record:
                yield from record["text"].splitlines()
            for line in record.get("sentences") or record.get("turns") or record.get("paragraphs") or ():
                yield line["text"] if isinstance(line, dict) else "".join(line)


def marker_talks(lang: str, data: Path) -> Iterator[Talk]:
    """Talks with pauses or, in Japanese, mostly with paragraphs and turns in their place."""
    if lang == "en":
        yield from (one.talk for one in meetings(data) if one.split == "train")
        return
    for record in records(_corpus(data, "ja", "spoken/pm_speeches")):
        yield _in_paragraphs(record["paragraphs"])
    for record in islice(records(_corpus(data, "ja", "spoken/tokyo_assembly")), 0, None, 8):
        lines = [line for turn in record["turns"] for line in _LINE_OF_SPEECH.findall(turn["text"])]
        yield _in_paragraphs([_JAPANESE_SENTENCE.findall(line) for line in lines])
    for record in records(_corpus(data, "ja", "spoken/koniwa")):
        yield Talk([Spoken(part["verbatim"], part["start"], part["end"]) for part in record["segments"]])


def _in_paragraphs(paragraphs: list[list[str]]) -> Talk:
    return Talk([Spoken(text, opens_paragraph=not place) for own in paragraphs for place, text in enumerate(own)])


def meetings(data: Path) -> Iterator[LabelledTalk]:
    for name in ("ami", "icsi_train"):
        yield from labelled_talks(_corpus(data, "en", f"keysent/{name}"))


def training_talks(lang: str, data: Path) -> list[LabelledTalk]:
    """Every labelled talk outside the test splits."""
    if lang == "ja":
        talks = list(assembly_speeches(data))
    else:
        names = ("ai", "physics", "physics_asr")
        lectures = (
            one for name in names for one in labelled_talks(_corpus(data, "en", f"keysent/mit_lectures_{name}"))
        )
        # Most AMI meetings act out one scenario, so ICSI's real ones count twice, and the few lectures thrice.
        talks = [*meetings(data), *labelled_talks(_corpus(data, "en", "keysent/icsi_train")), *3 * list(lectures)]
    return [one for one in talks if one.split != "test"]


def assembly_speeches(data: Path) -> Iterator[LabelledTalk]:
    """A speaker's summarised passages of one day, as the sections of a talk.

    Nobody has marked their key sentences, so an abstract's heading and points each mark the sentence most like them.
    """
    speeches: defaultdict[tuple[str, ...], list[Record]] = defaultdict(list)
    for record in records(_corpus(data, "ja", "summary/poliinfo_segments")):
        if 0 < len(record["sentences"]) <= LONGEST_SEGMENT:
            speeches[record["split"], record["date"], record["speaker"]].append(record)
    for (split, *name), passages in speeches.items():
        texts: list[str] = []
        keys, openings, reached = [], [], -1
        for passage in sorted(passages, key=lambda passage: passage["start_line"]):
            if passage["start_line"] > reached:
                reached = passage["end_line"]
                abstract = f"{passage['topic']}。{passage['summary']}"
                keys += [len(texts) + place for place in _likest(abstract, passage["sentences"])]
                openings.append(len(texts))
                texts += passage["sentences"]
        places = np.arange(len(texts))
        if keys and len(openings) > 1:
            talk = Talk([Spoken(text) for text in texts])
            yield LabelledTalk(" ".join(name), split, talk, np.isin(places, keys)[None], np.isin(places, openings))


def _likest(abstract: str, sentences: list[str]) -> Iterator[int]:
    for point in _POINT.split(abstract):
        pairs = {point[place : place + 2] for place in range(len(point) - 1)}
        shared = [sum(pair in sentence for pair in pairs) for sentence in sentences]
        if max(shared) > len(pairs) / 4:
            yield shared.index(max(shared))
