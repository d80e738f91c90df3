"""Sends an hour of speech down one connection, and watches delay and memory.

Each quarter of an hour is sent as fast as the daemon takes it. Around each, the same 20 s are played in real time.

python -m benchmarks.speech_hour DATA
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

from websockets.asyncio.client import ClientConnection, connect

from benchmarks import speech_clips as clips
from benchmarks.speech import daemon_command, megabytes, server
from tsuzume.speech.media import CHUNK_BYTES
from tsuzume.speech.settings import BYTES_PER_SECOND

QUARTER_BYTES = 15 * 60 * BYTES_PER_SECOND
PROBE_BYTES = 20 * BYTES_PER_SECOND


async def play(connection: ClientConnection, pcm: bytes, position: float, paced: bool) -> list[float]:
    """Return the delay of each settled word. `position` is how many seconds were sent before."""
    began = time.monotonic()

    async def send() -> None:
        for start in range(0, len(pcm), CHUNK_BYTES):
            await asyncio.sleep(began + (start + CHUNK_BYTES) / BYTES_PER_SECOND - time.monotonic() if paced else 0)
            await connection.send(pcm[start : start + CHUNK_BYTES])
        await connection.send('{"type":"flush","id":1}')

    sender, delays = asyncio.create_task(send()), []
    while (message := json.loads(await connection.recv()))["type"] != "ack":
        assert message["type"] == "heard", message
        if message["utterance"].get("final", True):
            now = position + time.monotonic() - began
            delays += [now - word["end"] for word in message["utterance"].get("words", [])]
    await sender
    return delays


async def watch(pid: int, address: str, clip: clips.Clip) -> None:
    quarter = (clip.pcm * (1 + QUARTER_BYTES // len(clip.pcm)))[:QUARTER_BYTES]
    async with connect(f"{address}/audio/hour?lang={clip.lang}&echo=1", ping_interval=None) as connection:
        position = 0.0
        for pcm in [clip.pcm[: PROBE_BYTES // 4], *[quarter] * 4]:
            words = len(await play(connection, pcm, position, paced=False))
            position += len(pcm) / BYTES_PER_SECOND
            delay = statistics.median(await play(connection, clip.pcm[:PROBE_BYTES], position, paced=True))
            position += PROBE_BYTES / BYTES_PER_SECOND
            memory = f"{megabytes(pid, 'VmRSS'):.0f} MB (peak {megabytes(pid):.0f})"
            print(f"{position / 60:3.0f} min  {words} words  delay {delay:.2f} s  {memory}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--lang", default="ja")
    arguments = parser.parse_args()
    clip = clips.load(arguments.data, arguments.lang, 900)
    with (
        tempfile.TemporaryDirectory() as scratch,
        server(daemon_command(clip.lang, arguments.model, scratch)) as daemon,
    ):
        asyncio.run(watch(*daemon, clip))


if __name__ == "__main__":
    main()
