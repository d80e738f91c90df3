"""`tsuzume train`: rebuilds the bundled models, or builds the same from a user's own material."""

from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli import sources, train_markers
from tsuzume.errors import InputError

command = typer.Typer(
    help="Build models from corpora, or from your own text, treebank or captions.", no_args_is_help=True
)

Lang = Annotated[str, typer.Option(help="ja or en.")]
Folder = Annotated[
    Path, typer.Option("--output", "-o", help="The models folder to write; name it later with --models.")
]


def _report(accuracies: dict[str, float]) -> None:
    for name, accuracy in accuracies.items():
        print(f"{name}: {accuracy:.1%}")


@command.command("all")
def everything(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The corpora listed in the model card.")],
    output: Folder,
    lang: Annotated[list[str] | None, typer.Option(help="Both by default.")] = None,
    reader: Annotated[bool, typer.Option("--reader", help="The Japanese reader too, which needs PyTorch.")] = False,
) -> None:
    """Rebuild the bundled models."""
    from tsuzume.training.boundaries import train_boundaries
    from tsuzume.training.lectures import train_lectures
    from tsuzume.training.pipeline import train_condenser

    # English first: the Japanese lecture scores also learn from the English meetings.
    for code in sorted(lang or ("en", "ja")):
        _report(train_condenser(code, data, output, reader))
        train_boundaries(code, data, output)
        train_lectures(code, data, output)


@command.command()
def text(
    files: Annotated[list[str], typer.Argument(help="Text, transcripts or subtitles.")],
    output: Folder,
    lang: Lang = "ja",
    encoding: sources.Encoding = None,
) -> None:
    """The trigram and significance models, from your own text."""
    from tsuzume.condensing.sentences import sentence_texts
    from tsuzume.languages.pack import load_language
    from tsuzume.training.pipeline import train_text

    lines = (line.text for file in files for line in sources.read(file, lang, encoding=encoding).utterances())
    train_text(
        lang, ((sentence, 1.0) for line in lines for sentence in sentence_texts(load_language(lang), line)), output
    )


@command.command()
def treebank(
    files: Annotated[list[Path], typer.Argument(help="Japanese phrase trees as JSON Lines, or English CoNLL-U.")],
    output: Folder,
    lang: Lang = "ja",
) -> None:
    """The dependency grammar, from your own treebank."""
    from tsuzume.training.pipeline import trainer_for

    _report(trainer_for(lang).train_syntax(files, output))


@command.command()
def scores(
    files: Annotated[list[Path], typer.Argument(help="JSON Lines with `text` and `references`.")],
    output: Folder,
    lang: Lang = "ja",
) -> None:
    """The formula's weights and the keep and join scores, from your own reference captions."""
    from tsuzume.evaluation.references import read_references
    from tsuzume.training.pipeline import train_scores

    references = [reference for file in files for reference in read_references(file, lang)]
    if other := {reference.lang for reference in references} - {lang}:
        raise InputError(f"the references are in {other.pop()}, not {lang}: give --lang")
    output.mkdir(parents=True, exist_ok=True)
    train_scores(lang, references, output)


command.command("markers")(train_markers.command)
