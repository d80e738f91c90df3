"""Times every interface on one talk and on ten times as much, in both languages, and prints one table.

python -m benchmarks.everything [--data DATA [--peer PYTHON]]
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import tsuzume
from benchmarks import condensing, readers
from benchmarks.load import Speaker
from tests.serving import Daemon
from tsuzume.reading import read_transcript

SIZES = (300, 3000)  # sentences: about half an hour, and five hours


def seconds(job, *arguments):
    began = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - began


def shown(value):
    return f"{value:.2f} s" if value >= 1 else f"{1000 * value:.3g} ms"


def command(*arguments, text=None):
    line = [sys.executable, "-m", "tsuzume", *map(str, arguments)]
    subprocess.run(line, input=text, capture_output=True, check=True, encoding="utf-8")


def starts(folder):
    yield "`tsuzume --help`", "", [min(seconds(command, "--help") for _ in range(3))]
    for lang in ("ja", "en"):
        sentence = Speaker(0, lang).whole_sentence()["text"]
        once = (seconds(lambda: command("condense", "-", "--ratio", 0.7, text=sentence)) for _ in range(3))  # noqa: B023
        yield "`tsuzume condense`, one sentence", lang, [min(once)]
        daemon = Daemon(folder / f"start-{lang}", flags=["--lang", lang])
        yield "`tsuzume serve`, until ready", lang, [seconds(daemon.start)]
        daemon.stop()


def talks(folder, lang):
    speaker = Speaker(1, lang)
    whole = [speaker.whole_sentence() for _ in range(max(SIZES))]
    texts = [[utterance["text"] for utterance in whole[:size]] for size in SIZES]
    files = [folder / f"{lang}-{size}.jsonl" for size in SIZES]
    for file, size in zip(files, SIZES, strict=True):
        file.write_text("".join(json.dumps(utterance) + "\n" for utterance in whole[:size]))

    tsuzume.index(texts[0][:5], lang), tsuzume.condense(texts[0][0], lang)
    yield "`condense()`, sentence by sentence", [seconds(deque, (tsuzume.condense(s, lang) for s in t)) for t in texts]
    for function in (tsuzume.summarize, tsuzume.keywords, tsuzume.index):
        yield f"`{function.__name__}()`", [seconds(function, text, lang) for text in texts]
    for name, *options in (("condense", "--format", "srt"), ("summarize",), ("index", "--format", "html")):
        yield f"`tsuzume {name}`", [seconds(command, name, file, *options) for file in files]

    with Daemon(folder / lang, flags=["--lang", lang]) as daemon:
        sends = (("send", file, "--fast", "--url", f"{daemon.ws}/ingest/{file.stem}") for file in files)
        yield "`tsuzume send --fast`", [seconds(command, *send) for send in sends]
        yield "`/captions?since=0`", [seconds(daemon.history, file.stem) for file in files]
        exports = (("export", file.stem, "--state-dir", daemon.state, "--format", "srt") for file in files)
        yield "`tsuzume export`", [seconds(command, *export) for export in exports]
        daemon.say("warm", texts[0][0])
        daemon.get("/archive/warm")
        yield "`/archive`", [seconds(lambda f: daemon.get(f"/archive/{f.stem}").raise_for_status(), f) for f in files]
        yield from sockets(daemon, whole[:200])


def sockets(daemon, utterances):
    producer, viewer, operator = (daemon.connect(f"/{path}/live") for path in ("ingest", "captions", "control"))

    def round_trip(sender, message, answer):
        sender.send(message)
        viewer.receive(answer)

    captions = [seconds(round_trip, producer, utterance, "caption") for utterance in utterances]
    yield "`/ingest` to `/captions`, median", [statistics.median(captions)]
    orders = [{"type": "correct", "target": target, "text": utterances[0]["text"]} for target in range(1, 21)]
    yield (
        "`/control` to `/captions`, median",
        [statistics.median(seconds(round_trip, operator, o, "correction") for o in orders)],
    )


def reading(folder, lang):
    """Each reader on one hour and on ten."""
    for samples in zip(readers.files(lang, 1), readers.files(lang, 10), strict=True):
        times = []
        for _, text in samples:
            (folder / "sample").write_text(text, "utf-8")
            times.append(seconds(lambda: deque(read_transcript(folder / "sample").events, 0)))
        yield f"reading {samples[0][0]}", times


def fan_out():
    run = [sys.executable, "-m", "benchmarks.fanout", "--viewers", "2000", "--captions", "100"]
    costs = re.findall(
        r"^(\S.{29}) *([\d.]+) ", subprocess.run(run, capture_output=True, text=True).stdout, re.MULTILINE
    )
    return (
        "CPU for each delivery",
        f"{costs[0][1]} µs",
        "; ".join(f"{name.strip()} {cost} µs" for name, cost in costs[1:]),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the corpora, for timings on real sentences")
    parser.add_argument("--peer", type=Path, help="a Python that has torch and transformers, for LLMLingua-2")
    options = parser.parse_args()

    def row(name, lang, figures, beside=""):
        small, large = (*figures, "")[:2]
        print(f"| {name} | {lang} | {small} | {large} | {beside} |", flush=True)

    print("| Interface | Language | Usual | Ten times | Peers |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, lang, times in starts(folder):
            row(label, lang, map(shown, times))
        for lang in ("ja", "en"):
            for label, times in (*talks(folder, lang), *reading(folder, lang)):
                row(label, lang, map(shown, times))
    for label, figure, beside in (fan_out(), *(condensing.rows(options.data, options.peer) if options.data else ())):
        row(label, "", [figure], beside)


if __name__ == "__main__":
    main()
