"""Why a noun cannot stay without a modifier before or after it."""

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tree import NOMINALS, Tree
from tsuzume.languages.word_lists import word_set

_SETTING = cues.SETTINGS | {"by"}
_CLAUSAL = word_set("after before since as until with")
_PERCEIVING = word_set("show see find hear watch have leave keep catch")
_CAUSES = word_set("despite due because amid thanks")
_ANYBODY = word_set("man woman person people victim")
_EMPTY = word_set("one thing way something part side half end")


def why_premodifier(tree: Tree, word: int, head: int) -> str | None:
    spelling = tree.spellings[word]
    if reason := tree.qualification(word):
        return reason
    graded = tree.spellings[word - 1] in ("as", "so", "how", "too") and tree.first[word] < word
    if graded or tree.words[word].detail == "JJS" or spelling == "such":
        return "grammar"
    if cues.is_number(spelling) or (spelling in ("several", "many", "certain") and tree.relations[head] == "nsubj"):
        return "the amount"
    if tree.lemmas[word] in cues.TIMES and tree.tags[word - 1] in ("ADP", "SCONJ"):
        return "grammar"  # in "until monday people should stay", the day is no modifier of "people"
    if tree.relations[head] == "nsubj" and tree.tags[head] == "NOUN" and tree.first[head] == word == head - 1:
        verb = tree.heads[head]
        general = tree.relations[word] == "amod" and not tree.is_past(verb)
        if general or tree.lemmas[verb] in cues.SAYING or tree.tags[word] == "PROPN":
            return "says which ones"  # excessive exercise weakens; state television says; Tokyo shares fell
    if tree.relations[word] == "amod":
        return _why_adjective(tree, word, head)
    if tree.tags[word] == "PROPN":
        named = tree.tags[head] == "PROPN" or tree.is_rare(word)
        return "one name" if named and tree.relations[word] == "compound" else None
    return "one term" if tree.tags[head] != "PROPN" and tree.last[word] == head - 1 else None


def _why_adjective(tree: Tree, word: int, head: int) -> str | None:
    spelling, beside = tree.spellings[word], word + 1 == head
    counted = tree.spellings[tree.first[head]] in ("a", "an") and tree.words[head].detail == "NNS"  # a few days
    empty = tree.lemmas[head] in _EMPTY or tree.tags[head] not in NOMINALS
    verbal = tree.tags[word] == "VERB" or (
        spelling.endswith("ed") and tree.relations[head] == "nsubj"
    )  # the exiled king
    # In "it is a rare breed" and "despite falling sales", the adjective is what is being said.
    asserted = tree.subjects[head] >= 0 or tree.lemmas[tree.heads[head]] in ("become", "remain")
    alone = beside and tree.last[head] == head
    if counted or empty or verbal or (alone and (asserted or tree.markers[head] in _CAUSES)):
        return "completes the noun"
    classifies = (beside and (spelling in cues.CLASSIFYING or tree.is_rare(head))) or tree.is_rare(word)
    return "may name a kind" if classifies and "-" not in spelling else None


def _identifies(tree: Tree, noun: int) -> bool:
    """As in "he is the man who", or "they are looking for the man who"."""
    copular = tree.subjects[noun] >= 0 or tree.relations[noun] == "xcomp" or tree.lemmas[noun] in _ANYBODY
    return copular and any(tree.spellings[k] in ("the", "one") for k in tree.dependents(noun, "det", "nummod"))


def why_postmodifier(tree: Tree, word: int, head: int) -> str | None:
    marker, relation = tree.markers[word], tree.relations[word]
    if tree.set_off(word) or clauses.is_comment(tree, word):
        if relation.startswith("acl") and clauses.passes_judgement(tree, word):
            return "the claim's frame"
        return "exception" if marker in ("except", "excluding", "apart", "unless") else None
    if marker in cues.LIMITING or tree.near[word] & (cues.NEGATION | cues.CONDITION):
        return "limits it"
    if relation == "nmod:unmarked":
        dated = tree.lemmas[word] in cues.TIMES and tree.spellings[tree.first[word]] not in ("a", "an", "each", "every")
        return None if dated or tree.tags[word] == "PRON" else "the amount"
    bare = head - tree.first[head] <= 2 and not tree.dependents(head, "amod", "compound")
    vague = (tree.lemmas[head] in _ANYBODY and tree.relations[head] != "nsubj") or tree.subjects[head] >= 0
    vague |= tree.relations[head] in ("appos", "obj", "obl") and tree.first[word] == head + 1
    if relation.startswith("acl") and bare and vague:
        return "says which one"  # looking for a man who; it is a nation that
    if relation == "acl" and marker in ("that", "whether"):
        return "completes the noun"
    if relation == "acl:relcl" and (tree.words[tree.first[head]].detail[0] == "W" or _identifies(tree, head)):
        return "completes the noun"
    if tree.tags[head] not in ("NOUN", "PROPN"):
        return "completes the noun"
    if any(head < other < word for other in tree.children[head]):
        return None
    hollow = tree.lemmas[head] in cues.HOLLOW and marker not in _SETTING
    if hollow or tree.expects(head, word) or tree.cues[head] & cues.FRAMING:
        return "completes the noun"
    if marker == "of" and (tree.tags[head] == "PROPN" or tree.counts(word)):
        return "one name" if tree.tags[head] == "PROPN" else "the amount"
    if relation == "acl" and (tree.markers[head] in _CLAUSAL or tree.lemmas[tree.heads[head]] in _PERCEIVING):
        return "completes the verb"
    if marker in ("of", "from") and tree.relations[head] == "obj" and tree.cues[tree.heads[head]] & cues.FRAMING:
        return "completes the verb"  # accused him of fraud
    if marker == "of" and 4 * tree.habits[head].leans > tree.habits[head].closes:
        return "completes the noun"
    if tree.lemmas[head] in cues.TIMES and marker in ("after", "before", "from", "of") and tree.first[head] < head:
        return "the amount"
    if tree.markers[head] == "with" and tree.dependents(head, "nmod:poss"):
        return "completes the noun"
    general = tree.relations[head] == "nsubj" and tree.words[head].detail == "NNS"
    if general and not tree.dependents(head, "det", "nummod", "nmod:poss") and tree.tags[word] != "PROPN":
        return "says which ones"
    return None
