"""`tsuzume index`: a talk's sections and key sentences."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from tsuzume.cli import sources
from tsuzume.errors import InputError
from tsuzume.lectures.choices import DEFAULT_RATIO, Format, Method

SUFFIXES: dict[str, Format] = {".md": "markdown", ".markdown": "markdown", ".json": "json", ".vtt": "vtt"}


def command(
    file: sources.File,
    lang: sources.Lang = None,
    ratio: Annotated[float, typer.Option(help="The share of the sentences to mark as key.")] = DEFAULT_RATIO,
    segmented: Annotated[bool, typer.Option("--segmented", help="Take each utterance as one sentence.")] = False,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="By the suffix of --output if not given, or else html.")
    ] = None,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="The learned score, or the paper's markers, keywords or both.")
    ] = "full",
    title: Annotated[str | None, typer.Option(help="The file's name if not given.")] = None,
    media: Annotated[str | None, typer.Option(help="A recording for the page to play: a file or web address.")] = None,
    models: sources.Models = None,
    input_format: sources.InputFormat = None,
    encoding: sources.Encoding = None,
    model: sources.Model = None,
    output: sources.Output = None,
) -> None:
    """Index a talk: its sections, their titles and its key sentences."""
    from tsuzume.lectures.api import index
    from tsuzume.lectures.formats import as_text

    address = media and _address(media, output)
    with sources.writing(output, file) as out:
        transcript = sources.read(file, lang, input_format, encoding, model)
        result = index(transcript.events, transcript.lang, ratio, segmented, method, models)
        name = title or ("" if file == "-" else Path(file).stem) or " · ".join(result.keywords[:3]) or "tsuzume"
        name = os.fsencode(name).decode(errors="replace")
        format = format or SUFFIXES.get(output.suffix.lower() if output else "", "html")
        if format == "html":
            from tsuzume.lectures.page import as_html

            heard = _address(file, output) if transcript.format == "audio" else None
            out.write(as_html(result, name, address or heard))
        else:
            out.write(as_text(result, name, format))


def _address(media: str, output: Path | None) -> str:
    """A file is named relative to the page, so that the two can be moved together."""
    if media.lower().startswith(("http://", "https://")):
        return media
    if not Path(media).is_file():
        raise InputError(f"the recording {media} does not exist")
    return quote(os.fsencode(Path(os.path.relpath(media, output.parent if output else ".")).as_posix()))
