"""The daemon's channels with no sockets, where time can be skipped and faults planted."""

import asyncio
import gc
import logging
import sqlite3
import threading
import time

import pytest
from prometheus_client import generate_latest

from tests.serving import eventually
from tsuzume.journal import journal as journals
from tsuzume.journal.store import Reader, Writer
from tsuzume.live.channel import Channel
from tsuzume.messages import Utterance
from tsuzume.server.channels import pool, receipts
from tsuzume.server.channels.desk import Desk
from tsuzume.server.daemon import daemon, stalled_for
from tsuzume.server.hosting import systemd
from tsuzume.server.hosting.process import Discreet, background
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Site
from tsuzume.settings import load_config


@pytest.fixture
async def site(tmp_path):
    site = Site(load_config(state_dir=tmp_path), "http://127.0.0.1:1", loopback=True)
    async with daemon(site):
        yield site


async def say(site, channel, text, id=None):
    async with site.feeds.producer(channel, stream="main") as producer:
        stored = await (await producer.hear(Utterance(text, id)))
    await producer.desk.outbox.settled()
    return stored


async def texts(site, channel):
    async with site.feeds.feed(channel) as feed:
        return [event.at("standard").verbatim for event in await feed.after(0)]


def fail(*_, **__):
    raise sqlite3.OperationalError("disk I/O error")


async def test_a_producer_idle_for_twenty_minutes_loses_nothing(site, monkeypatch):
    async with site.feeds.producer("news") as producer:
        await (await producer.hear(Utterance("休憩します。")))
        monotonic = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: monotonic() + 1200)
        site.feeds.sweep()
        await (await producer.hear(Utterance("会議を再開します。")))
        assert await texts(site, "news") == ["休憩します。", "会議を再開します。"]
        assert producer.desk.feed.now > 1200
        producer.desk.last_input = 0


async def test_channels_and_metric_series_level_off_and_a_forgotten_channel_carries_on(site):
    sizes = []
    for half in (range(500), range(500, 1000)):
        for number in half:
            async with site.feeds.feed(f"c{number}"):
                if number % 20 == 0:
                    await say(site, f"c{number}", "はい。", id=1)
        site.feeds.sweep()
        series = generate_latest(site.metrics.registry) + generate_latest(site.metrics.private_registry)
        sizes.append((len(list(site.feeds.live())), series.count(b"\n")))
    assert sizes[0] == sizes[1]
    gc.collect()
    assert sum(type(thing) is Desk and thing.feed.name[1:].isdigit() for thing in gc.get_objects()) == pool.MOST_IDLE
    await say(site, "c0", "はい。", id=1)
    await say(site, "c0", "いいえ。", id=2)
    assert await texts(site, "c0") == ["はい。", "いいえ。"]


async def test_an_id_that_has_left_memory_is_found_in_the_journal(site, monkeypatch):
    monkeypatch.setattr(receipts, "REMEMBERED", 2)
    for number in (1, 2, 3, 4, 1):
        assert await say(site, "news", f"{number}番です。", id=number)
    assert len(await texts(site, "news")) == 4


async def test_a_long_sentence_stalls_only_its_own_channel_and_the_watchdog(site, monkeypatch):
    started, released, hear = threading.Event(), threading.Event(), Channel.hear

    def slowly(self, utterance, *arguments):
        if len(utterance.text) > 1000:
            started.set()
            released.wait(60)
        return hear(self, utterance, *arguments)

    pings = []
    monkeypatch.setattr(Channel, "hear", slowly)
    monkeypatch.setattr(systemd, "notify", pings.append)
    monkeypatch.setenv("WATCHDOG_USEC", "20000")
    long = "".join(f"{number}番の議題を話し合いました。" for number in range(100))
    slow = asyncio.create_task(say(site, "slow", long))
    await asyncio.to_thread(started.wait, 60)
    assert await say(site, "quick", "こちらは届きます。")
    await asyncio.to_thread(eventually, lambda: stalled_for(site.feeds) > 0.02)
    async with background(systemd.feed_watchdog(lambda: stalled_for(site.feeds))):
        await asyncio.sleep(0.02)
        assert pings == []
        slow.cancel()
        released.set()
        await asyncio.to_thread(eventually, lambda: pings)
    await asyncio.wait([slow])
    await site.feeds.drain()
    assert slow.cancelled()
    stored = Reader(site.config.state_dir).captions("slow")
    assert "".join(caption.verbatim for _, caption in stored) == long


async def test_a_fault_in_the_pipeline_costs_one_utterance_and_logs_no_words(site, monkeypatch, caplog):
    def faulty(self, utterance, *_):
        raise KeyError(utterance.text)

    private = "内密の言葉"
    async with site.feeds.producer("news") as producer:
        await producer.hear(Utterance("次の議題は"))
        with monkeypatch.context() as planted, pytest.raises(Refusal, match="could not be captioned"):
            planted.setattr(Channel, "hear", faulty)
            await producer.hear(Utterance(private))
        await (await producer.hear(Utterance("予算です。")))
    assert await texts(site, "news") == ["次の議題は予算です。"]
    (record,) = caplog.records
    logged = Discreet().format(logging.makeLogRecord(vars(record) | {"exc_text": None}))
    assert "KeyError" in logged
    assert private not in logged


async def test_a_disk_that_cannot_even_delete_changes_the_epoch_at_once(site, monkeypatch):
    await say(site, "news", "保存される文です。")
    monkeypatch.setattr(Writer, "write", fail)
    monkeypatch.setattr(journals, "remove", fail)
    assert not await say(site, "news", "保存されない文です。")
    async with site.feeds.feed("news") as feed:
        assert (feed.seq, feed.epoch == site.feeds.services.journal.epoch) == (2, False)


async def test_a_channel_opens_on_an_unreadable_journal_and_is_archived_again_later(site, monkeypatch):
    await say(site, "news", "前の文です。")
    with monkeypatch.context() as planted:
        planted.setattr(pool, "LINGER", -1)
        site.feeds.sweep()
        planted.setattr(Reader, "saved", fail)
        assert not await say(site, "news", "記録されない文です。")
    assert await texts(site, "news") == ["記録されない文です。"]
    assert any(check() for check in site.health)
    site.feeds.sweep()
    assert await say(site, "news", "後の文です。")
    assert await texts(site, "news") == ["前の文です。", "後の文です。"]
    assert not any(check() for check in site.health)


async def test_archiving_stops_as_soon_as_it_is_turned_off(site, tmp_path):
    assert await say(site, "news", "公開の文です。")
    await site.reload(load_config(state_dir=tmp_path, archive=False))
    assert not await say(site, "news", "非公開の文です。")
    assert await site.feeds.services.journal.count("news", 0, 9) == 1
