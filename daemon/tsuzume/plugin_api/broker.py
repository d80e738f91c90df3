"""How to reach an MQTT broker. The daemon, its relays and plugins all connect this way."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, unquote, urlsplit

import msgspec

# Every file command imports the plugin interface, so the network's libraries wait until they are needed.
if TYPE_CHECKING:
    import ssl

    import aiomqtt

PATIENCE = 5.0
KEEPALIVE = 10


class BrokerError(ConnectionError):
    """Its text holds no secret."""


def address(url: str, *schemes: str) -> SplitResult:
    """The parts of a `url` setting, or a ValueError that does not quote it."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in schemes and parts.hostname and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        usable = False
    if not usable:
        raise ValueError(f"`url` must be a whole address that begins with {' or '.join(f'{s}://' for s in schemes)}")
    return parts


class Broker(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    url: str
    username: str | None = None
    password: str | None = None
    ca: str | None = None  # instead of the system's authorities
    certificate: str | None = None
    key: str | None = None  # when it is not in the certificate's file
    prefix: str = "tsuzume"  # of every topic that tsuzume names

    def __post_init__(self) -> None:
        parts = address(self.url, "mqtt", "mqtts")
        if parts.path.strip("/") or parts.query:
            raise ValueError("`url` takes no path: set `prefix` to change the topics")
        if not self.prefix.isprintable() or not self.prefix.strip("/") or {"+", "#"} & set(self.prefix):
            raise ValueError("`prefix` must be a topic with no + or #")
        if self.password and not (self.username or parts.username):
            raise ValueError("`password` needs a `username`")
        if self.key and not self.certificate:
            raise ValueError("`key` needs a `certificate`")
        if self.ca or self.certificate:
            if parts.scheme != "mqtts":
                raise ValueError("`ca` and `certificate` need a `url` that begins with mqtts://")
            self._tls()

    def topic(self, *levels: str) -> str:
        return "/".join((self.prefix.rstrip("/"), *levels))

    @asynccontextmanager
    async def connect(self, identifier: str, **options: Any) -> AsyncIterator["aiomqtt.Client"]:
        """`options` are those of aiomqtt's client. What it raises in the block comes out as a BrokerError."""
        import asyncio
        import socket

        import aiomqtt

        parts = urlsplit(self.url)
        secure = parts.scheme == "mqtts"
        try:
            async with aiomqtt.Client(
                parts.hostname or "",
                parts.port or (8883 if secure else 1883),
                username=self.username or unquote(parts.username or "") or None,
                password=self.password or unquote(parts.password or "") or None,
                identifier=identifier,
                tls_context=await asyncio.to_thread(self._tls) if secure else None,
                timeout=PATIENCE,
                keepalive=KEEPALIVE,
                socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
                **options,
            ) as client:
                yield client
        except (aiomqtt.MqttError, ValueError) as error:
            raise BrokerError(f"the broker cannot be reached: {error}") from None

    def _tls(self) -> "ssl.SSLContext":
        import ssl

        key = "ca"
        try:
            context = ssl.create_default_context(cafile=self.ca and Path(self.ca).expanduser())
            if self.certificate:
                key, secret = "certificate", self.key and Path(self.key).expanduser()
                context.load_cert_chain(Path(self.certificate).expanduser(), secret, password="")
        except OSError as error:
            raise ValueError(f"`{key}` cannot be loaded: {error.strerror}") from None
        return context
