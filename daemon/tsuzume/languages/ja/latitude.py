"""Which of the reader's deletions may overrule the Japanese rules: those that stay grammatical and assert the same."""

from collections.abc import Iterator, Sequence

from tsuzume.languages.arrays import Floats
from tsuzume.languages.ja import cues
from tsuzume.languages.ja import tree as role
from tsuzume.languages.ja.chunking import FUNCTION_TAGS, NOMINAL_TAGS
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.ja.proposals import SURE, VERY_SURE, Proposal, proposals
from tsuzume.languages.ja.tree import Tree
from tsuzume.languages.ja.word_order import POLITE, Need
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

# The rules guess at these from word lists, and the reader guesses better.
_GUESSES = {"completes the noun", "completes the predicate", "where it happened"}
_GRAMMAR = {*_GUESSES, "its head", "its subject or object"}
_COMMITTING = cues.REVERSING | cues.HEDGE | cues.CONDITION | cues.CLAIM | cues.DENIAL
_MODAL = ("推量形", "命令形")
# The words of an ending that carry case, politeness, aspect or tone, and nothing that is asserted.
_SLIGHT = word_set(
    "の を に は が で と も へ や て って など なんか 等 ね よ さ ます です だ た てる 為る 致す 居る 有る おる 参る "
    "来る 行く 成る 御座る 言う こと 事 物 所 訳 次第 方 ほう つく おく り 対する 関する 渡る 頂く 申し上げる 申す "
    "呉れる 仕舞う けれど し ながら とも"
)


def liberties(tree: Tree, joins: Floats, needs: Sequence[Need]) -> Iterator[tuple[int, int]]:
    """Pairs of words that may be joined."""
    owners = [index for index, phrase in enumerate(tree.phrases) for _ in range(phrase.start, phrase.end)]
    guarded = [
        position
        for phrase, own, below in zip(tree.phrases, tree.cues, tree.dependents, strict=True)
        if own & _COMMITTING or (below and own & cues.MODIFIER)
        for position in range(phrase.start, _last_telling(tree.words, phrase) + 1)
    ]
    guarded += [position for position, word in enumerate(tree.words) if word.detail.endswith(_MODAL)]
    qualifying = {owners[needed] for _, needed, reason in needs if reason not in _GRAMMAR} - {owners[-1]}
    for run in proposals(tree.words, joins, needs, guarded):
        first, last = owners[run.start], owners[run.end - 1]
        if run.start == tree.phrases[first].start:
            whole = run.end == tree.phrases[last].end < len(owners)
            allowed = whole and run.reasons <= _GUESSES and run.chance > VERY_SURE
        else:
            allowed = first not in qualifying and _is_trim(tree, run, first, last)
        if allowed and run.reasons <= _GRAMMAR:
            yield run.start - 1, run.end


def _last_telling(words: Sequence[Word], phrase: Phrase) -> int:
    """The last word of a phrase that is not slight."""
    return max((k for k in range(phrase.anchor, phrase.end) if words[k].lemma not in _SLIGHT), default=phrase.anchor)


def _is_trim(tree: Tree, run: Proposal, first: int, last: int) -> bool:
    """Whether a phrase can lose the end of its ending, and with it any phrases that follow."""
    words, opening, closing = tree.words, tree.phrases[first], tree.phrases[last]
    if run.start <= opening.anchor or run.end <= closing.anchor or "ことがあ" in opening.tail:
        return False
    if any(word.lemma not in _SLIGHT for word in words[run.start : min(run.end, opening.end)]):
        return False
    if run.end == len(words):
        return run.chance > SURE and _closes(tree, run, first, last)
    # The tense, the と of what someone said, and anything in quotes tell something even here.
    gone = words[run.start : run.end]
    quotes = opening.predicate and any(word.text == "と" for word in gone) and gone[-1].lemma != "言う"
    if first < last or quotes or any(word.lemma == "た" or word.before for word in gone):
        return False
    if run.end < closing.end:
        return _spliced(words, run) or _still_attaches(words, run)
    return _leads_on(tree, run, first)


def _closes(tree: Tree, run: Proposal, first: int, last: int) -> bool:
    """Whether the caption can stop before the run, on a noun or on a finished predicate."""
    phrase, left, rest = tree.phrases[first], tree.words[run.start - 1], tree.words[run.start :]
    if "」" in left.after or left.lemma in ("事", "こと"):
        return False
    if left is phrase.core and _kind(left) == "noun":
        return first == last and ("サ変" in left.detail or not tree.has(first, role.OBJECT))
    # 〜としている frames a claim, 〜することとなった is not 〜する, and a new statement may take the last one back.
    framed = rest[0].text == "と" and [word.text for word in rest] != ["と", "いう"]
    recast = left.lemma != "た" and rest[-1].lemma == "た"
    followed = first < last and (phrase.comma or any(form in phrase.tail for form in POLITE))
    slight = all(word.lemma in _SLIGHT for word in rest)  # unlike 〜する必要がある
    return _kind(left) == "終止形" and left.text != "な" and slight and not (framed or recast or followed)


def _still_attaches(words: Sequence[Word], run: Proposal) -> bool:
    """Whether the rest of an ending can follow what is left: 北部[において]は, 減っ[てき]た, 行こう[よ]と."""
    left, right = words[run.start - 1], words[run.end]
    if right.text in ("は", "も"):
        return left.tag in NOMINAL_TAGS and run.end - run.start > 1 and run.chance > SURE
    if right.text == "と":
        return run.end == run.start + 1 and words[run.start].text in ("よ", "ね")
    return (words[run.start].text, right.text) == ("て", "た") and run.chance > SURE


def _leads_on(tree: Tree, run: Proposal, index: int) -> bool:
    """Whether what is left of a phrase bears on the next as the whole did."""
    phrase, kind, left, right = tree.phrases[index], tree.roles[index], tree.words[run.start - 1], tree.words[run.end]
    if kind in (role.CHAIN, role.CLAUSE):
        return _kind(left) == "連用形" or (left is phrase.core and "サ変" in left.detail and phrase.comma)
    if _kind(left) == "終止形":
        return kind == role.RELATIVE and left.text != "だ"  # 作る[という]文化
    if left is not phrase.core or _kind(left) != "noun" or run.chance < SURE:
        return False
    if phrase.comma:
        return phrase.tail.startswith(("につ", "に関")) and phrase.tail.endswith("は")  # 内容[については]、
    if kind == role.CASE and (tree.quantities[index] or "副詞可能" in left.detail):
        return phrase.tail in ("に", "には", "にわたって", "にわたり") and not tree.quantities[index + 1]
    # 一部[を]改正する, and 特例[に関する]法律.
    fuses = (kind == role.OBJECT and "サ変" in right.detail) or (kind in role.ADNOMINAL and right.tag == "NOUN")
    kanji = min(left.text[-1], right.text[0]) >= "一" and len(left.text) > 1 < len(right.text)
    return fuses and kanji and kind != role.LIST and tree.heads[index] == index + 1 and not tree.quantities[index]


def _kind(word: Word) -> str:
    """What decides the words that can follow it."""
    if word.tag in NOMINAL_TAGS or word.detail.startswith("形状詞"):
        return "noun"
    if word.tag in FUNCTION_TAGS and word.lemma not in ("た", "ます", "れる", "られる"):
        return word.text
    if word.lemma == "ます" and word.detail.endswith("連用形"):
        return word.text
    return word.detail.rpartition("-")[2].replace("連体形", "終止形")


def _spliced(words: Sequence[Word], run: Proposal) -> bool:
    """Whether the word before the run can stand where its last word stood: 作り[ていき]ます."""
    return _kind(words[run.start - 1]) == _kind(words[run.end - 1])
