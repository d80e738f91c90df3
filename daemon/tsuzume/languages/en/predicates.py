"""Keeps a predicate with its subject, its auxiliaries and what completes it, by word order alone."""

from collections.abc import Iterator

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tagging import FINITE
from tsuzume.languages.en.tree import AUXILIARIES, NOMINALS, Need, Tree
from tsuzume.languages.word_lists import word_set

LONGEST_ASIDE = 16  # words
_VERBAL = word_set("VERB AUX")
_PERFECT = word_set("has have had")
_PLURAL = word_set("are were have")
# Emphasis or chat elsewhere, but straight after a verb they say how: "answered honestly", "said no".
_MANNERS = word_set("honestly frankly literally clearly simply truly seriously sorry yes no okay ok fine so")
_PREPOSITIONAL = {
    *((verb, "in") for verb in word_set("result believe invest participate specialise specialize engage succeed")),
    *((verb, "on") for verb in word_set("call focus insist count embark impose concentrate comment")),
}


def whole_predicates(tree: Tree) -> Iterator[Need]:
    for word, tag in enumerate(tree.tags[: tree.count - 1]):
        if tag in _VERBAL:
            broken_off = tree.paused[word] or "," in tree.words[word].after  # a hesitation hides the pause
            yield from _across_aside(tree, word) if broken_off else _completions(tree, word)
            if tree.spellings[word] in _PLURAL:
                yield from _joint_subject(tree, word)
            if tree.words[word].detail in ("VBZ", "VBD", "MD"):
                yield from _missed_subject(tree, word)
        elif tag in NOMINALS and not tree.paused[word] and _awaits_verb(tree, word):
            yield word, word + 1, "its verb"


def _awaits_verb(tree: Tree, noun: int) -> bool:
    following = tree.words[noun + 1]
    if following.tag not in _VERBAL or tree.spellings[noun + 1] in _PERFECT:
        return False
    return following.detail in FINITE or (following.detail == "VB" and tree.words[noun].detail == "NN")


def _missed_subject(tree: Tree, verb: int) -> Iterator[Need]:
    """Where the parse gives a verb no subject, the whole noun phrase before it may be one."""
    predicate = tree.heads[verb] if tree.relations[verb] in AUXILIARIES else verb
    noun = verb - 1
    if tree.subjects[predicate] < 0 and tree.tags[noun] in NOMINALS and not tree.paused[noun]:
        while tree.relations[noun] in ("nmod", "flat") and tree.heads[noun] < noun:
            noun = tree.heads[noun]
            yield noun, verb, "its verb"


def _across_aside(tree: Tree, verb: int) -> Iterator[Need]:
    """In "the storm could, by all accounts, weaken", what is broken off stays with what takes it up."""
    for at in range(verb + 2, min(verb + LONGEST_ASIDE, tree.count)):
        if tree.paused[at - 1]:
            resumed = at + (tree.tags[at] in ("ADV", "PART"))
            awaited = tree.tags[verb] == "AUX" or tree.spellings[at] == "to"
            if awaited and tree.tags[resumed] in _VERBAL and tree.words[resumed].detail not in ("VBZ", "MD", "VBG"):
                yield from ((verb, resumed, "its complement"), (resumed, verb, "grammar"))
                return


def _completions(tree: Tree, verb: int) -> Iterator[Need]:
    after = verb + 1
    spelling = tree.spellings[after]
    lexical = tree.tags[verb] == "VERB"
    last = after + 1 == tree.count or tree.paused[after]
    manner = spelling in _MANNERS and (last or (lexical and spelling != "so"))
    denied = lexical and tree.near[verb] & cues.NEGATION and tree.tags[after] == "ADV" and spelling not in cues.EMPHASIS
    if manner or denied or (tree.lemmas[verb], spelling) in _PREPOSITIONAL:
        yield verb, after, "completes the verb"
    if lexical and tree.lemmas[verb] in cues.SAYING and _is_hearsay(tree, verb):
        for later in range(after, min(after + 10, tree.count)):
            if tree.words[later].detail in FINITE:
                yield later, verb, "whose claim it is"
            if tree.paused[later] or tree.words[later].detail in FINITE or tree.tags[later] == "CCONJ":
                break


def _is_hearsay(tree: Tree, verb: int) -> bool:
    """Whether a party to the story speaks, with nothing such as "as" to vouch for it."""
    source = verb - 1 - (tree.tags[verb - 1] == "ADV")
    if tree.tags[source] not in ("NOUN", "PROPN") or "as" in tree.spellings[max(verb - 5, 0) : verb]:
        return False
    return not clauses.is_credit(tree, source)


def _joint_subject(tree: Tree, verb: int) -> Iterator[Need]:
    """A plural verb after a singular noun shows that an "and" before it joins two subjects."""
    if tree.words[verb].detail not in FINITE or tree.words[verb - 1].detail not in ("NN", "NNP") or verb < 3:
        return
    for at in range(verb - 2, max(verb - 8, 0), -1):
        if tree.tags[at] in _VERBAL or tree.tags[at] == "ADP" or tree.paused[at]:
            return
        if tree.spellings[at] == "and" and tree.words[at - 1].detail in ("NN", "NNP"):
            yield from ((verb, each, "one of a pair") for each in (at - 1, at, verb - 1))
            return
