"""Finds a lead-in or a closing remark in speech that has no commas to set it off, where the parse often misses it."""

import re
from collections.abc import Iterator

from tsuzume.languages.en import cues
from tsuzume.languages.en.positions import far_reaching
from tsuzume.languages.en.tagging import FINITE, follows
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.word_lists import word_set

WEIGHTIEST_REMARK = 0.55  # as a share of the sentence's substance
LONGEST_SUBJECT = 8  # words
_WARM_UP = word_set("and but so now well okay right just")
_PHRASE_OPENERS = word_set("in on at after despite during from to for with out about under following")
_CLAUSE_OPENERS = word_set("as if it's here's that's")
_SUBJECT_OPENERS = word_set("the a an this these our your i we you he she they there no not nobody nothing none")
_IN_SUBJECTS = word_set("DET ADJ NOUN PROPN PRON NUM ADP PART")
_NOUNS = word_set("NOUN PROPN")
_LEADING_ON = word_set("DET ADP SCONJ CCONJ PART AUX")
_BINDING = word_set("when once while where who whose anyone anybody those only according than")
_FRAMING_NOUNS = (cues.CONDITIONAL_NOUNS | cues.VIEWPOINTS) - {"part", "word"}
# These look like conditions, but only address the audience.
_COURTESY = re.compile(
    r"if (?:you|we)(?:'re|'ve)? (?:just )?(?:look|remember|recall|think|turn|join)\w*|"
    r"for (?:those|anyone)(?: of you)?(?: who\S*)?(?: have| been| just)* (?:new|asking|missed|joined|joining|wondering)"
)
_NOTICE = re.compile(r"(?:a|one)(?: quick| more| last| final)? (?:word|note|reminder|announcement|thing) (?:for|to|on)")
_ANNOUNCEMENT = re.compile(
    r"(?:(?:i|we) (?:can|must|have to|should|want to) (?:tell|say|report|confirm|remind)|it's worth \w+ing|"
    r"(?:i'm|we're) (?:glad|pleased|happy|sorry) to|(?:\w+ will|you'll|please) (?:be aware|recall|note|remember)|"
    r"a (?:quick )?reminder|what's (?:remarkable|interesting|striking|important))(?: \S+){0,5}? that(?= )"
)
_CLOSING = re.compile(
    r"(?:which (?:is|was|will|has|gives|means|brings|\w+ly|\w+ed)|much to|(?:in|after) what\S*|that's (?:the|how)|"
    r"(?:so|and) (?:do|please|let's|bear|thank|our|(?:i|we|you|that|this|it|here|there)(?:'\w+)?)|"
    r"as (?:\S+ ){1,5}(?:explain|show|know|say|said|hear|heard|see|saw|seen|remember|recall|mention|discuss)(?:s|ed)?|"
    r"(?:i'm|we're) (?:very )?(?:glad|pleased|happy|afraid|sorry to say)|(?:just )?so you know|thank you|"
    r"(?:you see|by the way|of course|i must say|to be (?:honest|fair|clear|frank)|members will \w+)(?= $)) "
)
_CLOSING_OPENERS = word_set("which as much in that's so and after i'm we're you by thank of i to just members")


def unmarked_remarks(tree: Tree, limited: list[bool], weights: list[int]) -> Iterator[tuple[int, int]]:
    """Each is a start, and one past the end."""
    if tree.punctuated:
        return
    most = WEIGHTIEST_REMARK * sum(weights)
    for checked, end in _lead_in(tree):
        if sum(weights[:end]) <= most and _FRAMING_NOUNS.isdisjoint(tree.lemmas[:end]):
            yield from [] if _qualifies(tree, checked, end) else [(0, end)]
    for start in _closing_remarks(tree, limited):
        if sum(weights[start:]) <= most and not _qualifies(tree, start, tree.count):
            yield start, tree.count


def _qualifies(tree: Tree, start: int, end: int) -> bool:
    if any(tree.cues[k] & cues.FRAMING or tree.spellings[k] in _BINDING for k in range(start, end)):
        return True
    return any(start <= cue < end for cue in far_reaching(tree))


def _lead_in(tree: Tree) -> Iterator[tuple[int, int]]:
    """A phrase or a short clause before the main one: where its set formula ends, and where it ends itself."""
    first = next(k for k, spelling in enumerate(tree.spellings) if spelling not in _WARM_UP)
    opener, text = tree.spellings[first], " ".join(tree.spellings[first:])
    if match := _ANNOUNCEMENT.match(text):
        end = first + len(match[0].split())
        yield from [(first, end)] if tree.tags[end - 1] == "SCONJ" else []
        return
    formula = _COURTESY.match(text) or _NOTICE.match(text)
    start = first + (len(formula[0].split()) if formula else 0)
    participle = opener.endswith("ing") and tree.cues[first] & cues.META
    if formula or participle or opener in _PHRASE_OPENERS or opener in _CLAUSE_OPENERS:
        verbs_due = int(opener in _CLAUSE_OPENERS and not formula)
        for at in range(start, tree.count - 3):
            if not verbs_due and at > first + 1 and _begins_statement(tree, at, bool(formula) or opener == "as"):
                yield start, at
                return
            verbs_due -= tree.words[at].detail in FINITE


def _reaches_verb(tree: Tree, start: int) -> bool:
    for at in range(start, min(start + LONGEST_SUBJECT, tree.count)):
        detail = tree.words[at].detail
        afresh = at > start and tree.tags[at - 1] in _NOUNS and tree.tags[at] in ("DET", "PRON")
        if detail in FINITE and not afresh:
            return at > start or "+" in detail
        if afresh or tree.tags[at] not in _IN_SUBJECTS or detail[0] == "W":
            break
    return False


def _begins_statement(tree: Tree, at: int, may_end_in_verb: bool) -> bool:
    before, spelling = at - 1, tree.spellings[at]
    if tree.tags[before] in _LEADING_ON or tree.words[before].detail[0] == "W" or tree.tags[at] == "ADP":
        return False
    if spelling == "please":
        return True
    if not _reaches_verb(tree, at):
        return False
    if tree.tags[before] == "VERB":
        return may_end_in_verb and bool(tree.cues[before] & cues.META or tree.lemmas[before] in cues.REPORTING)
    if spelling.partition("'")[0] in _SUBJECT_OPENERS:
        return True
    if tree.tags[before] not in _NOUNS or "+" in tree.words[before].detail:
        return False
    # The preposition needs one noun and the verb another, so a pair can only part in the middle.
    pair = tree.words[at].detail == "NNS" and tree.tags[at - 2] not in _NOUNS and tree.words[at + 1].detail in FINITE
    closes = tree.cues[before] & cues.META or tree.words[before].detail == "NNS"
    hesitates = not follows(tree.words[before], tree.words[at])
    return pair or (bool(closes or hesitates) and tree.tags[at] in ("NOUN", "PROPN", "ADJ"))


def _closing_remarks(tree: Tree, limited: list[bool]) -> Iterator[int]:
    for at in range(3, tree.count - 1):
        opener = tree.spellings[at]
        if opener in _CLOSING_OPENERS and _CLOSING.match(" ".join(tree.spellings[at : tree.count]) + " "):
            restricts = opener == "which" and tree.tags[at - 1] == "NOUN" and limited[at - 1]
            if opener in ("and", "so"):  # a purpose, or the second half of a condition
                restricts = tree.spellings[at + 1 : at + 3] == ["you", "can"] or _is_conditional(tree, at)
            # With a further verb, the remark may be an aside that the statement resumes after.
            verbs = sum(word.detail in FINITE for word in tree.words[at:])
            if not restricts and verbs <= 1 + (opener in ("and", "so", "which")) and _ends_statement(tree, at):
                yield at


def _is_conditional(tree: Tree, end: int) -> bool:
    return any(tree.cues[k] & cues.CONDITION or tree.spellings[k] in _BINDING for k in range(end))


def _ends_statement(tree: Tree, end: int) -> bool:
    """Whether the words so far have more verbs than subordinate clauses, and lead on to nothing."""
    if tree.tags[end - 1] in _LEADING_ON or tree.lemmas[end - 1] in cues.SAYING:
        return False
    verbs = sum(tree.words[k].detail in FINITE or tree.is_command(k) for k in range(end))
    return verbs > sum(tree.tags[k] == "SCONJ" or tree.words[k].detail[0] == "W" for k in range(end))
