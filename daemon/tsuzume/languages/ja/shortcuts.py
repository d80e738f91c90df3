"""Deletions that cross phrases: stopping a sentence early, and stepping over words that only wrap what is said."""

import re
from collections.abc import Iterator

from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.chunking import NOMINAL_TAGS
from tsuzume.languages.ja.tree import LINKS, Tree

_CLOSING_LINK = re.compile(f"(?:{LINKS})(?:ね|さ)?$")
_COMMENT = re.compile("(?:ね|よね|でしょう|ましょう|ところです|次第です)$")
_IS = "(?:です|だ|である|であります|でございます|なんです|なわけです)"
_PLAINLY = "(?:[っいし]?(?:た|ている|ています|ております|ていた)|[りいしき]?ま(?:す|した)|[るうす]|する)"
_END = "(?:よね|ね|よ)?$"
# What may follow a finished predicate and add nothing to it: 〜ことが分かった, 〜という状況です.
_AFTER_PREDICATE = re.compile(
    f"(?:という|っていう)?(?:ような)?(?:(?:こと|事)[がも](?:分か|わか|判明|明らかにな)|(?:こと|事|形|状況|状態)[にと]な|ことと(?:いた)?し){_PLAINLY}?{_END}"
    f"|(?:という|っていう)?(?:ような)?(?:状況|状態|段階|形|所存|もの|のが(?:現状|実情)){_IS}?{_END}"
)
# Likewise after the noun for an event: 調査を行った.
_AFTER_EVENT = re.compile(
    f"(?:を(?:行|おこな|実施|果た|収め|挙げ|飾|達成|記録|負|受賞|獲得)|が(?:行われ|発生)|を(?:いた)?し){_PLAINLY}?{_END}"
)
# Between a noun and its particle: 所信[の一端]を, 可能性[があること]が.
_AROUND_NOUN = re.compile(
    "(?:の(?:一端|件|ほど|規定|世界|分野|様子|皆さん|皆様方?|みなさん|方々|方たち|人々|人たち|発生|開催|実施|問題|観点)|に関する件|みたいなもの|のようなもの)"
    "(?=[がをにではものへ]|から)|の影響(?=で|によ)|の(?:上|下|中|なか)(?=[にで]|から)|があること(?=[がをも])|(?:する|をする|を行う)(?:こと|事|の)(?=[がをにはも])"
)
# Whole words that add nothing between a clause and what follows: と[いうふうに]思う, する[ための]方法.
_BETWEEN = re.compile(
    "(?<=と)いう(?:ふう|風|よう)に|(?<=[るういた])(?:ための|旨の)|(?<=との)間の|(?<=と)の間(?=で)|(?<=[るたいだ]と)いうこと(?=を)を"
)


def wrappers(tree: Tree) -> Iterator[tuple[int, int]]:
    """Pairs of words that may be joined across what lies between them."""
    words, phrases = tree.words, tree.phrases
    plain, starts = "", {}
    for position, word in enumerate(words):
        starts[len(plain)] = position
        plain += word.text
    offsets = list(starts)
    for index, phrase in enumerate(phrases):
        if phrase.end - phrase.start != len(phrase.words) or phrase.anchor + 1 == len(words) or phrase.core.after:
            continue
        after_core = offsets[phrase.anchor + 1]
        if phrase.core.tag in NOMINAL_TAGS:
            if (
                index == len(phrases) - 2
                and _AFTER_EVENT.match(plain, after_core)
                and not tree.core_cues[index] & cues.HOLLOW
            ):
                yield phrase.anchor, len(words)
            elif (match := _AROUND_NOUN.match(plain, after_core)) and match.end() in starts:
                alone = all(
                    tree.roles[k] in (role.GENITIVE, role.RELATIVE, role.LIST) for k in tree.dependents[index]
                ) and not (index and tree.phrases[index - 1].last.text in ("を", "も", "に"))
                if (
                    (alone or match[0][0] in "のにみ")
                    and not tree.quantities[index]
                    and _unmodified(tree, index, starts[match.end()])
                ):
                    yield phrase.anchor, starts[match.end()]
        if index >= len(phrases) - 4:
            for position in range(phrase.anchor, min(phrase.end, len(words) - 1)):
                finite = words[position].detail.endswith(("連体形", "終止形")) and words[position].text != "な"
                # 行うことになった is not 行う.
                recast = words[position].lemma != "た" and plain.endswith(("なった", "なりました"))
                if finite and not recast and _AFTER_PREDICATE.match(plain, offsets[position + 1]):
                    yield position, len(words)
    for match in _BETWEEN.finditer(plain):
        if match.start() in starts and match.end() in starts:
            yield starts[match.start()] - 1, starts[match.end()]


def _unmodified(tree: Tree, index: int, resume: int) -> bool:
    """Whether nothing earlier hangs on the phrases that are stepped over."""
    return all(
        tree.dependents[k] == [k - 1] for k in range(index + 1, len(tree.phrases)) if tree.phrases[k].start < resume
    )


def endings(tree: Tree) -> Iterator[int]:
    """Where a complete statement stops, and what follows is comment that neither limits nor contradicts it."""
    last, later = len(tree.phrases) - 1, 0
    remark = tree.ends_in_remark()
    if not remark and not _COMMENT.search(tree.phrases[last].content + tree.phrases[last].tail):
        return
    for index in reversed(range(last)):
        later |= tree.cues[index + 1]
        if later & (cues.DENIAL | cues.CLAIM):
            return
        if not _is_statement(tree, index):
            continue
        link = _CLOSING_LINK.search(tree.phrases[index].tail)
        limited = later & (cues.REVERSING | cues.HEDGE | cues.CONDITION) or (link and link[0][0] in "がけ")
        quoted = any(tree.roles[k] == role.QUOTE for k in tree.ancestors(index))
        if remark or not (limited or quoted):
            end, cut = tree.phrases[index].end, len(link[0]) if link else 0
            while cut > 0:
                end -= 1
                cut -= len(tree.words[end].text)
            # 危険なので cannot stop at な.
            if cut == 0 and end > tree.phrases[index].anchor and tree.words[end - 1].text != "な":
                yield end - 1


def _is_statement(tree: Tree, index: int) -> bool:
    """A clause that is the speaker's own news: not a remark, a slip, a source, or part of what follows."""
    phrase = tree.phrases[index]
    if (
        tree.roles[index] != role.CLAUSE
        or tree.is_quoted_by_next(index)
        or tree.takes_back(index)
        or phrase.tail == "ですね"
    ):
        return False
    remark = tree.cues[index] & (cues.META | cues.REPAIR | cues.CLAIM) or (index and tree.cues[index - 1] & cues.META)
    return not remark and (phrase.comma or not tree.core_cues[index + 1] & cues.HOLLOW)
