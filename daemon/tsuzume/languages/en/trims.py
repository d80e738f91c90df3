"""Small cuts that the tree alone would forbid, but that leave good English saying the same thing."""

from collections.abc import Iterator

from tsuzume.languages.en import cues
from tsuzume.languages.en.tree import AUXILIARIES, NOMINALS, Tree
from tsuzume.languages.word_lists import word_set

SURE_HEAD = 0.65  # a shortcut rests on one dependency, which must be this likely
_BE = word_set("is are was were")
# "a series of blasts" are blasts, and "the heart of Paris" is in Paris.
_WRAPPERS = word_set(
    "lot number couple series kind sort type bit variety group pair set range bunch host string stream wave piece "
    "amount deal plenty form sense heart middle city town village state island month course process issue question "
    "matter area region province period"
)
# "manage to win" is to win.
_LIGHT_VERBS = word_set("manage continue proceed happen get go come begin start able help")
_SAME_IN_PAST = word_set("made said brought found told left held kept lost won sent spent built paid met led caught")
_UNCOUNTED = word_set(
    "money time information evidence water food help work trouble support damage pressure controversy progress news "
    "research violence power aid rain snow testimony security reform insurance business crime traffic equipment"
)


def is_spare(tree: Tree, word: int, head: int) -> bool:
    """Whether a function word can go by itself: "said (that) it", "(has) signed", "(some) delays"."""
    relation, spelling, detail = tree.relations[word], tree.spellings[word], tree.words[head].detail
    above = tree.heads[head]
    if relation == "mark" and spelling == "that" and tree.relations[head] == "ccomp":
        beside = word == above + 1 or (word == above + 2 and tree.relations[above + 1] in ("obj", "iobj"))
        return beside and tree.words[above].detail != "VBG" and tree.subjects[head] > word
    if relation == "obj" and tree.relations[head] == "acl:relcl" and word == above + 1:
        return spelling in ("that", "which", "whom") and not tree.paused[above] and word < tree.subjects[head] < head
    if relation == "aux" and spelling in ("has", "have", "had") and 0 <= tree.subjects[head] < word:
        alone = len(tree.dependents(head, *AUXILIARIES)) == 1 and not tree.dependents(head, "conj")
        unchanged = tree.spellings[head].endswith("ed") or tree.spellings[head] in _SAME_IN_PAST
        return alone and unchanged and not tree.near[head] & cues.FRAMING
    if relation == "nmod:poss":
        if tree.tags[word] == "PRON":
            return (
                spelling in ("its", "their", "our")
                and detail == "NNS"
                and tree.relations[head] == "obj"
                and word + 1 == head
            )
        return tree.tags[head] == tree.tags[word] == "PROPN" and "flat" in (
            tree.relations[head],
            tree.relations[head + 1],
        )
    if relation == "iobj":
        return spelling in ("us", "you", "me") and tree.lemmas[head] in ("bring", "show", "offer", "send")
    if relation != "det" or tree.cues[word - 1] & cues.NEGATION:
        return False
    if tree.relations[word + 1] in ("det", "nmod:poss"):
        return spelling in ("all", "both")
    bare = detail == "NNS" or tree.spellings[head] in _UNCOUNTED
    plain = all(tree.words[k].detail in ("JJ", "NN", "NNP") and not tree.cues[k] for k in range(word + 1, head))
    general = tree.relations[head] == "nsubj" and (spelling != "the" or not tree.is_past(above))
    partitive = tree.markers[head] == "of" and (tree.tags[above] != "NOUN" or tree.lemmas[above] in cues.HOLLOW)
    vague = spelling == "some" and (tree.relations[head] == "obj" or above < word) and not tree.markers[head]
    return (spelling == "the" or vague) and bare and plain and not general and not partitive


def _body(tree: Tree, word: int) -> int:
    """Where a phrase begins once its conjunction and preposition are passed."""
    at = tree.first[word]
    while at < word and (tree.relations[at] in ("cc", "case", "fixed") or tree.spellings[at] == "to"):
        at += 1
    return at


def _agrees(tree: Tree, old: int, new: int) -> bool:
    """Whether the verb still fits if its subject changes."""
    if tree.relations[old] != "nsubj":
        return tree.relations[old] != "conj"
    verbs = [tree.heads[old], *tree.dependents(tree.heads[old], *AUXILIARIES)]
    finite = tree.words[min(verbs)]
    if finite.detail == "MD" or (finite.detail == "VBD" and finite.lemma != "be"):
        return True
    return (finite.detail == "VBP" or finite.text == "were") == tree.words[new].detail.endswith("S")


def _noun_shortcuts(tree: Tree, word: int, head: int) -> Iterator[tuple[int, int]]:
    relation = tree.relations[word]
    telling = tree.tags[word] != "PRON" and tree.lemmas[word] not in ("way", "thing")
    if relation == "nmod" and tree.markers[word] == "of" and tree.lemmas[head] in _WRAPPERS and telling:
        countable = tree.words[word].detail == "NN" and _body(tree, word) == word
        if (not countable or tree.spellings[word] in _UNCOUNTED) and _agrees(tree, head, word):
            yield _body(tree, head), _body(tree, word)
        elif tree.lemmas[head] in ("kind", "sort", "type"):
            yield head, _body(tree, word)
    elif relation == "nmod" and tree.spellings[head : head + 2] == ["all", "of"] and tree.tags[word] == "NOUN":
        yield head + 1, head + 2
        yield head, head + 2
    elif relation == "appos":
        single = not tree.dependents(head, "conj", "nummod") and not tree.dependents(word, "conj")
        named = tree.tags[word] == "PROPN" and tree.words[head].detail == "NN" and tree.first[word] == head + 1
        if single and named and tree.relations[head] != "conj":
            yield _body(tree, head), tree.first[word]
    elif relation != "conj" or "both" in tree.spellings:
        return
    elif tree.relations[tree.first[word]] != "cc":
        if tree.first[word] < word or tree.words[word].detail != "NN":
            yield tree.first[head] if tree.markers[word] else _body(tree, head), tree.first[word]
    elif tree.spellings[tree.first[word]] == "and" and _agrees(tree, head, word):
        if tree.relations[head] == "nsubj" and tree.tags[head] == "PROPN":
            return  # they may act together: France and Spain will cooperate
        shared = tree.first[word] + 1 == word and tree.tags[word] == "NOUN"  # the determiner may serve both
        if tree.markers[head] not in ("between", "among") and not tree.dependents(head, "cc:preconj", "nummod"):
            if tree.markers[word]:
                yield tree.first[head], tree.first[word] + 1
            elif not shared or tree.words[word].detail == "NNS":
                yield _body(tree, head), tree.first[word] + 1


def _verb_shortcuts(tree: Tree, word: int, head: int) -> Iterator[tuple[int, int]]:
    relation, opening = tree.relations[word], tree.first[word]
    group = min([head, *tree.dependents(head, *AUXILIARIES)])  # where the head's verbs begin
    if relation == "xcomp" and tree.lemmas[head] in _LIGHT_VERBS and opening == head + 1:
        start = head - (tree.lemmas[head] == "able")
        if tree.words[start].detail == "VB" and tree.spellings[opening] == "to":
            yield start, opening + 1
    elif relation == "conj" and tree.spellings[opening] in ("and", "but") and 0 <= tree.subjects[head] < group:
        subject, own = tree.subjects[head], tree.subjects[word]
        if tree.last[subject] + 1 != group or any(k < word for k in tree.dependents(head, "conj", "parataxis")):
            return
        if tree.spellings[word + 1] in ("it", "them", "him", "her"):
            return  # it may point into the deleted words
        if own < 0 and tree.finite[word] and tree.finite[group]:
            yield group, opening + 1
        elif own < 0 and tree.words[word].detail == tree.words[head].detail and tree.tags[head] == "VERB":
            yield head, opening + 1
        elif own == opening + 1 and tree.words[own].detail == "PRP" and _same_person(tree, subject, own):
            yield own, own + 1
            if tree.finite[group] and tree.relations[head] == "root":
                yield group, own + 1
            if tree.spellings[own + 1] == tree.spellings[group] and group < head and own + 1 < word:
                yield own, own + 2


def _same_person(tree: Tree, subject: int, pronoun: int) -> bool:
    if tree.tags[subject] == "PRON":
        return tree.lemmas[subject] == tree.lemmas[pronoun]
    # Another name or plural on the way might be the one meant.
    kind = {"he": "NNP", "she": "NNP", "they": "NNS"}.get(tree.lemmas[pronoun])
    rivals = range(tree.last[subject] + 1, pronoun)
    return tree.words[subject].detail == kind and all(tree.words[k].detail != kind for k in rivals)


def _shortcuts(tree: Tree, word: int, head: int) -> Iterator[tuple[int, int]]:
    relation, opening = tree.relations[word], tree.first[word]
    if relation == "acl:relcl" and tree.spellings[opening] in ("who", "which", "that") and word > opening:
        # "people (who are) living there"
        reduces = tree.words[word].detail in ("VBG", "VBN") or tree.markers[word] or tree.paused[opening - 1]
        if tree.spellings[opening + 1] in _BE and tree.subjects[word] == opening and reduces and tree.last[word] > word:
            yield opening, opening + 2
        restricts = tree.punctuated or tree.spellings[opening] != "which"
        # "the van (is a machine that) drives itself"
        if (
            tree.subjects[word] == opening == head + 1
            and not tree.paused[head]
            and tree.tags[head] == "NOUN"
            and restricts
        ):
            for verb in tree.dependents(head, "cop"):
                if tree.finite[verb] and tree.spellings[verb + 1] in ("a", "an") and 0 <= tree.subjects[head] < verb:
                    yield verb, opening + 1
    elif tree.spellings[word : word + 3] == ["in", "order", "to"]:
        yield word, word + 2
    elif head > word:
        return
    elif relation == "obl" and tree.lemmas[head] not in cues.PHRASAL_VERBS and tree.tags[head] == "VERB":
        # "educated (in America) at Harvard"
        places = [k for k in tree.dependents(head, "obl") if head < k <= word and tree.lemmas[k] not in cues.TIMES]
        if word in places[1:] and {tree.markers[k] for k in places} <= {"in", "at", "on", "near", "from", "to"}:
            yield tree.first[places[0]], opening
    elif relation == "conj" and tree.tags[word] == tree.tags[head] == "ADJ" and not tree.finite[word]:
        if tree.spellings[opening] == "and" and tree.relations[head - 1] != "advmod":
            yield head, opening + 1
    elif tree.tags[word] in NOMINALS and tree.tags[head] in NOMINALS and not tree.finite[word]:
        if tree.subjects[head] < 0 and not tree.dependents(head, "cop"):
            yield from _noun_shortcuts(tree, word, head)
    else:
        yield from _verb_shortcuts(tree, word, head)


def _lead_in(tree: Tree) -> Iterator[tuple[int, int]]:
    """As in "(the point is that) it works"."""
    for at in range(2, min(tree.count - 2, 12)):
        if tree.spellings[at] in ("is", "was") and tree.spellings[at + 1] == "that" and tree.tags[at + 1] == "SCONJ":
            nouns = [lemma for lemma, tag in zip(tree.lemmas[:at], tree.tags, strict=False) if tag == "NOUN"]
            cleft = tree.spellings[0] == "what" and cues.SAYING.isdisjoint(tree.lemmas[:at])
            owned = any(word.detail.endswith("POS") for word in tree.words[:at])  # the prosecution's point
            if cleft or (nouns and nouns[0] in cues.LEAD_INS and not owned):
                yield 0, at + 2
            return


def shortcuts(tree: Tree, limited: list[bool]) -> Iterator[tuple[int, int]]:
    """Runs that can go because what follows takes their place: each is a start, and one past the end."""
    runs = list(_lead_in(tree))
    for word, head in enumerate(tree.heads):
        if head < tree.count and not limited[head] and (word > head or tree.spellings[word] == "in"):
            runs += _shortcuts(tree, word, head) if tree.posteriors[word, head] > SURE_HEAD else ()
    for start, end in runs:
        if start < end and not any(cue & cues.FRAMING for cue in tree.cues[start:end]):
            yield start, end
