"""What can be configured about a channel."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tsuzume.errors import InputError

DEFAULT_LEVEL = "standard"
LONGEST_HOLD = 30.0


def _check(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be between {least:g} and {most:g}, not {value:g}")


@dataclass(frozen=True)
class Level:
    """How much one kind of viewer reads. Japanese is counted in characters, and other languages in words."""

    kind: Literal["paced", "verbatim", "keywords"] = "paced"
    characters_per_second: float = 5.0
    words_per_minute: float = 160.0
    line_ja: int = 16  # full-width characters
    line_en: int = 37
    lines: int = 2
    give: float = 2.5  # how many times its rate a caption may reach so that the next one is not late

    def __post_init__(self) -> None:
        _check("characters_per_second", self.characters_per_second, 1, 50)
        _check("words_per_minute", self.words_per_minute, 30, 1000)
        _check("line_ja", self.line_ja, 6, 100)
        _check("line_en", self.line_en, 12, 200)
        _check("give", self.give, 1, 4)
        _check("lines", self.lines, 1, 4)

    def rate(self, lang: str) -> float:
        """Budget units a second."""
        return self.characters_per_second if lang == "ja" else self.words_per_minute / 60

    def columns(self, lang: str) -> int:
        """A line's width in half-width cells."""
        return 2 * self.line_ja if lang == "ja" else self.line_en


LEVELS: Mapping[str, Level] = {
    DEFAULT_LEVEL: Level(),
    "easy": Level(characters_per_second=4, words_per_minute=120, line_ja=13, line_en=32, give=1.5),
    "verbatim": Level("verbatim", characters_per_second=7, words_per_minute=200),
    "keywords": Level("keywords", characters_per_second=4, words_per_minute=120),
}


@dataclass(frozen=True)
class Term:
    """A glossary term. It is never deleted, and takes the place of the forms that it is `heard` as."""

    term: str
    heard: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(form.strip() for form in (self.term, *self.heard)):
            raise InputError("a glossary term and its misheard forms cannot be blank")


@dataclass(frozen=True)
class Waits:
    """Seconds of silence before words with no full stop go out."""

    complete: float = 2.5  # they could be a whole statement, though "unless…" or と主張しました may yet follow
    unfinished: float = 4.0  # they cannot end a statement

    def __post_init__(self) -> None:
        _check("waits.complete", self.complete, 0, 60)
        _check("waits.unfinished", self.unfinished, 0, 60)


@dataclass(frozen=True)
class Settings:
    lang: str = "ja"
    levels: Mapping[str, Level] = field(default_factory=dict)  # added to the built-in ones, or in their place
    ratio: float | None = None  # condense to this fixed ratio instead of pacing
    hold: float = 0.0  # seconds that the operator has to fix a caption before it airs
    waits: Waits = Waits()
    glossary: tuple[Term, ...] = ()
    masks: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check("hold", self.hold, 0, LONGEST_HOLD)
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise InputError(f"ratio must be above 0 and at most 1, not {self.ratio:g}")
        for name in self.levels:
            if not re.fullmatch(r"[\w-]{1,32}", name):
                raise InputError(f"a level's name is up to 32 letters, digits, - and _, not {name!r}")
        if not all(word.strip() for word in self.masks):
            raise InputError("a masked word cannot be blank")

    @property
    def all_levels(self) -> dict[str, Level]:
        return {**LEVELS, **self.levels}
