"""Reads CoNLL-U treebanks, regrouping their tokens into the words that stand between spaces."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tsuzume.corpora import lines
from tsuzume.errors import InputError
from tsuzume.languages.en.syntax import RELATIONS
from tsuzume.languages.en.tagging import DETAILS, TAGS
from tsuzume.languages.en.tokens import tokenise

_CLINGS = re.compile(r"(?i)n['’]t|['’](?:s|re|ve|ll|d|m)|[,.;:!?]+")
_RENAMED = {"obl:tmod": "obl:unmarked", "obl:npmod": "obl:unmarked", "nmod:tmod": "nmod:unmarked", "list": "parataxis"}


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    detail: str
    head: int  # -1 at the root
    relation: str
    spaced: bool  # whether a space follows


class Parsed(NamedTuple):
    text: str
    tags: list[int]
    heads: list[int]  # the number of words at the root
    relations: list[int]

    def as_recognised(self, capitals: bool) -> "Parsed":
        text = " ".join(word.text for word in tokenise(self.text))
        return self._replace(text=text if capitals else text.lower())

    def is_command(self) -> bool:
        return TAGS[self.tags[0]] == ("VERB", "VB")

    def around(self, other: "Parsed", place: int) -> "Parsed":
        """With another sentence spoken as an aside after `place` words, set off by commas."""
        words, size, count = tokenise(self.text), len(other.tags), len(self.tags)
        aside = other.text.rstrip(".!? ")
        if TAGS[other.tags[0]][0] != "PROPN" and aside[1:2].islower():
            aside = aside[0].lower() + aside[1:]
        rest = f", {self.text[words[place].start :]}" if place < count else "."
        root = self.heads.index(count)
        root += size * (root >= place)
        own = [head + size * (head >= place) for head in self.heads]
        inner = [root if head == size else head + place for head in other.heads]
        link = RELATIONS.index("conj" if TAGS[other.tags[0]][0] == "CCONJ" and place == count else "parataxis")
        relations = [link if head == size else kind for head, kind in zip(other.heads, other.relations, strict=True)]
        return Parsed(
            f"{self.text[: words[place - 1].end]}, {aside}{rest}",
            self.tags[:place] + other.tags + self.tags[place:],
            own[:place] + inner + own[place:],
            self.relations[:place] + relations + self.relations[place:],
        )


def read_tokens(path: Path) -> Iterator[list[Token]]:
    for filled, block in groupby(enumerate(lines(path), 1), key=lambda line: bool(line[1].strip())):
        tokens: list[Token] = []
        fused, spaced = range(0), True  # the tokens of a contraction, and whether a space follows it
        for number, line in block if filled else ():
            if line.startswith("#"):
                continue
            try:
                index, form, lemma, tag, detail, _, head, relation, _, notes = line.rstrip("\r\n").split("\t")
                if "-" in index:
                    fused, spaced = range(len(tokens), int(index.partition("-")[2])), "SpaceAfter=No" not in notes
                elif "." not in index:
                    gap = spaced and len(tokens) == fused[-1] if len(tokens) in fused else "SpaceAfter=No" not in notes
                    tokens.append(Token(form, lemma, tag, detail, int(head) - 1, relation, gap))
            except ValueError as error:
                raise InputError(f"{path}, line {number}: expected ten CoNLL-U columns with a numbered head") from error
        if any(not -1 <= token.head < len(tokens) for token in tokens):
            raise InputError(f"{path}, line {number}: a head lies outside its sentence")
        if tokens:
            yield tokens


def _tag_number(main: Token, group: Sequence[Token]) -> int:
    tag, detail = main.tag if main.tag in DETAILS else "X", main.detail
    if len(group) > 1:
        stem = {"NNS": "NN", "NNPS": "NNP", "WDT": "WP", "WRB": "RB", "EX": "DT"}.get(detail, detail)
        if group[-1].detail == "POS" and group[-1].form not in "'’":
            detail = f"{stem}+POS"
        elif group[-1].tag in ("AUX", "VERB") and _CLINGS.fullmatch(group[-1].form):
            tag, detail = ("VERB", "VBZ+S") if main is group[-1] else (tag, f"{stem}+V")
    return TAGS.index((tag, detail) if (tag, detail) in TAGS else (tag, DETAILS[tag].split()[0]))


def _relation_number(relation: str) -> int:
    names = (_RENAMED.get(relation, relation), relation.partition(":")[0], "dep")
    return RELATIONS.index(next(name for name in names if name in RELATIONS))


def _ancestors(tokens: Sequence[Token], index: int) -> list[int]:
    found: list[int] = []
    while (index := tokens[index].head) >= 0 and index not in found:
        found.append(index)
    return found


def _regroup(tokens: Sequence[Token]) -> Parsed | None:
    text, starts = "", []
    for token in tokens:
        text = text.rstrip() if _CLINGS.fullmatch(token.form) else text
        starts.append(len(text))
        text += token.form + " " * token.spaced
    words = tokenise(text.strip())
    ends = [word.end for word in words]
    owners = {
        index: place
        for index, (token, start) in enumerate(zip(tokens, starts, strict=True))
        if (place := bisect_right(ends, start)) < len(words) and words[place].start < start + len(token.form)
    }
    groups = [list(group) for _, group in groupby(owners, owners.__getitem__)]
    if not words or len(groups) != len(words):
        return None
    parsed = Parsed(text.strip(), [], [], [])
    for group in groups:
        main = min(group, key=lambda index: (tokens[index].tag == "PUNCT", len(_ancestors(tokens, index))))
        above = (owners[index] for index in _ancestors(tokens, main) if index in owners and index not in group)
        parsed.tags.append(_tag_number(tokens[main], [tokens[index] for index in group]))
        parsed.heads.append(next(above, len(words)))
        parsed.relations.append(_relation_number(tokens[main].relation))
    return parsed if parsed.heads.count(len(words)) == 1 else None


def read_treebank(path: Path) -> Iterator[Parsed]:
    return filter(None, map(_regroup, read_tokens(path)))
