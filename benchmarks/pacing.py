"""Measures the live pipeline: reading rate, lag, waits, probes heard in fragments, and time taken.

Usage: python benchmarks/pacing.py DATA [pace] [wait] [probes] [speed] [--hours H] [--probes FILE]
"""

import argparse
import random
import re
import statistics
import time
from collections.abc import Iterator
from itertools import cycle, islice, pairwise, product
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from tsuzume.corpora import records
from tsuzume.languages.pack import load_language
from tsuzume.live.channel import Channel
from tsuzume.live.settings import Level, Settings
from tsuzume.messages import Caption, RecognisedWord, Utterance

FAST = {"ja": 7.5, "en": 220 / 60}
FEEDS = ("segments", "fragments", "bare fragments")
FRAGMENT = 0.8  # seconds
LINGER = 1.5  # for which the overlay leaves the last cue up if nothing replaces it
OWN_PROBES = Path(__file__).parents[1] / "daemon/tsuzume/training/labels/probes.jsonl"
# A child's `ru_maxrss` starts from its parent's, so the command reports its own peak.
MEASURED = """
import atexit, time
from tsuzume.cli.app import main
atexit.register(lambda: print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main()
"""


def bare(text: str, lang: str) -> str:
    """As a recogniser without punctuation would write it."""
    if lang == "ja":
        return re.sub(r"[、。，！？!?「」『』（）…\s]", "", text)
    return " ".join(word.text.lower() for word in load_language(lang).words(text))


def pieces(text: str, lang: str) -> list[str]:
    """The words, each with its punctuation."""
    return [(word.before + word.text + word.after).strip() for word in load_language(lang).words(text)]


def recordings(data: Path, lang: str) -> Iterator[list[Utterance]]:
    """Annotated segments. AMI times every word; Koniwa's are spread evenly over their segment."""
    if lang == "ja":
        for talk in islice(records(data / "ja/spoken/koniwa.jsonl.xz"), 2):
            yield [_spread(part["verbatim"], part["start"], part["end"]) for part in talk["segments"]]
        return
    meetings = (meeting for meeting in records(data / "en/keysent/ami.jsonl.xz") if meeting["split"] == "test")
    for meeting in islice(meetings, 6):
        segments = []
        for act in meeting["sentences"]:
            written = act["text"].split()
            if len(written) != len(act["words"]):
                written = [word for word, _, _ in act["words"]]
            words = [RecognisedWord(text, *word[1:]) for text, word in zip(written, act["words"], strict=True)]
            if words:
                segments.append(_utterance(words, lang, act["speaker"]))
        yield segments


def _spread(text: str, start: float, end: float) -> Utterance:
    words = pieces(text, "ja") or [text]
    edges = np.interp(np.cumsum([0, *map(len, words)]), (0, sum(map(len, words))), (start, end)).tolist()
    return _utterance([RecognisedWord(word, *span) for word, span in zip(words, pairwise(edges), strict=True)], "ja")


def _utterance(words: list[RecognisedWord], lang: str, speaker: str | None = None) -> Utterance:
    text = load_language(lang).join(word.word for word in words)
    return Utterance(text, start=words[0].start, end=words[-1].end, speaker=speaker, words=words)


def feed(segments: list[Utterance], lang: str, kind: str, scale: float = 1.0, shift: float = 0.0) -> list[Utterance]:
    """The finals that a recogniser would send, in the order in which they end."""
    finals = []
    for segment in segments:
        run: list[RecognisedWord] = []
        for word in segment.words:
            text = bare(word.word, lang) if kind.startswith("bare") else word.word
            run.append(replace(word, word=text, start=word.start * scale + shift, end=word.end * scale + shift))
            if word is segment.words[-1] or (kind != "segments" and run[-1].end - run[0].start >= FRAGMENT):
                finals.append(_utterance(run, lang, segment.speaker))
                run = []
    return sorted(finals, key=lambda final: final.end)


def fast_speech(data: Path, lang: str, kind: str, hours: float, silences: bool = False) -> Iterator[Utterance]:
    """Each recording's clock is scaled until it averages the fast rate while anyone speaks, or even with `silences`."""
    reached = 0.0
    for segments in cycle(list(recordings(data, lang))):
        first, last = segments[0].start, max(segment.end for segment in segments)
        ordered = sorted((segment.start, segment.end) for segment in segments)
        ends = np.maximum.accumulate([end for _, end in ordered])
        silent = sum(max(0.0, start - end) for (start, _), end in zip(ordered[1:], ends.tolist(), strict=False))
        seconds = last - first - (0.0 if silences else silent)
        scale = sum(load_language(lang).length(segment.text) for segment in segments) / FAST[lang] / seconds
        for final in feed(segments, lang, kind, scale, reached - first * scale):
            if final.end > hours * 3600:
                return
            yield final
        reached += (last - first) * scale


def captions_of(finals: list[Utterance], lang: str, give: float = Level.give) -> list[Caption]:
    channel = Channel(Settings(lang, {"standard": Level(give=give)}))
    channel.narrow("standard")
    steps = [*(channel.hear(final, 0.0) for final in finals), channel.flush(0.0)]
    return [event.at("standard") for step in steps for event in step.events]


def pace_figures(finals: list[Utterance], captions: list[Caption], lang: str) -> str:
    length = load_language(lang).length
    shown = [caption for caption in captions if caption.cues]
    kept = sum(length(caption.text) for caption in shown)
    rate = kept / sum(cue.end - cue.start for caption in shown for cue in caption.cues)
    lags = np.array([caption.cues[0].start - caption.end for caption in shown])
    lingering = sum(
        min(new.cues[0].start, old.cues[-1].end + LINGER) - old.cues[0].start for old, new in pairwise(shown)
    )
    rates = (f"{value:.1f}" if lang == "ja" else f"{60 * value:.0f}" for value in (rate, kept / lingering))
    quarters = " ".join(f"{quarter.mean():.1f}" for quarter in np.array_split(lags, 4))
    return (
        f"{' | '.join(rates)} | {np.mean(lags <= 2.001):.1%} | {np.percentile(lags, 95):.1f} s | {quarters}"
        f" | {np.mean(list(word_waits(finals, captions, lang))):.1f} s"
        f" | {kept / sum(length(caption.verbatim) for caption in captions):.2f}"
        f" | {sum(bool(caption.text) for caption in captions) - len(shown)} |"
    )


def pace(data: Path, hours: float) -> None:
    print(
        "| | Feed | Case | Rate | Until replaced | Within 2 s | p95 lag | Mean lag by quarter | Wait | Kept | Skipped |"
    )
    cases = {"default": (Level.give, False), "`give = 1`": (1, False), "silences counted": (Level.give, True)}
    for lang, kind, case in product(FAST, FEEDS, cases):
        if case == "default" or not kind.startswith("bare"):
            give, silences = cases[case]
            finals = list(fast_speech(data, lang, kind, hours, silences))
            print(f"| {lang} | {kind} | {case} | {pace_figures(finals, captions_of(finals, lang, give), lang)}")


def word_waits(finals: list[Utterance], captions: list[Caption], lang: str) -> Iterator[float]:
    """For every word spoken, from its end to the start of the cue that covers its place in the caption."""
    length = load_language(lang).length
    letters: dict[str | None, list[float | None]] = {}  # a word's last letter has its time
    for final in finals:
        for word in final.words:
            if count := sum(map(str.isalnum, word.word)):
                letters.setdefault(final.speaker, []).extend([None] * (count - 1) + [word.end])
    queues = {speaker: iter(queue) for speaker, queue in letters.items()}
    for caption in captions:
        spoken = islice(queues[caption.speaker], sum(map(str.isalnum, caption.verbatim)))
        own = [end for end in spoken if end is not None]
        sizes = np.cumsum([length(" ".join(cue.lines)) for cue in caption.cues])
        for k, end in enumerate(own if caption.cues else []):
            yield caption.cues[int(np.searchsorted(sizes, sizes[-1] * (k + 0.5) / len(own)))].start - end


def wait(data: Path) -> None:
    print("| | Feed | Mean wait | p95 |")
    for lang in FAST:
        talks = list(recordings(data, lang))
        for kind in FEEDS:
            feeds = [feed(segments, lang, kind) for segments in talks]
            waits = [seconds for finals in feeds for seconds in word_waits(finals, captions_of(finals, lang), lang)]
            print(f"| {lang} | {kind} | {np.mean(waits):.2f} s | {np.percentile(waits, 95):.1f} s |")


def probe_finals(probe: dict, chance: random.Random) -> list[Utterance]:
    """Unpunctuated pieces of one to four words, with a pause of 0.3 to 2 s before whatever a rule says must stay."""
    lang = probe["lang"]
    language, text = load_language(lang), bare(probe["text"], lang)
    pauses = {match.start() for rule in probe["rules"] for match in re.finditer(_pattern(rule["then"], lang), text)}
    starts, cuts, k = [word.start for word in language.words(text)], {0, len(text)} | pauses, 0
    while (k := k + chance.randint(1, 4)) < len(starts):
        cuts.add(starts[k])
    finals, reached = [], 0.0
    for start, stop in pairwise(sorted(cuts)):
        begin = reached + (chance.uniform(0.3, 2.0) if start in pauses else 0.0)
        reached = begin + language.length(text[start:stop]) / language.breaks.speaking_rate
        finals.append(Utterance(text[start:stop].strip(), start=begin, end=reached, ratio=probe["ratio"]))
    return finals


def _pattern(phrase: str, lang: str) -> str:
    return re.escape(bare(phrase, lang)) if lang == "ja" else rf"(?<![\w']){re.escape(bare(phrase, lang))}(?![\w'])"


def in_real_time(finals: list[Utterance], lang: str, ratio: bool = True) -> list[Caption]:
    """Each final arrives as it ends, and the channel's timer fires whenever it is due."""
    channel, steps = Channel(Settings(lang)), []
    for final in [*finals, None]:
        while channel.deadline is not None and (final is None or channel.deadline < final.end):
            steps.append(channel.tick(channel.deadline))
        if final:
            steps.append(channel.hear(final if ratio else replace(final, ratio=None), final.end))
    return [event.at("standard") for step in steps for event in step.events]


def judge(probe: dict, texts: list[str]) -> tuple[bool, bool, bool]:
    """Whether the captions together are at fault, whether any one alone is, and whether the point is lost."""
    lang = probe["lang"]

    def has(text: str, phrase: str) -> bool:
        return re.search(_pattern(phrase, lang), bare(text, lang)) is not None

    def breaks(text: str) -> bool:
        unqualified = any(has(text, rule["if"]) and not has(text, rule["then"]) for rule in probe["rules"])
        return unqualified or any(has(text, filler) for filler in probe["drop"])

    whole = load_language(lang).join(texts)
    lost = any(has(probe["good"], rule["if"]) and not has(whole, rule["if"]) for rule in probe["rules"])
    return breaks(whole), any(map(breaks, texts)), lost


def probes(path: Path) -> None:
    print("| | Path | Cases | Broken | Broken within one caption | Point lost | Length over budget |")
    for lang in FAST:
        own = [probe | {"ratio": ratio} for probe in records(path) if probe["lang"] == lang for ratio in (0.5, 0.7)]
        chance = random.Random(0)
        length, heard = load_language(lang).length, [probe_finals(probe, chance) for probe in own]
        paths = {
            "whole, punctuated": [
                in_real_time([Utterance(p["text"], start=0, end=6, ratio=p["ratio"])], lang) for p in own
            ],
            "fragments": [in_real_time(finals, lang) for finals in heard],
            "fragments, paced": [in_real_time(finals, lang, ratio=False) for finals in heard],
        }
        budgets = np.array([length(probe["text"]) * probe["ratio"] for probe in own])
        for name, results in paths.items():
            texts = [[caption.text for caption in captions] for captions in results]
            shares = " | ".join(f"{share:.1%}" for share in np.mean(list(map(judge, own, texts)), axis=0))
            over = np.mean([length(" ".join(captions)) for captions in texts] / budgets)
            print(f"| {lang} | {name} | {len(own)} | {shares} | {over:.2f} |")


def speed(data: Path) -> None:
    print("| | Feed | A final that completes a caption: median, p99 | Any other final: median |")
    for lang in FAST:
        for kind in FEEDS:
            channel, times = Channel(Settings(lang)), {True: [], False: []}
            for final in list(fast_speech(data, lang, kind, 0.25)):
                began = time.thread_time()
                step = channel.hear(final, 0.0)
                times[bool(step.events)].append(1000 * (time.thread_time() - began))
            median, slow = np.percentile(times[True], (50, 99))
            print(f"| {lang} | {kind} | {median:.2f} ms, {slow:.2f} ms | {statistics.median(times[False]):.2f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("parts", nargs="*", default=["pace", "wait", "probes", "speed"])
    parser.add_argument("--hours", type=float, default=2.0)
    parser.add_argument("--probes", type=Path, default=OWN_PROBES)
    arguments = parser.parse_args()
    parts = {
        "pace": lambda: pace(arguments.data, arguments.hours),
        "wait": lambda: wait(arguments.data),
        "probes": lambda: probes(arguments.probes),
        "speed": lambda: speed(arguments.data),
    }
    for part in arguments.parts:
        parts[part]()
        print()


if __name__ == "__main__":
    main()
