"""Puts the daemon together."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from tsuzume.condensing.condenser import Models
from tsuzume.decoding import Decoder
from tsuzume.journal.journal import Journal
from tsuzume.server import links
from tsuzume.server.archive import routes as archive
from tsuzume.server.channels import upkeep
from tsuzume.server.channels.measures import Measures
from tsuzume.server.channels.outbox import Services
from tsuzume.server.channels.pipeline import Workshop
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting import systemd
from tsuzume.server.hosting.process import background
from tsuzume.server.hosting.site import Site
from tsuzume.server.sockets import audio, control, ingest, viewers
from tsuzume.server.web import pages
from tsuzume.settings import Config

_STRANDED = "a channel opened while the journal could not be read, and is not archived until it falls idle"


@asynccontextmanager
async def daemon(site: Site) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        workshop = Workshop(Models(**dict(site.config.models)))
        await _load_languages(workshop, site.config)
        Decoder()  # finds the dialects now, and not at the first producer's cost
        journal = Journal(site.config.state_dir)
        stack.push_async_callback(journal.close)
        services = Services(journal, site.metrics, Measures(site.metrics), workshop, listeners=[])
        site.feeds = channels = Channels(site.config, services)
        site.on_reload.append(channels.configure)
        site.before_reload.append(lambda config: _load_languages(workshop, config))
        site.health.append(lambda: journal.problem)
        site.health.append(lambda: _STRANDED if any(desk.stranded for desk in channels.desks()) else None)
        _add_readings(site, channels, journal)
        ingest.install(site, channels)
        control.install(site, channels)
        viewers.install(site)
        pages.install(site)
        # What is entered last stops first: audio, then the channels' last words, then the outputs that carry them.
        await stack.enter_async_context(archive.running(site, channels))
        await stack.enter_async_context(links.running(site, channels))
        stack.push_async_callback(upkeep.finish, channels)
        await stack.enter_async_context(audio.running(site, channels))
        await upkeep.resume(channels)
        jobs = *upkeep.jobs(site, channels), systemd.feed_watchdog(lambda: stalled_for(channels))
        await stack.enter_async_context(background(*jobs))
        yield


async def _load_languages(workshop: Workshop, config: Config) -> None:
    for lang in config.languages:
        await workshop.load(lang)


def stalled_for(channels: Channels) -> float:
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
