"""Times every interface on an hour of speech and on ten hours, in both languages, and prints one table.

python -m benchmarks.everything [--data DATA [--peer PYTHON]] [--model WHISPER]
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
from contextlib import chdir
from functools import partial
from itertools import count, cycle, islice, takewhile
from pathlib import Path

import tsuzume
from benchmarks import condensing, readers
from benchmarks.lectures import long_talk
from benchmarks.load import Speaker
from tests.outputs.broker import free_port
from tests.serving import Daemon
from tests.speech.sounds import silence, speech
from tsuzume.speech.settings import BYTES_PER_SECOND

HOURS = (1, 10)
SOUND_SECONDS = (10, 100)
LANGUAGES = ("ja", "en")
TSUZUME = (sys.executable, "-m", "tsuzume")


def seconds(job, *arguments):
    began = time.perf_counter()
    job(*arguments)
    return time.perf_counter() - began


def shown(value):
    if isinstance(value, str):
        return value
    return f"{value:.2f} s" if value >= 0.9995 else f"{1000 * value:.3g} ms"


def command(*arguments):
    """Returns its peak memory. A child of this large process would inherit its peak, so `/proc` is asked."""
    report = "import atexit, runpy; atexit.register(lambda: print(open('/proc/self/status').read()))"
    line = [sys.executable, "-c", f"{report}; runpy.run_module('tsuzume', run_name='__main__')", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return f"{int(re.findall(rb'VmHWM:.*?([0-9]+)', done.stdout)[-1]) / 1024:.0f} MB"


def best(*arguments):
    return [min(seconds(command, *arguments) for _ in range(3))]


def until_ready(name, *flags, **options):
    server = Daemon(name, flags=flags, **options)
    try:
        return [seconds(server.start)]
    finally:
        server.stop()


def starts(lang):
    Path("sentence.txt").write_text(Speaker(0, lang).whole_sentence()["text"], "utf-8")
    Path("settings.toml").write_text(f'lang = "{lang}"')
    yield "`tsuzume condense`, one sentence", best("condense", "sentence.txt", "--ratio", 0.7)
    yield "`tsuzume serve`, until ready", until_ready(f"start-{lang}", "--lang", lang)
    yield "`tsuzume check-config`", [seconds(command, "check-config", "settings.toml")]
    yield "`tsuzume demo --fast`", [seconds(command, "demo", "--fast", "--lang", lang)]


def speeches(lang, data):
    """A talk of each length, of real sentences if there are data. Every twentieth is key, and follows a pause."""
    speaker = Speaker(1, lang)
    real = data and cycle(sentence.text for sentence in long_talk(data, lang))
    whole = (speaker.timed(next(real)) if real else speaker.whole_sentence() for _ in count())
    whole = list(takewhile(lambda utterance: utterance["end"] < 3600 * max(HOURS), whole))
    for number, utterance in enumerate(whole):
        utterance["key"] = int(number % 20 == 0)
        utterance["start"] += utterance["key"] * (utterance["end"] - utterance["start"]) / 5
    return [[utterance for utterance in whole if utterance["end"] < 3600 * hours] for hours in HOURS]


def functions(lang, talks):
    texts = [[utterance["text"] for utterance in talk] for talk in talks]
    tsuzume.index(texts[0][:5], lang), tsuzume.condense(texts[0][0], lang)
    each = ((tsuzume.condense(sentence, lang) for sentence in text) for text in texts)
    yield "`condense()`, sentence by sentence", [seconds(deque, sentences, 0) for sentences in each]
    for function in (tsuzume.summarize, tsuzume.keywords, tsuzume.index):
        yield f"`{function.__name__}()`", [seconds(function, text, lang) for text in texts]


def commands(lang, talks, files):
    peaks = []
    condense = (partial(command, "condense", file, "--format", "srt") for file in files)
    yield "`tsuzume condense`", [seconds(lambda run: peaks.append(run()), run) for run in condense]
    yield "`tsuzume condense`, peak memory", peaks
    for name, *options in (("summarize",), ("index", "--format", "html"), ("train markers", "-o", "models")):
        yield f"`tsuzume {name}`", [seconds(command, *name.split(), file, *options) for file in files]
    marked = [file.with_suffix(".marked") for file in files]
    for file, talk in zip(marked, talks, strict=True):
        file.write_text(json.dumps({"sentences": talk}))
    yield "`tsuzume evaluate index`", [seconds(command, "evaluate", "index", file, "--lang", lang) for file in marked]


def served(daemon, lang, files):
    def watch(channel):
        last = daemon.connect(f"/captions/{channel}").receive("hello")["seq"]
        line = [*TSUZUME, "watch", f"{daemon.ws}/captions/{channel}", "--since", "0", "--format", "jsonl"]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as viewer:
            deque(islice(viewer.stdout, last), 0)
            viewer.terminate()

    def get(page, channel):
        daemon.get(f"/{page}/{channel}").raise_for_status()

    names = [file.stem for file in files]
    sends = (("send", file, "--fast", "--url", f"{daemon.ws}/ingest/{file.stem}") for file in files)
    yield "`tsuzume send --fast`", [seconds(command, *send) for send in sends]
    yield "`/captions?since=0`", [seconds(daemon.history, name) for name in names]
    yield "`tsuzume watch --since 0`", [seconds(watch, name) for name in names]
    exports = (("export", name, "--state-dir", daemon.state, "--format", "srt") for name in names)
    yield "`tsuzume export`", [seconds(command, *export) for export in exports]
    daemon.say("warm", Speaker(0, lang).whole_sentence()["text"])
    get("archive", "warm"), get("story", "warm")
    for page in ("archive", "story"):
        yield f"`/{page}`", [seconds(get, page, name) for name in names]
    yield from zip_rows(sockets(daemon, lang, name) for name in names)


def zip_rows(columns):
    for row in zip(*map(list, columns), strict=True):
        yield row[0][0], [figure for _, figure in row]


def sockets(daemon, lang, channel):
    """On a channel that already holds a talk."""
    producer, viewer, operator = (daemon.connect(f"/{path}/{channel}") for path in ("ingest", "captions", "control"))
    last, speaker = viewer.receive("hello")["seq"], Speaker(2, lang)

    def round_trip(sender, message, answer):
        sender.send(message)
        while viewer.receive(answer)["seq"] <= last:
            pass

    captions = [seconds(round_trip, producer, speaker.whole_sentence(), "caption") for _ in range(100)]
    yield "`/ingest` to `/captions`, median", statistics.median(captions)
    orders = [{"type": "correct", "target": n, "text": speaker.whole_sentence()["text"]} for n in range(1, 21)]
    corrections = [seconds(round_trip, operator, order, "correction") for order in orders]
    yield "`/control` to `/captions`, median", statistics.median(corrections)
    with daemon.connect(f"/control/{channel}") as other:
        word = {"ja": "調査", "en": "energy"}[lang]
        yield "`/control`: a new mask, until `done`", seconds(partial(other.ask, type="mask", word=word))


def audio(daemon, lang):
    def recognise(channel, sound):
        with daemon.connect(f"/audio/{channel}") as producer:
            for start in range(0, len(sound), BYTES_PER_SECOND):
                producer.send(sound[start : start + BYTES_PER_SECOND])
            assert producer.ask(type="flush", id=1)["type"] == "ack"

    speaker, sound = Speaker(3, lang), b""
    while len(sound) < max(SOUND_SECONDS) * BYTES_PER_SECOND:
        sound += speech(speaker.whole_sentence()["text"], lang) + silence(0.5)
    recognise("warm", sound[: 2 * BYTES_PER_SECOND])
    times = [seconds(recognise, f"sound-{size}", sound[: size * BYTES_PER_SECOND]) for size in SOUND_SECONDS]
    yield "`/audio`: {} and {} s of sound".format(*SOUND_SECONDS), times


def reading(lang):
    sample = Path("sample")
    for samples in zip(*(readers.files(lang, hours) for hours in HOURS), strict=True):
        times = []
        for _, text in samples:
            sample.write_text(text, "utf-8")
            times.append(min(seconds(readers.ours, sample) for _ in range(2)))
        name = samples[0][0]
        others = {peer: min(seconds(job, sample) for _ in range(2)) for peer, job in readers.peers(name).items()}
        yield f"reading {name}", times, "; ".join(f"{peer} {shown(own)}" for peer, own in others.items())


def rows(lang, data, model):
    talks, files = speeches(lang, data), [Path(f"{lang}-{hours}.jsonl") for hours in HOURS]
    for file, talk in zip(files, talks, strict=True):
        file.write_text("".join(json.dumps(utterance) + "\n" for utterance in talk))
    yield from starts(lang)
    yield from functions(lang, talks)
    yield from commands(lang, talks, files)
    with Daemon(lang, flags=["--lang", lang, *(["--model", model] if model else [])]) as daemon:
        yield from served(daemon, lang, files)
        yield from audio(daemon, lang) if model else ()
    yield from reading(lang)


def fan_out():
    run = [sys.executable, "-m", "benchmarks.fanout", "--viewers", "2000", "--captions", "100"]
    output = subprocess.run(run, capture_output=True, text=True, check=True).stdout
    (_, ours), *others = re.findall(r"^(\S.{29}) *([\d.]+) ", output, re.MULTILINE)
    return "CPU for each delivery", f"{ours} µs", "; ".join(f"{name.strip()} {cost} µs" for name, cost in others)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the corpora, for timings on real sentences")
    parser.add_argument("--peer", type=Path, help="a Python that has torch and transformers, for LLMLingua-2")
    parser.add_argument("--model", help="a Whisper model, for /audio; the speech is synthesised as in the tests")
    options = parser.parse_args()
    data = options.data and options.data.absolute()

    def row(lang, name, figures, beside=""):
        small, large = (*map(shown, figures), "")[:2]
        print(f"| {name} | {lang} | {small} | {large} | {beside} |", flush=True)

    print("| Interface | Language | Usual | Ten times | Peers |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        row("", "`tsuzume --help`", best("--help"))
        no_broker = f"mqtt://127.0.0.1:{free_port()}"
        row("", "`tsuzume relay`, until ready", until_ready("relay", "--broker", no_broker, command="relay"))
        for lang in LANGUAGES:
            for cells in rows(lang, data, options.model):
                row(lang, *cells)
    for name, figure, beside in (fan_out(), *(condensing.rows(data, options.peer) if data else ())):
        row("", name, [figure], beside)


if __name__ == "__main__":
    main()
