"""A relay's copy of a channel, over a link that loses, repeats and reorders what it likes."""

import asyncio

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.outputs.parts import said
from tsuzume.live.events import Event
from tsuzume.server.hosting.metrics import Metrics
from tsuzume.server.relay import mirror
from tsuzume.server.relay.protocol import Answer, News, Place, decode
from tsuzume.server.relay.uplink import unavailable


class Link:
    """Stands for the uplink and the daemon behind it. Pages are short, so that a gap takes several."""

    def __init__(self):
        self.events, self.failures = [], 0

    def place(self):
        return Place("e", len(self.events), "r", len(self.events), 0.0, "en", ("standard",), 1)

    def speak(self):
        seq = len(self.events) + 1
        self.events.append(Event(seq, {"standard": said(seq, "Words.").message}))
        return News("daemon", "news", self.place(), self.events[-1:])

    async def locate(self, channel):
        return await self.page("daemon", channel, len(self.events))

    async def page(self, daemon, channel, since):
        answer = Answer(daemon, 0, self.place(), True, self.events[since : since + 3], True)
        await asyncio.sleep(0)
        if self.failures:
            self.failures -= 1
            raise unavailable("away")
        return answer


class Watched(mirror.Mirror):
    async def publish(self, events, draft=None):
        self.published += [event.seq for event in events]
        await super().publish(events, draft)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["arrives", "lost", "twice", "delayed", "failure", "doubt", "pause"]), max_size=40))
def test_each_event_is_published_once_and_in_order(fates):
    async def play():
        link, delayed = Link(), []
        copy = Watched("news", link, Metrics())
        copy.published = []
        await copy.ready()
        for fate in fates:
            news = link.speak()
            for _ in range({"lost": 0, "delayed": 0, "twice": 2}.get(fate, 1)):
                copy.hear(news)
            link.failures += fate == "failure"
            if fate == "delayed":
                delayed.append(news)
            elif fate == "doubt":
                copy.doubt()
            elif fate == "pause":
                while delayed:
                    copy.hear(delayed.pop())
                await asyncio.sleep(0)
        while await copy.doubt():
            pass
        copy.close()
        return copy.published

    retry, mirror.RETRY = mirror.RETRY, 0
    try:
        assert asyncio.run(play()) == list(range(1, len(fates) + 1))
    finally:
        mirror.RETRY = retry


@given(st.binary(max_size=60))
def test_what_else_is_on_the_broker_is_ignored(payload):
    assert decode(payload) is None
