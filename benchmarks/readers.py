"""Time and memory of the readers on one and ten hours of generated speech, beside general parsers of the same files."""

import json
import tempfile
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from tsuzume.decoding import Decoder
from tsuzume.reading import read_transcript

SENTENCES = {
    "en": ["The", "council", "said", "it", "would", "not", "raise", "the", "tax", "this", "year."],
    "ja": ["市議会", "は", "今年", "は", "税金", "を", "引き上げ", "ない", "と", "発表", "しました。"],
}
SECONDS = 4  # a sentence
Word = tuple[str, float, float]
DOCUMENTS = ("whisper", "deepgram", "aws", "google", "azure", "speechmatics", "assemblyai", "amivoice")
PEERS: dict[str, dict[str, Callable[[Path], object]]] = {
    "srt": {
        "pysubs2": lambda path: [event.plaintext for event in import_module("pysubs2").load(str(path))],
        "srt": lambda path: list(import_module("srt").parse(path.read_text("utf-8"))),
    },
    "vtt": {
        "pysubs2": lambda path: [event.plaintext for event in import_module("pysubs2").load(str(path))],
        "webvtt": lambda path: [cue.text for cue in import_module("webvtt").read(str(path))],
    },
    **{
        name: {"json": lambda path: deque(map(json.loads, path.read_text("utf-8").splitlines()), 0)}
        for name in ("tsuzume", "whisperlive", "whisperlivekit")
    },
    **{name: {"json": lambda path: json.loads(path.read_bytes())} for name in DOCUMENTS},
}


def stamp(seconds: float, mark: str) -> str:
    return time.strftime("%H:%M:%S", time.gmtime(seconds)) + f"{mark}{round(seconds % 1 * 1000):03}"


def timed(words: list[Word], confidence: str = "confidence") -> list[dict[str, object]]:
    return [{"word": word, "start": start, "end": end, confidence: 0.93} for word, start, end in words]


def files(lang: str, hours: int) -> Iterator[tuple[str, str]]:
    space = " " if lang == "en" else ""
    text = space.join(SENTENCES[lang])
    talk = [
        [(word, round(at + n * 0.3, 2), round(at + n * 0.3 + 0.3, 2)) for n, word in enumerate(SENTENCES[lang])]
        for at in range(0, hours * 3600, SECONDS)
    ]
    words = [word for sentence in talk for word in sentence]
    whole = space.join([text] * len(talk))
    dump = partial(json.dumps, ensure_ascii=False)
    yield "text", f"{text}\n" * len(talk)
    for name, head, mark in (("srt", "", ","), ("vtt", "WEBVTT\n\n", ".")):
        cues = (f"{n}\n{stamp(s[0][1], mark)} --> {stamp(s[-1][2], mark)}\n{text}\n\n" for n, s in enumerate(talk, 1))
        yield name, head + "".join(cues)
    yield "ctm", "".join(f"talk 1 {start:.2f} 0.30 {word} 0.93\n" for word, start, _ in words)
    yield "tsuzume", "".join(dump({"text": text, "words": timed(sentence)}) + "\n" for sentence in talk)
    yield "vosk", "".join(dump({"result": timed(s, "conf"), "text": text}, indent=2) + "\n" for s in talk)
    segments = [{"text": text, "start": s[0][1], "end": s[-1][2], "words": timed(s, "probability")} for s in talk]
    yield "whisper", dump({"text": whole, "segments": segments})
    yield (
        "deepgram",
        dump({"results": {"channels": [{"alternatives": [{"transcript": whole, "words": timed(words)}]}]}}),
    )
    items = [
        {"start_time": str(start), "end_time": str(end), "alternatives": [{"confidence": "0.93", "content": word}]}
        for word, start, end in words
    ]
    yield "aws", dump({"results": {"transcripts": [{"transcript": whole}], "items": items}})

    def sentences(key: str, word: Callable[[str, float, float], object], texts: str) -> list[dict[str, object]]:
        return [{texts: text, "confidence": 0.93, key: [word(*own) for own in sentence]} for sentence in talk]

    heard = sentences("words", lambda w, s, e: {"word": w, "startTime": f"{s}s", "endTime": f"{e}s"}, "transcript")
    yield "google", dump({"results": [{"alternatives": [best]} for best in heard]})
    heard = sentences("words", lambda w, s, _: {"word": w, "offsetInTicks": s * 1e7, "durationInTicks": 3e6}, "display")
    yield "azure", dump({"recognizedPhrases": [{"nBest": [best]} for best in heard]})
    heard = sentences("tokens", lambda w, s, e: {"written": w, "starttime": s * 1000, "endtime": e * 1000}, "text")
    yield "amivoice", dump({"segments": [{"results": [best]} for best in heard], "code": ""})
    items = [
        {"start_time": s, "end_time": e, "alternatives": [{"content": w, "confidence": 0.93}]} for w, s, e in words
    ]
    yield "speechmatics", dump({"format": "2.9", "results": items})
    items = [{"text": w, "start": round(s * 1000), "end": round(e * 1000), "confidence": 0.93} for w, s, e in words]
    yield "assemblyai", dump({"audio_duration": 3600 * hours, "text": whole, "words": items})
    # These two servers send their last few lines again with every update.
    lines = [{"text": text, "start": s[0][1], "end": s[-1][2], "completed": True} for s in talk]
    windows = [lines[max(0, last - 3) : last + 1] for last in range(len(lines))]
    yield "whisperlive", "".join(dump({"uid": "u", "segments": window}) + "\n" for window in windows)
    windows = [[{key: line[key] for key in ("text", "start", "end")} for line in window] for window in windows]
    yield "whisperlivekit", "".join(dump({"lines": window, "buffer_transcription": ""}) + "\n" for window in windows)


def ours(path: Path) -> None:
    deque(read_transcript(path).events, 0)


def peers(name: str) -> dict[str, Callable[[Path], object]]:
    return {peer: job for peer, job in PEERS.get(name, {}).items() if find_spec(peer)}


def milliseconds(job: Callable[[], object]) -> float:
    best = float("inf")
    for _ in range(3):
        began = time.process_time()
        job()
        best = min(best, time.process_time() - began)
    return best * 1000


def peak_megabytes(job: Callable[[], object]) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    print("| Format | Language | 1 h, ms | 10 h, ms | 10 h file, MB | 10 h peak, MB | Others on 10 h, ms |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short"), Path(folder, "long")
        for lang in SENTENCES:
            for (name, hour), (_, day) in zip(files(lang, 1), files(lang, 10), strict=True):
                short.write_text(hour, "utf-8")
                long.write_text(day, "utf-8")
                transcript = read_transcript(short)
                assert (transcript.format, len([*transcript.utterances()])) == (name, 3600 // SECONDS), name
                figures = [milliseconds(partial(ours, path)) for path in (short, long)]
                figures += [long.stat().st_size / 1e6, peak_megabytes(partial(ours, long))]
                others = ", ".join(
                    f"{peer} {milliseconds(partial(job, long)):.0f}" for peer, job in peers(name).items()
                )
                print("|", " | ".join([name, lang, *(f"{figure:.1f}" for figure in figures), others]), "|", flush=True)
    frame, decoder = dict(files("en", 1))["tsuzume"].partition("\n")[0], Decoder()
    each = milliseconds(lambda: [decoder.decode(frame) for _ in range(1000)])
    print(f"\nOne native frame of {len(SENTENCES['en'])} timed words is decoded and validated in {each:.0f} µs.")


if __name__ == "__main__":
    main()
