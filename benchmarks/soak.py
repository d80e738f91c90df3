"""Follows the daemon's memory and metric series through a long run in which channels come and go.

python -m benchmarks.soak [--utterances 1000000]
"""

import argparse
import asyncio
import json
import tempfile
import time

import uvloop
from websockets.asyncio.client import connect

from benchmarks.load import Speaker, resident_megabytes
from tests.serving import Daemon

ROUNDS = 10
PASSING_CHANNELS = 250  # in each round; each hears one batch of news
REGULAR_CHANNELS = 20  # these stay, and hear the rest word by word
BATCH = 16


async def talk(address, channel, sentence, utterances):
    async def watch():
        async for _ in viewer:
            pass

    async with (
        connect(f"{address}/captions/{channel}", proxy=None) as viewer,
        connect(f"{address}/ingest/{channel}?stream=main", proxy=None) as producer,
    ):
        watching = asyncio.create_task(watch())
        for _ in range(max(1, utterances // BATCH)):
            finals = []
            while len(finals) < BATCH:
                finals += sentence()
            for final in finals:
                await producer.send(json.dumps(final))
            for _ in finals:
                assert json.loads(await producer.recv())["stored"]
    await watching


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=1_000_000)
    share = (parser.parse_args().utterances // ROUNDS - PASSING_CHANNELS * BATCH) // REGULAR_CHANNELS
    regulars = {f"regular-{number}": Speaker(number).announcement for number in range(REGULAR_CHANNELS)}
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        began = time.perf_counter()
        print(f"{'utterances':>10}{'seconds':>10}{'memory, MB':>12}{'series':>8}{'journal, MB':>13}")
        for turn in range(ROUNDS):
            passing = [f"passing-{turn}-{number}" for number in range(PASSING_CHANNELS)]
            for start in range(0, PASSING_CHANNELS, 25):
                some = passing[start : start + 25]
                await asyncio.gather(*(talk(daemon.ws, name, Speaker(name).sentence, BATCH) for name in some))
            await asyncio.gather(*(talk(daemon.ws, name, say, share) for name, say in regulars.items()))
            heard, memory = daemon.metric("tsuzume_utterances_total"), resident_megabytes(daemon.process.pid)
            series = sum(not line.startswith("#") for line in daemon.get("/metrics").text.splitlines())
            disk = sum(file.stat().st_size for file in daemon.state.iterdir()) / 2**20
            print(f"{heard:10.0f}{time.perf_counter() - began:10.0f}{memory:12.1f}{series:8}{disk:13.0f}", flush=True)


if __name__ == "__main__":
    uvloop.run(main())
