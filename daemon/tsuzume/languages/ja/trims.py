"""The parts of a phrase that can go while the rest stays grammatical and means the same."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tsuzume.languages.ja import cues
from tsuzume.languages.ja.chunking import NOMINAL_TAGS, parenthesised
from tsuzume.languages.ja.tree import CLAUSE, ROOT, Tree
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

_COPULA = "です|だ|である|であります|でございます"
_TONE = "(?:よね|ね|よ|な)?"
_KANJI = re.compile("[一-龥々ァ-ヶー]{2,}")
# Without its passive ending, 殺害された would turn the victim into the killer; with these nobody can be mistaken.
_EVENTS = word_set("実施 開催 発表 公開 予定 確認 発見 発売 放送 設置 開始 観測 決定 可決 否決 解除 延期 中止")
_PLAIN = "[るたいうくすつむぶぐだ]"

# Each pattern reads a phrase's tail after a letter for its core: N noun, S noun that takes する, V verb whose stem
# can stand before た, G other verb, A anything else. It ends in 。 on the last phrase, or 、 before a comma.
# The group is what may go.
_TRIMS = [
    re.compile(pattern)
    for pattern in (
        "^[NS](?:など|等)?(につきまして|について|といたしまして|としまして|に関しまして|に関して)[はも]、?$",
        "(?:につき|により|に対し|に関し|にあたり|に当たり)(まして|て)、?$",
        "^[NS](というの|っていうの|というもの|っていうもの)[はがをも]、?$",
        "^[NS](など|なんか)(?:[がをにでのはへ]|から)",
        "^[NS](のほう)(?:[をにでのはへ]|から)",
        "^[NS](です)とか",
        "^[NS](?:など)?に(対して|対しまして|対し)[はも]?、?$",
        "^[NS](である)と",
        "^Sし(てまいり)ま",
        "(?:^V|^Sし|[らさわかた]れ)(て|ており|ておりまして|ていて|まして)、$",
        "(?:^G|おり|あり|なり)(まして)、?$",
        "(?:^V|^Sし|れ|[てで]い|[てで]き|でき|いたし)(まし)た",
        "^S(し|して|しており)、$",
        f"^S((?:した|しました|いたしました|する|します|いたします|している|しています){_TONE})。",
        f"^[NS]((?:{_COPULA}|(?:なん|なの|なわけ)(?:{_COPULA})|[とに]な(?:る|ります|っている|っています|っております)|となった|となりました){_TONE})。",
        f"(?:^[VGA]|{_PLAIN})((?:ん|の|わけ|訳|次第|ところ|もの|わけなん)(?:{_COPULA}){_TONE})。",
        f"(?:^[VGA]|{_PLAIN})((?:ん|の|わけ|次第)(?:です|であります|でございます))(?:が|けれども|けど|から)、?$",
        "(なん|なの|なわけ)です",
        f"たい((?:な|かな)?と(?:思|考え|存じ)(?:います|う|ます|る|(?:って|て)(?:います|おります|いる|ます)){_TONE})。",
        "(?:です|ます|でした|ました|ません|ください|[るたいだ])(ね|よ|よね)[。、]",
        "けれど(も)、?$",
        "けど(も)、?$",
        "[てはがにをもで](ね|さ)、$",
    )
]


@lru_cache(maxsize=8192)
def _tail_trims(shape: str) -> list[tuple[int, int]]:
    return [(match.start(1) - 1, match.end(1) - 1) for pattern in _TRIMS if (match := pattern.search(shape))]


def trims(tree: Tree) -> Iterator[tuple[int, int]]:
    """Spans of words, each within one phrase."""
    words, kinds = tree.words, cues.cue_table()
    for span in parenthesised(words):
        aside = words[span.start].before in "(（" and words[span[-1]].text not in ("%", "％", "当時", "予定")
        if aside and not any(
            kinds.get(words[k].lemma, 0) & (cues.NEGATION | cues.BAN | cues.DENIAL | cues.HEDGE | cues.CONDITION)
            for k in span
        ):
            yield span.start, span.stop
    for index, phrase in enumerate(tree.phrases):
        first, core = phrase.words[0], phrase.core
        if (
            first.text in ("同", "ご", "御")
            and first is not core
            and len(phrase.words[1].text) > 1
            and phrase.words[1].tag == "NOUN"
            and not phrase.tail.startswith(("く", "いた", "下", "頂"))
        ):
            yield phrase.start, phrase.start + 1
        # A caption that ended in こと would read as an order.
        if not phrase.tail or (core.lemma in ("事", "こと") and tree.roles[index] == ROOT and phrase.tail[0] in "とに"):
            continue
        if _joins_next_noun(tree, index):
            yield phrase.end - len(phrase.words) + phrase.words.index(core) + 1, phrase.end
        elif _is_split_verb(tree, index):
            yield phrase.end - 1, phrase.end
        elif (
            tree.roles[index] == ROOT
            and core.lemma in _EVENTS
            and phrase.tail in ("された", "されました", "される", "されます")
        ):
            yield phrase.anchor + 1, phrase.end
        elif phrase.tail == "に" and core.lemma in ("為", "ため", "際") and tree.dependents[index]:
            yield phrase.end - 1, phrase.end
        closing = "。" if tree.roles[index] == ROOT else "、" if phrase.comma or tree.roles[index] == CLAUSE else ""
        if spans := _tail_trims(_letter(core) + phrase.tail + closing):
            # Offsets in the tail that fall between words, back from the phrase's end.
            positions, offset = {len(phrase.tail): phrase.end}, len(phrase.tail)
            for position in range(phrase.end - 1, phrase.anchor, -1):
                offset -= len(words[position].text)
                positions[offset] = position
            yield from (
                (positions[a], positions[b]) for a, b in spans if a in positions and b in positions and offset == 0
            )


def _letter(core: Word) -> str:
    """The class of a phrase's core, as `_TRIMS` reads it."""
    if core.tag == "VERB":
        return "G" if "音便" in core.detail else "V"
    if "サ変" in core.detail:
        return "S"
    return "N" if (core.tag in NOMINAL_TAGS and core.text != "それ") or core.detail.startswith("形状詞") else "A"


def _is_split_verb(tree: Tree, index: int) -> bool:
    """調査をする, which says the same without を."""
    phrase = tree.phrases[index]
    if phrase.tail != "を" or "サ変" not in phrase.core.detail or tree.dependents[index] or phrase.last.after:
        return False
    return tree.heads[index] == index + 1 < len(tree.phrases) and tree.phrases[index + 1].words[0].lemma in (
        "為る",
        "致す",
    )


def _joins_next_noun(tree: Tree, index: int) -> bool:
    """Whether the phrase can lose its particle and run on into the next: 台風の接近, 国際的な問題."""
    phrase = tree.phrases[index]
    if tree.heads[index] != index + 1 or tree.roles[index] == ROOT or phrase.comma or phrase.last.after:
        return False
    following = tree.phrases[index + 1]
    opening = following.words[0]
    if tree.core_cues[index + 1] & (cues.HOLLOW | cues.CLAIM) or phrase.end - phrase.start != len(phrase.words):
        return False
    if phrase.tail in ("である", "という", "っていう", "ていう"):
        return (
            phrase.core.tag in ("NOUN", "PROPN")
            and opening.tag in ("NOUN", "PROPN")
            and "PROPN" in (phrase.core.tag, opening.tag)
        )
    return (
        (phrase.tail == "の" or (phrase.tail == "な" and phrase.content.endswith("的")))
        and opening.tag == "NOUN"
        and not tree.quantities[index]
        and "副詞可能" not in phrase.core.detail
        and phrase.content != "自分"
        and not following.words[0].before
        and not tree.core_cues[index] & (cues.HOLLOW | cues.BOUND | cues.MODIFIER)
        and all(_KANJI.fullmatch(text) for text in (phrase.content[-2:], following.content[:2]))
    )
