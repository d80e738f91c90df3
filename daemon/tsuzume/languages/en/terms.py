"""Runs of words that stay or go together, found without the parse: amounts, names, fixed terms and short quotes."""

from collections.abc import Iterator
from itertools import pairwise

from tsuzume.languages.brackets import pairs
from tsuzume.languages.en import cues
from tsuzume.languages.en.lookalikes import meant_words
from tsuzume.languages.en.tagging import COLUMNS
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.word_lists import word_set

LONGEST_TITLE = 5  # words in quotes; a shorter quotation is a name or a slogan, as is a verbless one twice as long
_PROPER = COLUMNS.index("proper")
_MOSTLY_CAPITALISED = 4
_NUMBER_LINKS = {("and",), ("to",), ("or",), ("point",), ("in",), ("of",), ("by",), ("out", "of"), ("and", "a")}
_AFTER_AMOUNT = word_set(
    "below above under over ago less more fewer higher lower short early late earlier later each apiece plus off old "
    "away apart long wide deep high tall daily annually zero ahead behind clear adrift suspended north south east west "
    "offshore inland underground upstream downstream thick"
)
_RELATIVE_TO = word_set("below above under behind ahead short shy clear")
_BOUND_LINKS = word_set("at to as of a an no not just well much many little high low far")
_NAME_LINKS = word_set("of and without de la del van von bin al upon")
_RANKS = word_set(
    "mr dr doctor prof professor president senator sen governor gov mayor judge general gen secretary minister "
    "chairman congressman congresswoman representative rep reporter correspondent spokesman spokeswoman attorney "
    "leader director officer captain sergeant detective coach"
)
_UNSPECIFIED = word_set("people someone somebody anyone anybody those everything anything")
_DAYS = word_set("today tonight yesterday tomorrow")
_IN_TERMS = word_set("NOUN PROPN ADJ")
_PHRASES = {
    *(("ahead", "of"), ("addition", "to"), ("to", "death"), ("prior", "to")),
    *(("no", "longer"), ("no", "one"), ("far", "from"), ("apart", "from"), ("other", "than"), ("rather", "than")),
    *(("instead", "of"), ("at", "least"), ("at", "most"), ("at", "all"), ("off", "limits"), ("of", "course")),
    *(("as", "well"), ("so", "far"), ("anything", "but"), ("all", "but"), ("yet", "to"), ("not", "only")),
    *(("not", "just"), ("kind", "of"), ("sort", "of"), ("a", "little"), ("a", "few"), ("a", "bit"), ("a", "lot")),
    *(("subject", "to"), ("due", "to"), ("even", "if"), ("only", "if"), ("as", "if"), ("so", "that"), ("or", "so")),
    *(("thank", "you"), ("each", "other"), ("in", "fact"), ("for", "example"), ("even", "though"), ("used", "to")),
    *(
        ("try", "and"),
        ("matter", "the"),
        ("matter", "what"),
        ("matter", "how"),
        ("in", "case"),
        ("as", "far"),
        ("far", "as"),
        ("right", "now"),
        ("as", "long"),
        ("long", "as"),
        ("later", "on"),
    ),
}
_MENTIONING = word_set("word term phrase")
# Without capitals, these are the only sign that a longer name has begun.
_NAME_OPENERS = word_set(
    "great greater central international national royal united new grand holy saint high supreme middle far state"
)
_SYMBOLS = frozenset("&/+=×÷*<>%")


def _amounts(tree: Tree) -> Iterator[tuple[int, int]]:
    """Each number with its bound, its other half, its unit and its rate."""
    spellings, count = tree.spellings, tree.count
    end = -1
    for number in tree.numbers:
        if number <= end:
            continue
        start = at = end = number
        while at and not tree.paused[at - 1] and (tree.cues[at - 1] & cues.BOUND or spellings[at - 1] in _BOUND_LINKS):
            at -= 1
            start = at if tree.cues[at] & cues.BOUND else start
        while end + 1 < count and not tree.paused[end] and (step := _continuation(tree, end + 1)):
            end += step
        yield start, end


def _continuation(tree: Tree, at: int) -> int:
    """How many words from here on belong to the amount before them."""
    spellings = tree.spellings
    if spellings[at] in _RELATIVE_TO and at + 1 < tree.count and not tree.paused[at]:
        return 1 if spellings[at] in _AFTER_AMOUNT and tree.tags[at + 1] in ("CCONJ", "SCONJ") else 2
    if cues.is_number(spellings[at]) or tree.lemmas[at] in cues.UNITS or spellings[at] in _AFTER_AMOUNT:
        return 1
    if tree.words[at].detail in ("JJR", "RBR"):
        return 1
    if tree.words[at].detail == "RB" and tree.lemmas[at - 1] in cues.UNITS:
        return int(spellings[at] not in cues.EMPHASIS and not tree.cues[at] & cues.META)
    for size in (1, 2):
        if at + size < tree.count and tuple(spellings[at : at + size]) in _NUMBER_LINKS:
            counts = cues.is_number(spellings[at - 1]) or spellings[at] != "in"
            if counts and cues.is_number(spellings[at + size]):
                return size + 1
    if at + 1 < tree.count:
        rate = spellings[at] == "per" or (spellings[at] in ("a", "an", "every", "each") and _is_period(tree, at + 1))
        bound = spellings[at] == "at" and spellings[at + 1] in ("most", "least", "best", "worst")
        if rate or bound or (spellings[at] == "or" and spellings[at + 1] in _AFTER_AMOUNT):
            return 2
    return int(tree.tags[at] == "NOUN" and (tree.heads[at - 1] == at or spellings[at - 1] == "0"))


def _is_period(tree: Tree, word: int) -> bool:
    return tree.lemmas[word] in cues.UNITS or tree.lemmas[word] in ("night", "head", "share", "barrel", "person")


def _is_misread(tree: Tree, word: int) -> bool:
    """After a noun, an adjective in -ed is likely the verb."""
    return tree.relations[word] == "amod" and tree.spellings[word].endswith("ed") and word + 1 < tree.count


def _second_thoughts(tree: Tree) -> Iterator[tuple[int, int, str]]:
    """Two names or numbers around a word about the speaker may be a slip and its correction, however it is put."""
    for left, right in pairwise(k for k in range(tree.count - 1) if tree.paused[k]):
        alike = tree.tags[left] == tree.tags[right + 1] and tree.tags[left] in ("PROPN", "NUM")
        if alike and right - left <= 6 and not {"i", "me", "my", "no"}.isdisjoint(tree.lemmas[left + 1 : right + 1]):
            yield left, right + 1, "a correction"


def _continues_name(tree: Tree, word: int, named: list[bool]) -> bool:
    if tree.punctuated or tree.tags[word] not in _IN_TERMS:
        return False
    return named[word] or tree.lexicon.paired(tree.spellings[word], tree.spellings[word + 1])


def _opens_with_kind(tree: Tree) -> bool:
    """A first adjective may begin a name, as its capital tells nothing, or limit a general truth."""
    if tree.tags[0] != "ADJ" and tree.words[0].detail != "VBN":
        return False
    general = tree.tags[1] == "NOUN" and all(word.detail != "VBD" for word in tree.words[:6])
    return general or (tree.tags[1] == "PROPN" and tree.words[1].text.istitle())


def _neighbours(tree: Tree) -> Iterator[tuple[int, int, str]]:
    spellings, tags, words, lexicon = tree.spellings, tree.tags, tree.words, tree.lexicon
    proper = tree.rows[1:-1, _PROPER].tolist()
    named = [
        (
            tag == "PROPN"
            or (tag in _IN_TERMS and not 0 < usual < _MOSTLY_CAPITALISED)
            or (k > 0 and tag != "PRON" and word.text.istitle() and not tree.paused[k - 1] and not word.before)
        )
        and word.lemma not in cues.TIMES
        for k, (word, tag, usual) in enumerate(zip(words, tags, proper, strict=False))
    ]
    for left in range(tree.count - 1):
        right = left + 1
        if words[left].after != " " and not _SYMBOLS.isdisjoint(words[left].after.replace("%", "")):
            yield left, right, "one term"
        elif tree.paused[left]:
            continue
        elif named[left] and named[right]:
            titled = spellings[left] in _RANKS and tree.relations[left] == "nmod:desc" and tree.heads[left] == right
            if "+" not in words[left].detail and not titled:
                yield left, right, "one name"
        elif (
            (spellings[left], spellings[right]) in _PHRASES
            or spellings[left] == "per"
            or (spellings[right] in ("morning", "afternoon", "evening", "night") and spellings[left].endswith("day"))
            or (spellings[left] in _MENTIONING and spellings[left - 1] == "the" and tags[right] != "ADP")
        ):
            yield left, right, "one term"
        elif spellings[left] in _NAME_OPENERS and _continues_name(tree, right, named):
            yield left, right, "one name"
        elif left == 0 and _opens_with_kind(tree):
            yield left, right, "may name a kind"
        elif spellings[right] == "and" and spellings[right + 1 : right + 3] == ["a", "half"]:
            yield left, right + 2, "a number's sign, unit or bound"
        elif spellings[left] in _UNSPECIFIED and words[right].detail == "PRP" and tags[right + 1] == "VERB":
            yield left, right + 1, "says which ones"  # people you know
        elif (
            tags[left] == "NOUN"
            and spellings[right : right + 3] == ["you", "know", "and"]
            and right + 3 < tree.count
            and not tree.paused[right + 1]
        ):
            yield left, right + 3, "says which ones"
        elif tags[left] == "NOUN" and _is_misread(tree, right):
            yield left, right + 1, "the parse is unsure of it"
        elif tags[left] == "PROPN" and tags[right] == "NUM":
            yield left, right, "one name"  # July 17, Apollo 11
        elif words[left].detail == "NN" and tags[right] == "NUM" and tree.heads[right] == left:
            yield left, right, "one name"  # season two
        elif words[left].detail == "NN" and tags[right] == "NOUN" and spellings[right] not in _DAYS:
            yield left, right, "one term"
        elif tags[right] == "ADP" and spellings[left] == spellings[right + 1]:
            yield left, right + 1, "one term"  # day by day
        elif tags[left] in _IN_TERMS and (tags[right] in ("NOUN", "PROPN") or (named[left] and tags[right] == "ADJ")):
            if lexicon.paired(spellings[left], spellings[right]) or lexicon.paired(spellings[left], tree.lemmas[right]):
                yield left, right, "one term"
        elif spellings[right] in _NAME_LINKS and right + 1 < tree.count:
            linked = named[left] and named[right + 1] and spellings[right] != "and"
            # An everyday word with a capital is the start of a longer name: Police and Crime Commissioner.
            linked |= (
                words[left].text.istitle() and named[right + 1] and left > 0 and 0 < proper[left] < _MOSTLY_CAPITALISED
            )
            if linked or lexicon.linked(*spellings[left : left + 3]):
                yield left, right + 1, "one name"


def whole_terms(tree: Tree) -> Iterator[tuple[int, int, str]]:
    """The first and last word of each run, and why it is one."""
    yield from ((first, last, "a number's sign, unit or bound") for first, last in _amounts(tree))
    yield from _neighbours(tree)
    yield from meant_words(tree)
    yield from _second_thoughts(tree)
    for pair in pairs(tree.words):
        longest = LONGEST_TITLE * (1 if any(tree.finite[pair.first : pair.last + 1]) else 2)
        if pair.opener not in "([" and pair.last - pair.first < longest:
            yield pair.first, pair.last, "a name in quotes"
