"""The condensing functions that `import tsuzume` offers."""

from collections.abc import Iterable

from tsuzume.condensing import articles
from tsuzume.condensing import keywords as terms
from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.condensing.results import Condensed, Summary
from tsuzume.decoding import composed
from tsuzume.errors import InputError


def check_ratio(ratio: float) -> None:
    if not 0 < ratio <= 1:
        raise InputError(f"ratio must be above 0 and at most 1, not {ratio}")


def condense(text: str, lang: str = "ja", ratio: float = 0.7, models: Models | None = None) -> Condensed:
    """Shorten text by deletion to at most `ratio` of its length, or as near to that as stays faithful."""
    check_ratio(ratio)
    return load_condenser(lang, models).prepare(composed(text)).at_ratio(ratio)


def summarize(
    sentences: str | Iterable[str], lang: str = "ja", ratio: float = 0.3, models: Models | None = None
) -> Summary:
    """Spend one budget across an article, given as sentences or as punctuated text."""
    check_ratio(ratio)
    texts = [sentences] if isinstance(sentences, str) else sentences
    return articles.summarize(load_condenser(lang, models), map(composed, texts), ratio)


def keywords(text: str | Iterable[str], lang: str = "ja", count: int = 5, models: Models | None = None) -> list[str]:
    """The most significant terms of a sentence or an article, best first."""
    condenser = load_condenser(lang, models)
    whole = composed(text if isinstance(text, str) else "\n".join(text))
    return terms.keywords(condenser.significance, whole, condenser.language.words(whole), count)
