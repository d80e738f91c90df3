"""The `[mqtt]` table, and the connections that a daemon or a relay keeps to its broker."""

import asyncio
import hashlib
import logging
import random
import re
import socket
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import msgspec

from tsuzume.decoding import NATIVE
from tsuzume.errors import InputError
from tsuzume.plugin_api import Broker, BrokerError
from tsuzume.server.isolation.guests import parse_settings
from tsuzume.settings import Config, channel_name

if TYPE_CHECKING:
    from aiomqtt import Client

LONGEST_PAUSE = 1.0

log = logging.getLogger(__name__)


class Input(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A topic on which utterances arrive."""

    topic: str
    channel: str | None = None  # otherwise the topic's last level
    format: str = NATIVE
    lang: str | None = None

    def __post_init__(self) -> None:
        if not (
            self.topic and self.topic.isprintable() and re.fullmatch(r"((\+|[^+#/]*)/)*([+#]|[^+#/]*)", self.topic)
        ):
            raise ValueError("`topic` is not an MQTT topic: + stands for one whole level, and # for all the last")
        last = self.topic.rpartition("/")[2]
        if self.channel is not None or last not in ("+", "#"):
            try:
                channel_name(last if self.channel is None else self.channel)
            except InputError as error:
                raise ValueError(f"`channel`: {error}") from None


class Mqtt(Broker, frozen=True, kw_only=True, forbid_unknown_fields=True):
    relays: bool = False
    inputs: tuple[Input, ...] = ()

    def broker(self) -> Broker:
        return Broker(**{key: getattr(self, key) for key in Broker.__struct_fields__})


def mqtt_settings(config: Config) -> Mqtt | None:
    try:
        return None if config.mqtt is None else parse_settings(config.mqtt, Mqtt)
    except InputError as error:
        raise InputError(f"[mqtt]: {error}") from None


def server_name(config: Config) -> str:
    """The same at every start, and different for every daemon and relay."""
    machine = socket.gethostname()
    digest = hashlib.sha256(f"{machine}{config.state_dir.absolute()}".encode(errors="replace")).hexdigest()
    return f"{re.sub(r'[^A-Za-z0-9-]', '', machine.partition('.')[0])}-{digest[:8]}"


class Connection:
    """Comes back whenever the broker does."""

    def __init__(self, broker: Broker, identifier: str, **options: Any) -> None:
        self._broker, self._identifier, self._options = broker, identifier, options
        self.problem: str | None = None
        self.client: Client | None = None  # once it has subscribed

    async def keep(self, topics: list[str], session: Callable[["Client"], Awaitable[None]], qos: int = 0) -> None:
        """Run `session` on each new connection. It lasts until that fails."""
        pause = 0.05
        while True:
            try:
                async with self._broker.connect(self._identifier, **self._options) as client:
                    client.pending_calls_threshold = 1 << 30
                    granted: Any = await client.subscribe([(topic, qos) for topic in topics])
                    if any(code.is_failure for code in granted):
                        raise BrokerError("the broker refuses a subscription")
                    if self.problem:
                        log.info("the broker is back")
                    self.client, self.problem, pause = client, None, 0.05
                    await session(client)
            except BrokerError as error:
                if not self.problem:
                    log.error("%s", error)
                self.problem = "the MQTT broker cannot be reached"
            finally:
                self.client = None
            await asyncio.sleep(random.uniform(pause / 2, pause))
            pause = min(2 * pause, LONGEST_PAUSE)


async def until_one_fails(*jobs: Awaitable[None]) -> None:
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
