"""`tsuzume evaluate index`: key sentences and sections against people's marks."""

from pathlib import Path
from typing import Annotated

import typer

from tsuzume.cli import sources
from tsuzume.errors import InputError
from tsuzume.lectures.choices import Answers


def command(
    file: Annotated[Path, typer.Argument(help="JSON Lines, a talk a line, whose `sentences` have `key` or `section`.")],
    lang: Annotated[str, typer.Option(help="ja or en.")] = "ja",
    split: Annotated[str | None, typer.Option(help="Only the talks with this `split`.")] = None,
    answers: Annotated[
        Answers, typer.Option(case_sensitive=False, help="What two annotators both marked, what either did, or one's.")
    ] = "1",
    ratio: Annotated[
        float | None, typer.Option(min=0, max=1, help="The share to pick. As many as the annotators did if not given.")
    ] = None,
    recognised: Annotated[bool, typer.Option("--recognised", help="Read each sentence's `asr`, not its text.")] = False,
    resegment: Annotated[
        bool, typer.Option("--resegment", help="Remove the punctuation and find the sentences anew.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    models: sources.Models = None,
    output: sources.Output = None,
) -> None:
    """Measure key sentences (recall, precision, F, kappa) and sections (Pk, WindowDiff)."""
    import msgspec

    from tsuzume.evaluation.indexes import compare_methods
    from tsuzume.evaluation.labelled_talks import labelled_talks
    from tsuzume.evaluation.sections import evaluate_sections
    from tsuzume.lectures.indexer import load_indexer

    indexer = load_indexer(lang.lower(), models)
    talks = list(labelled_talks(file, split, recognised))
    keys = compare_methods(indexer, talks, answers, ratio, resegment)
    sections = evaluate_sections(talks, lambda talk: indexer.section_starts(indexer.read(talk)))
    if not keys and not sections:
        raise InputError(f"{file} has no talk with `key` or `section` marks" + (f" in split {split}" if split else ""))
    with sources.writing(output, str(file)) as out:
        if as_json:
            figures = {"talks": len(talks), "key_sentences": keys, "sections": sections}
            print(msgspec.json.encode(figures).decode(), file=out)
            return
        print(f"talks: {len(talks)}", file=out)
        if keys:
            print(f"\n{'key sentences':<14}{'recall':>10}{'precision':>10}{'F':>10}{'kappa':>10}", file=out)
        for name, result in keys.items():
            print(f"{name:<14}" + "".join(f"{value:10.3f}" for value in vars(result).values()), file=out)
        if sections:
            print(f"\nsections: Pk {sections.pk:.3f}, WindowDiff {sections.window_diff:.3f}", file=out)
            print(f"{sections.sections:.1f} a talk, against {sections.reference_sections:.1f} marked", file=out)
