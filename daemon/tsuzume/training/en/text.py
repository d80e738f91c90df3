"""The English text behind the trigram model and the lexicon."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tsuzume.corpora import records
from tsuzume.languages.en.tokens import TITLES


class Source(NamedTuple):
    name: str
    weight: float  # in the trigram model: news and plain speech are what captions should read like
    talk: bool = False


SOURCES = (
    Source("wikinews_2019_2020", 6.0),
    Source("onestop_news", 6.0),
    Source("sotu_1934_on", 2.0),
    Source("oanc_part", 1.5),
    Source("wikipedia", 0.7),
    Source("ungd_2018_2023", 0.3),
    Source("rev16_podcasts_spoken", 4.0, talk=True),
    Source("earnings22_spoken", 1.0, talk=True),
)
_NOT_A_TITLE = "".join(rf"(?<!\b{title.title()}\.)" for title in sorted(TITLES))
_SENTENCE_GAP = re.compile(rf"\n|(?<=[.?!]) (?=[A-Z\"“])(?<!\b[A-Z]\. ){_NOT_A_TITLE.replace('.)', '. )')}")
_HESITATION = re.compile(r"\b[Uu][hm]\b,? ?|<\w+>|\b\w+-(?=[ ,])")


def sentences(data: Path) -> Iterator[tuple[str, Source]]:
    for source in SOURCES:
        for record in records(data / f"en/text/{source.name}.jsonl.xz", "text"):
            for sentence in _SENTENCE_GAP.split(record["text"]):
                yield _HESITATION.sub("", sentence) if source.talk else sentence, source
