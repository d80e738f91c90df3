"""The most significant terms of a sentence or an article."""

from collections.abc import Iterator, Sequence

from tsuzume.condensing.significance import NOUNS, Significance
from tsuzume.languages.pack import Word

_IN_TERMS = NOUNS | {"NUM", "X", "SYM", "ADJ"}


def _compounds(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if word.tag not in _IN_TERMS:
            start = end
        elif end == len(words) or words[end].tag not in _IN_TERMS or _parted(word, words[end]):
            last = max((k for k in range(start, end) if words[k].tag != "ADJ"), default=start)
            if any(part.tag in NOUNS for part in words[start:end]):
                yield words[start : last + 1]
            start = end


def _parted(left: Word, right: Word) -> bool:
    return bool(left.after.strip() or right.before) or (not left.after and left.phrase != right.phrase)


def keywords(significance: Significance, text: str, words: Sequence[Word], count: int) -> list[str]:
    """Whole names and compounds, the most informative first. A term gains each time it recurs."""
    scores: dict[str, float] = {}
    spellings: dict[str, str] = {}
    for compound in _compounds(words):
        term = text[compound[0].start : compound[-1].end]
        information = sorted(significance.information(word) for word in compound if word.tag in NOUNS)
        spellings.setdefault(key := term.casefold(), term)
        scores[key] = scores.get(key, 0.0) + information[-1] + 0.25 * sum(information[-3:-1])
    chosen: list[str] = []
    for key in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(chosen) < count and not any(key in better for better in chosen):
            chosen.append(key)
    return [spellings[key] for key in chosen]
