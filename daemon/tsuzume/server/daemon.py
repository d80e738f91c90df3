"""Puts the daemon together."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from importlib import import_module
from importlib.util import find_spec

from tsuzume.condensing.condenser import Models
from tsuzume.decoding import Decoder
from tsuzume.errors import InputError
from tsuzume.journal.journal import Journal
from tsuzume.journal.records import JournalError
from tsuzume.server import control, ingest, systemd
from tsuzume.server.channels import Channels
from tsuzume.server.measures import Measures
from tsuzume.server.outbox import Services
from tsuzume.server.pipeline import Workshop
from tsuzume.server.running import background
from tsuzume.server.site import Site
from tsuzume.settings import Config

SWEEP = 30.0
EXPIRY = 600.0
LAST_WORDS = 5.0  # seconds for which a stopping daemon goes on reading producers that have more to say

log = logging.getLogger(__name__)


@asynccontextmanager
async def daemon(site: Site) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        workshop = Workshop(Models(**dict(site.config.models)))
        await _load_languages(workshop, site.config)
        Decoder()
        journal = Journal(site.config.state_dir)
        stack.push_async_callback(journal.close)
        services = Services(journal, site.metrics, Measures(site.metrics), workshop, listeners=[])
        site.feeds = channels = Channels(site.config, services)
        site.on_reload.append(channels.configure)
        site.before_reload.append(lambda config: _load_languages(workshop, config))
        site.health.append(lambda: journal.problem)
        _add_readings(site, channels, journal)
        ingest.install(site, channels)
        control.install(site, channels)
        if find_spec("tsuzume.server.pages"):
            import_module("tsuzume.server.pages").install(site)
        # What is entered last stops first: audio, then the channels' last words, then the outputs that carry them.
        for name in ("archive", "outputs", "finish", "audio"):
            if name == "finish":
                stack.push_async_callback(_finish, channels)
            elif find_spec(f"tsuzume.server.{name}"):
                await stack.enter_async_context(import_module(f"tsuzume.server.{name}").running(site, channels))
        await _resume(channels, journal)
        jobs = _sweep(channels), _expire(site, journal), systemd.feed_watchdog(lambda: _stalled_for(channels))
        await stack.enter_async_context(background(*jobs))
        yield


async def _load_languages(workshop: Workshop, config: Config) -> None:
    for lang in config.languages:
        await workshop.load(lang)


async def _resume(channels: Channels, journal: Journal) -> None:
    """Words that were acknowledged before a crash go out whether or not their producer returns."""
    with suppress(JournalError):
        for name in await journal.unfinished():
            try:
                async with channels.desk(name):
                    pass
            except InputError as error:
                log.error("channel %s cannot be resumed: %s", name, error)


async def _finish(channels: Channels) -> None:
    until = time.monotonic() + LAST_WORDS
    while (now := time.monotonic()) < until:
        await asyncio.sleep(0.05)
        if all(desk.last_input < now for desk in channels.desks()):
            break
    await channels.drain()


async def _sweep(channels: Channels) -> None:
    while True:
        await asyncio.sleep(SWEEP)
        channels.sweep()


async def _expire(site: Site, journal: Journal) -> None:
    def retention(channel: str) -> float | None:
        days = site.config.channel(channel).retention_days
        return days and days * 86400

    while True:
        with suppress(JournalError):
            await journal.expire(retention)
        shortest = min(retention(channel) or EXPIRY for channel in ("", *site.config.channels))
        await asyncio.sleep(max(1.0, min(EXPIRY, shortest / 10)))


def _stalled_for(channels: Channels) -> float:
    now = time.monotonic()
    return now - min((desk.pipeline.busy_since or now for desk in channels.desks()), default=now)


def _add_readings(site: Site, channels: Channels, journal: Journal) -> None:
    def backlogs() -> dict[str, float]:
        now = time.monotonic()
        return {desk.feed.name: desk.pipeline.channel.backlog(now) for desk in channels.desks() if desk.streams}

    def queued() -> dict[str, float]:
        return {"outbox": sum(len(desk.outbox.parcels) for desk in channels.desks()), "journal": journal.unwritten}

    reading = site.metrics.reading
    reading("backlog_seconds", "The longest wait for any screen.", lambda: max(backlogs().values(), default=0))
    reading("channel_backlog_seconds", "The wait for the screen of each channel with a producer.", backlogs, "channel")
    reading("queued_items", "Steps waiting to leave channels, and events waiting for the disk.", queued, "queue")
    reading("journal_failures_total", "Writes that failed or took too long.", lambda: journal.failures)
    reading("journal_lost_events_total", "Events given up on while the disk failed.", lambda: journal.events_lost)
