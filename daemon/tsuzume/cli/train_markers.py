"""`tsuzume train markers`: discourse markers from the user's own talks."""

from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli import sources
from tsuzume.errors import InputError


def command(
    files: Annotated[list[str], typer.Argument(help="Transcripts or recordings, one talk each. No labels are needed.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The models folder to write into.")],
    lang: sources.Lang = None,
    input_format: sources.InputFormat = None,
    encoding: sources.Encoding = None,
    model: sources.Model = None,
) -> None:
    """Derive discourse markers from your own talks, for `tsuzume index --models`, and list them."""
    from tsuzume.languages.pack import load_language
    from tsuzume.lectures.assembly import assemble
    from tsuzume.training.lectures import train_markers
    from tsuzume.training.progress import track

    talks, languages = [], {}
    for file in track(files, "Reading talks"):
        transcript = sources.read(file, lang, input_format, encoding, model)
        if talk := assemble(load_language(transcript.lang), transcript.events):
            talks.append(talk)
            languages[transcript.lang] = file
    if not talks:
        raise InputError("the files hold no speech")
    if len(languages) > 1:
        found = " and ".join(f"{file} is {code}" for code, file in languages.items())
        raise InputError(f"{found}: train one language at a time")
    markers = train_markers(next(iter(languages)), talks, output)
    with sources.writing(None) as out:
        out.writelines(f"{score:10.1f}  {word}\n" for word, score in markers.items())
