"""When a Japanese phrase cannot stay without one of its dependents, and why."""

import re
from itertools import islice

from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.tree import ADNOMINAL, Tree

OFTEN_MODIFIED = 4  # on the scale of the `modified` habit
SCOPE_DEPTH = 2  # levels below a denial, ban or condition at which detail still limits it

CONDITION, FRAME, HEDGE = "condition", "the claim's frame", "hedge"

_EXCLUSIVE = re.compile("だけ|のみ|しか|さえ|なら|であれば")
_INSTITUTION = re.compile("(?:新聞|通信|[紙報省庁局署警会県市台所部版電相官]|関係者|[ァ-ヶーA-Za-z]{3})$")
_PERIOD = re.compile("(?:[1１一](?:日|年|時間|週間|[かヶカ]月|分)|[日週月年])$")  # 1日3回
_OBLIGATION = re.compile("なければ|なくては|なきゃ|ねば|ざるを|かも[し知]れ|に違い|ではないか|じゃないか|ませんか")
_QUESTION_WORDS = frozenset(
    ["どんな", "どの", "どう", "何", "なに", "なぜ", "どこ", "誰", "いつ", "どちら", "いくら", "はい", "いいえ"]
)


def why_needed(tree: Tree, dependent: int, head: int, in_scope: bool) -> str | None:
    kind, own, phrase = tree.roles[dependent], tree.cues[dependent], tree.phrases[dependent]
    if kind == role.CONNECTIVE:
        return None
    if kind == role.SOURCE:
        return None if _is_credit(tree, dependent) else FRAME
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
    if kind == role.CASE and phrase.tail in ("で", "では", "に") and _names_the_scene(tree, dependent):
        return "where it happened"
    if reason := _qualifies(tree, dependent, head) or _completes(tree, dependent, head):
        return reason
    loose = kind == role.ADVERB and tree.quantities[dependent] == role.DATE
    return "limits a denial, ban or condition" if in_scope and not loose else None


def negative_scopes(tree: Tree) -> list[int]:
    """For each phrase, how many more levels of its dependents lie under a denial, ban or condition.

    Deleting detail there widens the statement: 燃えている油に水は厳禁 is not 油に水は厳禁.
    """
    scopes = [0] * (len(tree.phrases) + 1)
    for index in reversed(range(len(tree.phrases))):
        if _reverses(tree, index):
            scopes[index] = SCOPE_DEPTH
        elif "ください" in tree.phrases[index].tail and not tree.cues[index] & cues.META:
            scopes[index] = 1  # an instruction without its details is another instruction
        elif tree.roles[index] not in (role.CLAUSE, role.CHAIN, role.SOURCE) and scopes[tree.heads[index]]:
            scopes[index] = scopes[tree.heads[index]] - (not tree.core_cues[index] & cues.HOLLOW)
    return scopes


def same_voice(tree: Tree, first: int, second: int) -> bool:
    """Whether the first predicate's subject can be the second's as well."""
    passive = [any(word.lemma in ("れる", "られる") for word in tree.phrases[k].words) for k in (first, second)]
    phrase = tree.phrases[first]
    return passive[0] == passive[1] and phrase.core.lemma not in ("有る", "成る") and "な" not in phrase.tail


def _reverses(tree: Tree, index: int) -> bool:
    if tree.roles[index] == role.CONDITION:
        return not _is_signpost(tree, index)
    if tree.core_cues[index] & cues.CONDITION and not tree.quantities[index]:
        return True
    return bool(tree.cues[index] & cues.REVERSING) and not _OBLIGATION.search(tree.phrases[index].tail)


def _names_the_scene(tree: Tree, index: int) -> bool:
    """A place that is the first and only name in the sentence's main clause."""
    named = [k for k, phrase in enumerate(tree.phrases) if any(word.tag == "PROPN" for word in phrase.words)]
    return named == [index] and any("地名" in word.detail for word in tree.phrases[index].words)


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
    if core & cues.MODIFIER or (own & cues.MODIFIER and kind in ADNOMINAL and not quantity):
        return "modifier that changes the meaning"
    if own & cues.BOUND and role.AMOUNT in (quantity, tree.quantities[head], tree.quantities[dependent + 1]):
        return "a number's sign or bound"
    if own & cues.EXTREME and kind == role.GENITIVE and tree.roles[head] in (role.ROOT, role.CLAUSE):
        return "what is asserted"
    if kind not in ADNOMINAL and core & (cues.CLAIM | cues.DENIAL):
        return FRAME
    if kind == role.CHAIN and dependent and tree.core_cues[dependent - 1] & (cues.DENIAL | cues.CONDITION):
        return FRAME  # うそをついて, 条件として
    if (
        phrase.tail in ("", "に")
        and not phrase.comma
        and tree.quantities[dependent + 1] == role.AMOUNT
        and _PERIOD.match(phrase.content)
    ):
        return "a number's unit"
    if phrase.tail.startswith("から") and tree.quantities[head]:
        return "a range"
    if quantity == role.AMOUNT and kind in (role.ADVERB, role.CASE):
        return "the amount"
    if (
        phrase.core.tag != "PRON"
        and phrase.tail.startswith(("まで", "より"))
        and (quantity != role.DATE or phrase.tail[0] == "ま")
    ):
        return "a limit or comparison"
    return None


def _completes(tree: Tree, dependent: int, head: int) -> str | None:
    """What grammatical place the dependent fills, if its head is broken or misleading without it."""
    kind = tree.roles[dependent]
    if kind in (role.SUBJECT, role.OBJECT):
        return None if tree.phrases[dependent].core.text in ("これ", "それ", "ここ") else "its subject or object"
    if kind == role.CHAIN and _holds_subject(tree, dependent, head):
        return "holds its subject"
    if kind == role.LIST and _closes_list(tree, dependent):
        return "part of a name or a closed list"
    if kind in ADNOMINAL:
        return "completes the noun" if dependent == head - 1 and _completes_noun(tree, dependent, head) else None
    return "completes the predicate" if _completes_predicate(tree, dependent, head) else None


def _closes_list(tree: Tree, item: int) -> bool:
    """Whether the item is part of a compound, or of a list that would pass for complete without it."""
    phrase, following = tree.phrases[item], tree.phrases[item + 1]
    if tree.quantities[item] == role.DATE or "副詞可能" in phrase.core.detail:
        return False
    if not phrase.tail and not phrase.comma:
        title = phrase.core.tag != "PROPN" and "人名" in following.words[0].detail
        return not title
    if phrase.tail in ("や", "とか", "など"):
        return False
    for above in islice(tree.ancestors(item), 6):
        own = tree.phrases[above]
        if "など" in own.tail or own.content.endswith("等"):
            return False
        if tree.quantities[above] == role.AMOUNT or own.content[0] in "両計各" or own.core.lemma == "間":
            return True
        if tree.roles[above] not in (role.LIST, role.GENITIVE, role.CONNECTIVE):
            break
    return phrase.core.tag == "PROPN" or bool(tree.quantities[item])


def _completes_noun(tree: Tree, modifier: int, head: int) -> bool:
    kind, noun = tree.roles[modifier], tree.phrases[head]
    if tree.core_cues[head] & cues.HOLLOW or (kind == role.GENITIVE and tree.quantities[head] == role.AMOUNT):
        return True
    if kind == role.LIST or noun.core.tag != "NOUN":
        return False
    bare = noun.anchor == noun.start
    if tree.roles[head] == role.ROOT:  # the modifier is the news: 作ったのは隣町の職人です
        return (
            bare
            and not noun.tail.startswith(("し", "す", "さ"))
            and (kind == role.GENITIVE or tree.phrases[modifier].core.tag == "VERB")
        )
    if tree.roles[head] == role.SUBJECT and tree.phrases[tree.heads[head]].core.lemma == "居る":
        return True
    # One common noun in an argument's place is too vague without what picks it out.
    restricts = (
        (kind == role.GENITIVE and not tree.quantities[modifier])
        or tree.phrases[modifier].core.tag == "VERB"
        or "する" in tree.phrases[modifier].tail
    )
    return (
        bare
        and restricts
        and tree.roles[head] in (role.SUBJECT, role.OBJECT, role.CASE)
        and tree.habits[head][1] >= OFTEN_MODIFIED
    )


def _completes_predicate(tree: Tree, dependent: int, head: int) -> bool:
    kind, phrase, governor = tree.roles[dependent], tree.phrases[dependent], tree.phrases[head]
    nearest, light = dependent == head - 1, bool(tree.core_cues[head] & cues.LIGHT)
    if kind == role.CHAIN:
        return nearest and not phrase.comma and (light or bool(tree.core_cues[head] & cues.HOLLOW))
    if kind != role.CASE or tree.quantities[dependent] == role.DATE:
        return False
    if phrase.tail in ("に", "には", "にも", "と", "とは", "へ") and light:
        return True
    # What stands just before a predicate is its focus, unless it only says where or when.
    return nearest and not phrase.comma and (phrase.tail[0] != "で" or light or not governor.predicate)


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


def _holds_subject(tree: Tree, clause: int, head: int) -> bool:
    """Whether the head's subject is to be understood from this clause, and cannot pass to it directly."""
    if tree.has(head, role.SUBJECT):
        return False
    chained = [clause, *(k for k in tree.dependents[clause] if tree.roles[k] == role.CHAIN)]
    return any(tree.has(k, role.SUBJECT) for k in chained) and not same_voice(tree, clause, head)
