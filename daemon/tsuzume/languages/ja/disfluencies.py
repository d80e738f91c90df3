"""Finds Japanese hesitations, repeats and self-repaired slips."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tsuzume.languages.ja.chunking import FUNCTION_TAGS, NOMINAL_TAGS
from tsuzume.languages.ja.tokens import FILLER
from tsuzume.languages.pack import Word

# Real words as well as fillers: what surrounds them decides.
_AMBIGUOUS = frozenset(
    ["あの", "その", "この", "まあ", "まぁ", "ま", "なんか", "こう", "え", "ええ", "あ", "う", "ん", "ほら"]
)
_REPAIR_MARKER = re.compile(
    r"(?:あっ?|いや|いえ)*(?:(?:大変)?失礼(?:いた|致)?しました|失礼|もとい|訂正(?:いた|致)?します|訂正です|すみません|すいません"
    r"|ごめんなさい|ごめん|申し訳(?:ありません|ございません)|(?:言い)?間違え(?:まし)?た|違いました|違います|違う|じゃなかった|ではありませんでした)+(?:正しくは)?"
    r"|あっ?(?:いや|いえ)?|(?:いや|いえ)+"
)
_REPAIR_OPENERS = frozenset("あい大失も訂すご申言間違じで")
LONGEST_REPEAT = 12  # words
LONGEST_SLIP = 4  # phrases


def find_disfluencies(words: Sequence[Word]) -> dict[int, str]:
    found = dict.fromkeys(_hesitations(words), "hesitation")
    for kind, find in (("repaired slip", _slips), ("repeat", _repeats)):
        positions = [position for position in range(len(words)) if position not in found]
        found |= {positions[k]: kind for k in find([words[position] for position in positions])}
    # A lone あ that marked no repair is only a sound.
    return found | {
        k: "hesitation"
        for k, word in enumerate(words[:-1])
        if word.text in ("あ", "あっ") and word.tag == "INTJ" and k not in found
    }


def _hesitations(words: Sequence[Word]) -> Iterator[int]:
    filler_at = -2
    for position, word in enumerate(words):
        if (
            word.lemma == "えー"
            or (word.text in _AMBIGUOUS and _is_filler(words, position))
            or (word.detail == FILLER and word.text not in _AMBIGUOUS)
        ):
            filler_at = position
            yield position
        elif word.text == "です" and position and position + 2 < len(words) and words[position + 1].text == "ね":
            previous = words[position - 1]
            # ですね in mid-sentence, after a particle or a filler, only holds the floor.
            if (
                previous.tag in ("ADP", "CCONJ", "ADV")
                and previous.text not in ("そう", "どう")
                or previous.text in ("て", "で", "に", "が", "けど", "けれども", "ば", "たら", "と")
                or filler_at == position - 1
            ):
                yield from (position, position + 1)


def _is_filler(words: Sequence[Word], position: int) -> bool:
    word = words[position]
    previous = words[position - 1] if position else None
    following = words[position + 1] if position + 1 < len(words) else None
    if following is None or word.before or word.text == "あ":
        return following is None and previous is not None and word.text in ("あの", "その", "まあ")
    set_off = bool(word.after.strip()) or following.lemma == "えー"
    if word.text in ("あの", "その", "この"):
        return (
            set_off
            or following.text in ("です", "まあ", "なんか")
            or following.tag in ("CCONJ", "PRON", "INTJ")
            or following.lemma in ("あの", "其の", "此の")
        )
    if word.text in ("まあ", "まぁ"):
        return "まあ" not in (following.text, previous and previous.text)
    if word.text == "なんか":
        return (
            previous is None
            or bool(previous.after)
            or (set_off and previous.tag not in NOMINAL_TAGS)
            or previous.tag in ("CCONJ", "INTJ", "ADV")
        )
    if word.text == "こう":
        return word.tag == "ADV" and (set_off or following.tag in NOMINAL_TAGS and "サ変" not in following.detail)
    if word.text == "ええ":
        return previous is not None and word.tag == "INTJ" and following.tag not in FUNCTION_TAGS
    return (set_off and word.tag in ("INTJ", "ADV")) or word.detail == FILLER


def _repeats(words: Sequence[Word]) -> Iterator[int]:
    """The earlier of two equal runs of words."""
    texts = [word.text for word in words]
    latest: dict[str, list[int]] = {}
    done = 0
    for position, text in enumerate(texts):
        for start in latest.get(text, ()):
            size = position - start
            if (
                start >= done
                and size <= LONGEST_REPEAT
                and texts[start:position] == texts[position : position + size]
                and _is_repeat(words, start, size)
            ):
                yield from range(start, position)
                done = position
                break
        latest[text] = [position, *latest.get(text, ())[:3]]


def _is_repeat(words: Sequence[Word], start: int, size: int) -> bool:
    run, again = words[start : start + size], words[start + size]
    if run[0].tag in FUNCTION_TAGS or run[0].phrase == again.phrase or run[0].before or again.before:
        return False
    if start and words[start - 1].phrase == run[0].phrase and words[start - 1].detail != FILLER:
        return False
    if run[-1].tag in FUNCTION_TAGS or run[-1].tag in ("DET", "CCONJ", "INTJ"):
        return run[-1].text != "の" or again.start > run[-1].end  # 母の母の家 means what it says
    if any(word.tag == "NUM" for word in run) or again.start == run[-1].end:
        return False  # 一人一人, or a score of 3、3
    # In 優勝は青森、青森は初めて, the first ends a clause and the second begins one.
    following = words[start + 2 * size : start + 2 * size + 1]
    return not (
        start and words[start - 1].text in ("は", "が") and following and following[0].text in ("は", "が", "の", "と")
    )


def _slips(words: Sequence[Word]) -> Iterator[int]:
    """What a speaker takes back, with the words that take it back."""
    suspects = [
        k
        for k in range(1, len(words) - 1)
        if words[k].text[0] in _REPAIR_OPENERS
        and (words[k].phrase != words[k - 1].phrase or words[k].text in ("失礼", "訂正", "じゃ", "で"))
    ]
    if not suspects:
        return
    plain = "".join([word.text for word in words])
    offsets = [0, *accumulate(len(word.text) for word in words)]
    floor = 0
    for marker in suspects:
        match = marker > floor and _REPAIR_MARKER.match(plain, offsets[marker])
        if match and match.end() in offsets[:-1]:
            resume = offsets.index(match.end())
            if (
                words[resume].tag not in FUNCTION_TAGS
                and (start := _slip_start(words, floor, marker, resume, match[0])) is not None
            ):
                yield from range(start, resume)
                floor = resume


def _grouped(words: Sequence[Word], positions: range) -> list[list[int]]:
    groups: list[list[int]] = []
    for position in positions:
        if groups and words[position].phrase == words[position - 1].phrase:
            groups[-1].append(position)
        else:
            groups.append([position])
    return groups


def _likeness(slip: Sequence[Word], repair: Sequence[Word]) -> float:
    """How surely one phrase stands in for another: 0 if it cannot, 1 or more if they are plainly parallel."""
    contents = [[word for word in phrase if word.tag not in FUNCTION_TAGS] or list(phrase) for phrase in (slip, repair)]
    particles = [phrase[-1].text if phrase[-1].tag == "ADP" else "" for phrase in (slip, repair)]
    counted = [any(word.tag == "NUM" for word in content) for content in contents]
    nominal = [content[0].tag in NOMINAL_TAGS for content in contents]
    if nominal[0] != nominal[1] and particles[0] + particles[1] == "" and contents[0][0].tag != contents[1][0].tag:
        return 0.1
    shared = set("".join(word.text for word in contents[0])) & set("".join(word.text for word in contents[1]))
    score = 0.3 + 0.7 * all(counted) + 0.7 * bool(shared) + 0.4 * (contents[0][-1].detail == contents[1][-1].detail)
    if particles[0]:
        score += 0.7 if particles[0] == particles[1] else -0.7
    return max(score, 0.0)


def _slip_start(words: Sequence[Word], floor: int, marker: int, resume: int, said: str) -> int | None:
    before = _grouped(words, range(floor, marker))[-LONGEST_SLIP:]
    after = _grouped(words, range(resume, len(words)))[:LONGEST_SLIP]
    last = words[marker - 1]
    unfinished = last.tag in NOMINAL_TAGS
    # The weaker the marker, the more the two sides must look alike: 違う and いや are mostly ordinary words.
    if said.endswith(("もとい", "正しくは", "なかった")) or (unfinished and len(said) > 3 and "違" not in said[:1]):
        needed = 0.1
    elif said.endswith(("違う", "失礼")) and not words[resume - 1].after and said[0] not in "あい":
        needed = 1.0 if unfinished else 1.7
    else:
        needed = 0.7 if unfinished or (said[0] in "あい" and len(said) > 2) else 1.0
    best, start = 0.0, None
    for size in range(1, min(len(before), len(after)) + 1):
        scores = [
            _likeness([words[k] for k in slip], [words[k] for k in repair])
            for slip, repair in zip(before[-size:], after, strict=False)
        ]
        score = sum(scores) / size + 0.2 * (size - 1)
        if min(scores) >= (needed if size == 1 else 0.7) and score > best:
            best, start = score, before[-size][0]
    if start is not None and words[resume].tag == "NUM":
        # In 午後四時、いや、三時 only the number is taken back, and in 3月5日、いや、6日 only the day.
        unit = words[resume + 1].lemma if resume + 1 < len(words) else ""
        numbers = [k for k in range(start, marker) if words[k].tag == "NUM" and words[k].phrase == words[start].phrase]
        start = next((k for k in numbers if words[k + 1].lemma == unit), numbers[0] if numbers else start)
    return start
