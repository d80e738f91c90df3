"""A parsed Japanese sentence: each phrase's likeliest head, its role there, and the cue words it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tsuzume.languages.arrays import Floats
from tsuzume.languages.ja import cues
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.pack import Word

# How a phrase bears on its head.
ROOT, CLAUSE, CHAIN, CONDITION, SOURCE, QUOTE, SUBJECT, OBJECT, CASE, GENITIVE, RELATIVE, LIST, ADVERB, CONNECTIVE = (
    range(14)
)

POLITE = "ます|ました|ません|ませんでした|です|でした|ください|下さい|ましょう|でしょう"
LINKS = "が|けれども|けれど|けども|けど|ので|んで|から|し"
_POLITE_END = re.compile(f"(?:{POLITE})(?:か|[よ]?ね|よ)?$")
_LINKED_END = re.compile(f"(?:{POLITE}|[るたいだうくすつむぶぐなん])(?:{LINKS})(?:ね|さ)?$")
_SOURCE = re.compile(
    "(?:によ(?:ると|れば|りますと)|(?:話|調べ|説明|発表|主張|供述|証言|うわさ|噂|言い分|説|報道|見方)では?|いわく|曰く)$"
)
_CONDITION = re.compile(
    "(?:ば|たら|だら|なら|ならば|[てで]も|ては|[てで]から|たって|ないと|ずに|ないで|つつも|ながらも)$"
)
_QUOTE = re.compile("(?:と|とは|とも|って|として|とし|などと|ように|よう|か|かどうか|かを|かは)$")


@dataclass(slots=True)
class Tree:
    words: Sequence[Word]
    phrases: list[Phrase]
    posteriors: Floats
    heads: list[int]  # the number of phrases at the root
    roles: list[int]
    cues: list[int]  # of all a phrase's words
    core_cues: list[int]  # of its core alone
    cues_below: list[int]  # of the phrase and all that depends on it
    dependents: list[list[int]]

    @classmethod
    def read(cls, words: Sequence[Word], phrases: list[Phrase], posteriors: Floats) -> "Tree":
        kinds = cues.cue_table().get
        heads: list[int] = posteriors.argmax(axis=1).tolist()
        own, cores = [], []
        for phrase in phrases:
            core = kinds(phrase.core.lemma, 0) | kinds(phrase.content, 0)
            found = core | kinds(phrase.content + phrase.tail, 0)
            for word in phrase.words:
                found |= kinds(word.lemma, 0)
            own.append(found)
            cores.append(core)
        roles = [_role(phrase, phrases[head]) for phrase, head in zip(phrases[:-1], heads, strict=False)] + [ROOT]
        below = own.copy()
        dependents: list[list[int]] = [[] for _ in phrases]
        for index, head in enumerate(heads[:-1]):
            below[head] |= below[index]
            dependents[head].append(index)
        return cls(words, phrases, posteriors, heads, roles, own, cores, below, dependents)


def _role(phrase: Phrase, head: Phrase) -> int:
    last, text = phrase.last, phrase.content + phrase.tail
    if last.tag in ("CCONJ", "INTJ") or (len(phrase.words) == 1 and last.tag in ("ADP", "AUX")):
        return CONNECTIVE
    if _SOURCE.search(text):
        return SOURCE
    if phrase.predicate:
        if (
            _LINKED_END.search(text)
            and last.detail != "助詞-格助詞"
            or (_POLITE_END.search(text) and (phrase.comma or head.predicate))
        ):
            return CLAUSE
        if (
            (_CONDITION.search(text) and last.tag != "ADP")
            or text.endswith(("ても", "ては", "ずに", "てから"))
            or (last.text == "と" and last.tag == "SCONJ")
        ):
            return CONDITION
        if _QUOTE.search(text):
            return QUOTE
    if last.tag == "ADP":
        if last.text in ("が", "は", "も") and phrase.tail[:1] not in ("に", "で", "と", "か", "へ", "て"):
            return SUBJECT
        if last.text == "の":
            return GENITIVE
        if last.text in ("や", "とか") or (
            last.text in ("と", "か", "など") and head.core.tag not in ("VERB", "ADJ") and not head.predicate
        ):
            return LIST
        return (
            OBJECT
            if last.text == "を"
            else QUOTE
            if last.text in ("と", "って") and phrase.words[-2:-1] and phrase.words[-2].after
            else CASE
        )
    if last.tag == "DET" or last.detail.endswith(("連体形", "終止形")):
        return CLAUSE if phrase.comma and head.predicate and last.detail.endswith("終止形") else RELATIVE
    if phrase.predicate:
        if phrase.tail in ("で", "に") and phrase.core.tag not in ("VERB", "ADJ"):
            return CASE
        return ADVERB if phrase.core.tag == "ADJ" and phrase.tail in ("", "に") else CHAIN
    if phrase.tail:
        return CASE
    return ADVERB if head.predicate or last.tag == "ADV" else LIST
