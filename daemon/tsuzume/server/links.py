"""The daemon's links to other systems: its outputs, and what the `[mqtt]` table asks for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from tsuzume.errors import InputError
from tsuzume.plugin_api.discovery import plugin_names
from tsuzume.server.channels.outbox import Update
from tsuzume.server.channels.pool import Channels
from tsuzume.server.hosting.process import background
from tsuzume.server.hosting.site import Site
from tsuzume.server.isolation.dialects import guarded_decoder
from tsuzume.server.mqtt.connection import Connection, Mqtt, mqtt_settings
from tsuzume.server.mqtt.subscriber import Subscriber
from tsuzume.server.outputs.plans import Plan, plan_outputs
from tsuzume.server.outputs.sender import Sender, Tally
from tsuzume.server.relay.source import Source
from tsuzume.settings import Config

LAST_WORDS = 3.0


def check(config: Config) -> None:
    """Raise InputError for settings that the daemon would refuse."""
    asyncio.run(_checked(config))


@asynccontextmanager
async def running(site: Site, channels: Channels) -> AsyncIterator[None]:
    links = _Links(site, channels)
    await links.prepare(site.config)
    await links.apply(site.config)
    site.before_reload.append(links.prepare)
    site.on_reload.append(links.apply)
    try:
        yield
    finally:
        await links.stop()


async def _checked(config: Config) -> tuple[Mqtt | None, list[Plan]]:
    # Checking a broker's certificates takes long enough for viewers to notice.
    mqtt = await asyncio.to_thread(mqtt_settings, config)
    for number, source in enumerate(mqtt.inputs if mqtt else (), 1):
        try:
            if source.lang not in (None, *(languages := plugin_names("tsuzume.languages"))):
                raise InputError(f"`lang` must be one of {', '.join(languages)}")
            async with guarded_decoder(source.format):
                pass
        except InputError as error:
            raise InputError(f"[mqtt] input {number}: {error}") from None
    return mqtt, await plan_outputs(config, await asyncio.to_thread(mqtt.broker) if mqtt else None)


class _Links:
    """A reload restarts only what it changes."""

    def __init__(self, site: Site, channels: Channels) -> None:
        self._site, self._channels = site, channels
        self._senders: list[Sender] = []
        self._mqtt: Mqtt | None = None
        self._source: Source | None = None
        self._connections: list[Connection] = []
        self._on_broker = AsyncExitStack()
        self._tally = Tally(site.metrics)
        channels.services.listeners.append(self._notice)
        site.health += [self._failing_outputs, self._broker_problem]
        reading, senders = site.metrics.reading, self._senders
        reading("output_up", "0 while an output is failing.", lambda: {s.plan.name: s.up for s in senders}, "output")
        about = "Events waiting for each output."
        reading("output_queued", about, lambda: {s.plan.name: s.backlog.waiting for s in senders}, "output")
        reading("broker_up", "0 while the [mqtt] broker cannot be reached.", lambda: not self._broker_problem())

    async def prepare(self, config: Config) -> None:
        self._wanted = await _checked(config)

    async def apply(self, config: Config) -> None:
        mqtt, plans = self._wanted
        await self._retire([sender for sender in self._senders if sender.plan not in plans])
        for sender in self._senders:
            # A new mask reaches a channel that is not in memory only when it is opened.
            sender.resettle()
        for plan in plans:
            if all(sender.plan != plan for sender in self._senders):
                self._senders.append(sender := Sender(plan, self._channels, self._tally))
                await sender.start()
        with suppress(OSError):
            await asyncio.to_thread(_forget_others, config.state_dir, {sender.bookmark for sender in self._senders})
        if mqtt != self._mqtt:
            await self._leave_broker()
            await self._join_broker(mqtt)

    async def stop(self) -> None:
        await self._leave_broker()
        await self._retire(self._senders.copy())

    async def _retire(self, senders: list[Sender]) -> None:
        await asyncio.gather(*(sender.stop(LAST_WORDS) for sender in senders))
        for sender in senders:
            self._senders.remove(sender)

    async def _join_broker(self, mqtt: Mqtt | None) -> None:
        """What is entered last stops first: the inputs, so that the relays still get their last words."""
        self._mqtt, stack = mqtt, self._on_broker
        if mqtt and mqtt.relays:
            self._source = Source(self._site, self._channels, mqtt)
            self._connections.append(self._source.connection)
            await stack.enter_async_context(background(self._source.run()))
            stack.push_async_callback(self._source.finish, LAST_WORDS)
        if mqtt and mqtt.inputs:
            subscriber = Subscriber(self._site, self._channels, mqtt)
            self._connections.append(subscriber.connection)
            stack.push_async_callback(self._finish_inputs, subscriber)
            await stack.enter_async_context(background(subscriber.run()))

    async def _finish_inputs(self, subscriber: Subscriber) -> None:
        await subscriber.finish(LAST_WORDS)
        await asyncio.gather(*(desk.outbox.settled() for desk in self._channels.desks()))

    async def _leave_broker(self) -> None:
        await self._on_broker.aclose()
        self._source, self._connections = None, []

    def _notice(self, update: Update) -> None:
        for sender in self._senders:
            sender.notice(update)
        if self._source:
            self._source.notice(update)

    def _failing_outputs(self) -> str | None:
        failing = [sender.plan.name for sender in self._senders if not sender.up]
        return f"outputs are failing: {', '.join(failing)}" if failing else None

    def _broker_problem(self) -> str | None:
        return next((connection.problem for connection in self._connections if connection.problem), None)


def _forget_others(state_dir: Path, bookmarks: set[Path]) -> None:
    """An output that is removed and put back later begins afresh, not with all that it missed."""
    for path in set(state_dir.glob("outputs/*.position")) - bookmarks:
        path.unlink()
