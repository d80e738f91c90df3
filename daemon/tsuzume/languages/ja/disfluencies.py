"""Finds Japanese hesitations, repeats and self-repaired slips."""

from collections.abc import Iterator, Sequence

from tsuzume.languages.ja.chunking import FUNCTION_TAGS, NOMINAL_TAGS
from tsuzume.languages.ja.repairs import slips
from tsuzume.languages.ja.tokens import FILLER
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

# Real words as well as fillers: what surrounds them decides.
_AMBIGUOUS = word_set("あの その この まあ まぁ ま なんか こう え ええ あ う ん ほら")
LONGEST_REPEAT = 12  # words


def find_disfluencies(words: Sequence[Word]) -> dict[int, str]:
    found = dict.fromkeys(_hesitations(words), "hesitation")
    for kind, find in (("repaired slip", slips), ("repeat", _repeats)):
        positions = [position for position in range(len(words)) if position not in found]
        found |= {positions[k]: kind for k in find([words[position] for position in positions])}
    # A lone あ is only a sound, unless it breaks off a noun: then it may mark a repair that was not understood.
    for position, word in enumerate(words[:-1]):
        if (
            word.text in ("あ", "あっ")
            and word.tag == "INTJ"
            and (word.after or not position or words[position - 1].after)
            and not (position and words[position - 1].tag in NOMINAL_TAGS)
        ):
            found.setdefault(position, "hesitation")
    return found


def _hesitations(words: Sequence[Word]) -> Iterator[int]:
    filler_at = -2
    for position, word in enumerate(words):
        named = word.tag == "INTJ" and [own.lemma for own in words[position + 1 : position + 3]] == ["と", "言う"]
        # えーという口癖 and 「あのー」 are about the sound.
        if not (named or ("「" in word.before and word.after.startswith("」"))) and (
            word.lemma == "えー"
            or (word.text in _AMBIGUOUS and _is_filler(words, position))
            or (word.detail == FILLER and word.text not in _AMBIGUOUS)
        ):
            filler_at = position
            yield position
        elif word.text == "です" and position and position + 1 < len(words) and words[position + 1].text == "ね":
            previous = words[position - 1]
            if position + 2 == len(words) and previous.text not in ("は", "が", "を", "も"):
                continue  # 三時からですね is a whole answer
            # ですね in mid-sentence, after a particle or a filler, only holds the floor.
            if (
                (previous.tag in ("ADP", "CCONJ", "ADV") and previous.text not in ("そう", "どう"))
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
            or following.text in ("です", "まあ", "なんか", "そう", "こう", "もう", "やはり", "やっぱり", "ちょっと")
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
        return word.tag == "ADV" and (set_off or (following.tag in NOMINAL_TAGS and "サ変" not in following.detail))
    if word.text == "ええ":
        return previous is not None and word.tag == "INTJ" and set_off
    # One kana in the middle of a phrase is more likely the start of a word that the dictionary split: う|そ, ま|て.
    embedded = len(word.text) == 1 and previous is not None and not previous.after and following.tag not in NOMINAL_TAGS
    return (set_off and word.tag in ("INTJ", "ADV")) or (word.detail == FILLER and not embedded)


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
