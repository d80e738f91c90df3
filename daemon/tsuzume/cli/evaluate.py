"""`tsuzume evaluate`: measures captions and indexes against references."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli import evaluate_index
from tsuzume.errors import InputError

command = typer.Typer(help="Measure captions or indexes against references.", no_args_is_help=True)

Lang = Annotated[str, typer.Option(help="ja or en, for records that name no `lang`.")]
Folder = Annotated[Path | None, typer.Option("--models", help="A folder written by `tsuzume train`.")]
Data = Annotated[Path | None, typer.Option(help="The corpora behind the bundled models.")]


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)


@command.command()
def captions(
    file: Annotated[Path, typer.Argument(help="JSON Lines with `text` and `references`.")],
    lang: Lang = "ja",
    ratio: Annotated[
        float | None, typer.Option(min=0.01, max=1, help="By default, each reference's own length in turn.")
    ] = None,
    articles: Annotated[bool, typer.Option("--articles", help="Each text is an article, one sentence a line.")] = False,
    compare: Annotated[bool, typer.Option("--compare", help="Add random deletion and the paper's formulas.")] = False,
    folds: Annotated[
        int | None,
        typer.Option(min=2, help="Refit the scores without each story, on the references in --data if given."),
    ] = None,
    data: Data = None,
    models: Folder = None,
) -> None:
    """Summarisation accuracy against the word network of several references."""
    from tsuzume.condensing.condenser import Models, load_condenser
    from tsuzume.evaluation.baselines import random_deletion
    from tsuzume.evaluation.references import read_references
    from tsuzume.evaluation.word_network import measure, trials
    from tsuzume.training import comparison
    from tsuzume.training.pipeline import trainer_for

    references = list(read_references(file, lang, data=data))
    if len(languages := {reference.lang for reference in references}) != 1:
        raise InputError(f"{file} must hold references in one language; it has {len(languages)}")
    lang, cases = languages.pop(), list(trials(references, ratio))
    full = load_condenser(lang, Models(folder=models))
    training = trainer_for(lang).references(data) if data else references
    rows = {}
    if compare:
        rows["random"] = measure(
            cases, (random_deletion(full.language, case.reference.text, case.ratio) for case in cases)
        )
        stories = {reference.story for reference in references}
        others = [reference for reference in training if reference.story not in stories] or references
        systems = dict(comparison.paper_systems(full, others, trainer_for(lang).recipe))
        systems["paper, with the meaning rules"] = load_condenser(lang, Models("paper", models))
        rows |= {
            name: measure(cases, (comparison.caption(system, case, articles) for case in cases))
            for name, system in systems.items()
        }
    fitted = comparison.out_of_fold(full, training, trainer_for(lang).recipe, folds) if folds else lambda _: full
    rows["tsuzume"] = measure(cases, (comparison.caption(fitted(case.reference), case, articles) for case in cases))
    if peers := list(trials(references)):
        rows["each reference against the others"] = measure(peers, (case.held_out or "" for case in peers))
    _print_table(("system", "accuracy", "length over budget", "cases"), ((name, *row) for name, row in rows.items()))


@command.command()
def confidence(
    file: Annotated[Path, typer.Argument(help="JSON Lines of English talks, each with `reference` and `asr`.")],
    recogniser: Annotated[str, typer.Option(help="Which key of `asr` to read.")],
    ratio: Annotated[float, typer.Option(min=0.01, max=1)] = 0.7,
    data: Data = None,
) -> None:
    """How many misrecognised words reach the captions, with and without the confidence score."""
    from tsuzume.condensing.condenser import load_condenser
    from tsuzume.evaluation.baselines import scored_by
    from tsuzume.evaluation.misrecognition import reach, read_stretches
    from tsuzume.training.comparison import paper_systems
    from tsuzume.training.pipeline import trainer_for

    if not (stretches := list(read_stretches(file, recogniser))):
        raise InputError(f"{file} has no words from a recogniser named {recogniser!r}")
    full, trainer = load_condenser("en"), trainer_for("en")
    systems = dict(paper_systems(full, trainer.references(data), trainer.recipe)) if data else {}
    systems |= {"tsuzume without C": scored_by(full, full.scorer, confidence=0.0), "tsuzume": full}
    counts = ((name, reach(system, stretches, ratio)) for name, system in systems.items())
    _print_table(
        ("system", "wrong words heard", "wrong words shown", "words shown", "share wrong"),
        ((name, *count, count.wrong_shown / count.shown) for name, count in counts),
    )


command.command("index")(evaluate_index.command)
