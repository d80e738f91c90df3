"""Kills a daemon at random moments while producers and viewers carry on as the protocol tells them to."""

import asyncio
import json
import random
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from benchmarks.load import Speaker

WINDOW = 6  # finals sent and not yet acknowledged


class Talk:
    """One channel. Every sentence has a number of its own, so nothing can be lost or repeated unnoticed."""

    def __init__(self, name, pause):
        self.name, self._pause, self._speaker = name, pause, Speaker(name)
        self.finals, self.acknowledged, self.seen, self.epoch = [], 0, [], None

    async def produce(self, address, more=True):
        async with connect(f"{address}/ingest/{self.name}?stream=main", proxy=None) as socket:
            # An ack can be lost with its connection, so one final that was acknowledged is sent again too.
            answered = sent = max(0, self.acknowledged - 1)
            while more or answered < len(self.finals):
                if more and sent == len(self.finals):
                    self.finals += self._speaker.sentence(len(self.finals) + 2)
                if sent < len(self.finals) and sent - answered < WINDOW:
                    await socket.send(json.dumps(self.finals[sent]))
                    sent += 1
                    await asyncio.sleep(self._pause)
                else:
                    reply = json.loads(await socket.recv())
                    assert reply == {"type": "ack", "id": self.finals[answered]["id"], "stored": True}, reply
                    answered += 1
                    self.acknowledged = max(self.acknowledged, answered)

    async def watch(self, address):
        position = f"since={len(self.seen)}" + (f"&epoch={self.epoch}" if self.epoch else "")
        async with connect(f"{address}/captions/{self.name}?{position}", proxy=None) as socket:
            async for frame in socket:
                message = json.loads(frame)
                if message["type"] == "hello":
                    assert message["recovered"], message
                    self.epoch = message["epoch"]
                elif message["type"] == "caption":
                    assert message["seq"] == len(self.seen) + 1, message
                    self.seen.append(message)

    def check(self, history):
        assert "".join(caption["verbatim"] for caption in history) == "".join(final["text"] for final in self.finals)
        assert [caption["seq"] for caption in history] == list(range(1, len(history) + 1))
        assert [caption["start"] for caption in history] == sorted(caption["start"] for caption in history)
        for seen, stored in zip(self.seen, history, strict=False):
            assert seen | {"replayed": True} == stored
        assert len(self.seen) <= len(history)


async def _until_killed(job):
    with suppress(WebSocketException, OSError, EOFError):
        await job


async def survive(daemon, kills, seed=0):
    """Raises AssertionError if an utterance is not captioned exactly once, or a viewer saw what was not stored."""
    chance = random.Random(seed)
    talks = [Talk(f"talk-{number}", pause) for number, pause in enumerate((0, 0, 0.002, 0.02))]

    async def kill():
        await asyncio.sleep(chance.uniform(0, 0.4))
        await asyncio.to_thread(daemon.kill)

    for _ in range(kills):
        jobs = [job(daemon.ws) for talk in talks for job in (talk.produce, talk.watch)]
        await asyncio.gather(kill(), *map(_until_killed, jobs))
        daemon.start()
    for talk in talks:
        await talk.produce(daemon.ws, more=False)
        talk.check(daemon.history(talk.name))
    return talks
