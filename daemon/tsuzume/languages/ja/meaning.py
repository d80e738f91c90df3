"""What must stay together for a Japanese caption to remain true and grammatical."""

import re
from collections.abc import Iterator

from tsuzume.languages.analysis import Rules
from tsuzume.languages.brackets import pairs
from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.tree import LINKS, Tree
from tsuzume.languages.ja.trims import trims

RIVAL_HEAD = 0.3  # a head this likely is treated as if it might be the true one
SCOPE_DEPTH = 2
LONGEST_TITLE = 12  # words in quotes; a shorter quotation is a name or a slogan, and stays whole

_QUALIFIERS = {
    cues.NEGATION: "negation",
    cues.BAN: "prohibition",
    cues.HEDGE: "hedge",
    cues.CONDITION: "condition",
    cues.BOUND: "a number's sign or bound",
    cues.MODIFIER: "modifier that changes the meaning",
}
_ANY_QUALIFIER = sum(_QUALIFIERS)
_REVERSING = cues.NEGATION | cues.BAN
_CLOSING_LINK = re.compile(f"(?:{LINKS})(?:ね|さ)?$")
_OBLIGATION = re.compile("なければ|なくては|なきゃ|ねば|ざるを|かも[し知]れ|に違い|ではないか|じゃないか|ませんか")


def meaning_rules(tree: Tree) -> Rules:
    phrases = tree.phrases
    rules = Rules(cuts=[(phrase.start, phrase.end) for phrase in phrases[:-1]])
    rules.cuts += trims(tree)
    scopes = _negative_scopes(tree)
    rivals = zip(*(axis.tolist() for axis in (tree.posteriors[:-1] > RIVAL_HEAD).nonzero()), strict=True)
    for dependent, head in sorted({*enumerate(tree.heads[:-1]), *rivals}):
        anchor, head_anchor = phrases[dependent].anchor, phrases[head].anchor
        rules.needs.append((anchor, head_anchor, "its head"))
        if reason := _why_needed(tree, dependent, head, scopes[head] if head == tree.heads[dependent] else 0):
            rules.needs.append((head_anchor, anchor, reason))
    for pair in pairs(tree.words):
        if pair.opener not in "(（" and pair.last - pair.first < LONGEST_TITLE:
            rules.cuts = [
                (start, end) for start, end in rules.cuts if not pair.first < start <= pair.last or end > pair.last
            ]
            rules.needs += [(pair.last, pair.first, "a name in quotes")]
    rules.endings += _endings(tree)
    return rules


def _reverses(tree: Tree, index: int) -> bool:
    """Whether deleting detail under this phrase would widen a denial, ban or condition beyond what was said."""
    phrase = tree.phrases[index]
    if tree.roles[index] == role.CONDITION or tree.core_cues[index] & cues.CONDITION:
        return not tree.cues[index] & cues.META
    return bool(tree.cues[index] & _REVERSING) and not _OBLIGATION.search(phrase.tail)


def _negative_scopes(tree: Tree) -> list[int]:
    """For each phrase, how many more levels of its dependents lie under a denial, ban or condition."""
    scopes = [0] * (len(tree.phrases) + 1)
    for index in reversed(range(len(tree.phrases))):
        if _reverses(tree, index):
            scopes[index] = SCOPE_DEPTH
        elif tree.roles[index] not in (role.CLAUSE, role.CHAIN, role.SOURCE) and scopes[tree.heads[index]]:
            scopes[index] = scopes[tree.heads[index]] - (not tree.core_cues[index] & cues.HOLLOW)
    return scopes


def _counts(tree: Tree, index: int) -> bool:
    return any(word.tag == "NUM" for word in tree.phrases[index].words)


def _is_date(tree: Tree, index: int) -> bool:
    return tree.phrases[index].content.endswith(
        ("日", "年", "月", "時", "分", "ごろ", "頃", "年度", "時半")
    ) and _counts(tree, index)


def _why_needed(tree: Tree, dependent: int, head: int, scope: int) -> str | None:
    """Why the head cannot stay without this dependent, if it cannot."""
    kind, own, below = tree.roles[dependent], tree.cues[dependent], tree.cues_below[dependent]
    phrase, core, head_core = tree.phrases[dependent], tree.core_cues[dependent], tree.core_cues[head]
    if kind == role.CONNECTIVE:
        return "correction" if own & cues.DENIAL else None
    if kind == role.SOURCE:
        return "whose claim it is" if below & cues.CLAIM or not _is_credit(tree, dependent) else None
    if kind == role.CLAUSE:
        return "the claim's frame" if _frames(tree, dependent) else None
    if kind == role.CONDITION:
        return None if own & cues.META and phrase.last.text == "と" else "condition"
    if phrase.last.lemma in ("あの", "彼の", "其の") or phrase.content in ("あの", "その"):
        return "which one is meant"
    aside = core & (cues.EMPHASIS | cues.TIME) and not own & _REVERSING
    if kind == role.QUOTE or (
        kind == role.RELATIVE and phrase.tail.endswith(("という", "とする", "といった")) and phrase.predicate
    ):
        return None if own & cues.META and phrase.tail.endswith(("ように", "よう")) else "what was said"
    if kind == role.CHAIN and phrase.comma:
        own &= ~(cues.MODIFIER | cues.BOUND | cues.CONDITION)
    if own & _ANY_QUALIFIER and not aside:
        adnominal = kind in (role.GENITIVE, role.RELATIVE, role.LIST)
        for cue, reason in _QUALIFIERS.items():
            if (
                own & cue
                and (cue != cues.MODIFIER or adnominal or core & cue)
                and (cue != cues.BOUND or core & cue or _counts(tree, head))
            ):
                return reason
    if kind == role.OBJECT or (kind == role.SUBJECT and not aside):
        return "its object" if kind == role.OBJECT else "its subject"
    if kind == role.CHAIN:
        return "holds its subject" if _holds_subject(tree, dependent, head) else None
    nearest = dependent == tree.dependents[head][-1] if tree.dependents[head] else False
    if (
        kind in (role.GENITIVE, role.RELATIVE)
        and nearest
        and (head_core & cues.HOLLOW or (_counts(tree, head) and not _is_date(tree, head)))
    ):
        return "completes the noun"
    if kind == role.LIST and (_counts(tree, head) or head_core & cues.HOLLOW) and not _is_date(tree, head):
        return "part of what is counted"
    if kind == role.CASE and nearest and head_core & cues.LIGHT and not aside and not _is_date(tree, dependent):
        return "completes the verb"
    if _counts(tree, dependent) and not _is_date(tree, dependent) and kind in (role.ADVERB, role.CASE):
        return "the amount"
    if phrase.tail.startswith(("より", "まで")) or (phrase.tail.startswith("から") and _counts(tree, dependent)):
        return "a range or comparison"
    if scope and not aside and not (kind == role.ADVERB and _is_date(tree, dependent)):
        return "limits a denial, ban or condition"
    return None


def _is_credit(tree: Tree, index: int) -> bool:
    """A news outlet or an authority, as against a party to the story."""
    named = [index, *tree.dependents[index]]
    return bool(tree.cues_below[index] & cues.CREDIT) or any(
        tree.phrases[k].content.isascii()
        or tree.phrases[k].content.endswith(
            (
                "新聞",
                "通信",
                "紙",
                "報",
                "省",
                "庁",
                "局",
                "署",
                "警",
                "会",
                "県",
                "市",
                "社",
                "台",
                "所",
                "部",
                "サイト",
                "版",
                "ニュース",
                "センター",
            )
        )
        for k in named
    )


def _frames(tree: Tree, index: int) -> bool:
    """Whether a clause such as うわさですが says how to take what follows."""
    return any(tree.core_cues[k] & cues.CLAIM for k in (index, *tree.dependents[index]))


def _holds_subject(tree: Tree, clause: int, head: int) -> bool:
    def has_subject(index: int) -> bool:
        return any(tree.roles[k] == role.SUBJECT for k in tree.dependents[index])

    return not has_subject(head) and (
        has_subject(clause) or any(tree.roles[k] == role.CHAIN and has_subject(k) for k in tree.dependents[clause])
    )


def _endings(tree: Tree) -> Iterator[int]:
    """Where a complete statement stops, and what follows is comment that neither limits nor contradicts it."""
    later = 0
    for index in range(len(tree.phrases) - 2, -1, -1):
        later |= tree.cues[index + 1]
        phrase, head = tree.phrases[index], tree.heads[index]
        if tree.roles[index] != role.CLAUSE or later & (cues.DENIAL | cues.CLAIM):
            continue
        link = _CLOSING_LINK.search(phrase.tail)
        contrast = link is not None and link[0][0] in "がけ"
        quoted = any(
            tree.roles[k] == role.QUOTE and tree.cues[tree.heads[k]] & cues.SPEECH for k in _ancestors(tree, head)
        )
        if later & cues.META or not (contrast or quoted or later & (_REVERSING | cues.HEDGE | cues.CONDITION)):
            end, cut = phrase.end, len(link[0]) if link else 0
            while cut > 0:
                end -= 1
                cut -= len(tree.words[end].text)
            # 危険なので cannot stop at な.
            if cut == 0 and end > phrase.anchor and tree.words[end - 1].text != "な":
                yield end - 1


def _ancestors(tree: Tree, index: int) -> Iterator[int]:
    while index < len(tree.phrases):
        yield index
        index = tree.heads[index]
