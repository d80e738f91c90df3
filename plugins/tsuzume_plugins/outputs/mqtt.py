"""Captions as JSON on an MQTT broker."""

import asyncio
from contextlib import AsyncExitStack, suppress

import aiomqtt
import msgspec

from tsuzume.plugin_api import Broker, Caption, Context, Delivery, Output, OutputError, OutputSettings


class MqttSettings(OutputSettings, frozen=True, kw_only=True):
    """A `Broker`'s keys. Without a `url`, the `[mqtt]` table gives those that are left out."""

    url: str | None = None
    username: str | None = None
    password: str | None = None
    ca: str | None = None
    certificate: str | None = None
    key: str | None = None
    prefix: str | None = None


class Mqtt(Output[MqttSettings]):
    """Events go to `captions/CHANNEL/LEVEL`. `latest/CHANNEL/LEVEL` and `status/DAEMON/OUTPUT` are retained."""

    shape = MqttSettings
    max_delay = None
    every_channel = True
    paths = ("ca", "certificate", "key")

    def __init__(self, settings: MqttSettings, context: Context) -> None:
        super().__init__(settings, context)
        if not (settings.url or context.broker):
            raise ValueError("give a `url` here or under [mqtt]")
        if {"/", "+", "#"} & set(context.level):
            raise ValueError("a `level` with /, + or # in its name cannot be part of a topic")
        inherited = msgspec.structs.asdict(context.broker) if context.broker and not settings.url else {}
        own = {key: value for key, value in msgspec.structs.asdict(settings).items() if value is not None}
        self._broker = Broker(**inherited | own)
        self._status = self._broker.topic("status", context.name)
        self._connection = AsyncExitStack()

    @property
    def destination(self) -> str:
        return f"{self._broker.url} {self._broker.prefix} {self.context.channel} {self.context.level}"

    async def open(self) -> None:
        will = aiomqtt.Will(self._status, "offline", qos=1, retain=True)
        connecting = self._broker.connect(self.context.name.replace("/", "-"), will=will)
        self._client = await self._connection.enter_async_context(connecting)
        self._lost = asyncio.create_task(_disconnection(self._client))
        self._connection.push_async_callback(self._sign_off)
        await self._publish(self._status, b"online", retain=True)

    async def close(self) -> None:
        await self._connection.aclose()

    async def send(self, delivery: Delivery) -> None:
        topic = self._broker.topic("captions", delivery.channel, self.context.level)
        message = msgspec.to_builtins(delivery.message) | {"epoch": delivery.epoch}
        await self._publish(topic, msgspec.json.encode(message))

    async def settle(self, channel: str, latest: Caption | None) -> None:
        topic = self._broker.topic("latest", channel, self.context.level)
        await self._publish(topic, msgspec.json.encode(latest) if latest else b"", retain=True)

    async def tick(self) -> float:
        if self._lost.done():
            raise OutputError("the broker hung up")
        return 0.5

    async def _publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        """The client would wait out its timeout for an acknowledgement from a broker that has gone."""
        publishing = asyncio.ensure_future(self._client.publish(topic, payload, qos=1, retain=retain))
        await asyncio.wait([publishing, self._lost], return_when=asyncio.FIRST_COMPLETED)
        if publishing.cancel() or publishing.exception():
            self._lost.cancel()
            raise OutputError("the broker does not answer")

    async def _sign_off(self) -> None:
        """The broker sends the will only when the connection breaks."""
        with suppress(OutputError):
            await self._publish(self._status, b"offline", retain=True)
        self._lost.cancel()


async def _disconnection(client: aiomqtt.Client) -> None:
    with suppress(aiomqtt.MqttError):
        async for _ in client.messages:
            pass
