"""Finds what a Japanese speaker takes back: 午後四時、失礼しました、三時."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from tsuzume.languages.ja.chunking import FUNCTION_TAGS, NOMINAL_TAGS
from tsuzume.languages.ja.tokens import FULL_STOPS
from tsuzume.languages.pack import Word

LONGEST_SLIP = 4  # phrases
REACH = 30  # words on either side of a marker

_RETRACTION = (
    "もとい|訂正(?:(?:いた|致)?します|です)|(?:言い)?間違え(?:まし)?た|取り消します|正しくは"
    "|じゃなかった|(?:では|じゃ)ありません(?:でした)?"
)
_APOLOGY = "(?:大変)?失礼(?:(?:いた|致)?しました)?|す[みい]ません|ごめん(?:なさい)?|申し訳(?:ありません|ございません)"
_DENIAL = "(?:違(?:いました|います|った|う)|逆で(?:す|した)|うそ(?:うそ|です)?)ね?|(?:そう)?(?:じゃ|では)なくて?"
_MARKER = re.compile(f"(?:あっ?|いや|いえ)*(?:{_RETRACTION}|{_APOLOGY}|{_DENIAL})+|あっ?(?:いや|いえ)*|(?:いや|いえ)+")
_OPENERS = frozenset("あい大失も訂すご申言間違じで正そ逆う取")


def slips(words: Sequence[Word]) -> Iterator[int]:
    """The positions of each slip, and of the words that take it back. A slip never reaches into an earlier sentence."""
    floor = 0
    for marker in range(1, len(words) - 1):
        previous, word = words[marker - 1], words[marker]
        if previous.after and any(mark in FULL_STOPS for mark in previous.after):
            floor = marker
        if marker <= floor or word.text[0] not in _OPENERS or word.before:
            continue
        if (
            word.phrase == previous.phrase
            and not previous.after
            and word.text not in ("失礼", "訂正", "もとい", "あ", "あっ", "いや")
        ):
            continue
        ahead = words[marker : marker + REACH]
        if match := _MARKER.match("".join([word.text for word in ahead])):
            ends = list(accumulate(len(word.text) for word in ahead[:-1]))
            size = ends.index(match.end()) + 1 if match.end() in ends else 0
            if size and ahead[size].tag not in FUNCTION_TAGS:
                before = words[max(floor, marker - REACH) : marker]
                if taken_back := _slip_size(
                    before, ahead[size:], _likeness_needed(match[0], previous, ahead[size - 1])
                ):
                    floor = marker + size
                    yield from range(marker - taken_back, floor)


def _likeness_needed(marker: str, before: Word, last: Word) -> float:
    """The weaker the marker, the more the two sides must look alike: 違う and いや are mostly ordinary words."""
    unfinished = before.tag in NOMINAL_TAGS
    if re.match(f"(?:あっ?|いや|いえ|{_APOLOGY})*(?:もとい|訂正|じゃなかった)", marker) or (
        unfinished and last.after and re.search(_RETRACTION, marker)
    ):
        return 0.1
    if marker.startswith(("違う", "失礼", "間違えた", "正しく")) and len(marker) < 5 and not last.after:
        return 1.1 if unfinished else 1.7
    if len(marker) > 3 and unfinished:
        return 0.3
    return 0.7 if unfinished or (marker[0] in "あい" and len(marker) > 2) else 1.0


def _likeness(slip: Sequence[Word], repair: Sequence[Word]) -> float:
    """How surely one phrase stands in for another: 0 if it cannot, 1 or more if they are plainly parallel."""
    old, new = ([word for word in phrase if word.tag not in FUNCTION_TAGS] or phrase for phrase in (slip, repair))
    if (old[0].tag in NOMINAL_TAGS) != (new[0].tag in NOMINAL_TAGS):
        return 0.1
    counted = all(any(word.tag == "NUM" for word in content) for content in (old, new))
    shared = set("".join(word.text for word in old)) & set("".join(word.text for word in new))
    score = 0.3 + 0.7 * counted + 0.7 * bool(shared) + 0.4 * (old[-1].detail == new[-1].detail)
    if slip[-1].tag == "ADP":
        score += 0.7 if slip[-1].text == repair[-1].text else -0.7
    return max(score, 0.0)


def _slip_size(before: Sequence[Word], after: Sequence[Word], needed: float) -> int:
    """How many of the words before a marker are replaced by those after it."""
    said, instead = (
        [list(phrase) for _, phrase in groupby(side, lambda word: word.phrase)] for side in (before, after)
    )
    best, slip = 0.0, []
    for size in range(1, min(len(said), len(instead), LONGEST_SLIP) + 1):
        scores = list(map(_likeness, said[-size:], instead))
        score = sum(scores) / size + 0.2 * (size - 1)
        if min(scores) >= (needed if size == 1 else max(needed, 0.7)) and score > best:
            best, slip = score, said[-size:]
    if not slip:
        return 0
    # In 午後四時、いや、三時 only the number is taken back, and in 3月5日、いや、6日 only the day.
    numbers = [k for k, word in enumerate(slip[0]) if word.tag == "NUM" and after[0].tag == "NUM"]
    unit = [word.lemma for word in after[1:2]]
    same_unit = [k for k in numbers if [word.lemma for word in slip[0][k + 1 : k + 2]] == unit]
    return sum(map(len, slip)) - (same_unit or numbers or [0])[0]
