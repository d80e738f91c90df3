"""Recognises the speech in an audio or video file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import Progress

from tsuzume.errors import InputError
from tsuzume.messages import Utterance
from tsuzume.speech import media
from tsuzume.speech.listener import Listener
from tsuzume.speech.settings import BYTES_PER_SECOND, LONGEST_BITE, SpeechSettings
from tsuzume.speech.voice import FRAME_SECONDS, VoiceDetector
from tsuzume.speech.whisper import Whisper

_VOICE_TO_JUDGE = 20  # seconds
_SURELY_ANOTHER_LANGUAGE = 0.8


@dataclass(frozen=True)
class Transcription:
    lang: str
    # Settled words in fragments, recognised as they are asked for.
    utterances: Iterator[Utterance]


def transcribe(
    path: Path,
    lang: str | None = None,
    settings: SpeechSettings | None = None,
    terms: Sequence[str] = (),
    languages: Collection[str] = ("ja", "en"),
) -> Transcription:
    """With no `lang`, the first speech decides among `languages`."""
    seconds = media.duration(path)
    whisper = Whisper(settings or SpeechSettings())
    lang = lang or _language(whisper, path, languages)
    listener = Listener(whisper, lang)
    listener.bias(terms)
    return Transcription(lang, (each for each in _recognise(listener, path, seconds) if each.final))


def _recognise(listener: Listener, path: Path, seconds: float | None) -> Iterator[Utterance]:
    console = Console(stderr=True)
    # Results that are piped elsewhere must not be drawn into the bar's terminal.
    redirect = Console().is_terminal
    with Progress(console=console, transient=True, disable=not console.is_terminal, redirect_stdout=redirect) as bar:
        task = bar.add_task("Recognising", total=seconds)
        for bite in _bites(path):
            yield from listener.hear(bite)
            bar.advance(task, len(bite) / BYTES_PER_SECOND)
        yield from listener.hear(b"", flush=True)


def _language(whisper: Whisper, path: Path, languages: Collection[str]) -> str:
    detector = VoiceDetector()
    voiced = (frame.samples for bite in _bites(path) for frame in detector.frames(bite) if frame.convincing)
    frames = list(islice(voiced, round(_VOICE_TO_JUDGE / FRAME_SECONDS)))
    if not frames:
        return next(iter(languages))
    chances = whisper.languages(np.concatenate(frames))
    likeliest = max(chances, key=chances.__getitem__)
    if likeliest not in languages and chances[likeliest] > _SURELY_ANOTHER_LANGUAGE:
        raise InputError(f"{path} sounds like '{likeliest}'; if it is {' or '.join(languages)}, say so with --lang")
    return max(languages, key=lambda lang: chances.get(lang, 0.0))


def _bites(path: Path) -> Iterator[bytes]:
    chunks = media.read_pcm(path)
    while bite := b"".join(islice(chunks, LONGEST_BITE * BYTES_PER_SECOND // media.CHUNK_BYTES)):
        yield bite
