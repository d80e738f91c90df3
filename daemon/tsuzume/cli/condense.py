"""`tsuzume condense`: the live pipeline, on a file."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tsuzume.cli import sources
from tsuzume.errors import InputError

Formula = Annotated[Literal["learned", "paper"], typer.Option(help="Our fitted scores, or the paper's four alone.")]


def command(
    file: sources.File,
    lang: sources.Lang = None,
    ratio: Annotated[float | None, typer.Option(help="Keep at most this share of each sentence, such as 0.7.")] = None,
    level: Annotated[str | None, typer.Option(help="standard (the default), easy, verbatim or keywords.")] = None,
    format: sources.CaptionFormat = None,
    output: sources.Output = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each word's scores, and why it stays or goes.")
    ] = False,
    formula: Formula = "learned",
    models: sources.Models = None,
    language_model: Annotated[Path | None, typer.Option(help="An ARPA or KenLM file.")] = None,
    input_format: sources.InputFormat = None,
    encoding: sources.Encoding = None,
    model: sources.Model = None,
) -> None:
    """Caption a transcript, a text or a recording."""
    from tsuzume.live.settings import DEFAULT_LEVEL, LEVELS, Settings

    if ratio is not None and level is not None:
        raise InputError("give --ratio or --level, not both")
    shown = (level or DEFAULT_LEVEL).lower()
    if shown not in LEVELS:
        raise InputError(f"unknown level {level!r}: choose from {', '.join(LEVELS)}")
    if explain and format not in (None, "text"):
        raise InputError(f"--explain prints text, so it cannot go with --format {format}")
    Settings(ratio=ratio)  # refuse a bad ratio before a recording is transcribed
    transcript = sources.read(file, lang, input_format, encoding, model)

    from tsuzume import subtitles
    from tsuzume.condensing.condenser import Models
    from tsuzume.live.channel import Channel
    from tsuzume.live.recorded import play
    from tsuzume.messages import Caption

    channel = Channel(Settings(transcript.lang, ratio=ratio), Models(formula, models, language_model))
    with sources.writing(output, file) as out:
        events = play(channel, transcript.events)
        if explain:
            from tsuzume.condensing.explain import explain as table

            channel.narrow(
                shown, lambda candidates, result: print(result.text, table(candidates, result), "", sep="\n", file=out)
            )
            for _ in events:
                pass
        else:
            channel.narrow(shown)
            captions = (message for event in events if isinstance(message := event.at(shown), Caption))
            out.writelines(subtitles.document(captions, sources.caption_format(format, output)))
