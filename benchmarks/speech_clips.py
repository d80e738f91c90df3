"""The recordings that the speech benchmarks play, and how a transcript of one is scored."""

import json
import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from tsuzume.speech import models
from tsuzume.speech.media import read_pcm
from tsuzume.speech.settings import BYTES_PER_SECOND

# Each word or character of a transcript, with a time.
Timed = list[tuple[str, float]]


@dataclass(frozen=True)
class Clip:
    lang: str
    pcm: bytes
    text: str

    @property
    def seconds(self) -> float:
        return len(self.pcm) / BYTES_PER_SECOND


def load(data: Path, lang: str, seconds: float, tuning: bool = False) -> Clip:
    """Join recordings into about `seconds`. The first half of each set is for tuning, the second for reporting."""
    folder = data / lang / "audio"
    listing = folder / ("commonvoice.jsonl" if lang == "ja" else "transcripts.jsonl")
    records = [json.loads(line) for line in listing.read_text("utf-8").splitlines()]
    records = records[: len(records) // 2] if tuning else records[len(records) // 2 :]
    pcm, texts = b"", []
    for number, record in enumerate(records, 1):
        if lang == "ja":
            if len(pcm) < seconds * BYTES_PER_SECOND:
                pcm += b"".join(read_pcm(folder / record["audio"]))
                texts.append(record["text"])
        else:
            share = seconds * number / len(records) - len(pcm) / BYTES_PER_SECOND
            last = min(record["utterances"], key=lambda utterance: abs(utterance["end"] - share))
            pcm += b"".join(read_pcm(folder / record["file"]))[: 2 * round(last["end"] * BYTES_PER_SECOND / 2)]
            texts += [utterance["text"] for utterance in record["utterances"] if utterance["end"] <= last["end"]]
    return Clip(lang, pcm, " ".join(texts))


def units(text: str, lang: str) -> list[str]:
    """Characters for Japanese and words for English, without punctuation or case."""
    return re.findall(r"\w" if lang == "ja" else r"[\w']+", unicodedata.normalize("NFKC", text).lower())


def _mistakes(clip: Clip, heard: Timed) -> list[int]:
    """The edit distance, shared out among the units of the true text."""
    truth = units(clip.text, clip.lang)
    table = [list(range(len(heard) + 1))]
    for true in truth:
        above, costs = table[-1], [table[-1][0] + 1]
        for index, (unit, _) in enumerate(heard):
            costs.append(min(above[index] + (unit != true), above[index + 1] + 1, costs[-1] + 1))
        table.append(costs)
    mistakes, row, column = [0] * len(truth), len(truth), len(heard)
    while row or column:
        before = [(row - 1, column - 1), (row - 1, column), (row, column - 1)]
        cost, *cell = min((table[r][c], r, c) for r, c in before if min(r, c) >= 0)
        mistakes[max(row - 1, 0)] += table[row][column] - cost
        row, column = cell
    return mistakes


def error_rate(clip: Clip, heard: Timed) -> float:
    return float(np.mean(_mistakes(clip, heard)))


def compare(clip: Clip, heard: Timed, other: Timed) -> str:
    """The difference in error, with a 95% margin. Errors come in runs, so stretches of text are the samples."""
    differences = np.subtract(_mistakes(clip, heard), _mistakes(clip, other))
    stretches = np.add.reduceat(differences, range(0, len(differences), 25))
    margin = 2 * stretches.std(ddof=1) * np.sqrt(len(stretches)) / len(differences)
    return f"{100 * differences.mean():+.1f} ± {100 * margin:.1f} points"


def offline(clip: Clip, model: str) -> Timed:
    """faster-whisper with its defaults on the whole recording, with the time at which each word ended."""
    whisper = WhisperModel(str(models.locate(model)), "cpu", compute_type="int8", cpu_threads=1)
    samples = np.frombuffer(clip.pcm, "<i2").astype(np.float32) / 32768
    segments, _ = whisper.transcribe(samples, clip.lang, word_timestamps=True)
    return [(unit, word.end) for each in segments for word in each.words for unit in units(word.word, clip.lang)]


def delays(spoken: Timed, settled: Timed) -> list[float]:
    """From the end of a word to its settling, for the words that both transcripts have."""
    matcher = SequenceMatcher(None, [unit for unit, _ in spoken], [unit for unit, _ in settled], autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size > 1]
    return [settled[b + step][1] - spoken[a + step][1] for a, b, size in blocks for step in range(size)]
