"""Shows each word's scores, and why it was kept or dropped."""

import io
from collections.abc import Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tsuzume.condensing.candidates import Candidates, Sentence
from tsuzume.condensing.results import Condensed

DOUBTFUL = -0.5  # a C score below this is worth naming as the cause


def explain(candidates: Candidates, caption: Condensed) -> str:
    """A table of the words. L, Tr and the join score belong to the step into a word, so only kept words have them."""
    rows = {position: ["", "", "", "", "", "", kind] for position, kind in candidates.disfluencies.items()}
    for sentence in candidates.sentences:
        rows.update(_sentence_rows(candidates, sentence, caption))
    table = Table("word", "", "L", "I", "C", "Tr", "keep", "join", "why", box=None)
    for column in table.columns[2:-1]:
        column.justify = "right"
    for position, word in enumerate(caption.words):
        table.add_row(*map(Text, (word.text, "kept" if word.kept else "dropped", *rows[position])))
    Console(file=(output := io.StringIO()), width=160, color_system=None).print(table)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())


def _sentence_rows(candidates: Candidates, sentence: Sentence, caption: Condensed) -> Iterator[tuple[int, list[str]]]:
    terms, lattice = sentence.terms, sentence.terms.lattice
    keep, join = terms.learned(sentence.scorer)
    join += sentence.scorer.formula.reading * terms.reading
    kept = [caption.words[position].kept for position in sentence.fluent]
    texts = [candidates.words[position].text for position in sentence.fluent]
    arcs = {(source, row): arc for arc, (source, row) in enumerate(zip(lattice.source, terms.arc_rows, strict=True))}
    node = 0
    for index, position in enumerate(sentence.fluent):
        row = index + 1
        likelihood = concatenation = joining = ""
        if kept[index]:
            arc = arcs[node, row]
            node, made = lattice.target[arc], lattice.join[arc]
            likelihood, concatenation, joining = (
                f"{x:.2f}" for x in (lattice.likelihood[arc], terms.concatenation[made], join[made])
            )
        own = (f"{x:.2f}" for x in (terms.significance[row], terms.confidence[row]))
        yield (
            position,
            [likelihood, *own, concatenation, f"{keep[row]:.2f}", joining, _why(sentence, index, kept, texts)],
        )


def _why(sentence: Sentence, index: int, kept: list[bool], texts: list[str]) -> str:
    rules = sentence.rules
    if not kept[index]:
        if sentence.terms.confidence[index + 1] < DOUBTFUL:
            return "doubtful"
        gone = [texts[needed] for word, needed, _ in rules.needs if word == index and not kept[needed]]
        return f"goes with {gone[0]}" if gone else "the best caption that fits leaves it out"
    if index in rules.essential:
        return rules.essential[index]
    reasons = [f"{texts[word]} needs it: {why}" for word, needed, why in rules.needs if needed == index and kept[word]]
    return reasons[-1] if reasons else "part of the best caption that fits"
