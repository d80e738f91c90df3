"""When a Japanese phrase cannot stay without one of its dependents, and why."""

import re

from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.complements import completes
from tsuzume.languages.ja.tree import ADNOMINAL, Tree
from tsuzume.languages.word_lists import word_set

SCOPE_DEPTH = 2  # levels below a denial, ban or condition at which detail still limits it

CONDITION, FRAME, HEDGE, BOUND = "condition", "the claim's frame", "hedge", "a number's sign, unit or bound"

_AND_OR = word_set("及び 並びに 又は 若しくは 或いは")
_EXCLUSIVE = re.compile("だけ|のみ|しか|さえ|なら|であれば")
_INSTITUTION = re.compile("(?:新聞|通信|[紙報省庁局署警会県市台所部版電相官]|関係者|[ァ-ヶーA-Za-z]{3})$")
_OBLIGATION = re.compile("なければ|なくては|なきゃ|ねば|ざるを|かも[し知]れ|に違い|ではないか|じゃないか|ませんか")
_RANK = re.compile("(?:第.位|[回人度例番]目)$")
_QUESTION_WORDS = word_set("どんな どの どう 何 なに なぜ どこ 誰 いつ どちら いくら はい いいえ")


def why_needed(tree: Tree, dependent: int, head: int, in_scope: bool) -> str | None:
    kind, own, phrase = tree.roles[dependent], tree.cues[dependent], tree.phrases[dependent]
    if kind == role.CONNECTIVE:
        return "joins the list" if phrase.core.lemma in _AND_OR and dependent else None
    if kind == role.SOURCE:
        # Two sources in one sentence are there to be told apart.
        return None if _is_credit(tree, dependent) and tree.roles.count(role.SOURCE) == 1 else FRAME
    if kind == role.CLAUSE:
        return FRAME if _frames(tree, dependent) else None
    if kind == role.CONDITION:
        return None if _is_signpost(tree, dependent) else CONDITION
    if kind == role.QUOTE or (
        phrase.tail.endswith(("という", "との")) and (phrase.predicate or tree.core_cues[head] & cues.HOLLOW)
    ):
        return None if own & cues.META and phrase.tail.endswith(("ように", "よう")) else "what was said"
    if phrase.content in _QUESTION_WORDS:
        return "what is asked"
    if phrase.content in ("あの", "その"):
        possessive = "サ変" in tree.phrases[head].core.detail or tree.core_cues[head] & cues.ASPECT
        return None if possessive and phrase.content == "その" else "which one is meant"
    dispensable = cues.EMPHASIS if in_scope else cues.EMPHASIS | cues.DEGREE | cues.TIME
    if tree.core_cues[dependent] & dispensable and not own & cues.REVERSING:
        if _EXCLUSIVE.search(phrase.tail):
            return CONDITION
        bare = tree.core_cues[head] & cues.HOLLOW or len(tree.phrases[head].content) == 1
        return "completes the noun" if kind == role.RELATIVE and bare else None
    if reason := _qualifies(tree, dependent, head):
        return reason
    if in_scope and not (kind == role.ADVERB and tree.quantities[dependent] == role.DATE):
        return "limits a denial, ban or condition"
    if kind == role.CASE and phrase.tail in ("で", "では", "に") and _names_the_scene(tree, dependent):
        return "where it happened"
    return completes(tree, dependent, head)


def negative_scopes(tree: Tree) -> list[int]:
    """For each phrase, how many more levels of its dependents lie under a denial, ban, condition or rank.

    Deleting detail there widens the statement: 燃えている油に水は厳禁 is not 油に水は厳禁.
    """
    scopes = [0] * (len(tree.phrases) + 1)
    for index in reversed(range(len(tree.phrases))):
        if _reverses(tree, index):
            scopes[index] = SCOPE_DEPTH
        elif "ください" in tree.phrases[index].tail and not tree.cues[index] & cues.META:
            scopes[index] = 1  # an instruction without its details is another instruction
        elif tree.roles[index] not in (role.CLAUSE, role.CHAIN, role.SOURCE) and scopes[tree.heads[index]]:
            same_thing = tree.core_cues[index] & cues.HOLLOW or tree.roles[index] == role.GENITIVE
            addressed = tree.phrases[index].tail == "は" and "ください" in tree.phrases[tree.heads[index]].tail
            scopes[index] = scopes[tree.heads[index]] - (not (same_thing or addressed))
    return scopes


def _reverses(tree: Tree, index: int) -> bool:
    if tree.roles[index] == role.CONDITION:
        return not _is_signpost(tree, index)
    if tree.quantities[index] and _RANK.search(tree.phrases[index].content):
        return True  # 女性の死因の第1位 is not 死因の第1位
    if tree.core_cues[index] & cues.CONDITION and not tree.quantities[index]:
        return True
    return bool(tree.cues[index] & cues.REVERSING) and not _OBLIGATION.search(tree.phrases[index].tail)


def _names_the_scene(tree: Tree, index: int) -> bool:
    """A place that is the sentence's only name or is set against others, as in 大阪で or フロリダ南部では."""
    if tree.phrases[index].tail == "では" and any("地名" in word.detail for word in tree.phrases[index].words):
        return True
    named = [k for k, phrase in enumerate(tree.phrases) if any(word.tag == "PROPN" for word in phrase.words)]
    own = len(named) == 1 and (
        named[0] == index or (tree.heads[named[0]] == index and tree.phrases[index].tail == "では")
    )
    return own and any("地名" in word.detail for word in tree.phrases[named[0]].words)


def _qualifies(tree: Tree, dependent: int, head: int) -> str | None:
    """How the dependent limits what its head asserts."""
    kind, own, core = tree.roles[dependent], tree.cues[dependent], tree.core_cues[dependent]
    phrase, quantity = tree.phrases[dependent], tree.quantities[dependent]
    if own & cues.NEGATION:
        return "negation"
    if own & cues.BAN:
        return "prohibition"
    if core & cues.HEDGE or (own & cues.HEDGE and phrase.predicate):
        return HEDGE
    if (core & cues.CONDITION and quantity != role.DATE) or _EXCLUSIVE.search(phrase.tail):
        return CONDITION
    if (
        core & cues.SEQUENCE
        and kind in (role.CASE, role.ADVERB, role.SUBJECT)
        and "た" not in tree.phrases[head].tail[-3:]
    ):
        return CONDITION
    if phrase.predicate and "まで" in phrase.tail:
        return CONDITION
    if kind == role.RELATIVE and any(tree.phrases[k].tail == "までに" for k in tree.dependents[dependent]):
        return "the period it covers"  # あすの朝までに降る雨
    if core & cues.MODIFIER or (own & cues.MODIFIER and kind in ADNOMINAL and not quantity):
        return "modifier that changes the meaning"
    if kind == role.GENITIVE and phrase.content.endswith("中") and tree.phrases[head].tail == "は":
        return "whom it is true of"  # 妊娠中の女性は
    if own & cues.BOUND and role.AMOUNT in (quantity, tree.quantities[head], tree.quantities[dependent + 1]):
        return BOUND
    if own & cues.EXTREME and kind == role.GENITIVE and tree.roles[head] in (role.ROOT, role.CLAUSE):
        return "what is asserted"
    if kind not in ADNOMINAL and core & (cues.CLAIM | cues.DENIAL):
        return FRAME
    if kind == role.CHAIN and dependent and tree.core_cues[dependent - 1] & (cues.DENIAL | cues.CONDITION):
        return FRAME  # うそをついて, 条件として
    if phrase.tail.startswith("から") and tree.quantities[head]:
        return "a range"
    if quantity == role.AMOUNT and (
        kind in (role.ADVERB, role.CASE) or (kind == role.GENITIVE and head == dependent + 1)
    ):
        return "the amount"
    if (
        phrase.content not in ("これ", "ここ")
        and phrase.tail.startswith(("まで", "より"))
        and (quantity != role.DATE or phrase.tail[0] == "ま")
    ):
        return "a limit or comparison"
    return None


def _is_signpost(tree: Tree, index: int) -> bool:
    """Talk about the talk that only looks like a condition: 詳しく申しますと."""
    phrase = tree.phrases[index]
    speaking = tree.cues[index] & cues.META or ("ます" in phrase.tail and tree.cues_below[index] & cues.META)
    return phrase.last.text == "と" and bool(speaking) and not _frames(tree, index)


def _is_credit(tree: Tree, index: int) -> bool:
    """A news outlet or an authority, as against a party to the story."""
    named = [tree.phrases[k] for k in (index, *tree.dependents[index])]
    person = any("人名" in word.detail or word.text in ("氏", "さん") for phrase in named for word in phrase.words[1:])
    if person or tree.cues_below[index] & cues.CLAIM:
        return False
    return bool(tree.cues_below[index] & cues.CREDIT) or any(
        phrase.core.tag in ("PROPN", "PRON") or _INSTITUTION.search(phrase.content) for phrase in named
    )


def _frames(tree: Tree, index: int) -> bool:
    """Whether a clause such as うわさですが says how to take what follows."""
    return any(tree.core_cues[k] & cues.CLAIM for k in (index, *tree.dependents[index]))
