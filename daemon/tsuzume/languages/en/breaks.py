"""Where English sentences, clauses and lines may end."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.breaks import Breaks, Ending, Gap
from tsuzume.languages.en import cues
from tsuzume.languages.en.tokens import spell
from tsuzume.languages.network import Network, code, table, windows
from tsuzume.languages.pack import Word
from tsuzume.languages.word_lists import word_set

# The boundary model sees these words around a gap, and tells no mark from a comma from a full stop.
OFFSETS = (-3, -2, -1, 0, 1, 2)
COLUMNS = ("word", "suffix")
LOOKAHEAD = OFFSETS[-1]

HESITATIONS = word_set("um uh er erm ah eh hmm mm uhm umm")
_NEGATIONS = word_set("not no never nobody none nothing neither nor nowhere cannot without hardly scarcely barely")
_AUXILIARIES = word_set(
    "am is are was were be been being has have had do does did will would shall should can could may might must"
)
_LEADING = word_set(
    """a an the my your his its our their every of to for with from at by into onto than as and or but nor because if
    unless whether although while until very i we they he she whose which who gonna wanna mr mrs ms dr former alleged
    not never only almost nearly about approximately minus under between per without"""
)
_CONDITIONS = word_set("if unless when whenever until once provided providing assuming suppose supposing should had")
_FRAMES = word_set(
    """claim claims claimed allege alleges alleged allegedly deny denies denied say says said insist insists insisted
    rumour rumours rumor rumors believe believes believed suspect suspects suspected accused reportedly doubt false
    according blame blames blamed predict predicts predicted posed posing reckon wrongly falsely"""
)
_QUALIFIERS = (
    _NEGATIONS
    | _FRAMES
    | word_set(
        """if unless whether until except may might could would should perhaps maybe possibly possible probably likely
        unlikely apparently supposedly expected feared risk avoid stop stopped ban banned prohibited forbidden refuse
        refused fail failed fails cancelled canceled rejected former fake almost nearly than least most up only instead
        ruled cleared acquitted untrue wrong myth hoax drill think thought seems appears plan plans planned"""
    )
)
_TAKE_ANSWERS = word_set("say says said vote voted both all doing feeling went treated")
_CONJUNCTIONS = word_set("and but so because cause 'cause then although though whereas")
_SUBJECTS = word_set("i we you he she it they there that this")
_OPENERS = word_set("in on at with for after before during since which who where when while and but or so because")
_REPAIR = (
    r"sorry|i mean|i meant|excuse me|pardon|correction|make that|rather|scratch that|no wait|wait no|hang on"
    r"|my mistake|i should say|let me (?:correct|rephrase|try|start)(?: that)?(?: again)?|that's wrong"
    r"|i tell a lie|i stand corrected|i misspoke|forgive me|actually no|no actually|no no"
    r"|no it (?:isn't|wasn't)|check that|that should be"
)
_CONTINUATION = re.compile(
    r"(?:(?:but |and |though |or )?(?:not|only|never)|nor|unless|if|until|till|except|provid(?:ed|ing)|assuming"
    r"|without|(?:as|so) long as|as far as|in case|on condition|subject to|depending|pending|barring|even if"
    r"|other than|(?:apart|aside) from|save for|or (?:so|more|less|else|at least)|at (?:most|least|all)"
    r"|no longer|no more|anymore|yet|than"
    r"|of(?! course)|percent|per|a (?:day|week|month|year)|hundred|thousand|million|billion|point"
    r"|allegedly|reportedly|apparently|supposedly|according"
    r"|(?:\S+ ){1,3}(?:claim(?:s|ed)?|allege[sd]?|insist(?:s|ed))|(?:he|she|they|police|officials) (?:says?|said)"
    r"|(?:is|are|was|were|has|have|had|will|would|does|did|can|could)(?: not|n't| no| never)"
    rf"|(?:oh |no |or )?(?:{_REPAIR})) "
)
# Two words that the model would take for a new clause, though a third may show a repair or a condition.
_UNDECIDED = re.compile(
    r"(?:or )?(?:i (?:tell|tell a|stand|should)|let me)|or i|no it|that should|(?:as|so) (?:long|far)"
)
_LIMITING = re.compile(
    r"(?:when(?:ever)?|while|where(?:ver)?|once|like|as (?:if|though)|every time|the (?:moment|minute)) "
)
_APOLOGY = re.compile(rf" (?:{_REPAIR}|or else) $")
_CLOSE_PAIRS = {
    *((left, right) for left in ("ADJ", "NOUN", "PROPN") for right in ("NOUN", "PROPN")),
    *(("PRON", "VERB"), ("PRON", "AUX"), ("ADV", "ADJ")),
}


def boundary_rows(spellings: Sequence[str]) -> Ints:
    return table([(code(word), code(word[-3:])) for word in spellings], len(COLUMNS))


def _negative(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def _frames(word: str, lemma: str) -> bool:
    """What follows the word may be only claimed, or denied, or forbidden."""
    return word in _FRAMES or bool(cues.cues_of(word, lemma) & (cues.CLAIM | cues.DENIAL | cues.REVERSING))


def _leads_in(first: Word) -> bool:
    """Whether a sentence that begins with the word begins with an adverbial."""
    return first.tag in ("ADP", "SCONJ") or first.detail in ("VBG", "TO")


def _parts_a_quantity(before: Sequence[str], after: Sequence[str]) -> bool:
    if not cues.is_number(before[-1]):
        if before[-1] in ("up", "down", "over"):
            return after[0] == "to" or cues.is_number(after[0])
        return before[-1] in ("no", "and") and cues.is_number(after[0]) and any(map(cues.is_number, before))
    if after[0] in ("and", "to", "or", "in", "out", "actually"):
        return cues.is_number(after[1]) or after[1] in ("a", "no", "of")
    return cues.is_number(after[0]) or after[0].removesuffix("s") in cues.UNITS


def _dangles(word: str) -> bool:
    """The word promises another."""
    return word in _LEADING or word in _AUXILIARIES or word.endswith(("n't", "'ll", "'re", "'ve", "'m", "'d", "'s"))


class EnglishBreaks(Breaks):
    speaking_rate = 200 / 60
    speaker_mark = ">> "
    term_separator = " · "

    def __init__(self, model: Path = Path(__file__).parent / "models" / "boundaries.npz") -> None:
        self._boundaries = Network.load(model)

    def marks(self, spellings: Sequence[str], pauses: Sequence[float]) -> Floats:
        """For each word, the probabilities that no mark, a comma or a full stop follows it."""
        scores = self._boundaries(boundary_rows(spellings), windows(len(spellings), OFFSETS))
        silence = np.minimum(np.array(pauses), 0.8)
        scores[:, 1] += 1.5 * silence
        scores[:, 2] += 3.0 * silence
        odds: Floats = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return odds

    def gaps(self, words: Sequence[Word], pauses: Sequence[float]) -> list[Gap]:
        gaps = [Gap.BOUND] * len(words)
        said = [(k, spelling) for k, word in enumerate(words) if (spelling := spell(word.text)) not in HESITATIONS]
        if not said:
            return gaps
        spellings = [spelling for _, spelling in said]
        marks = self.marks(spellings, [pauses[k] for k, _ in said]).tolist()
        since, supposing, framed, negated, leading_in = 0, False, False, False, False
        for place, (k, word) in enumerate(said, 1):
            since += 1
            leading_in = leading_in if since > 1 else _leads_in(words[k])
            supposing |= word in _CONDITIONS and (since <= 2 or word in ("if", "unless"))
            framed |= _frames(word, words[k].lemma)
            negated |= _negative(word)
            before, after = spellings[max(0, place - 4) : place], spellings[place : place + 5]
            gap = self._gap(words[k : k + 2], before, after, marks[place - 1])
            unmarked = not words[k].after.strip()
            if leading_in and gap >= Gap.WEAK:
                # "Under the terms of his bail / he must stay": the main clause is yet to come.
                gap, leading_in = Gap.WEAK if unmarked else gap, False
            limited = unmarked and _LIMITING.match(" ".join(after) + " ")
            # "If it rains / we cancel", "he claims that A / and B": half of it would mislead.
            if supposing:
                gap, supposing = min(gap, Gap.RISKY), gap < Gap.WEAK
            elif limited or (gap < Gap.CLAUSE and (framed or (negated and unmarked))):
                gap = min(gap, Gap.RISKY)
            if gap >= Gap.CLAUSE or "." in words[k].after:
                since, supposing, framed, negated = 0, False, False, False
            gaps[k] = gap
        return gaps

    def _gap(self, pair: Sequence[Word], before: list[str], after: list[str], marks: list[float]) -> Gap:
        _, comma, stop = marks
        punctuated = bool(pair[0].after.strip())
        if _CONTINUATION.match(" ".join(after) + " ") or _APOLOGY.search(f" {' '.join(before)} "):
            return Gap.BOUND
        if len(after) < LOOKAHEAD and not (punctuated and after and after[0] in _CONJUNCTIONS):
            return Gap.WEAK if punctuated and not _dangles(before[-1]) else Gap.BOUND
        if _dangles(before[-1]) and not punctuated and (stop < 0.8 or _negative(after[0])):
            return Gap.BOUND
        answers = after[0] in ("no", "yes", "well") and before[-1] in _TAKE_ANSWERS and not punctuated
        if answers or (pair[0].tag == "NUM" and after[0] == "no") or _UNDECIDED.fullmatch(" ".join(after)):
            return Gap.BOUND
        measured = pair[0].tag == "NUM" and pair[-1].tag in ("NOUN", "ADJ")
        if not punctuated and (measured or _parts_a_quantity(before, after)):
            return Gap.BOUND
        if stop > 0.6 and not punctuated:
            if pair[1].detail in ("VBZ", "VBD") and pair[1].tag == "VERB":
                return Gap.PHRASE  # the speaker paused between subject and verb
            carries_on = after[0] in _CONJUNCTIONS or (after[0] == "this" and after[1] in cues.TIMES)
            return Gap.CLAUSE if carries_on else Gap.SENTENCE
        joins_clauses = after[0] in _CONJUNCTIONS and (punctuated or after[1].partition("'")[0] in _SUBJECTS)
        if joins_clauses or stop > 0.4 or (punctuated and stop > 0.15):
            return Gap.CLAUSE
        if not punctuated and (pair[0].tag, pair[1].tag) in _CLOSE_PAIRS:
            return Gap.BOUND
        if punctuated or comma + stop > 0.4:
            return Gap.WEAK
        if comma + stop > 0.2 or (after[0] in _OPENERS and pair[0].tag in ("NOUN", "PROPN", "PRON", "ADV")):
            return Gap.PHRASE
        return Gap.AWKWARD if after[0] in _LEADING else Gap.BOUND

    def ending(self, words: Sequence[Word]) -> Ending:
        said = [spelling for word in words[-6:] if (spelling := spell(word.text)) not in HESITATIONS]
        unfinished = said and (_dangles(said[-1]) or (len(said) > 2 and _APOLOGY.search(f" {' '.join(said)} ")))
        return Ending.UNFINISHED if unfinished else Ending.COMPLETE

    def continues(self, words: Sequence[Word], at: int) -> bool:
        said = [spelling for word in words[at : at + 7] if (spelling := spell(word.text)) not in HESITATIONS]
        return _CONTINUATION.match(" ".join(said) + " ") is not None

    def attaches(self, word: Word) -> bool:
        return word.text in ("not", "unless", "n't")

    def qualified(self, words: Sequence[Word]) -> bool:
        return any(
            (spelling := spell(word.text)) in _QUALIFIERS or _negative(spelling) or "?" in word.after for word in words
        )

    def line_cost(self, left: Word, right: Word) -> float | None:
        if left.after.strip():
            return 0.0
        before, after = spell(left.text), spell(right.text)
        if _negative(before) or after == "not" or left.tag in ("NUM", "DET") or left.tag == right.tag == "PROPN":
            return 1.0
        if _dangles(before) or left.tag in ("ADP", "AUX") or (left.tag, right.tag) in _CLOSE_PAIRS:
            return 0.7
        return 0.1 if right.tag in ("CCONJ", "SCONJ", "ADP") and after != "of" else 0.3
