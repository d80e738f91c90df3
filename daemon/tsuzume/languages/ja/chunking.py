"""Groups Japanese words into phrases (bunsetsu).

Auxiliary constructions such as かもしれない and ざるを得ない stay in their predicate's phrase, so that negation and
hedging can only be deleted with what they apply to. Whether two nouns in a row form one compound is learned.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tsuzume.languages.arrays import Ints
from tsuzume.languages.brackets import pairs
from tsuzume.languages.ja.tokens import COMMAS, FILLER, FULL_STOPS
from tsuzume.languages.network import Network, code, table, windows
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

FUNCTION_TAGS = frozenset({"ADP", "AUX", "SCONJ", "PART"})
NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "NUM", "PRON", "X", "SYM"})
COMPOUND_COLUMNS = ("lemma", "detail", "initial", "final")
COMPOUND_SLOTS = ("b2", "b1", "a1", "a2")  # the words before and after the junction

_PAUSE = re.compile(f"[{COMMAS}{FULL_STOPS}…‥―]")
_AFTER_TE = word_set(
    "居る 有る おる おく 置く 仕舞う 来る 行く 見る 下さる 頂く 貰う 呉れる 上げる 参る いらっしゃる 欲しい 遣る 無い "
    "御座る"
)
_LIGHT_VERBS = word_set("為る 出来る 致す 下さる 頂く 申し上げる 願う 申す 為さる 賜る")
# No phrase starts inside a match of these.
_CONSTRUCTION = re.compile(
    r"に(?:つい|つき|おい|おき|おけ|よっ|より|よる|よれ|対し|対す|関し|関す|とっ|とり|際し|わたっ|わたり|違いな|過ぎ|すぎ|ほかなら)"
    r"|に(?:な[っりるられろ]|も(?:かかわ|関わ)ら)|のほう|て以[来降後]|[こそあど]う(?:いう|いっ|言っ|し[たて])|うござい"
    r"|と(?:いう|いった|いっても|して|しまして|いたしまして|する|した|され|な[っりるられ]|ともに|共に|は(?:限ら|限り|言え|いえ))"
    r"|って(?:いう|ゆう)|ていう|かも(?:しれ|知れ)|かどうか|ざるを(?:得|え)|を(?:得|え)[なまず]"
    r"|(?:なければ|なくては|なくちゃ|なきゃ|ないと|ねば|ては|では|ちゃ|じゃ)(?:な[らり]|いけ|だめ|駄目|ダメ)|(?:[ただ]ら|[てで]は|な)あかん"
    r"|(?:ても|でも|ば)(?:いい|よい|良い|よろし|構わ|かまわ|構い|かまい)"
    r"|(?:で|じゃ|く)[はも]?(?:あ[るりっれろ]|ござ|な[いかくけ])|て[はも](?:い|お[らり])|こと[がはも]?(?:でき|出来)"
    r"|(?:たい|[よこそおろ]う)(?:な|かな)?と(?:思|考え|存じ|し)|よう[にと](?:し|す)"
    r"|[るたいうくすつむぶぐな](?:わけ|訳|次第|ところ|もの|はず|つもり|こと)(?:で[すあごし]|だ(?!け)|なん|なの|では|じゃ)|わけに[はも]い"
)


def compound_rows(words: Sequence[Word]) -> Ints:
    return table(
        [(code(w.lemma), code(w.detail), ord(w.text[0]), ord(w.text[-1])) for w in words], len(COMPOUND_COLUMNS)
    )


def compound_instances(count: int, junctions: Sequence[int]) -> Ints:
    return windows(count, (-2, -1, 0, 1))[list(junctions)]


def parenthesised(words: Sequence[Word]) -> list[range]:
    """The outermost asides in round brackets that follow a word."""
    spans: list[range] = []
    for pair in pairs(words):
        if pair.opener in "(（" and pair.first:
            while spans and spans[-1].start >= pair.first:
                spans.pop()
            spans.append(range(pair.first, pair.last + 1))
    return spans


def _starts_phrase(previous: Word, word: Word, paused: bool) -> bool | None:
    """None where two nominals meet, and only the compound model can tell."""
    if word.tag in FUNCTION_TAGS:
        return previous.after.rstrip().endswith(tuple(FULL_STOPS)) and word.text not in ("と", "って", "みたい", "など")
    if paused:
        return True
    if word.detail.startswith("接尾辞") or previous.detail == "接頭辞" or "SYM" in (previous.tag, word.tag):
        return previous.tag in FUNCTION_TAGS and not word.detail.startswith("接尾辞")
    if previous.tag in FUNCTION_TAGS:
        after_te = previous.text in ("て", "で") and previous.tag == "SCONJ" and word.lemma in _AFTER_TE
        return not (after_te or (word.lemma == "無い" and previous.detail.endswith("連用形")))
    if word.lemma in _LIGHT_VERBS:
        return previous.tag in ("CCONJ", "INTJ", "PRON") or "副詞可能" in previous.detail
    if previous.tag == "VERB":
        return not (previous.detail.endswith("連用形") and "非自立可能" in word.detail)
    if word.lemma == "無い" or (previous.detail.startswith("形容詞") and word.lemma == "成る"):
        return False
    if all(side.tag in NOMINAL_TAGS or side.detail.startswith("形状詞") for side in (previous, word)):
        named = previous.tag == "PROPN" and word.tag in ("NOUN", "PROPN") and "副詞可能" not in word.detail
        return False if previous.tag == "NUM" or named else None
    return True


def junctions(words: Sequence[Word]) -> dict[int, bool | None]:
    """For each word but the first, whether it starts a phrase. Fillers and asides in brackets are passed over."""
    passed = {position for span in parenthesised(words) for position in span}
    offsets = [0, *accumulate(len(word.text) for word in words)]
    boundaries = set(offsets)
    glued = {
        offset
        for match in _CONSTRUCTION.finditer("".join([word.text for word in words]))
        if match.start() in boundaries or match[0][0] in "るたいうくすつむぶぐなよこそおろ"
        for offset in range(match.start() + 1, match.end())
    }
    verdicts: dict[int, bool | None] = {}
    previous, paused = None, False
    for position, word in enumerate(words):
        if word.detail == FILLER:
            paused = True
        elif position in passed:
            paused = bool(_PAUSE.search(word.after))
        else:
            if previous is not None:
                inside = offsets[position] in glued and not paused and not word.before
                verdict = False if inside else _starts_phrase(previous, word, paused)
                verdicts[position] = False if verdict is None and position - 1 in passed else verdict
            previous, paused = word, bool(word.after and _PAUSE.search(word.after))
    return verdicts


def number_phrases(words: Sequence[Word], compounds: Network) -> None:
    """Set each word's `phrase`."""
    starts = junctions(words)
    if open_questions := [position for position, verdict in starts.items() if verdict is None]:
        scores = compounds(compound_rows(words), compound_instances(len(words), open_questions))
        starts.update(zip(open_questions, np.greater(scores[:, 0], 0).tolist(), strict=True))
    phrase = 0
    for position, word in enumerate(words):
        phrase += bool(starts.get(position))
        word.phrase = phrase
