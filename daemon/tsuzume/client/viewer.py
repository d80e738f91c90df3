"""Follows a channel's captions, and after a break asks for exactly what was missed."""

from collections.abc import Callable

from websockets.asyncio.client import ClientConnection

from tsuzume.client.connection import Connection, replies
from tsuzume.messages import Caption, Draft, Hello, Retraction

Shown = Caption | Retraction | Draft


async def follow(
    connection: Connection, show: Callable[[Shown], None], level: str | None, since: int | None, epoch: str | None
) -> None:
    """Never returns."""

    async def talk(socket: ClientConnection) -> None:
        nonlocal since, epoch
        async for message in replies(socket):
            if isinstance(message, Hello):
                if not message.recovered:
                    connection.notify("some captions could not be recovered")
                if since is None or since > message.seq or epoch not in (None, message.epoch):
                    since = message.seq
                epoch = message.epoch
            elif isinstance(message, Shown):
                if not isinstance(message, Draft):
                    since = max(since or 0, message.seq)
                show(message)

    await connection.converse(lambda: connection.address.url("captions", level=level, since=since, epoch=epoch), talk)
