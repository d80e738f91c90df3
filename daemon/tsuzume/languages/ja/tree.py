"""A parsed Japanese sentence: each phrase's likeliest head, its role there, and the cue words it holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tsuzume.languages.arrays import Floats
from tsuzume.languages.ja import cues
from tsuzume.languages.ja.habits import UNKNOWN, Habits
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.pack import Word

# How a phrase bears on its head. A CLAUSE is a whole statement (〜ですが); a CHAIN runs on (〜して).
ROOT, CLAUSE, CHAIN, CONDITION, SOURCE, QUOTE, SUBJECT, OBJECT, CASE = range(9)
GENITIVE, RELATIVE, LIST, ADVERB, CONNECTIVE = range(9, 14)
ADNOMINAL = (GENITIVE, RELATIVE, LIST)
# What a phrase's number is.
NO_NUMBER, DATE, AMOUNT = range(3)

SELDOM_ALONE = 7  # on the scale of the `modified` habit
LINKS = "が|けれども|けれど|けども|けど|ので|んで|から|し"
_POLITE = "ます|ました|ません|ませんでした|です|でした|ください|下さい|ましょう|でしょう"
_POLITE_END = re.compile(f"(?:{_POLITE})(?:か|よ?ね|よ)?$")
_LINKED_END = re.compile(f"(?:{_POLITE}|[るたいだうくすつむぶぐなん])(?:{LINKS})(?:ね|さ)?$")
_SOURCE = re.compile(
    "(?:によ(?:ると|れば|りますと)|(?:話|調べ|説明|発表|主張|供述|証言|うわさ|噂|言い分|説|報道|見方)では?|いわく|曰く"
    "|(?:言う|いう|おっしゃる|話す)(?:には|ところでは))$"
)
_CONDITION = re.compile(
    "(?:ば|たら|だら|なら|ならば|[てで]も|ては|[てで]から|たって|ないと|ずに|ないで|つつも|ながらも|次第)$"
)
_QUOTE = re.compile("(?:と|とは|とも|として|とし|などと|ように|よう|か|かどうか|かを|かは)$")
_DATE = re.compile(r"[\d〇一二三四五六七八九十元](?:日|年|月|時)(?![間前後半分当あ余以ぶ]|\d+[ヶかカ])|時半")
_SUFFIXES = {"比": cues.BOUND, "初": cues.EXTREME, "用": cues.MODIFIER, "風": cues.MODIFIER}
_NEGATIVE_PREFIXES = frozenset("無未非不")


@dataclass(slots=True)
class Tree:
    words: Sequence[Word]
    phrases: list[Phrase]
    posteriors: Floats
    heads: list[int]  # the number of phrases at the root
    roles: list[int]
    quantities: list[int]
    habits: list[tuple[int, ...]]  # of each phrase's core
    cues: list[int]  # of all a phrase's words
    core_cues: list[int]  # of its core alone
    cues_below: list[int]  # of the phrase and all that depends on it
    dependents: list[list[int]]

    @classmethod
    def read(cls, words: Sequence[Word], phrases: list[Phrase], posteriors: Floats, known: Habits) -> "Tree":
        kinds = cues.cue_table().get
        heads: list[int] = posteriors.argmax(axis=1).tolist()
        habits = [known.get(phrase.core.text, UNKNOWN) for phrase in phrases]
        own, cores, quantities = [], [], []
        for phrase, habit in zip(phrases, habits, strict=True):
            content, counted = phrase.content, False
            core = kinds(phrase.core.lemma, 0) | kinds(content, 0) | kinds(content + phrase.tail[:-1], 0)
            if phrase.core.tag == "NOUN" and phrase.anchor == phrase.start and habit[1] >= SELDOM_ALONE:
                core |= cues.HOLLOW
            if content[0] in _NEGATIVE_PREFIXES and not core & cues.EMPHASIS:
                core |= cues.MODIFIER
            if content[-1] in _SUFFIXES and len(content) > 2 and (content[-1] in "比初" or len(phrase.core.text) == 1):
                core |= _SUFFIXES[content[-1]]
            found = core | kinds(content + phrase.tail, 0)
            for word in phrase.words:
                found |= kinds(word.lemma, 0)
                counted = counted or word.tag == "NUM"
            own.append(found)
            cores.append(core)
            quantities.append(NO_NUMBER if not counted else DATE if _DATE.search(content) else AMOUNT)
        roles = [_role(phrase, phrases[head]) for phrase, head in zip(phrases[:-1], heads, strict=False)] + [ROOT]
        below = own.copy()
        dependents: list[list[int]] = [[] for _ in phrases]
        for index, head in enumerate(heads[:-1]):
            below[head] |= below[index]
            dependents[head].append(index)
        return cls(words, phrases, posteriors, heads, roles, quantities, habits, own, cores, below, dependents)

    def ancestors(self, index: int) -> Iterator[int]:
        while (index := self.heads[index]) < len(self.phrases):
            yield index

    def may_pause(self, index: int) -> bool:
        """Whether a comma follows the phrase or, in speech that has none, could."""
        if any(phrase.comma for phrase in self.phrases):
            return self.phrases[index].comma
        return self.roles[index] not in (*ADNOMINAL, QUOTE) and (
            self.heads[index] > index + 1 or self.roles[index] == CONDITION
        )

    def is_preamble(self, clause: int) -> bool:
        """Whether the clause only leads up to what follows: 〜ですが."""
        return self.phrases[clause].tail.endswith(("が", "ど", "ども", "どね"))

    def is_quoted_by_next(self, clause: int) -> bool:
        """As in 〜したい、こういうお話でした: the clause is someone's words, not a statement."""
        following = self.phrases[clause + 1]
        return following.content.startswith(
            ("こう", "そう", "このよう", "そのよう", "そんな")
        ) and not self.is_preamble(clause)

    def takes_back(self, index: int) -> bool:
        """Whether this is a curt remark between commas, such as 逆ですね or なわけないです, with more to come."""
        phrase = self.phrases[index]
        if not (0 < index < len(self.phrases) - 1 and phrase.comma and self.phrases[index - 1].comma):
            return False
        return self.roles[index] == CLAUSE and bool(
            self.cues[index] & (cues.REPAIR | cues.NEGATION) or "反対" in phrase.content
        )

    def ends_in_remark(self) -> bool:
        """Whether the sentence closes with talk about the talk, or with an afterthought such as 〜ですよ、これ."""
        closing = self.cues[-3:] if self.core_cues[-1] & cues.HOLLOW else self.cues[-2:]
        afterthought = not self.phrases[-1].predicate and len(self.roles) > 1 and self.roles[-2] == CLAUSE
        return afterthought or any(own & cues.META for own in closing)

    def has(self, index: int, role: int) -> bool:
        """Whether the phrase has a dependent in this role."""
        return any(self.roles[dependent] == role for dependent in self.dependents[index])


def _role(phrase: Phrase, head: Phrase) -> int:
    last, text = phrase.last, phrase.content + phrase.tail
    if last.tag in ("CCONJ", "INTJ") or (len(phrase.words) == 1 and last.tag in ("ADP", "AUX")):
        return CONNECTIVE
    if _SOURCE.search(text):
        return SOURCE
    if phrase.predicate and (role := _predicate_role(phrase, head, text)):
        return role
    if last.tag == "ADP":
        return _particle_role(phrase, head)
    if last.tag == "DET" or last.detail.endswith(("連体形", "終止形")):
        return CLAUSE if phrase.comma and head.predicate and last.detail.endswith("終止形") else RELATIVE
    if phrase.predicate:
        if phrase.core.tag == "ADJ" and phrase.tail in ("", "に"):
            return ADVERB
        return CASE if phrase.tail in ("で", "に") and phrase.core.tag not in ("VERB", "ADJ") else CHAIN
    if phrase.tail:
        return CASE
    return ADVERB if head.predicate or last.tag == "ADV" else LIST


def _predicate_role(phrase: Phrase, head: Phrase, text: str) -> int | None:
    last = phrase.last
    linked = _LINKED_END.search(text) and last.detail != "助詞-格助詞"
    if linked or (_POLITE_END.search(text) and (phrase.comma or head.predicate)):
        return CLAUSE
    if _CONDITION.search(text) or (last.text == "と" and last.tag == "SCONJ"):
        return CONDITION
    return QUOTE if _QUOTE.search(text) or last.text == "って" else None


def _particle_role(phrase: Phrase, head: Phrase) -> int:
    particle = phrase.last.text
    if particle in ("が", "は", "も") and not phrase.tail.startswith(("に", "で", "と", "から", "へ", "て")):
        return SUBJECT
    if particle in ("と", "って") and phrase.words[-2].after and not head.words[0].before:
        return QUOTE
    if particle == "って":
        return SUBJECT
    if particle in ("や", "とか") or (particle in ("と", "か", "など") and not head.predicate):
        return LIST
    return {"の": GENITIVE, "を": OBJECT}.get(particle, CASE)
