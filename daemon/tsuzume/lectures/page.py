"""Writes an index as one HTML page that needs nothing else, apart from the recording."""

import base64
import hashlib
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from tsuzume.lectures.formats import clock
from tsuzume.lectures.results import Index

WEB = Path(__file__).parent / "web"
MOST_BARS = 120


@dataclass(frozen=True)
class Link:
    text: str
    address: str
    current: bool = False


@dataclass(frozen=True)
class Bar:
    """A stretch of the timeline."""

    height: float  # from 0 to 1
    first: int
    best: int
    section: int


def as_html(index: Index, title: str, media: str | None = None, talks: Sequence[Link] = (), live: bool = False) -> str:
    """`media` is the recording's address. `talks` are an archive's others, and a `live` talk is not over."""
    scores = np.array([sentence.score for sentence in index.sentences])
    ranks = np.argsort(np.argsort(-scores, kind="stable")).tolist()
    times = [time for sentence in index.sentences for time in (sentence.start, sentence.end) if time is not None]
    return _template().render(
        index=index,
        title=title,
        media=media,
        talks=talks,
        live=live,
        ranks=ranks,
        bars=_timeline(index),
        duration=max(times, default=None),
        shown=len(index.key_sentences),
        words=_words().get(index.lang, _words()["en"]),
        style=_asset("page.css"),
        script=_asset("page.js"),
        policy=content_security_policy(),
    )


@cache
def content_security_policy() -> str:
    """Only the page's own script and style may run, whatever a transcript holds."""
    script, style = (
        base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode() for name in ("page.js", "page.css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "media-src * file: blob:; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _timeline(index: Index) -> list[Bar]:
    """Bars of equal time, or of equally many sentences where times are missing. Each is as high as its best few."""
    sentences = index.sentences
    if not sentences:
        return []
    places = np.maximum.accumulate(np.array([sentence.start for sentence in sentences], np.float64))
    if not places[-1] > places[0]:
        places = np.arange(len(sentences), dtype=np.float64)
    count = min(MOST_BARS, len(sentences))
    firsts = np.searchsorted(places, np.linspace(places[0], places[-1], count, endpoint=False)).tolist()
    scores = np.array([sentence.score for sentence in sentences])
    stretches = [scores[first:stop] for first, stop in zip(firsts, [*firsts[1:], len(sentences)], strict=True)]
    heights = np.array([(own**3).sum() ** 0.5 for own in stretches])
    heights /= heights.max() or 1
    # A stretch in which no sentence begins belongs to the sentence before it.
    bests = [first + int(own.argmax() if len(own) else -1) for first, own in zip(firsts, stretches, strict=True)]
    return [
        Bar(round(float(height), 3), first, best, sentences[best].section)
        for first, best, height in zip(firsts, bests, heights, strict=True)
    ]


@cache
def _asset(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


@cache
def _words() -> dict[str, dict[str, str]]:
    return tomllib.loads(_asset("words.toml"))


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(WEB), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["clock"] = clock
    return environment.get_template("page.html")
