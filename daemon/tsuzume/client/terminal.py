"""Prints what comes from a daemon. Anyone who can speak to a channel can choose its text, so none is trusted."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

import msgspec

from tsuzume.client.viewer import Shown
from tsuzume.messages import Caption, Correction, Draft
from tsuzume.subtitles import appended

# Control characters, line separators, and the marks that reorder what follows them.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return _ACTIVE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def notify(message: str) -> None:
    print(f"tsuzume: {harmless(message)}", file=sys.stderr, flush=True)


@contextmanager
def printer(out: TextIO, jsonl: bool) -> Iterator[Callable[[Shown], None]]:
    """A line for each caption. A terminal also gets speakers, and the draft on a last line that is rewritten."""

    def plain(message: Shown) -> None:
        if not isinstance(message, Draft) and (line := _json(message) if jsonl else appended(message)):
            print(harmless(line), file=out, flush=True)

    if jsonl or not out.isatty():
        yield plain
        return

    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(Text(), console=Console(file=out), auto_refresh=False, transient=True) as live:

        def styled(message: Shown) -> None:
            if isinstance(message, Draft):
                live.update(Text(harmless(message.text), "dim"), refresh=True)
            elif line := appended(message):
                speaker = f"{message.speaker}: " if isinstance(message, Caption) and message.speaker else ""
                settled = isinstance(message, Caption) and not isinstance(message, Correction)
                text = Text.assemble((harmless(speaker), "cyan"), (harmless(line), "" if settled else "yellow"))
                live.console.print(text)

        yield styled


def _json(message: Shown) -> str:
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", msgspec.json.encode(message).decode())
