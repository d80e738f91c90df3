"""`tsuzume export`."""

from typing import Annotated

import typer

from tsuzume.cli import sources
from tsuzume.cli.serve import ConfigFile, StateDir

_TIME = "a date and time such as 2027-04-01T09:30, or seconds or H:MM:SS on the channel's clock"


def command(
    channel: Annotated[str | None, typer.Argument(help="Leave it out to list the journal's channels.")] = None,
    level: Annotated[str, typer.Option(help="standard, easy, verbatim, keywords or one of your own.")] = "standard",
    format: sources.CaptionFormat = None,
    start: Annotated[str | None, typer.Option(help=f"From {_TIME}. Subtitles count from here.")] = None,
    end: Annotated[str | None, typer.Option(help="Up to this time.")] = None,
    since: Annotated[int, typer.Option(min=0, max=2**62, help="Only captions after this seq.")] = 0,
    until: Annotated[int, typer.Option(min=0, max=2**62, show_default=False, help="None after this seq.")] = 2**62,
    config: ConfigFile = None,
    state_dir: StateDir = None,
    output: sources.Output = None,
) -> None:
    """Write a channel's stored captions as text, JSON Lines, SRT or WebVTT. The daemon may be running."""
    from datetime import datetime

    from tsuzume import subtitles
    from tsuzume.errors import InputError
    from tsuzume.journal import exports
    from tsuzume.settings import channel_name, load_config

    settings = load_config(config, state_dir=state_dir)
    with exports.reading(settings.state_dir) as reader:
        known = {summary.channel: summary for summary in reader.channels()}
        if channel is None:
            for name, seq, time in known.values():
                print(f"{name}\t{seq}\t{datetime.fromtimestamp(time):%Y-%m-%dT%H:%M:%S}")
            return
        if (channel := channel_name(channel)) not in known:
            raise InputError(f"{reader.path} has no captions of {channel!r}; it has: {', '.join(known) or 'none'}")
        last = reader.page(channel, known[channel].seq - 1)
        levels = settings.channel(channel).live().all_levels.keys() | (last[0].event.messages if last else ())
        if level not in levels:
            raise InputError(f"unknown level {level!r}: choose from {', '.join(sorted(levels))}")
        kind = sources.caption_format(format, output)
        span = exports.Span(exports.moment(start, "--start"), exports.moment(end, "--end"))
        captions = span.captions(reader.captions(channel, level, since, until), from_zero=kind in ("srt", "vtt"))
        with sources.writing(output, str(reader.path)) as out:
            out.writelines(subtitles.document(captions, kind))
