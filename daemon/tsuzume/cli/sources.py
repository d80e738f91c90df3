"""The options, input and output that every command on a file shares."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO, get_args

import typer

from tsuzume.errors import InputError
from tsuzume.subtitles import Format

if TYPE_CHECKING:
    from tsuzume.reading import Transcript

File = Annotated[str, typer.Argument(help="A transcript, subtitle, text, audio or video file; - is standard input.")]
Lang = Annotated[str | None, typer.Option("--lang", help="ja or en. Recognised if not given.")]
InputFormat = Annotated[
    str | None, typer.Option("--input-format", help="text, srt, whisper, deepgram and so on. Recognised if not given.")
]
Encoding = Annotated[str | None, typer.Option("--encoding", help="shift_jis, for example. Recognised if not given.")]
Model = Annotated[str | None, typer.Option("--model", help="The Whisper model for audio and video: a name or folder.")]
Models = Annotated[Path | None, typer.Option("--models", help="A folder written by `tsuzume train`.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file, not to standard output.")]
CaptionFormat = Annotated[
    Format | None, typer.Option(case_sensitive=False, help="By default, as the output's name ends, or else text.")
]


def caption_format(given: Format | None, output: Path | None) -> Format:
    return given or next((name for name in get_args(Format) if output and output.suffix.lower() == f".{name}"), "text")


def read(
    file: str,
    lang: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    model: str | None = None,
    live: bool = False,
) -> "Transcript":
    """The utterances of a text file, or those recognised in a recording."""
    from tsuzume.reading import Transcript, read_transcript
    from tsuzume.speech.media import is_media

    lang = lang and lang.lower()
    if input_format or not is_media(Path(file)):
        return read_transcript(file, lang, input_format, encoding, live)

    from tsuzume.speech.files import transcribe
    from tsuzume.speech.settings import SpeechSettings

    heard = transcribe(Path(file), lang, SpeechSettings(model) if model else SpeechSettings())
    return Transcript(heard.lang, "audio", heard.utterances)


@contextmanager
def writing(output: Path | None, source: str | None = None) -> Iterator[TextIO]:
    """A UTF-8 stream for the result. A file that is there already is replaced only once the block has succeeded."""
    if output is None or str(output) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        yield sys.stdout
        sys.stdout.flush()
    elif output.exists() and not output.is_file():  # a device or a pipe cannot be replaced
        with _create(output, output) as stream:
            yield stream
    else:
        if output.exists() and _is_source(output, source):
            raise InputError(f"--output {output} is the input file, whose words would be lost: choose another name")
        target = output.resolve()
        draft = target.with_name(f".tsuzume-{os.getpid()}.part")
        stream = _create(draft, output)
        try:
            with stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_source(output: Path, source: str | None) -> bool:
    if source == "-":
        return os.path.samestat(os.fstat(0), output.stat())
    return source is not None and Path(source).exists() and output.samefile(source)


def _create(path: Path, shown: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"cannot write {shown}: {error.strerror}") from None
