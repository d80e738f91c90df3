"""What the grammar and the rules need to know about each phrase."""

from collections.abc import Sequence
from dataclasses import dataclass

from tsuzume.languages.ja.chunking import FUNCTION_TAGS, parenthesised
from tsuzume.languages.ja.tokens import COMMAS
from tsuzume.languages.pack import Word

_COMMAS = frozenset(COMMAS)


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
            size += 1
        predicate = False
        for word in own[size - 1 :]:
            if (
                word.tag == "ADP"
                and word.text in ("に", "と")
                and own[-1].lemma in ("て", "は", "も", "の", "よる", "言う")
            ):
                break  # について and という are particles, though built from verbs
            if word.tag in ("VERB", "ADJ", "AUX"):
                predicate = True
                break
        texts = [word.text for word in own]
        comma = not _COMMAS.isdisjoint(words[end - 1].after)
        phrases.append(
            Phrase(
                start,
                end,
                own,
                positions[size - 1],
                own[size - 1],
                "".join(texts[:size]),
                "".join(texts[size:]),
                comma,
                predicate,
            )
        )
    return phrases
