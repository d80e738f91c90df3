"""Finds slips that the speaker corrects: "on Tuesday, sorry, Thursday" is "on Thursday"."""

import re
from collections.abc import Iterator, Sequence
from math import inf

from tsuzume.languages.en import cues
from tsuzume.languages.en.lexicon import COLUMNS, PREPOSITIONS, Lexicon
from tsuzume.languages.en.tagging import FINITE, starts_clause
from tsuzume.languages.en.tokens import ends_sentence
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

LONGEST_SLIP = 9  # words
# Terms that can only announce a correction, and terms that are often ordinary words.
_PLAIN = (
    "(?:actually|no) make it|or rather|make that|"
    "scratch that|my mistake|my bad|beg your pardon|i beg your pardon|i misspoke(?: there)?|"
    "let me correct (?:that|myself)|let me rephrase(?: that)?|(?:or )?i should (?:say|have said)|(?:or )?should i say|"
    "i meant(?: to say)?|i mean to say|that should be|no wait|wait no|no sorry|sorry no|actually no|no actually|"
    "i stand corrected|what am i saying|i tell a lie|let me (?:try|say) that again|let me start again|no it isn't|"
    "beg pardon|i (?:misread|misheard) that|i(?:'ve)? got that wrong|no (?:the )?(?:other|wrong) way a?round|"
    "let me check no|slip of the tongue|my error|"
    "(?:no|sorry) i mean|excuse me|pardon me|forgive me|oops|whoops"
)
_DOUBTFUL = (
    "(?:i'm )?sorry|(?:my )?apologies|i apologi[sz]e|correction|i mean|or actually|hang on|hold on|"
    "that's (?:wrong|not right)|pardon|rather|actually|wait|(?:check|strike) that|nope|no"
)
_TERM = re.compile(f"(?:(?:oh|or|well) )?(?:(?P<plain>{_PLAIN})|{_DOUBTFUL}) ")
_OPENERS = word_set(
    "or make scratch strike my beg i let should that no wait sorry actually excuse pardon forgive oops whoops i'm "
    "apologies correction hang hold that's rather oh well what check nope i've slip"
)
# After these, the term is part of the sentence: "said sorry", "would rather", "will make that".
_GOVERNING = word_set("say be feel look so very really truly would to will can could not a the please vote must")
_ORDINARY = {
    *(("rather", "than"), ("no", "one"), ("no", "longer"), ("no", "more"), ("no", "less"), ("no", "fewer")),
    *(("sorry", "for"), ("sorry", "about"), ("sorry", "that"), ("sorry", "if"), ("sorry", "but"), ("me", "for")),
}
_RETRACTING = word_set("wait sorry apologies meant oops wrong oh hang hold")
_SECOND_THOUGHTS = _RETRACTING | word_set("no mean rather way actually")
_APOLOGIES = word_set("sorry apologies apologise apologize pardon correction")
_KINDS = (
    "monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight",
    "january february march april may june july august september october november december",
    "north south east west northern southern eastern western northbound southbound eastbound westbound",
    "first second third fourth fifth sixth seventh eighth ninth tenth last next",
    "second minute hour day week month year decade century",
    "morning afternoon evening night noon midnight am pm",
    "left right",
    "up down higher lower above below over under more less fewer before after",
    "rise fall increase decrease drop grow shrink gain lose win climb raise cut",
    "red green blue yellow orange black white amber brown grey gray pink purple",
    "what which who whom whose when where why how",
    "he she they we",
    "metre meter kilometre kilometer mile foot inch gram milligram microgram kilogram litre pound dollar euro",
    "mother father son daughter brother sister wife husband niece nephew aunt uncle",
)
_KIND = {word: kind for kind, words in enumerate(_KINDS) for word in words.split()}
_CLASSES = slice(COLUMNS.index("broad"), COLUMNS.index("fine") + 1)
_ALIKE = {"PROPN": "NOUN", "AUX": "VERB", "SCONJ": "ADP", "ADV": "ADJ", "INTJ": "ADJ"}


def _terms(spellings: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
    """Each run of editing terms after the first word, and whether it is plainly one."""
    end = 0
    for start, spelling in enumerate(spellings):
        if spelling in _OPENERS and start > end:
            end, terms, plain = start, 0, False
            while match := _TERM.match(" ".join(spellings[end : end + 6]) + " "):
                end, terms, plain = end + match[0].count(" "), terms + 1, plain or bool(match["plain"])
            if terms and end < len(spellings):
                yield start, end, plain or terms > 1
            end -= not terms


def unsettled_repairs(spellings: Sequence[str], paused: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    """Where a correction may remain, the words on both sides stay together, so that the slip is never left alone."""
    for start, end, plain in _terms(spellings):
        if spellings[end - 1 : end + 1] == ["sorry", "to"] and not paused[end - 1]:
            if "to" in spellings[max(start - 3, 0) : start]:  # voted to close, sorry, to expand
                yield start - 1, min(end + 1, len(spellings) - 1), "a correction"
            continue
        if (
            plain
            or spellings[end - 1] in ("sorry", "correction", "mean", "that")
            or (spellings[end - 1] == "no" and spellings[end] in ("it's", "it", "that's", "not"))
            or ((paused[start - 1] and paused[end - 1]) and spellings[start] != "actually")
        ):
            yield max(start - 2, 0), min(end + 1, len(spellings) - 1), "a correction"
    for at in (k for k, spelling in enumerate(spellings[1:-1], 1) if spelling in _SECOND_THOUGHTS):
        # However it is put, two of a kind around such a word may be a slip and its repair.
        before, after = range(max(at - 3, 0), at), range(at + 1, min(at + 5, len(spellings)))
        rivals = [(left, right) for left in before for right in after if _are_rivals(spellings[left], spellings[right])]
        yield from ((left, right, "a correction") for left, right in rivals[-1:])
        if spellings[at] in _RETRACTING:
            yield from _fresh_start(spellings, at)
        if spellings[at] in ("sorry", "apologies") and spellings[at + 1] in ("i", "i'm", "i've") and at > 2:
            yield at - 1, min(at + LONGEST_SLIP, len(spellings) - 1), "a correction"  # it comes after the excuse


def _fresh_start(spellings: Sequence[str], term: int) -> Iterator[tuple[int, int, str]]:
    """A preposition said again takes the phrase up afresh: "in the gym, hold on, it's in the library"."""
    for left in range(max(term - 4, 0), term):
        if spellings[left] in PREPOSITIONS and spellings[left] in spellings[term : term + 8]:
            yield left, min(spellings.index(spellings[left], term) + 2, len(spellings) - 1), "a correction"


def _are_rivals(slip: str, repair: str) -> bool:
    if cues.is_number(slip) and cues.is_number(repair):
        return True
    shorter, longer = sorted((slip, repair), key=len)
    prefixed = len(shorter) > 3 and longer.endswith(shorter)  # grams and milligrams
    return slip != repair and (prefixed or _KIND.get(slip, -1) == _KIND.get(repair))


def _likeness(slip: Word, repair: Word, spellings: tuple[str, str], lexicon: Lexicon) -> float:
    """3 or more for the same word or two of a kind, such as two numbers; about 1 for the same part of speech."""
    if all(map(cues.is_number, spellings)) or spellings[0] == spellings[1]:
        return 3.5
    if _KIND.get(spellings[0], _KIND.get(slip.lemma, -1)) == _KIND.get(spellings[1], _KIND.get(repair.lemma)):
        return 3.0
    if spellings[0] in (spellings[1][2:], spellings[1][4:]) or spellings[1] in (spellings[0][2:], spellings[0][4:]):
        return 2.5  # opposites, such as legal and illegal
    classes = zip(lexicon.row(slip.text)[_CLASSES], lexicon.row(repair.text)[_CLASSES], strict=True)
    shared = sum(left == right > 0 for left, right in classes)
    if slip.tag == repair.tag:
        return 1.0 + 0.4 * (slip.detail == repair.detail) + 0.7 * (slip.tag == "PROPN") + 0.4 * shared
    return 0.7 * (_ALIKE.get(slip.tag, slip.tag) == _ALIKE.get(repair.tag, repair.tag)) + 0.5 * shared


def _has_verb(words: Sequence[Word]) -> bool:
    """Whether the clause that these words leave open has its verb already."""
    for word in reversed(words):
        if word.tag in ("SCONJ", "CCONJ") or word.detail[0] == "W" or word.after.strip() or word.lemma in cues.SAYING:
            break
        if word.detail in FINITE:
            return True
    return False


def _slip(words: Sequence[Word], spellings: Sequence[str], start: int, end: int, lexicon: Lexicon) -> tuple[float, int]:
    """The best place for the slip before `start` to begin, given that the repair begins at `end`, with its score."""
    best = 0.0, start
    clause = starts_clause(words, end)
    for at in range(start - 1, max(start - LONGEST_SLIP, 0) - 1, -1):
        if at < start - 1 and any(mark in words[at].after for mark in ",.;?!"):
            break
        if clause and (_has_verb(words[max(at - 8, 0) : at]) or (at and words[at - 1].tag == "ADP" and at > 1)):
            continue
        score = _likeness(words[at], words[end], (spellings[at], spellings[end]), lexicon)
        if at + 1 < start and end + 1 < len(words) and score >= 1:
            onward = _likeness(words[at + 1], words[end + 1], (spellings[at + 1], spellings[end + 1]), lexicon)
            score += 0.3 * onward
        # A slip that holds the verb is replaced by words that hold one too.
        if any(word.detail in FINITE for word in words[at + 1 : start]) and not (clause or words[at].detail[0] == "W"):
            score -= 2
        best = max(best, (score - 0.2 * (start - 1 - at), at))
    return best


def _whole(words: Sequence[Word], spellings: Sequence[str], at: int, end: int) -> int:
    """A slip takes in the whole of its number or name, except a first part that the repair leaves standing."""
    if cues.is_number(spellings[at]) and spellings[end] not in ("hundred", "thousand", "million", "billion"):
        while at and words[at - 1].after == " " and cues.is_number(spellings[at - 1]):
            at -= 1
    while at and words[at].tag == words[at - 1].tag == "PROPN" and words[at - 1].after == " ":
        if words[at - 1].lemma in _KIND or words[at].lemma in _KIND or words[at - 1].text.endswith("."):
            break
        at -= 1
    return at


def _announced(words: Sequence[Word], spellings: Sequence[str]) -> Iterator[tuple[int, int, bool]]:
    """The runs of editing terms that are not part of the sentence, with any "not X" that takes back an X."""
    for start, end, plain in _terms(spellings):
        before, term = words[start - 1], spellings[start:end]
        if ends_sentence(before) and not plain and term != ["sorry"]:
            continue
        if not before.after.strip() and (before.lemma in _GOVERNING or (before.tag in ("PRON", "AUX") and not plain)):
            continue
        ordinary = (term[-1], spellings[end]) in _ORDINARY or (term[0] == "i'm" and spellings[end] in ("to", "i", "we"))
        ordinary |= term == ["sorry"] and before.tag == "ADJ" and words[end].tag == "NOUN"  # the whole sorry affair
        if ordinary and not words[end - 1].after.strip():
            continue
        recent = spellings[max(start - LONGEST_SLIP, 0) : start]
        if term[-1] == "rather" and any(cues.cues_of(word, word) & cues.NEGATION for word in recent):
            continue  # a contrast: "not this, rather that"
        yield start, end + _denial(spellings, start, end), plain
    for at in range(1, len(words) - 2):
        if words[at - 1].tag in ("NOUN", "PROPN", "NUM", "ADJ") and (size := _denial(spellings, at, at)):
            yield at, at + size, True


def _denial(spellings: Sequence[str], said: int, at: int) -> int:
    """The length of "not X" at this place, if X ends at `said` and something follows to replace it."""
    for size in (3, 2, 1) if spellings[at] == "not" else ():
        end = at + 1 + size
        if size <= said and end < len(spellings) and spellings[said - size : said] == spellings[at + 1 : end]:
            return size + 1
    return 0


def find_repairs(words: Sequence[Word], spellings: Sequence[str], lexicon: Lexicon) -> Iterator[int]:
    """The positions of slips and of the words that take them back."""
    for start, end, plain in _announced(words, spellings):
        score, at = _slip(words, spellings, start, end, lexicon)
        if spellings[end] in ("it", "they", "he", "she", "it's", "that's") and end + 1 < len(words):
            # "spending rose, or rather, it fell"
            onward, later = _slip(words, spellings, start, end + 1, lexicon)
            if onward > score + 0.5 and (plain or words[later].tag == words[end + 1].tag != "VERB"):
                score, at, end = onward, later, end + 1
        opened, closed = (bool(words[k].after.strip()) for k in (start - 1, end - 1))
        if plain:
            least = 0.6 if opened else 1.1
        elif spellings[end - 1] == "mean":
            least = 1.7 if opened else 2.0
        elif spellings[end - 1] in _APOLOGIES:
            least = 0.6 if opened and closed and spellings[start] != "i'm" else 1.4
        elif opened and closed:
            least = 2.0
        else:
            # An everyday word with no pauses around it restarts a question, or corrects a word by one of its kind.
            swap = start - at <= 2 and spellings[at] != spellings[end] and words[start - 1].tag != "ADP"
            least = 2.0 if words[end].detail[0] == "W" else 2.7 if swap else inf
        if score >= least:
            yield from range(_whole(words, spellings, at, end), end)
