"""Where Japanese sentences, clauses and lines may end."""

import re
from collections.abc import Sequence

from tsuzume.languages.breaks import Breaks, Ending, Gap
from tsuzume.languages.ja import cues
from tsuzume.languages.ja.tokens import COMMAS, FILLER
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

_COMMAS = frozenset(COMMAS)
_FUNCTION_TAGS = ("ADP", "AUX", "SCONJ", "PART")
_QUALIFYING = cues.NEGATION | cues.BAN | cues.HEDGE | cues.CONDITION | cues.CLAIM | cues.DENIAL | cues.BOUND
_TAIL_WORDS = 7
_TELLING_PAUSE = 0.45
_SCOPE_CLAUSES = 2  # a condition or topic holds past one clause, which may be only an aside

# These are matched against the last few words, each followed by a space.
_POLITE = re.compile(
    r" (?:ます|です|ませ ん|(?:まし|でし) た|ましょう?|でしょう?|ください(?: ませ)?|下さい|なさい)"
    r"(?: (?:か|よ|ね|ねえ|ねー|な|わ|っけ))* $"
)
_FAMILIAR = re.compile(r" (?:だ|た|\S+[るうくすいた])(?: (?:よ|ね|ぞ|わ|よね|もん))+ $")
_INTERJECTED = re.compile(
    r" (?:は|が|を|に|で|と|も|て|ば|けど|けれど|たら) です ね $"
    r"|(?:何|なん) ?(?:と|て|って)? ?(?:言う |いう )?(?:ん )?(?:でしょう(?: か| ね)?|です か ね) $"
    r"|(?:と|って|なんて) (?:言い|いい|申し) ます か $| に より ます $"
)
_APOLOGY = re.compile(
    r"(?:(?:失礼|訂正) (?:いたし|致し|し)|間違え|間違い|違い) (?:ます|まし た) $|訂正 です $|言い ?直し ます $"
    r"|す[みい] ?ませ ん $|ごめん ?なさい $|申し訳 \S+ ませ ん $|じゃ (?:なかっ た|なく て) $"
)
_SAFE_CLAUSE = re.compile(
    r" (?:(?:けど|けれど)(?: ?も)?|の ?で|(?:ます|です|た|ん) (?:が|し|ん で)|(?:まし|でし) て)(?: ね)? $"
)
# What these begin holds until the sentence ends: a condition, or a report or deed that is yet to be judged.
_OPEN_SCOPE = re.compile(
    r" (?:ば|たら|だら|なら|場合|とき|時|際|限り|かぎり|次第|しだい|時点|以上|うち|前提|条件"
    r"|もと で|[てで] から|\S*[るうくすい] と|た と|だ と)"
    r"(?: (?:に|で|は|も))* $| (?:と|って) (?:いう|の) (?:\S+ ){1,2}(?:は|も|が) $"
    r"| \S*[るうくすむぶつぐ] (?:の は|こと (?:は|も)|など) $"
)
# These say nothing, or the wrong thing, until their other half: "not A but", "rather than", "as if", "for each".
_LEANING = re.compile(r" (?:は なく(?: て)?|じゃ なく|より(?: は| も)?|よう に|に 対し(?: て)?|に つき) $")
_REPORTING = re.compile(r" (?:よる|よれ|より ます|いう|言う|いえ|言え) (?:と|ば) $")
_REPAIR = re.compile(
    r"(?:あっ?)?(?:いや|いえ|いいえ|もとい|失礼|訂正|正しくは|間違[えい]|違[ういっ]|す[みい]ません|ごめん"
    r"|じゃな[くいか]|ではな[くい]|というか|ていうか)"
)
_GREETINGS = word_set("はい いいえ ええ うん こんにちは こんばんは さようなら おはよう ありがとう")
# Words that finish the phrase before them: 〜て いる, 〜に すぎない, 〜と 思う.
_HELPERS = word_set(
    """居る 有る 無い 為る 成る 出来る 御座る 下さる 頂く 貰う 呉れる 仕舞う 置く 見る 行く 来る 参る 欲しい 良い
    過ぎる 得る 兼ねる 難い 言う 思う 限る 知れる 致す おる いく いける 駄目 結構 大丈夫 構う"""
)
_FORMAL_NOUNS = word_set(
    "場合 際 とき 時 こと 事 もの ため 為 とおり 通り ところ 結果 方 うえ 上 わけ 以上 限り 関係 はず"
)
_UNREAL = word_set("ば たら なら か かも らしい そう よう でしょう だろう はず たい")


def _tail(words: Sequence[Word], end: int) -> str:
    return " " + "".join([word.text + " " for word in words[max(0, end - _TAIL_WORDS) : end]])


def _has_comma(word: Word) -> bool:
    return bool(word.after) and not _COMMAS.isdisjoint(word.after)


def _kinds(word: Word) -> int:
    table = cues.cue_table()
    return table.get(word.lemma, 0) | table.get(word.text, 0)


def _past_fillers(words: Sequence[Word], at: int) -> int:
    while at < len(words) and words[at].detail == FILLER:
        at += 1
    return at


def _plain_form(word: Word) -> bool:
    return word.detail.endswith(("終止形", "連体形", "命令形", "意志推量形")) and word.text != "な"


class JapaneseBreaks(Breaks):
    speaking_rate = 7.0
    speaker_mark = "≫"
    term_separator = "・"

    def gaps(self, words: Sequence[Word], pauses: Sequence[float]) -> list[Gap]:
        gaps, open_scope = [Gap.BOUND] * len(words), 0
        for end, word in enumerate(words, 1):
            inside_phrase = end < len(words) and words[end].phrase == word.phrase
            if word.detail == FILLER or (inside_phrase and not _plain_form(word)):
                continue
            tail = _tail(words, end)
            gap = self._gap(words, end, tail, pauses[end - 1])
            if gap is Gap.SENTENCE or "。" in word.after:
                open_scope = 0
            elif _OPEN_SCOPE.search(tail) and not _REPORTING.search(tail):
                open_scope = _SCOPE_CLAUSES + (gap is Gap.CLAUSE)
            open_scope -= open_scope and gap is Gap.CLAUSE
            if open_scope:
                gap = min(gap, Gap.RISKY)
            gaps[end - 1] = gap
        return gaps

    def _gap(self, words: Sequence[Word], end: int, tail: str, pause: float) -> Gap:
        word, following = words[end - 1], _past_fillers(words, end)
        comma, heard = _has_comma(word), following < len(words)
        if word.tag in ("INTJ", "CCONJ", "DET", "ADV") or tail.endswith(" 少なく とも ") or _APOLOGY.search(tail):
            return Gap.SENTENCE if heard and pause >= 1 and word.text in _GREETINGS else Gap.BOUND
        if heard and (self.attaches(words[following]) or self._repairs(words, following)):
            return Gap.BOUND
        # 〜まして may be the start of 〜ましても, and 〜ので of 〜のではない.
        if _SAFE_CLAUSE.search(tail) and (heard or comma or word.text not in ("て", "し", "で", "ので")):
            return Gap.CLAUSE
        if _POLITE.search(tail) or _FAMILIAR.search(tail):
            if _INTERJECTED.search(tail):
                return Gap.PHRASE if heard else Gap.BOUND
            if comma:
                return Gap.CLAUSE
            # 〜ます場合, 〜ましたとおり: a polite verb can modify a noun too.
            modifies = heard and word.tag == "AUX" and words[following].text in _FORMAL_NOUNS
            return Gap.SENTENCE if heard and not modifies else Gap.BOUND
        if not (heard or comma) or (heard and self.continues(words, following)):
            return Gap.BOUND
        if _LEANING.search(tail):
            return Gap.RISKY
        if _plain_form(word) and not comma:
            return self._after_plain_form(words, following, pause)
        if word.tag in ("SCONJ", "VERB", "AUX", "ADJ") or word.text in ("たり", "だり"):
            if comma:
                return Gap.WEAK if _plain_form(word) else Gap.CLAUSE
            return Gap.WEAK if word.tag == "SCONJ" or pause >= _TELLING_PAUSE else Gap.AWKWARD
        if word.text in ("の", "や", "と") or word.tag != "ADP":
            return Gap.PHRASE if comma else Gap.BOUND
        # The predicate that comes next may turn this phrase on its head: 雨宿りは / 避けてください.
        before_predicate = not heard or words[-1].phrase == words[following].phrase or words[following].tag == "VERB"
        return Gap.AWKWARD if before_predicate and not comma else Gap.PHRASE

    def _after_plain_form(self, words: Sequence[Word], following: int, pause: float) -> Gap:
        """A plain verb ends a sentence or modifies the next noun, and only what follows can tell which."""
        if words[following].tag == "CCONJ" or words[following - 1].lemma == "だ":
            return Gap.SENTENCE
        if pause < _TELLING_PAUSE or words[-1].phrase < words[following].phrase + 2:
            return Gap.BOUND
        return Gap.SENTENCE

    def ending(self, words: Sequence[Word]) -> Ending:
        end = len(words)
        while end and words[end - 1].detail == FILLER:
            end -= 1
        if not end:
            return Ending.COMPLETE
        word, tail = words[end - 1], _tail(words, end)
        open_ended = end < len(words) or bool(word.after.strip())
        if _INTERJECTED.search(tail):
            return Ending.UNFINISHED
        if _APOLOGY.search(tail):
            return Ending.COMPLETE
        if _POLITE.search(tail) or _FAMILIAR.search(tail) or (end == 1 and word.text in _GREETINGS):
            return Ending.COMPLETE if open_ended else Ending.CLOSED
        if _plain_form(word) or word.tag in ("NOUN", "PROPN", "NUM", "PART", "SYM") or _SAFE_CLAUSE.search(tail):
            return Ending.COMPLETE
        return (
            Ending.COMPLETE
            if word.detail.startswith("接尾辞") or (end == 1 and word.tag == "INTJ")
            else Ending.UNFINISHED
        )

    def continues(self, words: Sequence[Word], at: int) -> bool:
        at = _past_fillers(words, at)
        if at == len(words):
            return False
        first = words[at]
        if self.attaches(first) or first.lemma in _HELPERS or first.lemma == "次第" or self._repairs(words, at):
            return True
        if at and _plain_form(words[at - 1]) and _kinds(first) & (cues.HOLLOW | cues.HEDGE | cues.CLAIM):
            return first.tag == "NOUN"
        # 心配は / まったくありません, 漏れた / 形跡はない
        near = [word for word in words[at : at + 10] if word.phrase <= first.phrase + 1]
        return any(_kinds(word) & (cues.NEGATION | cues.DENIAL) for word in near)

    def _repairs(self, words: Sequence[Word], at: int) -> bool:
        return _REPAIR.match("".join([word.text for word in words[at : at + 4]])) is not None

    def attaches(self, word: Word) -> bool:
        return word.tag in _FUNCTION_TAGS or word.detail.startswith("接尾辞")

    def qualified(self, words: Sequence[Word]) -> bool:
        return any(
            _kinds(word) & (_QUALIFYING | cues.MODIFIER)
            or word.text in _UNREAL
            or "？" in word.after
            or "?" in word.after
            for word in words
        )

    def line_cost(self, left: Word, right: Word) -> float | None:
        if left.phrase == right.phrase:
            return None
        if left.after.strip() or right.before:
            return 0.0
        if right.lemma in _HELPERS or left.tag == "DET":
            return 0.8
        if left.text == "の" or _plain_form(left) or left.tag not in _FUNCTION_TAGS:
            return 0.4
        return 0.05 if left.tag == "SCONJ" or left.text == "は" else 0.15
