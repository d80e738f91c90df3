"""Puts a relay together: the daemon's viewers and pages, over channels that are mirrored from the broker."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from tsuzume.errors import InputError
from tsuzume.server.hosting import systemd
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.hosting.process import background
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Site
from tsuzume.server.mqtt.connection import Mqtt, mqtt_settings, server_name
from tsuzume.server.relay.mirror import Mirror
from tsuzume.server.relay.protocol import News
from tsuzume.server.relay.uplink import Uplink
from tsuzume.server.sockets import viewers
from tsuzume.server.web import pages
from tsuzume.settings import Config

LINGER = 60.0

log = logging.getLogger(__name__)


@asynccontextmanager
async def relay(site: Site) -> AsyncIterator[None]:
    settings = _broker(site.config)

    async def check(config: Config) -> None:
        if config.mqtt != site.config.mqtt:
            log.warning("a change to mqtt takes effect at the next start")

    site.feeds = mirrors = Mirrors(site, settings)
    uplink = mirrors.uplink
    site.before_reload.append(check)
    site.health.append(lambda: uplink.problem)
    site.metrics.reading("broker_up", "0 while the [mqtt] broker cannot be reached.", lambda: uplink.broker_up)
    site.metrics.reading("relay_daemons", "Daemons heard on the broker.", lambda: len(uplink.daemons()))
    viewers.install(site)
    pages.install(site)
    async with background(uplink.run(), mirrors.keep_sweeping(), systemd.feed_watchdog(lambda: 0.0)):
        yield


def _broker(config: Config) -> Mqtt:
    if settings := mqtt_settings(config):
        return settings
    raise InputError("a relay needs its broker: give --broker mqtt://HOST, or `url` under [mqtt]")


class Mirrors:
    """A relay follows only the channels that its viewers ask for."""

    def __init__(self, site: Site, settings: Mqtt) -> None:
        self.uplink = Uplink(settings, server_name(site.config), self._hear, self._doubt)
        self._site = site
        self._mirrors: dict[str, Mirror] = {}

    def live(self) -> Iterator[Feed]:
        return (mirror for mirror in self._mirrors.values() if mirror.epoch)

    @asynccontextmanager
    async def feed(self, name: str) -> AsyncIterator[Feed]:
        if name not in self._mirrors and len(self._mirrors) >= self._site.config.limits.channels:
            await self._sweep(0)
        mirror = self._mirrors.get(name) or self._new_mirror(name)
        mirror.users += 1
        try:
            await mirror.ready()
            yield mirror
        finally:
            mirror.users -= 1
            mirror.left = time.monotonic()

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(LINGER / 4)
            await self._sweep(LINGER)

    async def _sweep(self, idle: float) -> None:
        for name in list(self._mirrors):
            mirror = self._mirrors.get(name)
            if mirror and not mirror.users and mirror.left + idle <= time.monotonic():
                self._mirrors.pop(name).close()
                await self.uplink.leave(name)

    def _new_mirror(self, name: str) -> Mirror:
        if len(self._mirrors) >= (most := self._site.config.limits.channels):
            message = f"the limit of {most} channels is reached"
            raise Refusal("too_many_channels", message, HTTPStatus.SERVICE_UNAVAILABLE)
        self._mirrors[name] = Mirror(name, self.uplink, self._site.metrics)
        return self._mirrors[name]

    def _hear(self, news: News) -> None:
        if mirror := self._mirrors.get(news.channel):
            mirror.hear(news)

    def _doubt(self) -> None:
        for mirror in self._mirrors.values():
            mirror.doubt()
