"""Times the Python API, beside LLMLingua-2 if an interpreter for it is given."""

import argparse
import json
import re
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import tsuzume
from tsuzume.corpora import records

SENTENCES = {"ja": "ja/compression/model_labelled.jsonl", "en": "en/compression/clarke_broadcast.jsonl.xz"}


def milliseconds(function: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    function(*arguments)
    return 1000 * (time.perf_counter() - started)


def rows(data: Path, peer: Path | None) -> Iterator[tuple[str, str, str]]:
    for lang, name in SENTENCES.items():
        sentences = [record["text"] for record in records(data / name)]
        tsuzume.condense(sentences[0], lang)
        median, p99 = np.percentile([milliseconds(tsuzume.condense, text, lang) for text in sentences], [50, 99])
        beside = ""
        if peer:
            command = [peer, Path(__file__).with_name("llmlingua_peer.py")]
            times = subprocess.run(
                command, input=json.dumps(sentences[::3]), capture_output=True, text=True, check=True
            )
            theirs = 1000 * np.median(json.loads(times.stdout))
            beside = f"LLMLingua-2 {theirs:.1f} ms: {theirs / median:.0f} times"
        yield f"`condense()`, {lang}, median (p99)", f"{median:.2f} ms ({p99:.2f})", beside

        words = [word.text for word in tsuzume.condense(" ".join(sentences[:250]), lang).words]
        for count in (300, 3000):
            run_on = re.sub("[。.?!]", "", ("" if lang == "ja" else " ").join(words[:count]))
            yield (
                f"`condense()`, {lang}, {count}-word run-on",
                f"{milliseconds(tsuzume.condense, run_on, lang):.0f} ms",
                "",
            )
        for count in (1000, 10_000):
            article = (sentences * 40)[:count]
            yield (
                f"`summarize()`, {lang}, {count} sentences",
                f"{milliseconds(tsuzume.summarize, article, lang) / 1000:.2f} s",
                "",
            )


def loaded_megabytes() -> float:
    for lang in SENTENCES:
        tsuzume.condense("1", lang)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", type=Path, help="a Python that has torch and transformers")
    options = parser.parse_args()
    print(f"| both languages loaded | {loaded_megabytes():.0f} MB | |")
    for row in rows(options.data, options.peer):
        print(f"| {' | '.join(row)} |", flush=True)
