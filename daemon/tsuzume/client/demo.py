"""Plays a bulletin through a daemon of its own, and shows what a console would."""

import asyncio
import os
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from subprocess import PIPE

from rich.console import Console
from rich.table import Table
from rich.text import Text
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tsuzume.client.address import Address
from tsuzume.client.connection import Connection, replies
from tsuzume.client.playing import read_in_thread, spoken
from tsuzume.client.producer import send_text
from tsuzume.client.terminal import harmless, notify
from tsuzume.commands import Review
from tsuzume.errors import InputError
from tsuzume.languages.pack import load_language
from tsuzume.messages import DEFAULT_PORT
from tsuzume.reading import read_transcript

BULLETINS = Path(__file__).parent / "bulletins"
CHANNEL = "demo"
LAST_CUE = 4.0  # seconds for a viewer to read the last caption before the daemon goes


def bulletin(lang: str) -> Path:
    known = {path.stem: path for path in sorted(BULLETINS.glob("*.jsonl"))}
    if lang not in known:
        raise InputError(f"the demo has bulletins in {' and '.join(known)}, not {lang!r}")
    return known[lang]


async def run(console: Console, lang: str, speed: float, repeat: bool) -> None:
    path = bulletin(lang)
    this = asyncio.current_task()
    assert this
    for ending in (signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(ending, this.cancel)
    console.print("Starting the daemon. The first start is the slowest: it compiles the search.", style="dim")
    async with _daemon(lang) as url:
        console.print(f"\nViewer   {url}/view/{CHANNEL}\nConsole  {url}/console/{CHANNEL}\n", soft_wrap=True)
        address = Address.parse(f"{url}/view/{CHANNEL}")
        for playing in count(1):
            reviews = await _play(console, address, path, lang, speed, f"demo-{playing}")
            console.print(_summary(reviews, lang), highlight=False)
            await asyncio.sleep(LAST_CUE / speed)
            if not repeat:
                break
    console.print("The demo has ended. To look round the pages for longer: tsuzume demo --repeat", style="dim")


async def _play(console: Console, address: Address, path: Path, lang: str, speed: float, stream: str) -> list[Review]:
    reviews: list[Review] = []

    async def play(operator: ClientConnection) -> None:
        try:
            events = spoken(read_in_thread(read_transcript(path, lang).events), speed)
            await send_text(Connection(address, notify, patience=1), events, lang, stream)
        finally:
            await operator.close()

    async def talk(operator: ClientConnection) -> None:
        messages = replies(operator)
        await anext(messages)  # the greeting: from now on nothing is missed
        player = asyncio.create_task(play(operator))
        try:
            async for message in messages:
                if isinstance(message, Review) and not message.caption.replayed:
                    reviews.append(message)
                    console.print(_row(*_cells(message)))
        except ConnectionClosed:
            await player
        finally:
            player.cancel()

    console.print(_row(Text("Verbatim, as recognised", "bold underline"), Text("Caption", "bold underline")))
    await Connection(address, notify).converse(lambda: address.url("control"), talk)
    return reviews


def _cells(review: Review) -> tuple[Text, Text]:
    verbatim = Text()
    for part in review.parts:
        verbatim.append(harmless(part.text), "yellow " * part.doubtful + "dim strike" * (not part.kept))
    return verbatim, Text(harmless(review.caption.text), "bold")


def _row(verbatim: Text, caption: Text) -> Table:
    table = Table(box=None, show_header=False, expand=True, padding=(0, 2, 1, 0))
    table.add_column(ratio=1, overflow="fold")
    table.add_column(ratio=1, overflow="fold")
    table.add_row(verbatim, caption)
    return table


def _summary(reviews: list[Review], lang: str) -> str:
    length = load_language(lang).length
    captions = [review.caption for review in reviews]
    said, shown = sum(length(one.verbatim) for one in captions), sum(length(one.text) for one in captions)
    talking = captions[-1].end - captions[0].start
    reading = sum(cue.end - cue.start for caption in captions for cue in caption.cues)
    unit, per, digits = ("characters a second", 1, 1) if lang == "ja" else ("words a minute", 60, 0)
    return (
        f"Spoken at {said / talking * per:.{digits}f} {unit}, shown at {shown / reading * per:.{digits}f}: "
        f"{shown / said:.0%} of it was kept.\n"
    )


@asynccontextmanager
async def _daemon(lang: str) -> AsyncIterator[str]:
    """The real daemon, with none of the user's settings and with state that is thrown away. Gives its address."""
    environment = {name: value for name, value in os.environ.items() if not name.upper().startswith("TSUZUME_")}
    environment.pop("CREDENTIALS_DIRECTORY", None)
    with tempfile.TemporaryDirectory(prefix="tsuzume-demo-") as state:
        serve = [sys.executable, "-P", "-m", "tsuzume", "serve", "--lang", lang, "--state-dir", state]
        # The usual port may yet be taken while the daemon starts. 0 is any that is free.
        for port in (DEFAULT_PORT, 0) if _is_free(DEFAULT_PORT) else (0,):
            process = await asyncio.create_subprocess_exec(*serve, f"--port={port}", stdout=PIPE, env=environment)
            try:
                assert process.stdout
                if ready := (await process.stdout.readline()).split():
                    yield ready[-1].decode()
                    return
            finally:
                with suppress(ProcessLookupError):
                    process.terminate()
                await process.wait()
    raise InputError("the daemon did not start")


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
