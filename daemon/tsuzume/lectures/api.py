"""The indexing function that `import tsuzume` offers."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from tsuzume.decoding import composed, validate
from tsuzume.errors import InputError
from tsuzume.lectures.assembly import as_given, assemble
from tsuzume.lectures.choices import DEFAULT_RATIO, Method
from tsuzume.lectures.indexer import load_indexer
from tsuzume.lectures.results import Index
from tsuzume.messages import Flush, Utterance

Item = Utterance | Flush | Mapping[str, Any] | str


def index(
    utterances: str | Iterable[Item],
    lang: str = "ja",
    ratio: float = DEFAULT_RATIO,
    segmented: bool = False,
    method: Method = "full",
    models: Path | str | None = None,
) -> Index:
    """Divide a talk into titled sections, and mark `ratio` of its sentences as key.

    An utterance is an `Utterance`, a dict with the same fields, or a string, which is a sentence or a paragraph. If
    `segmented`, each is taken as exactly one sentence. `models` is a folder that `tsuzume train` wrote.
    """
    if not 0 < ratio <= 1:
        raise InputError(f"ratio must be above 0 and at most 1, not {ratio}")
    indexer = load_indexer(lang, Path(models) if models else None)
    items = [line for line in utterances.splitlines() if line.strip()] if isinstance(utterances, str) else utterances
    events = _events(items)
    if segmented:
        talk = as_given(event for event in events if isinstance(event, Utterance))
    else:
        talk = assemble(indexer.language, events)
    return indexer.index(talk, ratio, method)


def _events(items: Iterable[Item]) -> Iterator[Utterance | Flush]:
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield from (Utterance(composed(item)), Flush())
            continue
        try:
            if isinstance(item, Mapping):
                item = Flush() if item.get("type") == "flush" else msgspec.convert(item, Utterance)
            event = validate(item)
        except (msgspec.ValidationError, InputError) as error:
            raise InputError(f"utterance {number}: {error}") from None
        if isinstance(event, Flush) or event.final:
            yield event
