"""Safeguards that go by word order, so that a faulty parse cannot remove a qualifier or leave a stump."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tagging import DASH, PAUSE, starts_clause
from tsuzume.languages.en.tree import AUXILIARIES, Need, Tree
from tsuzume.languages.word_lists import word_set

RIVAL_HEAD = 0.05  # the noun just before a clause may be its head, if this likely
_VOWEL_SOUND = re.compile(r"(?!uni(?![mnd])|us[aeu]|uti|eu|one|once|ur[ai]|uk)[aeiou]|hour|hon[eo]|heir")
_FAR_REACHING = re.compile(
    r"\b(?:unless|except|excepting|(?:apart|aside) from|other than|save for|only (?:if|when|for|after|in|with)|"
    r"according to|provided|providing|assuming|supposing|failing|barring|without(?! saying)|(?<!i )suppose|"
    r"(?:as|so) long as|insofar|or else|every time|"
    r"in (?:exchange|return) for \w+|once (?:\w+'(?:s|re|ve)|(?:\w+ ){1,2}(?:is|are|has|have))|"
    r"permitting|with (?:any )?luck|at (?:worst|best)|(?:going|judging) by|given an?|"
    r"in (?:theory|principle)|as far as|it (?:seems|appears)|"
    r"(?:in|by) (?:the \w+'s|\w+'s|his|her|their|its) (?:own )?(?:view|opinion|version|account|telling)|"
    r"in the event|in case of|on condition|on the understanding|subject to|(?:under|in|at|on) no|"
    r"for (?:anyone|anybody|those|people) (?:who|with|over|under)|had (?:the|it|he|she|they|we) \S* ?(?:not )?been)\b"
)
_FOR_NOW = re.compile(
    r"\b(?:(?:so|thus) far|as yet|to date|for now|at (?:present|the moment|this (?:stage|point|time)))\b"
)
_CONTENT = word_set("NOUN PROPN VERB ADJ NUM")
# Each with how many words later its verb may come.
_NEGATIVE_SUBJECTS = {"no": 6, "neither": 8, "none": 12, "nobody": 8, "nothing": 8, "few": 8, "without": 2}
_TRAILING = word_set("obl nmod acl acl:relcl conj")
_AFTERTHOUGHTS = word_set("obl obl:unmarked advmod")
_STANDING = word_set("former ex late retired acting deputy fake alleged suspected would-be self-styled")
_JOINING = word_set("VERB CCONJ")
_GOVERNING = word_set("VERB ADP SCONJ")
_IN_NOUN_PHRASES = word_set("DET ADJ NOUN PROPN PRON NUM")
_SUBJECT_PARTS = word_set("DET ADJ NOUN PROPN")
_NO_OPENING = word_set("VBZ VBP VBD MD WDT RP")
_LEADING_ON = word_set("DET ADP SCONJ CCONJ AUX")
_ANY_QUALIFIER = cues.NEGATION | cues.HEDGE | cues.CONDITION | cues.MODIFIER | cues.CLAIM | cues.DENIAL


def far_reaching(tree: Tree) -> Iterator[int]:
    """Words that limit a statement from a distance, and that an aside may have cut off from it in the parse."""
    for match in _FAR_REACHING.finditer(text := " ".join(tree.spellings)):
        first = text.count(" ", 0, match.start())
        source = tree.heads[first]
        credit = tree.spellings[first] == "according" and source < tree.count and clauses.is_credit(tree, source)
        opens = first == 0 or tree.paused[first - 1] or not tree.punctuated
        if (opens or match[0].startswith(("unless", "except", "on", "in ", "as long", "so long"))) and not credit:
            yield first + match[0].count(" ")
    if any(cue & cues.NEGATION for cue in tree.cues):  # "so far, no injuries" does not say there are none
        yield from (text.count(" ", 0, match.end()) for match in _FOR_NOW.finditer(text))
    yield from (word for word in range(tree.count - 2) if _opens_standing_condition(tree, word))
    for word in range(tree.count - 2) if tree.words[-1].after[:1] != "?" else ():
        inverted = word == 0 or (tree.paused[word - 1] and tree.tags[word + 1] in ("DET", "PRON"))
        if inverted and tree.spellings[word] in ("were", "had", "should"):
            verbs = [k for k in _following(tree, word, 8) if tree.tags[k] == "VERB"]
            yield verbs[0] if verbs else word  # were the dam to fail


def _opens_standing_condition(tree: Tree, word: int) -> bool:
    """As in "once the fever drops" and "where a tenant is disabled", whose present tense tells of no one event."""
    spelling = tree.spellings[word]
    if spelling not in ("once", "where", "when"):
        return False
    fronted = tree.spellings[word - 1] in ("", "that", "but", "and") or (spelling == "when" and tree.paused[word - 1])
    if spelling != "once" and (not fronted or tree.lemmas[word + 1] in cues.SPEAKERS):
        return False
    subject = starts_clause(tree.words, word + 1) or tree.words[word + 1].detail == "PRP$"
    return subject and all(tree.words[k].detail != "VBD" for k in _following(tree, word, 4))


def _following(tree: Tree, word: int, reach: int) -> Iterator[int]:
    for later in _within(tree, word + 1, reach):
        if tree.paused[later - 1] or (tree.tags[later] == "CCONJ" and tree.spellings[later] != "nor"):
            break
        yield later


def _reason(tree: Tree, word: int) -> str | None:
    cue, tag = tree.cues[word], tree.tags[word]
    if cue & cues.NEGATION and (tag != "INTJ" or tree.spellings[word + 1] in ("to", "way")):
        return "negation"
    if cue & cues.HEDGE and tag in ("ADV", "AUX", "ADJ"):
        return "hedge"
    if cue & cues.CONDITION:
        return "condition"
    if cue & cues.MODIFIER and tree.tags[word + 1] in ("NOUN", "PROPN"):
        return "modifier that changes the meaning"
    return None


def qualifiers(tree: Tree) -> Iterator[Need]:
    """A negation, hedge, condition or frame holds for the words that come next."""
    for word, cue in enumerate(tree.cues):
        if not cue & _ANY_QUALIFIER:
            continue
        reach = 8 if cue & (cues.CLAIM | cues.DENIAL) else _NEGATIVE_SUBJECTS.get(tree.spellings[word], 0)
        if cue & cues.NEGATION and tree.tags[word - 1] in ("VERB", "ADP"):
            reach = min(reach, 4)  # more likely an object
        reason = _reason(tree, word)
        for later in _following(tree, word, reach):
            if tree.tags[later] in ("VERB", "AUX"):
                yield later, word, reason or "the claim's frame"
        if reason:
            yield from [(k, word, reason) for k in _following(tree, word, 6) if tree.tags[k] in _CONTENT][:1]
        if tree.tags[word] == "NOUN" and cue & (cues.HEDGE | cues.CLAIM | cues.DENIAL):
            marks = [
                k for k in _within(tree, word + 1, 10) if (tree.spellings[k], tree.relations[k]) == ("that", "mark")
            ]
            yield from ((tree.heads[k], word, "the claim's frame") for k in marks[:1])  # a chance, I'm told, that
        if reason == "modifier that changes the meaning":
            # "Former state senator Lee" is not a senator, whichever of those nouns the parse gives it to.
            nouns = takewhile(lambda k: tree.tags[k] in ("NOUN", "PROPN"), _following(tree, word, 4))
            yield from ((noun, word, reason) for noun in list(nouns)[1:] if tree.spellings[word] in _STANDING)
        if reason == "condition":
            yield from _conditioned(tree, word)


def _conditioned(tree: Tree, cue: int) -> Iterator[Need]:
    """The predicate above a condition needs it, even where the parse has hung it on a noun."""
    clause = tree.heads[cue] if tree.relations[cue] in ("mark", "case") else cue
    if clause < tree.count and not clauses.is_courtesy(tree, clause):
        above = tree.heads[clause]
        while above < tree.count and not (tree.finite[above] or tree.is_command(above)):
            above = tree.heads[above]
        if above < tree.count:
            yield above, cue, "condition"
        if cue < above and not tree.paused[cue - 1] and tree.tags[cue - 1] not in ("CCONJ", "SCONJ", "ADV"):
            # With nothing to mark it off, it may as well belong to the clause before.
            predicates = [k for k in range(cue) if tree.finite[k] and tree.relations[k] not in AUXILIARIES]
            yield from ((predicate, cue, "condition") for predicate in predicates[-1:])


def attachments(tree: Tree) -> Iterator[Need]:
    """Phrases that the parse may have hung on the wrong word stay with the word beside them."""
    for word, relation in enumerate(tree.relations[:-1]):
        first, habit = tree.first[word], tree.habits[word]
        hangs_on = tree.tags[word + 1] == "ADV" and word + 1 < tree.heads[word + 1] and tree.tags[word + 2] == "ADP"
        if hangs_on and tree.tags[word] == "VERB" and not tree.paused[word]:
            yield word, word + 1, "completes it"  # turned right at the lights
        if tree.words[word].detail.endswith("+V") and relation != "nsubj" and not tree.paused[word]:
            rest = [k for k in _following(tree, word, 4) if tree.spellings[k] not in cues.EMPHASIS]
            yield from ((word, later, "completes it") for later in rest[:1])
        if (
            tree.spellings[word + 1] in ("before", "after")
            and tree.lemmas[word] in cues.UNITS
            and not tree.paused[word]
        ):
            yield word, word + 1, "completes it"  # hours before the fire
        if tree.spellings[word] == "same":
            links = [k for k in _following(tree, word, 10) if tree.spellings[k] in ("as", "that")]
            yield from ((word, link, "completes it") for link in links[:1])
        leans = habit.leans > habit.closes and tree.spellings[word + 1] == habit.preposition
        if leans and not tree.paused[word] and tree.tags[word] in _CONTENT and habit.preposition not in cues.SETTINGS:
            yield word, word + 1, "completes it"
        if relation in ("appos", "acl:relcl") and tree.tags[first - 1] in ("NOUN", "PROPN") and word > tree.heads[word]:
            if relation == "appos" or tree.posteriors[word, first - 1] > RIVAL_HEAD:
                yield word, first - 1, "what it describes"
        elif (
            relation == "nsubj"
            and first > 1
            and tree.paused[first - 1]
            and tree.paused[word]
            and tree.tags[word + 1] in ("AUX", "VERB")
        ):
            yield word, first - 1, "its subject"  # between commas, this is an aside and the subject lies before it
        elif relation in ("obl", "nmod") and tree.rows[first, PAUSE] == DASH and tree.last[word] + 1 < tree.count:
            if tree.paused[tree.last[word]] and word > tree.heads[word]:
                yield word, tree.last[word] + 1, "leads the next clause"
        elif relation in ("ccomp", "advcl") and tree.is_clause(word) and not tree.markers[word]:
            if tree.tags[first - 1] == "NOUN" and not tree.paused[first - 1] and tree.punctuated:
                yield word, first - 1, "may belong to it"
        elif tree.spellings[word] == "that" and relation == "mark" and tree.tags[word - 1] in ("VERB", "ADV"):
            yield word - 1 - (tree.tags[word - 1] == "ADV" and word > 1), tree.heads[word], "its complement"
        elif tree.spellings[word] == "to" and relation == "mark" and tree.markers[word - 1] == "for":
            yield from ((word - 1, word, "its subject"), (word, word - 1, "its subject"))  # for the bill to pass
        elif relation in ("advcl", "xcomp") and tree.spellings[first] == "to":
            beside_noun = tree.tags[first - 1] == "NOUN" and not tree.paused[first - 1]
            if beside_noun and tree.posteriors[word, first - 1] > RIVAL_HEAD:
                yield word, first - 1, "may belong to it"  # voted before a referendum to leave


def quotations(tree: Tree) -> Iterator[Need]:
    """A verb of saying stays with what was said, whether in quotes before it or some way after it."""
    for last, word in enumerate(tree.words[:-1]):
        if word.lemma in cues.SAYING and word.tag == "VERB" and not tree.dependents(last, "ccomp", "xcomp", "obj"):
            marks = [k for k in _within(tree, last + 1, 14) if tree.relations[k] == "mark"]
            if marks and tree.spellings[marks[0]] in ("that", "to") and not clauses.is_comment(tree, last):
                yield last, marks[0], "what was said"
        if word.after != " " and any(mark in word.after for mark in '"”'):
            top = last
            while tree.heads[top] <= last:
                top = tree.heads[top]
            for verb in [k for k in _within(tree, last + 1, 4) if tree.lemmas[k] in cues.SAYING][:1]:
                yield from ((verb, top, "what was said"), (top, verb, "whose claim it is"))


def _within(tree: Tree, start: int, reach: int) -> range:
    return range(start, min(start + reach, tree.count))


def coordinations(tree: Tree) -> Iterator[Need]:
    """A list keeps its "and", as does "between"; and what follows a conjunct or a clause may belong to it."""
    conjunctions = [word for word, tag in enumerate(tree.tags) if tag == "CCONJ"]
    for word, head in enumerate(tree.heads):
        relation, first = tree.relations[word], tree.first[word]
        listed = relation == "conj" and tree.relations[first] != "cc" and not tree.is_clause(word)
        if listed or tree.spellings[word] == "between":
            yield from [(word, later, "ends the list") for later in conjunctions if later > word][:1]
        if head < first - 1 and relation in _AFTERTHOUGHTS and not tree.paused[first - 1]:
            # Past a whole further clause, "today" is more likely that clause's.
            joints = [k for k in conjunctions if head < k < first]
            if joints and any(tree.finite[joints[0] : first]):
                yield word, first - 1, "may belong to it"
        if head < first - 1 and relation in _TRAILING:
            before = first - 1
            while head < before < tree.count and tree.heads[before] != head:
                before = tree.heads[before]
            if not head < before < first:
                continue
            if tree.paused[first - 1]:
                joined = relation.startswith("acl") and tree.relations[before] in ("conj", "appos")
            else:
                joined = relation != "conj" and not _JOINING.isdisjoint(tree.tags[tree.first[before] : first])
            if joined and tree.lemmas[word] not in cues.TIMES:
                yield word, before, "may belong to it"


def governors(tree: Tree, free: list[bool]) -> Iterator[Need]:
    """A noun phrase or a that-clause straight after a verb or preposition belongs with it, whatever the parse says."""
    for word in range(tree.count - 1):
        tag, start = tree.tags[word], word + 1
        if tag not in _GOVERNING or tree.paused[word] or tree.tags[start] not in _IN_NOUN_PHRASES:
            continue
        noun = start
        while tree.heads[noun] < tree.count and tree.first[tree.heads[noun]] == start and tree.tags[noun] != "PRON":
            if tree.relations[noun] == "nsubj":
                break
            noun = tree.heads[noun]
        clause = tree.heads[noun]
        if tree.lemmas[noun] in cues.TIMES or free[noun] or (tree.relations[noun] == "nsubj" and free[clause]):
            continue
        if tree.relations[noun] == "nsubj" and not tree.punctuated and tree.first[clause] < word:
            continue  # the last word of a lead-in, with no comma to show it
        if tree.relations[word] not in ("amod", "mark", "advmod", "compound:prt"):
            yield noun, word, "its head"
            if tag == "VERB" and tree.relations[noun] not in ("iobj", "advmod"):
                yield word, noun, "its object"


def loose_ends(tree: Tree) -> Iterator[tuple[int, int]]:
    """Some words cannot begin a caption, and some cannot end a clause."""
    stops = [k for k in range(1, tree.count) if tree.tags[k] == "CCONJ"] + [tree.count]
    for at, word in enumerate(tree.words):
        unopened = (
            word.tag == "VERB"
            and tree.punctuated
            and not tree.paused[at - 1]
            and tree.tags[at - 1] not in ("CCONJ", "ADV")
        )
        unopened |= word.tag == "ADP" and tree.tags[at - 1] == "VERB" and not tree.paused[at - 1]
        unopened |= word.tag == "VERB" and at <= 3 and _SUBJECT_PARTS.issuperset(tree.tags[:at]) and not tree.punctuated
        asks = tree.paused[at - 1] and word.tag == "AUX" and tree.words[-1].after[:1] == "?"
        if at and not asks and (unopened or word.detail in _NO_OPENING or tree.spellings[at] in ("of", "than")):
            yield -1, at
        leads_on = (
            word.tag in _LEADING_ON
            or "+" in word.detail
            or tree.spellings[at].endswith("'s")
            or word.detail in ("WRB", "PRP$")
        )
        if not tree.paused[at] and (leads_on or tree.habits[at].closes < 2) and word.detail != "RP":
            yield from ((at, stop) for stop in stops if stop > at)


@lru_cache(maxsize=1 << 14)
def _article(text: str) -> str:
    """Empty where the spelling does not tell, as before a figure or initials."""
    if not text[0].isalpha() or text[:2].isupper():
        return ""
    return "an" if _VOWEL_SOUND.match(text.lower()) else "a"


def false_neighbours(tree: Tree) -> Iterator[tuple[int, int]]:
    """Two numbers would read as one, a word said twice as a stutter, and "a" or "an" must suit the next word."""
    yield from ((left, right) for left in tree.numbers for right in tree.numbers if left < right)
    for word, spelling in enumerate(tree.spellings):
        if spelling in tree.spellings[word + 2 : word + 14] and word < tree.count:
            yield word, tree.spellings.index(spelling, word + 2)
        if spelling == "because":  # without it, two clauses would run together
            yield from ((left, word + 1) for left in range(word))
        if spelling in ("a", "an"):
            later = range(word + 2, min(word + 8, tree.count))
            yield from ((word, at) for at in later if _article(tree.words[at].text) != spelling)
