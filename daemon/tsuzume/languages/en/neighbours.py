"""Why a word cannot stay without a conjunct or a clause beside it."""

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tree import NOMINALS, Tree
from tsuzume.languages.word_lists import word_set

_COUNTING = word_set("both respectively")
_OPEN_ENDS = word_set("so whatever something anything not")


def why_neighbour(tree: Tree, word: int, head: int) -> str | None:
    if tree.finite[word] or tree.tags[word] == "VERB":
        if clauses.passes_judgement(tree, word):
            return "the claim's frame"
        if clauses.is_condition(tree, word):
            return "condition"
    if tree.relations[head] == "flat":
        head = tree.heads[head]  # "Simon and" is "Paul Simon and"
    opening = tree.first[word]
    if not tree.punctuated and word > head and tree.finite[head] and clauses.is_comment(tree, word):
        return None
    if tree.cues[tree.last[word]] & cues.NEGATION or (tree.near[word] & cues.NEGATION and not tree.finite[word]):
        return "negation"  # "and some were not"
    denied = tree.near[head] | tree.cues[tree.first[head] - 1]
    if tree.lemmas[opening] == "but" and tree.markers[word] and denied & cues.NEGATION:
        return "one of a pair"  # "not that ... but that"
    if tree.lemmas[opening] in ("or", "nor") and tree.lemmas[word] not in _OPEN_ENDS:
        return "the alternative"
    if tree.is_clause(word):
        whole = (tree.is_clause(head) and not tree.markers[head]) or tree.is_command(head)
        if tree.lemmas[head] in cues.SAYING and word < head and not tree.dependents(head, "ccomp", "xcomp"):
            return "what was said"
        if not tree.paused[opening - 1] and tree.tags[tree.subjects[word]] != "PRON" and _after_saying(tree, opening):
            return "what was said"  # in "said A and B left", B's verb may be A's too
        if clauses.is_unmarked(tree, word) or (not whole and tree.relations[head] == "root"):
            return "the statement itself"
        return "one of a pair" if _not_only(tree, head) else None
    if tree.lemmas[opening] == "but" and tree.below[word] & (cues.NEGATION | cues.CONDITION | cues.UNIVERSAL):
        return "exception"
    if tree.lemmas[opening] == "but" and tree.near[head] & (cues.NEGATION | cues.UNIVERSAL):
        return "exception"
    if tree.tags[head] in NOMINALS | {"ADJ"} and tree.relations[word] == "conj":
        counted = tree.relations[head] == "nsubj" and tree.words[head].detail not in ("NNS", "NNPS")
        above, subject = tree.heads[head], tree.subjects[head]
        counted |= subject >= 0 and tree.tags[head] == "PROPN"  # "the winners were A, B and C" is the whole list
        counted |= tree.markers[head] == "of" and above < head and tree.words[above].detail in ("NNS", "NNPS")
        if counted or not _COUNTING.isdisjoint(tree.spellings) or tree.markers[head] in ("between", "among"):
            return "one of a pair"
    if tree.finite[word] and not tree.set_off(word) and tree.tags[opening] != "CCONJ":
        return "the statement itself"
    return "one of a pair" if tree.dependents(head, "cc:preconj") or _not_only(tree, head) else None


def _after_saying(tree: Tree, at: int) -> bool:
    verbs = [k for k in range(at) if tree.tags[k] in ("VERB", "AUX")]
    return bool(verbs) and tree.lemmas[verbs[-1]] in cues.SAYING


def _not_only(tree: Tree, head: int) -> bool:
    return bool(tree.near[head] & cues.NEGATION and tree.near[head] & cues.UNIVERSAL)
