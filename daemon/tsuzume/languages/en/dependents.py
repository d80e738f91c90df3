"""Why a word cannot stay without one of its dependents."""

from tsuzume.languages.en import adverbials, cues, nouns
from tsuzume.languages.en.neighbours import why_neighbour
from tsuzume.languages.en.scope import lies_outside
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.word_lists import word_set

_ALWAYS = {
    **dict.fromkeys(("nsubj", "csubj", "expl"), "its subject"),
    **dict.fromkeys(("obj", "iobj"), "its object"),
    **dict.fromkeys(("ccomp", "xcomp"), "its complement"),
    **dict.fromkeys(("aux", "aux:pass", "cop", "mark", "case", "det", "nmod:poss", "cc:preconj", "dep"), "grammar"),
    **dict.fromkeys(("fixed", "flat", "compound:prt", "root"), "one term"),
    "nummod": "the amount",
}
_RESTRICTING = word_set("amod compound nmod acl acl:relcl nmod:unmarked obl obl:agent obl:unmarked advcl advmod")


def why_needed(tree: Tree, word: int, head: int, in_scope: bool) -> str | None:
    relation = tree.relations[word]
    if reason := _ALWAYS.get(relation):
        return reason
    orphaned = tree.finite[word] and tree.subjects[word] < 0 and tree.words[word].detail != "VBP"
    if orphaned and relation != "conj" and tree.spellings[tree.first[word]] not in ("as", "which"):
        return "the statement itself"  # a verb whose subject the parse has missed
    if word < head and not tree.finite[word] and tree.words[_first_content(tree, word)].detail[0] == "W":
        return "grammar"
    if relation == "parataxis" and in_scope and not tree.finite[word] and not tree.set_off(word):
        return "limits a denial, ban or condition"  # no statement by itself, whatever the label says
    if relation in ("conj", "parataxis"):
        return why_neighbour(tree, word, head)
    if relation == "cc" and word > 0 and not tree.paused[word - 1]:
        return "grammar"
    if relation in ("discourse", "vocative", "cc", "appos"):
        return "negation" if tree.below[word] & cues.OVERTURNING and (word > 0 or tree.spellings[1] == "to") else None
    if relation == "advmod":
        reason = adverbials.why_adverb(tree, word, head)
    elif relation in ("amod", "compound", "nmod:desc"):
        reason = nouns.why_premodifier(tree, word, head)
    elif relation in ("advcl", "advcl:relcl"):
        reason = adverbials.why_adverbial_clause(tree, word, head)
    elif relation.startswith("obl"):
        reason = adverbials.why_oblique(tree, word, head)
    else:
        reason = nouns.why_postmodifier(tree, word, head)
    if reason or not in_scope or relation not in _RESTRICTING or lies_outside(tree, word, head):
        return reason
    spelling = tree.spellings[word]
    merely = spelling == "just" and tree.tags[head] != "VERB"  # "not with just that" is not "not with that"
    if spelling in cues.EMPHASIS and not (spelling in cues.DEGREES and (tree.cues[word - 1] & cues.NEGATION or merely)):
        return None
    return "limits a denial, ban or condition"


def _first_content(tree: Tree, word: int) -> int:
    first = tree.first[word]
    return first + (first < word and tree.tags[first] == "ADP")
