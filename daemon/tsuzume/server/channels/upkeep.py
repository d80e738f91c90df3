"""What the daemon does for its channels unasked: at the start, now and then, and at the end."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from tsuzume.errors import InputError
from tsuzume.journal.records import JournalError
from tsuzume.server.channels.pipeline import Kept, checksums
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.site import Site
from tsuzume.settings import Config

SWEEP = 30.0
EXPIRY = 600.0
DAY = 86400
LAST_WORDS = 5.0  # seconds for which a stopping daemon goes on reading producers that have more to say

log = logging.getLogger(__name__)


async def resume(channels: Channels) -> None:
    """Words that were acknowledged before a crash go out whether or not their producer returns."""
    with suppress(JournalError):
        for name in await channels.services.journal.unfinished():
            await _wake(channels, name)


def jobs(site: Site, channels: Channels) -> list[Coroutine[Any, Any, None]]:
    return [_sweep(channels), _tend_journal(site, channels)]


async def finish(channels: Channels) -> None:
    until = time.monotonic() + LAST_WORDS
    while (now := time.monotonic()) < until:
        await asyncio.sleep(0.05)
        if all(desk.last_input < now for desk in channels.desks()):
            break
    await channels.drain()


async def _wake(channels: Channels, name: str, expired: int = 0) -> None:
    """Opening a channel finishes the work that it had left."""
    try:
        async with channels.desk(name) as desk:
            if expired and desk.feed.history:
                await desk.expire(expired)
    except InputError as error:
        log.error("channel %s cannot be opened: %s", name, error)


async def _sweep(channels: Channels) -> None:
    while True:
        await asyncio.sleep(SWEEP)
        channels.sweep()


async def _tend_journal(site: Site, channels: Channels) -> None:
    reloaded = asyncio.Event()

    async def on_reload(_: Config) -> None:
        reloaded.set()

    site.on_reload.append(on_reload)
    while True:
        reloaded.clear()
        with suppress(JournalError):
            for name, _, _ in await channels.services.journal.channels():
                await _tend(site.config, channels, name)
        for desk in channels.desks():
            days = site.config.channel(desk.feed.name).retention_days
            if days and (expired := desk.outbox.unarchived_before(time.time() - days * DAY)):
                await desk.expire(expired)
        retentions = [site.config.channel(name).retention_days for name in ("", *site.config.channels)]
        pause = min([EXPIRY, *(max(1.0, days * DAY / 10) for days in retentions if days)])
        with suppress(TimeoutError):
            await asyncio.wait_for(reloaded.wait(), pause)


async def _tend(config: Config, channels: Channels, name: str) -> None:
    """Apply the channel's retention, and any masks configured since it was last open."""
    journal, own = channels.services.journal, config.channel(name)
    if expired := await journal.expire(name, own.retention_days and own.retention_days * DAY):
        await _wake(channels, name, expired)
    if own.masks and own.archive and (saved := await journal.saved(name, 0, 0)):
        with suppress(InputError):
            if not checksums(own.masks) <= Kept.of(saved).masks:
                await _wake(channels, name)
