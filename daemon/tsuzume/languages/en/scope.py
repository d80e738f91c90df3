"""How far a denial, ban, condition or general statement reaches."""

from collections.abc import Iterator

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tree import Need, Tree
from tsuzume.languages.word_lists import word_set

_SINGLING = word_set("first second third last same only")


def limited(tree: Tree) -> list[bool]:
    """For each word, whether dropping a detail of it would say more than was said.

    "Never pour water on a burning pan" forbids less than "never pour water". The same holds in conditions, and
    under "all", "only" and superlatives.
    """
    found = [False] * tree.count
    for word in tree.order:
        head, relation = tree.heads[word], tree.relations[word]
        near = tree.near[word]
        if near & (cues.NEGATION | cues.REVERSING) or (tree.cues[word] | _determined(tree, word)) & cues.UNIVERSAL:
            found[word] = tree.spellings[word] != "not"
        elif (subject := tree.subjects[word]) >= 0 and tree.near[subject] & cues.NEGATION:
            found[word] = True
        elif near & cues.CONDITION and tree.finite[word]:
            found[word] = not clauses.is_courtesy(tree, word)
        elif head < tree.count:
            inherits = found[head] and relation != "parataxis" and not (relation == "conj" and tree.is_clause(word))
            found[word] = (inherits and not lies_outside(tree, word, head)) or (
                relation == "advcl" and clauses.is_condition(tree, word)
            )
    return found


def _determined(tree: Tree, word: int) -> int:
    if tree.tags[word] != "NOUN":
        return cues.UNIVERSAL * (tree.tags[word] == "VERB" and tree.spellings[word - 1] == "only")
    before = range(tree.first[word], word)
    if any(tree.words[k].detail in ("JJS", "RBS") or tree.spellings[k] in _SINGLING for k in before):
        return cues.UNIVERSAL * (tree.spellings[tree.first[word]] != "at" and tree.lemmas[word] not in cues.TIMES)
    return tree.near[word] | (tree.cues[tree.first[word] - 1] if tree.spellings[tree.first[word] - 1] == "all" else 0)


def lies_outside(tree: Tree, word: int, head: int) -> bool:
    fronted = word < tree.subjects[head] and tree.relations[word] != "advmod" and not tree.punctuated
    return fronted or tree.set_off(word) or clauses.is_comment(tree, word)


def whole_subjects(tree: Tree, limits: list[bool]) -> Iterator[Need]:
    """In "all men over 18 must register", whatever stands between the noun and its verb says which men."""
    for verb, subject in enumerate(tree.subjects):
        if 0 <= subject < verb and limits[subject] and not any(tree.paused[subject:verb]):
            nouns = (k for k in range(subject + 1, verb) if tree.tags[k] in ("NOUN", "PROPN", "NUM"))
            yield from ((subject, noun, "says which ones") for noun in nouns)
