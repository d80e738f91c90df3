"""Measures the lecture index, beside sumy and TextTiling if an interpreter for them is given."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np

import tsuzume
from tests.serving import Daemon
from tsuzume.evaluation.indexes import all_scores
from tsuzume.evaluation.key_sentences import system_agreement
from tsuzume.evaluation.labelled_talks import LabelledTalk, labelled_talks, unpunctuated
from tsuzume.evaluation.resegmenting import aligned_scores, resegmented
from tsuzume.evaluation.sections import evaluate_sections
from tsuzume.languages.pack import load_language
from tsuzume.lectures.indexer import KEY_SENTENCES, Indexer, load_indexer
from tsuzume.lectures.page import as_html
from tsuzume.lectures.talks import Spoken, Talk
from tsuzume.training import lecture_data
from tsuzume.training.lectures import TARGETS, examples
from tsuzume.training.sentence_scorer import train_scorer

FOLDS = 5
TILING_BLOCKS = (20, 50, 100, 150)  # words; the first is NLTK's default
SIZES = (1200, 12_000)
Row = Sequence[object]


def english(data: Path, name: str, split: str | None = None, recognised: bool = False) -> list[LabelledTalk]:
    return list(labelled_talks(data / f"en/keysent/{name}.jsonl.xz", split, recognised))


def ask(peer: Path, system: object, talks: Sequence[Talk]) -> list[list]:
    command = [peer, Path(__file__).with_name("lecture_peers.py"), str(system)]
    texts = json.dumps([[sentence.text for sentence in talk.sentences] for talk in talks])
    return json.loads(subprocess.run(command, input=texts, stdout=subprocess.PIPE, text=True, check=True).stdout)


def kappas(
    talks: Sequence[LabelledTalk], indexers: Sequence[Indexer], resegment: bool, peers: dict[str, Path]
) -> Iterator[str]:
    found = [resegmented(indexers[0].language, one.talk) if resegment else one.talk for one in talks]
    scores = defaultdict(list)
    for talk, indexer in zip(found, indexers, strict=True):
        for method, own in all_scores(indexer, talk).items():
            scores[method].append(own)
    scores |= {name: [np.array(own) for own, _ in ask(peer, name, found)] for name, peer in peers.items()}
    for method, all_talks in scores.items():
        pairs = [
            (one.keys, aligned_scores(one.talk, talk, own) if resegment else own)
            for one, talk, own in zip(talks, found, all_talks, strict=True)
        ]
        result = system_agreement(pairs)
        yield f"{result.kappa:.3f}" + (f" (F {result.f:.3f})" if method == "full" else "")


def held_out(data: Path, talks: Sequence[LabelledTalk]) -> list[Indexer]:
    """For each meeting, an indexer whose learned score was fitted without it."""
    indexers = [Indexer(load_language("en")) for _ in range(FOLDS)]
    training = lecture_data.training_talks("en", data)
    for fold, indexer in enumerate(indexers):
        unseen = {one.name for one in talks[fold::FOLDS]}
        seen = [one for one in training if one.name not in unseen]
        indexer.key_scorer = train_scorer(examples(indexer, seen, TARGETS[KEY_SENTENCES]))
    return [indexers[number % FOLDS] for number in range(len(talks))]


def key_sentence_rows(data: Path, peer: Path | None) -> Iterator[Row]:
    peers = dict.fromkeys(("Luhn", "TextRank", "LexRank"), peer) if peer else {}
    luhn = {"Luhn": peer} if peer else {}  # the other two take minutes on long meetings
    yield ("Talks", "Text", "Sentences", "Full model", "DM", "KW", "DM+KW", "Longest", *peers)
    ami, icsi = english(data, "ami", "test"), english(data, "icsi_train")
    bundled, fitted = [load_indexer("en")] * len(ami), held_out(data, icsi)
    yield ("AMI test", "manual", "given", *kappas(ami, bundled, False, peers))
    yield ("AMI test", "manual", "ours", *kappas(ami, bundled, True, luhn))
    for text, talks in (("manual", icsi), ("recognised", english(data, "icsi_train", recognised=True))):
        for resegment in (False, True):
            yield ("ICSI", text, "ours" if resegment else "given", *kappas(talks, fitted, resegment, luhn))
    speeches = [one for one in lecture_data.assembly_speeches(data) if one.split == "test"]
    for resegment in (False, True):
        figures = kappas(speeches, [load_indexer("ja")] * len(speeches), resegment, {})
        yield ("Tokyo assembly test", "manual", "ours" if resegment else "given", *figures)


def section_rows(data: Path, peer: Path | None) -> Iterator[Row]:
    def errors(talks: Sequence[LabelledTalk], starts: Sequence[Sequence[int]]) -> tuple[float, str]:
        remaining = iter(starts)
        result = evaluate_sections(talks, lambda _: next(remaining))
        return result.pk, f"{result.pk:.3f} / {result.window_diff:.3f} ({result.sections:.1f})"

    def tiling(talks: Sequence[LabelledTalk], block: int) -> tuple[float, str]:
        return errors(talks, [starts for starts, _ in ask(peer, block, [one.talk for one in talks])])

    yield ("Talks", "Marked", "Ours", "No boundary", *(("TextTiling", "TextTiling, tuned on dev") if peer else ()))
    names = ("mit_lectures_ai", "mit_lectures_physics", "mit_lectures_physics_asr", "ami")
    speeches = [one for one in lecture_data.assembly_speeches(data) if one.split == "test"]
    for name, lang in (*((name, "en") for name in names), ("Tokyo assembly", "ja")):
        talks = [one for one in english(data, name, "test") if one.openings is not None] if lang == "en" else speeches
        indexer = load_indexer(lang)
        ours = errors(talks, [indexer.section_starts(indexer.read(one.talk)) for one in talks])[1]
        row = [name, f"{np.mean([one.openings.sum() for one in talks]):.1f}", ours, errors(talks, [[]] * len(talks))[1]]
        if peer and name.startswith("mit"):
            tuned = min(TILING_BLOCKS, key=lambda block: tiling(english(data, name, "dev"), block)[0])
            row += [tiling(talks, TILING_BLOCKS[0])[1], tiling(talks, tuned)[1]]
        yield row


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(function: Callable[..., object], *arguments: object, **options: object) -> float:
    """The least CPU time of three runs, that of child processes included."""
    times = []
    for _ in range(3):
        started = cpu_seconds()
        function(*arguments, **options)
        times.append(cpu_seconds() - started)
    return min(times)


def mean_seconds(function: Callable[..., object], talks: Sequence[object], *rest: object, **options: object) -> float:
    return seconds(lambda: deque((function(talk, *rest, **options) for talk in talks), 0)) / len(talks)


def long_talk(data: Path, lang: str) -> list[Spoken]:
    """Lectures or speeches set end to end, at a steady pace."""
    talks = english(data, "mit_lectures_physics") if lang == "en" else lecture_data.marker_talks("ja", data)
    texts = [sentence.text for one in talks for sentence in getattr(one, "talk", one).sentences]
    return [Spoken(text, 6.0 * k, 6.0 * k + 5 + k % 3 * 0.4) for k, text in enumerate(texts[: max(SIZES)])]


def speed_rows(data: Path, peer: Path | None) -> Iterator[Row]:
    yield ("Seconds", *(f"{size:,} sentences" for size in SIZES), "Growth")
    for lang in ("en", "ja"):
        sentences = long_talk(data, lang)
        times = defaultdict(list)
        for size in SIZES:
            # Every stretch of that size is timed, since some have far more to cut or tag than others.
            talks = [[*map(asdict, sentences[first : first + size])] for first in range(0, len(sentences), size)]
            bare = [[fields | {"text": unpunctuated(fields["text"])} for fields in talk] for talk in talks]
            times["`index()`, segmented"].append(mean_seconds(tsuzume.index, talks, lang, segmented=True))
            times["`index()`"].append(mean_seconds(tsuzume.index, talks, lang))
            times["`index()`, no punctuation"].append(mean_seconds(tsuzume.index, bare, lang))
            times["the HTML page"].append(mean_seconds(as_html, [tsuzume.index(talk, lang) for talk in talks], "Talk"))
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl") as file:
                print(*map(json.dumps, talks[0]), sep="\n", file=file, flush=True)
                command = [sys.executable, "-m", "tsuzume", "index", file.name]
                times["`tsuzume index`"].append(seconds(subprocess.run, command, capture_output=True, check=True))
            if peer and lang == "en":
                times["sumy Luhn"].append(min(own for _, own in ask(peer, "Luhn", [Talk(sentences[:size])] * 3)))
        for name, (small, large) in times.items():
            yield (f"{name}, {lang}", f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}")
        for name, system in (("sumy TextRank", "TextRank"), ("TextTiling", 20)) if peer and lang == "en" else ():
            yield (f"{name}, en", f"{ask(peer, system, [Talk(sentences[: SIZES[0]])])[0][1]:.3f}")


def archive_rows(data: Path, _: Path | None) -> Iterator[Row]:
    """A channel holds a long talk. Each further sentence is timed, alone or while the archive page is being remade."""
    yield ("Language", "First page, s", "Remade, s", "Cached, s", "Caption, ms", "Caption during remaking, ms")
    for lang in ("en", "ja"):
        texts = [sentence.text for sentence in long_talk(data, lang)]
        with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon, ThreadPoolExecutor(1) as reader:
            daemon.say("talk", *texts[: SIZES[0]], lang=lang)
            first, cached = (daemon.get("/archive/talk").elapsed.total_seconds() for _ in range(2))
            delays, remade = ([], []), []
            with daemon.connect("/ingest/talk", lang=lang) as producer:
                for number, text in enumerate(texts[SIZES[0] :][:80]):
                    page = reader.submit(daemon.get, "/archive/talk") if number % 2 else None
                    time.sleep(0.03)
                    started = time.perf_counter()
                    producer.ask(text=text, id=number)
                    delays[number % 2].append(1000 * (time.perf_counter() - started))
                    remade += [page.result().elapsed.total_seconds()] if page else []
        pages = (f"{seconds:.2f}" for seconds in (first, np.median(remade), cached))
        yield (lang, *pages, *("{:.1f} (p95 {:.1f})".format(*np.percentile(own, [50, 95])) for own in delays))


PARTS = {"speed": speed_rows, "archive": archive_rows, "sections": section_rows, "key-sentences": key_sentence_rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the corpora listed in the model card")
    parser.add_argument("--peer", type=Path, help="a Python that has sumy and numpy")
    parser.add_argument("--only", choices=PARTS, help="key-sentences trains five models, which takes minutes")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else PARTS:
        rows = PARTS[name](arguments.data, arguments.peer)
        head = next(rows)
        print("", "| " + " | ".join(head) + " |", "|---" * len(head) + "|", sep="\n")
        for row in rows:
            print("| " + " | ".join(map(str, [*row, *[""] * (len(head) - len(row))])) + " |", flush=True)


if __name__ == "__main__":
    main()
