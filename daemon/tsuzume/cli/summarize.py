"""`tsuzume summarize`: an article's abstract, or its keywords."""

from typing import Annotated

import typer

from tsuzume.cli import sources


def command(
    file: sources.File,
    lang: sources.Lang = None,
    ratio: Annotated[float, typer.Option(help="The most of the article's length to keep.")] = 0.3,
    keywords: Annotated[int | None, typer.Option(min=1, help="Print this many keywords instead.")] = None,
    models: sources.Models = None,
    input_format: sources.InputFormat = None,
    encoding: sources.Encoding = None,
    model: sources.Model = None,
    output: sources.Output = None,
) -> None:
    """Spend one budget across an article, shortening some sentences and dropping others."""
    from tsuzume.condensing import api
    from tsuzume.condensing.condenser import Models

    api.check_ratio(ratio)
    transcript = sources.read(file, lang, input_format, encoding, model)
    sentences = [utterance.text for utterance in transcript.utterances()]
    if keywords:
        lines = api.keywords(sentences, transcript.lang, keywords, Models(folder=models))
    else:
        summary = api.summarize(sentences, transcript.lang, ratio, Models(folder=models))
        lines = [sentence.text for sentence in summary.sentences if sentence.text]
    with sources.writing(output, file) as stream:
        stream.writelines(f"{line}\n" for line in lines)
