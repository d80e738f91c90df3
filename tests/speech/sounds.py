"""Synthesised sound, as 16 kHz PCM."""

import subprocess
import tempfile
import wave
from functools import cache
from pathlib import Path

import numpy as np

from tsuzume.speech.media import read_pcm
from tsuzume.speech.settings import SAMPLE_RATE, SpeechSettings

TINY = SpeechSettings("openai/whisper-tiny", threads=1)


def write_wave(path, pcm, rate=SAMPLE_RATE, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes(pcm)
    return path


@cache
def speech(text, lang="en"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        if lang == "ja":
            import pyopenjtalk

            samples, rate = pyopenjtalk.tts(text, use_vanilla=True)
            write_wave(path, _pcm(samples / 32768), rate)
        else:
            subprocess.run(
                ["espeak-ng", "-v", "en-us" if lang == "en" else lang, "-s", "150", "-w", path, text], check=True
            )
        return b"".join(read_pcm(path))


def silence(seconds):
    return bytes(2 * round(seconds * SAMPLE_RATE))


def room_noise(seconds):
    """Ventilation, mains hum and a knock every few seconds."""
    random = np.random.default_rng(0)
    time = np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    air = np.convolve(random.normal(size=len(time)), np.hanning(16), "same")
    knocks = random.normal(size=len(time)) * np.exp(-40 * (time % 3.7))
    return _pcm(0.01 * air + 0.02 * np.sin(2 * np.pi * 50 * time) + 0.2 * knocks)


def music(seconds):
    """A tune with vibrato, in the range of a voice, over a bass and a drum."""
    random = np.random.default_rng(0)
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    beats = []
    for step in random.choice([0, 2, 4, 7, 9, 12], 2 * seconds):
        phase = 2 * np.pi * 220 * 2 ** (step / 12) * (time + 0.0004 * np.sin(2 * np.pi * 5 * time))
        tune = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 7)) * np.exp(-3 * time)
        beats.append(0.2 * tune + 0.1 * np.sin(phase / 4) + 0.1 * random.normal(size=len(time)) * np.exp(-30 * time))
    return _pcm(np.concatenate(beats))


def _pcm(samples):
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def bulletin():
    """A sentence that even the tiny model gets right."""
    return speech("The weather will be cold in the north of the country tomorrow.")
