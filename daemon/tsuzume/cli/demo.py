"""`tsuzume demo`."""

from typing import Annotated

import typer

from tsuzume.cli import sources
from tsuzume.cli.send import Fast, Speed, chosen_speed


def command(
    lang: Annotated[str, typer.Option(help="The bulletin's language: ja or en.")] = "ja",
    speed: Speed = 1.0,
    fast: Fast = False,
    repeat: Annotated[bool, typer.Option("--repeat", help="Play it again and again, until Ctrl-C.")] = False,
) -> None:
    """Start the daemon, play a bulletin, and show its captions."""
    import asyncio

    from rich.console import Console

    from tsuzume.client import demo

    with sources.writing(None) as out:
        try:
            asyncio.run(demo.run(Console(file=out), lang.lower(), chosen_speed(speed, fast), repeat))
        except asyncio.CancelledError:
            raise typer.Exit(1) from None  # It was told to stop, and has tidied up.
