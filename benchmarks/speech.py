"""Plays speech at real-time pace to the daemon and to WhisperLiveKit in turn, and compares them.

python -m benchmarks.speech DATA --peer PEER_ENV/bin/whisperlivekit-server
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from websockets.asyncio.client import connect

from benchmarks import speech_clips as clips
from tsuzume.speech import models
from tsuzume.speech.media import CHUNK_BYTES
from tsuzume.speech.settings import BYTES_PER_SECOND, SAMPLE_RATE

WARM_UP_BYTES = 4 * BYTES_PER_SECOND


def family(pid: int) -> list[Path]:
    folder = Path(f"/proc/{pid}")
    children = [int(child) for task in folder.glob("task/*/children") for child in task.read_text().split()]
    return [folder, *(descendant for child in children for descendant in family(child))]


def cpu_seconds(pid: int) -> float:
    fields = [(folder / "stat").read_text().rpartition(")")[2].split() for folder in family(pid)]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, field: str = "VmHWM") -> float:
    return sum(int((each / "status").read_text().partition(f"{field}:")[2].split()[0]) for each in family(pid)) / 1024


@contextmanager
def server(command: list[str]) -> Iterator[tuple[int, str]]:
    """Start a server on a free port; yield its process id and address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], stdout=log, stderr=log)
        try:
            while True:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                if process.poll() is not None:
                    log.seek(0)
                    sys.exit(log.read())
                time.sleep(0.2)
            yield process.pid, f"ws://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.wait()


def daemon_command(lang: str, model: str, scratch: str) -> list[str]:
    return [sys.executable, "-m", "tsuzume", "serve", "--lang", lang, "--model", model, "--state-dir", scratch]


def peer_command(program: Path, clip: clips.Clip, model: str, scratch: str) -> list[str]:
    with wave.open(f"{scratch}/warm.wav", "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(clip.pcm[:WARM_UP_BYTES])
    size = model.rpartition("-")[2]
    ask = f"from whisperlivekit.whisper import _ALIGNMENT_HEADS as heads; print(heads['{size}'].decode())"
    heads = subprocess.check_output([program.with_name("python"), "-c", ask], text=True).strip()
    return [
        *(str(program), "--pcm-input", "--lan", clip.lang, "--backend", "faster-whisper", "--model", size),
        *("--warmup-file", f"{scratch}/warm.wav", "--custom-alignment-heads", heads),
        *("--encoder-model-path", str(models.locate(model))),
        *("--decoder-model-path", snapshot_download(model, allow_patterns=["*.json", "model.safetensors"])),
    ]


async def play(url: str, pcm: bytes, lang: str, ours: bool) -> clips.Timed:
    """Return the settled transcript, with the time at which each unit of it last changed."""
    async with connect(url, max_size=None) as connection:
        began = time.monotonic()

        async def send() -> None:
            for start in range(0, len(pcm), CHUNK_BYTES):
                await asyncio.sleep(began + (start + CHUNK_BYTES) / BYTES_PER_SECOND - time.monotonic())
                await connection.send(pcm[start : start + CHUNK_BYTES])
            await connection.send('{"type":"flush","id":1}' if ours else b"")

        sender = asyncio.create_task(send())
        text = ""
        settled: clips.Timed = []
        async for frame in connection:
            message = json.loads(frame)
            if message.get("type") in ("ack", "ready_to_stop"):
                break
            if message.get("type") == "heard" and message["utterance"].get("final", True):
                text += " " + message["utterance"]["text"]
            elif "lines" in message:
                text = " ".join(line["text"] or "" for line in message["lines"])
            now = time.monotonic() - began
            settled = [
                settled[index] if index < len(settled) and settled[index][0] == unit else (unit, now)
                for index, unit in enumerate(clips.units(text, lang))
            ]
        await sender
        return settled


def measure(name: str, command: list[str], clip: clips.Clip, spoken: clips.Timed) -> clips.Timed:
    ours = name == "tsuzume"
    with server(command) as (pid, address):
        url = f"{address}/audio/{{}}?lang={clip.lang}&echo=1" if ours else f"{address}/asr"
        asyncio.run(play(url.format("warm"), clip.pcm[:WARM_UP_BYTES], clip.lang, ours))
        before = cpu_seconds(pid)
        settled = asyncio.run(play(url.format("timed"), clip.pcm, clip.lang, ours))
        cpu, peak = (cpu_seconds(pid) - before) / clip.seconds, megabytes(pid)
    median, late = np.percentile(clips.delays(spoken, settled), [50, 90])
    error = clips.error_rate(clip, settled)
    print(f"  {name:15} error {error:.1%}  delay {median:.2f} s (90%: {late:.2f})  CPU {cpu:.2f}  peak {peak:.0f} MB")
    return settled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", type=Path, help="whisperlivekit-server, in an environment of its own")
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--lang", nargs="+", default=["ja", "en"])
    parser.add_argument("--seconds", type=float, default=80)
    arguments = parser.parse_args()
    for lang in arguments.lang:
        clip = clips.load(arguments.data, lang, arguments.seconds)
        spoken = clips.offline(clip, arguments.model)
        print(f"{lang}, {clip.seconds:.0f} s, {arguments.model}\n  offline error {clips.error_rate(clip, spoken):.1%}")
        with tempfile.TemporaryDirectory() as scratch:
            ours = measure("tsuzume", daemon_command(lang, arguments.model, scratch), clip, spoken)
            if arguments.peer:
                command = peer_command(arguments.peer, clip, arguments.model, scratch)
                theirs = measure("WhisperLiveKit", command, clip, spoken)
                print(f"  tsuzume's error less WhisperLiveKit's: {clips.compare(clip, ours, theirs)}")


if __name__ == "__main__":
    main()
