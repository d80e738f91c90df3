"""The dependents without which a Japanese phrase is broken or misleading."""

from itertools import islice

from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.tree import ADNOMINAL, Tree

OFTEN_MODIFIED = 4  # on the scale of the `modified` habit


def completes(tree: Tree, dependent: int, head: int) -> str | None:
    """What grammatical place the dependent fills, if its head is broken or misleading without it."""
    kind = tree.roles[dependent]
    if kind in (role.SUBJECT, role.OBJECT):
        return None if tree.phrases[dependent].core.text in ("これ", "それ", "ここ") else "its subject or object"
    if kind == role.CHAIN and _holds_subject(tree, dependent, head):
        return "holds its subject"
    if kind == role.LIST and _closes_list(tree, dependent):
        phrase = tree.phrases[dependent]
        return "part of a closed list" if phrase.tail or phrase.comma else "one name"
    if kind == role.GENITIVE and tree.core_cues[head] & cues.HOLLOW and tree.phrases[dependent].core.tag == "PROPN":
        return "says which one"  # 九州の南部
    if kind in ADNOMINAL:
        reason = "what is asserted" if tree.roles[head] == role.ROOT else "completes the noun"
        return reason if dependent == head - 1 and _completes_noun(tree, dependent, head) else None
    return "completes the predicate" if _completes_predicate(tree, dependent, head) else None


def _closes_list(tree: Tree, item: int) -> bool:
    """Whether the item is part of a compound, or of a list that would pass for complete without it."""
    phrase, following = tree.phrases[item], tree.phrases[item + 1]
    if (tree.quantities[item] == role.DATE or "副詞可能" in phrase.core.detail) and phrase.tail != "と":
        return False
    if not phrase.tail and not phrase.comma:
        title = phrase.core.tag != "PROPN" and "人名" in following.words[0].detail
        return not title
    if phrase.tail in ("や", "とか", "など"):
        return False
    if phrase.tail in ("と", "か") or tree.roles[item + 1] == role.CONNECTIVE:
        return True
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
    if (
        tree.core_cues[head] & cues.HOLLOW
        or tree.roles[head] == role.SOURCE
        or (kind == role.GENITIVE and tree.quantities[head] == role.AMOUNT)
    ):
        return True
    if kind == role.GENITIVE and noun.content[0] in "各両全":
        return True
    if kind == role.LIST or noun.core.tag != "NOUN":
        return False
    bare = noun.anchor == noun.start
    if tree.roles[head] == role.ROOT:  # the modifier is the news: 作ったのは隣町の職人です
        return bare and not noun.tail.startswith(("し", "す", "さ"))
    if noun.tail == "で" and noun.comma and kind == role.RELATIVE:
        return bare  # 同行は二行が合併した銀行で、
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
    if nearest and governor.core.tag == "VERB" and tree.roles[head] == role.RELATIVE:
        return True  # 日本で起きた事件 is not 起きた事件
    if kind == role.ADVERB:
        return nearest and phrase.core.tag == "ADJ" and (light or bool(tree.dependents[dependent]))
    if kind != role.CASE or tree.quantities[dependent] == role.DATE:
        return False
    if phrase.tail in ("に", "には", "にも", "と", "とは", "へ") and light:
        return True
    # What stands just before a predicate is its focus, unless it only says where or when.
    return nearest and not phrase.comma and (phrase.tail[0] != "で" or light or not governor.predicate)


def same_voice(tree: Tree, first: int, second: int) -> bool:
    """Whether the first predicate's subject can be the second's as well."""
    passive = [any(word.lemma in ("れる", "られる") for word in tree.phrases[k].words) for k in (first, second)]
    phrase = tree.phrases[first]
    return passive[0] == passive[1] and phrase.core.lemma not in ("有る", "成る") and "な" not in phrase.tail


def _holds_subject(tree: Tree, clause: int, head: int) -> bool:
    """Whether the head's subject is to be understood from this clause, and cannot pass to it directly."""
    if tree.has(head, role.SUBJECT):
        return False
    chained = [clause, *(k for k in tree.dependents[clause] if tree.roles[k] == role.CHAIN)]
    return any(tree.has(k, role.SUBJECT) for k in chained) and not same_voice(tree, clause, head)
