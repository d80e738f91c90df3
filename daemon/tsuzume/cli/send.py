"""`tsuzume send`."""

import math
import secrets
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli import sources
from tsuzume.errors import InputError

MICROPHONE = "mic"

Token = Annotated[str | None, typer.Option(envvar="TSUZUME_TOKEN", help="For a daemon that asks for one.")]
Speed = Annotated[float, typer.Option(help="Play this many times faster than it was spoken.")]
Fast = Annotated[bool, typer.Option("--fast", help="Play as fast as the daemon can take it.")]


def chosen_speed(speed: float, fast: bool) -> float:
    if not speed > 0:
        raise InputError("--speed must be above 0; --fast is as fast as possible")
    return math.inf if fast else speed


def command(
    source: Annotated[
        str,
        typer.Argument(
            help="A transcript, audio or video file; - for standard input; a stream's address; mic, or mic:NAME."
        ),
    ],
    url: Annotated[str, typer.Option(envvar="TSUZUME_URL", help="The channel's address, or its name here.")] = "main",
    lang: sources.Lang = None,
    speed: Speed = 1.0,
    fast: Fast = False,
    stream: Annotated[str | None, typer.Option(help="Text already sent under this name is not repeated.")] = None,
    token: Token = None,
    retry: Annotated[float, typer.Option(min=0, help="Seconds to go on trying when the connection is lost.")] = 300,
    input_format: sources.InputFormat = None,
    encoding: sources.Encoding = None,
) -> None:
    """Feed a channel from a file, a pipe, a stream or the microphone."""
    import asyncio

    from tsuzume.client.address import Address
    from tsuzume.client.connection import Connection
    from tsuzume.client.playing import read_in_thread, sounded, spoken, with_times
    from tsuzume.client.producer import send_sound, send_text
    from tsuzume.client.terminal import notify
    from tsuzume.speech.media import is_media, read_microphone, read_pcm

    address, speed = Address.parse(url, token), chosen_speed(speed, fast)
    connection = Connection(address, notify, retry)
    lang = (lang or address.query.get("lang", "")).lower() or None
    kind, _, device = source.partition(":")
    if kind == MICROPHONE and not Path(source).is_file():
        sending = send_sound(connection, read_in_thread(_opened(read_microphone(device or None))), lang)
    elif "://" in source or (is_media(Path(source)) and not input_format):
        chunks = read_in_thread(_opened(read_pcm(source if "://" in source else Path(source))))
        sending = send_sound(connection, sounded(chunks, speed), lang)
    else:
        transcript = sources.read(source, lang, input_format or address.query.get("format"), encoding, live=True)
        if Path("/dev/stdin" if source == "-" else source).is_file():
            events = spoken(read_in_thread(with_times(transcript.events, transcript.lang)), speed)
        else:
            events = read_in_thread(transcript.events)  # A pipe sets its own pace.
        stream = stream or address.query.get("stream") or secrets.token_hex(8)
        sending = send_text(connection, events, transcript.lang, stream)
    asyncio.run(sending)


def _opened(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Sound that cannot be read is reported before the daemon is made to load a speech model for it."""
    return chain(list(islice(chunks, 1)), chunks)
