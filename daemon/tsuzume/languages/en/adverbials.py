"""Why a verb or adjective cannot stay without an adverb, a prepositional phrase or an adverbial clause."""

from tsuzume.languages.en import clauses, cues
from tsuzume.languages.en.tree import Tree
from tsuzume.languages.word_lists import word_set

OFTEN_FINAL = 12  # percent of its uses; a verb or adjective that ends a clause this often needs no complement
_SETTING = cues.SETTINGS | {"by"}
_FLOW = cues.EMPHASIS - {"well", "so", "here"}
_DIRECTING = word_set("ask tell order direct urge advise allow force require instruct invite warn encourage want")
_DEADLINES = word_set("by from before after through within")
_AHEAD = word_set("tomorrow tonight morning afternoon evening night weekend")
_SCHEDULED = word_set("begin start end open close resume expire reopen")
_TIMED_VERBS = word_set("be last take spend wait come date due go")


def completes(tree: Tree, word: int, head: int) -> bool:
    """Whether this is the first thing of substance after a verb or adjective that cannot end a clause."""
    if tree.tags[head] not in ("VERB", "ADJ", "AUX", "ADV"):
        return False
    if tree.set_off(word):
        # Only an aside stands between: "the rebels claim, in a statement, to have won".
        infinitive = tree.markers[word] == "to" and tree.tags[word] == "VERB"
        return (tree.paused[head] or tree.lemmas[head] in _DIRECTING) and infinitive and not tree.cues[word] & cues.META
    phrasal = tree.lemmas[head] in cues.PHRASAL_VERBS or tree.spellings[head : head + 2] == ["do", "it"]
    for other in tree.children[head]:
        if head < other < word and tree.relations[other] != "compound:prt" and tree.spellings[other] not in _FLOW:
            if tree.lemmas[other] in cues.TIMES and tree.markers[word] not in _SETTING:
                continue  # "voted on Tuesday" still lacks what for
            return phrasal and tree.relations[other] == "obj" and tree.last[other] + 1 == tree.first[word]
    if complements := tree.dependents(head, "obj", "ccomp", "xcomp"):
        return phrasal and complements[-1] < head
    if tree.markers[word] in _SETTING and tree.lemmas[head] in cues.COMPLETE_VERBS:
        return False
    return phrasal or tree.habits[head].closes < OFTEN_FINAL or tree.expects(head, word)


def _is_discourse(tree: Tree, word: int, head: int) -> bool:
    """As in "right, let's go", "they came too" and "as well", where a qualifying word qualifies nothing."""
    spelling = tree.spellings[word]
    if word > head:
        return spelling == "too" or (spelling == "as" and tree.spellings[word + 1] == "well")
    determined = tree.tags[word - 1] == "DET" or tree.words[word - 1].detail == "PRP$"  # its first paid executive
    return spelling in ("right", "first", "next", "yet") and not determined and not tree.cues[word - 1] & cues.NEGATION


def why_adverb(tree: Tree, word: int, head: int) -> str | None:
    spelling, detail = tree.spellings[word], tree.words[word].detail
    if _is_discourse(tree, word, head):
        return None
    if reason := tree.qualification(word):
        return reason
    if spelling in ("long", "far", "soon", "apart", "aside") and tree.last[word] > word:
        return "limits it"
    if detail in ("WRB", "JJS", "RBS", "RB+V") or spelling in ("as", "such"):
        return "grammar"
    if cues.is_number(spelling) or (cues.is_number(tree.spellings[head]) and spelling not in cues.EMPHASIS):
        return "a number's sign or bound"
    if word < head:
        if tree.relations[head] == "amod" and tree.tags[head] == "VERB":
            return "one term"  # heavily used
        if spelling == "so" and word + 1 == head:
            followed = tree.spellings[head + 1] == "that" or tree.dependents(head, "advcl", "ccomp")
            return "grammar" if followed else None
        if tree.is_rare(word):
            return "may be a hedge"
        return "grammar" if tree.subjects[head] > head >= word >= head - 2 else None
    compares = detail in ("RBR", "JJR") and not tree.cues[word] & cues.META
    if (spelling in cues.DIRECTIONS or compares) and word <= head + 3 and tree.tags[head] != "NOUN":
        return "completes the verb"
    flows = spelling in _FLOW and tree.lemmas[head] not in ("mean", "take", "be")
    return "completes the verb" if completes(tree, word, head) and not flows else None


def why_adverbial_clause(tree: Tree, word: int, head: int) -> str | None:
    if clauses.is_condition(tree, word):
        return "condition"
    marker = tree.markers[word]
    follows = tree.finite[word] or tree.first[word] == head + 1  # "admitted stealing"
    if (follows and not marker and not tree.set_off(word)) or tree.tags[head] == "ADV":
        return "completes the verb"
    if marker in ("as", "though", "although", "which", "") and clauses.passes_judgement(tree, word):
        return "the claim's frame"
    if marker == "to" and tree.subject_lemma(head) == "it" and tree.tags[head] != "VERB" and not tree.set_off(word):
        return "its subject"
    if marker in cues.LIMITING and not (marker == "as" and tree.finite[word]):
        return "limits it"
    if clauses.is_comment(tree, word) and word > head + 2:
        return None
    if word > head and (marker in ("to", "of", "from", "for", "with", "on", "in", "about", "into", "at", "that", "")):
        return "completes the verb" if completes(tree, word, head) or marker in ("of", "from", "into") else None
    if word > head and tree.lemmas[head] in ("be", "come", "go") and completes(tree, word, head):
        return "completes the verb"
    return None


def _foretells(tree: Tree, verb: int) -> bool:
    if tree.relations[verb] == "xcomp":
        return bool(tree.cues[tree.heads[verb]] & cues.HEDGE)
    return any(tree.words[k].detail == "MD" for k in tree.dependents(verb, "aux"))


def _sets_terms(tree: Tree, word: int, verb: int) -> bool:
    """As in "take it with food" and "you can park after six", where the phrase is part of the order or the leave."""
    if tree.markers[word] not in ("with", "after", "before"):
        return False
    permits = tree.subject_lemma(verb) == "you" and tree.spellings[tree.subjects[verb] + 1] in ("can", "may")
    return permits or (tree.is_command(verb) and not tree.set_off(word))


def why_oblique(tree: Tree, word: int, head: int) -> str | None:
    marker, lemma = tree.markers[word], tree.lemmas[word]
    if lemma in cues.VIEWPOINTS and marker in ("in", "by", "to") and tree.dependents(word, "nmod:poss", "nmod"):
        return None if tree.spellings[tree.first[word] + 1] == "my" else "whose claim it is"
    if marker == "according" or tree.spellings[tree.first[word]] == "according":
        return None if clauses.is_credit(tree, word) else "whose claim it is"
    if (near := tree.near[word] | tree.cues[tree.first[word]]) & cues.OVERTURNING:
        return "negation" if near & cues.NEGATION else "the claim's frame"
    if near & cues.HEDGE or clauses.is_condition(tree, word) or "only" in tree.spellings[tree.first[word] : word]:
        return "condition"
    if marker in cues.LIMITING and (word > head or marker not in ("as", "like")):
        return "limits it"
    if _sets_terms(tree, word, head):
        return "condition"
    if word < head:
        if marker == "for" and near & cues.UNIVERSAL:
            return "condition"
        return "grammar" if tree.subjects[head] > head else None
    if tree.tags[head] == "ADJ" and any(tree.lemmas[k] == "will" for k in tree.dependents(head, "aux")):
        return None if tree.set_off(word) else "limits a forecast"
    verb = tree.heads[head] if tree.relations[head] == "advmod" else head
    goal = marker == "to" and tree.lemmas[verb] in ("go", "come", "get", "head") and not tree.set_off(word)
    if goal or tree.tags[word] == "ADP" or (marker in ("of", "into") and not tree.set_off(word)):
        return "completes the verb"
    timing = lemma in cues.TIMES or (tree.tags[word] == "NUM" and marker in ("in", "on", "since"))
    if timing and _foretells(tree, head) and not tree.set_off(word) and (marker in _DEADLINES or lemma in _AHEAD):
        return "limits a forecast"
    if timing and tree.lemmas[head] in _SCHEDULED and tree.words[head].detail in ("VB", "VBZ", "VBP"):
        return "completes the verb"
    if timing and not near & cues.UNIVERSAL and tree.lemmas[head] not in _TIMED_VERBS:
        return None
    if marker in ("by", "to", "from", "at", "") and tree.counts(word):
        return "the amount"
    passive = tree.words[head].detail == "VBN" and (tree.dependents(head, "aux:pass") or not tree.finite[head])
    if passive and tree.finite[head] and marker in _SETTING and tree.lemmas[head] not in cues.PHRASAL_VERBS:
        return None
    return "completes the verb" if completes(tree, word, head) else None
