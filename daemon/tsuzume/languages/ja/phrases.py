"""What the grammar and the rules need to know about each phrase."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tsuzume.languages.ja.chunking import FUNCTION_TAGS, parenthesised
from tsuzume.languages.ja.tokens import COMMAS
from tsuzume.languages.pack import Word

_COMMAS = frozenset(COMMAS)
_INFLECTING = frozenset({"VERB", "ADJ", "AUX"})
# These are particles, though built from verbs.
_COMPOUND_PARTICLE = re.compile(
    "(?:など)?(?:に(?:つ[いき]|お[いきけ]|よ[っりる]|[対関際][しす]る?|と[っり]|わた[っり])る?|と(?:し|いたし)(?=ま?し?て)|と?って?いう|という|[にで])"
    "(?:まし)?て?[はもの]?|というの[はがをも]"
)


@dataclass(slots=True)
class Phrase:
    start: int
    end: int
    words: list[Word]  # without any aside in brackets
    anchor: int  # the position of `core`
    core: Word  # the last content word before the particles and auxiliaries
    content: str  # the text as far as `core`
    tail: str  # the text after it
    comma: bool
    predicate: bool

    @property
    def last(self) -> Word:
        return self.words[-1]


def phrases_of(words: Sequence[Word]) -> list[Phrase]:
    asides = {position for span in parenthesised(words) for position in span}
    starts = [k for k in range(len(words)) if k == 0 or words[k].phrase != words[k - 1].phrase]
    phrases = []
    for start, end in zip(starts, [*starts[1:], len(words)], strict=True):
        positions: Sequence[int] = (asides and [k for k in range(start, end) if k not in asides]) or range(start, end)
        own = [words[k] for k in positions]
        size = 1
        while size < len(own) and own[size].tag not in FUNCTION_TAGS and own[size].lemma != "為る":
            if own[size].tag == "NOUN" and own[size - 1].detail.endswith("連体形"):
                break  # the 次第 of 申し上げる次第です is part of the ending
            size += 1
        texts = [word.text for word in own]
        tail = "".join(texts[size:])
        inflected = own[size - 1 : size] if _COMPOUND_PARTICLE.fullmatch(tail) else own[size - 1 :]
        predicate = not _INFLECTING.isdisjoint([word.tag for word in inflected])
        comma = not _COMMAS.isdisjoint(words[end - 1].after)
        phrases.append(
            Phrase(
                start,
                end,
                own,
                positions[size - 1],
                own[size - 1],
                "".join(texts[:size]),
                tail,
                comma,
                predicate,
            )
        )
    return phrases
