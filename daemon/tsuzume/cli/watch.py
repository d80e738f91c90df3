"""`tsuzume watch`."""

from typing import Annotated, Literal

import typer

from tsuzume.cli import sources
from tsuzume.cli.send import Token
from tsuzume.errors import InputError


def command(
    url: Annotated[str, typer.Argument(envvar="TSUZUME_URL", help="The channel's address, or its name here.")] = "main",
    level: Annotated[str | None, typer.Option(help="standard, easy, verbatim, keywords or a configured one.")] = None,
    since: Annotated[int | None, typer.Option(min=0, help="First replay all after this seq; 0 is everything.")] = None,
    format: Annotated[Literal["text", "jsonl"], typer.Option(help="jsonl prints the whole messages.")] = "text",
    token: Token = None,
) -> None:
    """Follow a channel in the terminal, until Ctrl-C."""
    import asyncio

    from tsuzume.client.address import Address
    from tsuzume.client.connection import Connection
    from tsuzume.client.terminal import notify, printer
    from tsuzume.client.viewer import follow

    address = Address.parse(url, token)
    query = address.query
    if since is None and "since" in query:
        if not query["since"].isdecimal():
            raise InputError("`since` must be a whole number, 0 or more")
        since = int(query["since"])
    with sources.writing(None) as out, printer(out, format == "jsonl") as show:
        asyncio.run(follow(Connection(address, notify), show, level or query.get("level"), since, query.get("epoch")))
