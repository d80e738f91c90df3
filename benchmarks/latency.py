"""Times sentences from their last utterance to a viewer, journal included, and finds how many a second go through.

python -m benchmarks.latency [--channels 200] [--seconds 20] [--lang ja]
"""

import argparse
import asyncio
import itertools
import json
import random
import tempfile
import time
from collections import deque

import uvloop
from websockets.asyncio.client import connect

from benchmarks.load import Speaker, cpu_seconds, percentile
from tests.serving import Daemon

LIVE_GAP = 4.0  # seconds from one sentence to the next on a live channel


class Lane:
    """A channel with one producer and one viewer."""

    def __init__(self, address, name, lang):
        self._addresses = f"{address}/ingest/{name}?stream=main&lang={lang}", f"{address}/captions/{name}"
        self._speaker, self._random = Speaker(name, lang), random.Random(name)
        self._sent, self._arrived = deque(), asyncio.Event()
        self.waits = []

    async def open(self):
        self._producer, self._viewer = [await connect(address, proxy=None) for address in self._addresses]
        self._readers = [asyncio.create_task(self._read_acks()), asyncio.create_task(self._read_captions())]
        return self

    async def close(self):
        async with asyncio.timeout(60):
            await self._until_behind_by(0)
        await self._producer.close()
        await self._viewer.close()
        await asyncio.gather(*self._readers)

    async def live(self, until):
        """Each of a sentence's four finals comes after a partial."""
        await asyncio.sleep(self._random.uniform(0, LIVE_GAP))
        while time.perf_counter() < until:
            parts = self._speaker.sentence()
            for part in parts:
                for final in (False, True):
                    await asyncio.sleep(self._random.uniform(0.5, 1.5) * LIVE_GAP / 8)
                    if final and part is parts[-1]:
                        self._sent.append(time.perf_counter())
                    await self._producer.send(
                        json.dumps(part if final else {"text": part["text"][:-2], "final": False})
                    )

    async def steady(self, until, gap):
        """Whole sentences at random moments, on a schedule that does not wait for the daemon."""
        due = time.perf_counter()
        while (due := due + self._random.expovariate(1 / gap)) < until:
            await asyncio.sleep(due - time.perf_counter())
            await self._say()

    async def flat_out(self, until):
        while time.perf_counter() < until:
            await self._say()
            await self._until_behind_by(3)

    async def _say(self):
        self._sent.append(time.perf_counter())
        await self._producer.send(json.dumps(self._speaker.whole_sentence()))

    async def _until_behind_by(self, sentences):
        while len(self._sent) > sentences:
            self._arrived.clear()
            await self._arrived.wait()

    async def _read_acks(self):
        async for frame in self._producer:
            assert json.loads(frame)["stored"], frame

    async def _read_captions(self):
        async for frame in self._viewer:
            message = json.loads(frame)
            if message["type"] == "caption" and message["verbatim"].endswith(("。", ".")):
                self.waits.append(1000 * (time.perf_counter() - self._sent.popleft()))
                self._arrived.set()


async def hog(address, lang):
    """Loads another language, and then sends the longest finals allowed, one after another."""
    speaker = Speaker("hog", lang)
    async with connect(f"{address}/ingest/hog?lang={lang}", proxy=None) as producer:
        for number in itertools.count():
            text = " ".join(speaker.whole_sentence()["text"] for _ in range(250))[:10_000]
            await producer.send(json.dumps({"text": text, "id": number}))
            await producer.recv()


async def measure(daemon, name, channels, arguments, speak):
    lanes = [await Lane(daemon.ws, f"{name.split()[0]}-{k}", arguments.lang).open() for k in range(channels)]
    began, cpu = time.perf_counter(), cpu_seconds(daemon.process.pid)
    await asyncio.gather(*(speak(lane, began + arguments.seconds) for lane in lanes))
    await asyncio.gather(*(lane.close() for lane in lanes))
    seconds, cpu = time.perf_counter() - began, cpu_seconds(daemon.process.pid) - cpu
    waits = [wait for lane in lanes for wait in lane.waits]
    figures = len(waits) / seconds, percentile(waits, 0.5), percentile(waits, 0.99), max(waits), 100 * cpu / seconds
    print(f"{name:16}{channels:9}" + "".join(f"{figure:12.1f}" for figure in figures), flush=True)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--channels", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--lang", choices=["ja", "en"], default="ja")
    arguments = parser.parse_args()
    channels, began = arguments.channels, time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, Daemon(folder, flags=["--lang", arguments.lang]) as daemon:
        print(f"ready in {time.perf_counter() - began:.1f} s")
        print(
            f"{'':16}{'channels':>9}{'sentences/s':>12}{'median, ms':>12}{'p99, ms':>12}{'worst, ms':>12}{'CPU, %':>12}"
        )
        await measure(daemon, "live speech", channels, arguments, Lane.live)
        await measure(daemon, "500 a second", channels, arguments, lambda lane, end: lane.steady(end, channels / 500))
        await measure(daemon, "flat out", channels, arguments, Lane.flat_out)
        await measure(daemon, "one file", 1, arguments, Lane.flat_out)
        neighbour = asyncio.create_task(hog(daemon.ws, "en" if arguments.lang == "ja" else "ja"))
        await measure(daemon, "beside a hog", 20, arguments, lambda lane, end: lane.steady(end, 1))
        neighbour.cancel()


if __name__ == "__main__":
    uvloop.run(main())
