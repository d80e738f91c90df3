"""Which clauses can stand without the clause above them, and which cannot be left out of it."""

from tsuzume.languages.en import cues
from tsuzume.languages.en.tree import AUXILIARIES, Tree
from tsuzume.languages.word_lists import word_set

_POINTING_BACK = word_set("it that this they he she these those which such both neither")
_CONFIRMING = word_set("true confirm verify prove case happen evidence proof so correct right sure certain believe")
_ASIDE_VERBS = word_set("put say honest fair clear sum recap answer quote borrow frank precise exact mention")
_WHEN = word_set("when once while after before where wherever long soon case condition")
_UNTRULY = word_set("wrongly falsely mistakenly incorrectly erroneously initially originally earlier once")
_OUTLOOKS = word_set("will would should must ought need")
_CIRCUMSTANCES = word_set(
    "dose dosage level temperature pressure speed altitude depth quantity amount concentration moderation excess"
)
_OPINION_MODALS = word_set("should ought could would might may")


def is_courtesy(tree: Tree, clause: int) -> bool:
    """As in "if you like": it is addressed to the audience, and what follows holds either way."""
    head = tree.heads[clause]
    if head == tree.count or tree.is_command(head) or tree.subject_lemma(clause) not in cues.SPEAKERS:
        return False
    at_stake = tree.subject_lemma(head) == "you" and tree.lemmas[head] not in cues.REPORTING
    at_stake |= any(tree.lemmas[k] == "will" for k in tree.dependents(head, "aux")) and not tree.cues[head] & cues.META
    return tree.lemmas[clause] in cues.COURTESIES and not at_stake and not tree.near[clause] & cues.NEGATION


def is_comment(tree: Tree, clause: int) -> bool:
    """As in "as you can see", "to put it plainly" and "which is good news"."""
    relation, marker = tree.relations[clause], tree.markers[clause]
    if tree.spellings[tree.first[clause]] in ("which", "that's") and not tree.punctuated:
        return relation != "acl:relcl" or tree.spellings[tree.first[clause]] == "which"
    if relation.endswith("relcl"):
        return tree.spellings[tree.first[clause]] == "which" and tree.set_off(clause)
    if relation not in ("advcl", "parataxis") or tree.near[clause] & cues.CONDITION:
        return relation == "advcl" and is_courtesy(tree, clause)
    if marker == "to":
        return tree.lemmas[clause] in _ASIDE_VERBS
    speaker = tree.subject_lemma(clause) in cues.SPEAKERS and bool(tree.cues[clause] & cues.META)
    return marker in ("so", "as", "though", "although") or (speaker and not marker)


def is_condition(tree: Tree, clause: int) -> bool:
    if tree.near[clause] & cues.CONDITION:
        return not is_courtesy(tree, clause)
    if tree.relations[clause] == "obl":
        for_some = tree.markers[clause] == "for" and tree.cues[clause] & cues.UNIVERSAL and tree.last[clause] > clause
        framed = tree.lemmas[clause] in cues.CONDITIONAL_NOUNS and tree.markers[clause] in (
            "in",
            "on",
            "upon",
            "by",
            "to",
            "with",
            "under",
        )
        framed |= tree.lemmas[clause] in _CIRCUMSTANCES and tree.markers[clause] in ("at", "in", "under")
        return (for_some and clause > tree.heads[clause]) or framed
    if tree.relations[clause] not in ("advcl", "parataxis", "ccomp", "csubj"):
        return False
    opening = tree.first[clause]
    if tree.spellings[opening] in ("had", "should", "were") and tree.subjects[clause] > opening:
        return True
    marks = {tree.spellings[k] for k in range(opening, min(opening + 3, clause))}
    past = any(tree.words[k].detail == "VBD" for k in (clause, *tree.dependents(clause, "aux", "aux:pass", "cop")))
    stated = tree.finite[clause] or tree.words[clause].detail == "VBN"  # when accompanied
    timeless = stated and not past and not is_courtesy(tree, clause)
    if not tree.markers[clause] or marks.isdisjoint(_WHEN):
        return False
    chats = tree.cues[clause] & cues.META and tree.subject_lemma(clause) in cues.SPEAKERS
    return "only" in marks or "long" in marks or (timeless and not chats)


def is_credit(tree: Tree, source: int) -> bool:
    """A news outlet, an authority or the speaker, as against a party to the story."""
    if tree.below[source] & (cues.FRAMING | cues.MODIFIER):
        return False
    ours = tree.spellings[source - 1] == "our"
    return ours or tree.lemmas[source] in cues.SPEAKERS or tree.lemmas[source] in cues.CREDITS


def reports_neutrally(tree: Tree, verb: int) -> bool:
    """Whether what the verb reports may be stated without it."""
    subject = tree.subjects[verb]
    if tree.lemmas[verb] not in cues.REPORTING or tree.near[verb] & cues.FRAMING:
        return False
    if subject < 0:
        head = tree.heads[verb]
        return tree.relations[verb] != "xcomp" or (tree.subject_lemma(head) or tree.lemmas[head]) in cues.SPEAKERS
    if tree.lemmas[verb] == "be":
        leads_in = tree.lemmas[subject] in cues.LEAD_INS or tree.lemmas[tree.first[subject]] == "what"
        return leads_in and not tree.below[subject] & cues.FRAMING
    if tree.lemmas[subject] in cues.SPEAKERS:
        # "You said" and "I was told" are somebody's word.
        return tree.lemmas[verb] not in ("say", "tell") or not (
            tree.words[verb].detail == "VBD" or tree.dependents(verb, "aux:pass")
        )
    doubted = any(tree.spellings[k] in _UNTRULY for k in tree.dependents(verb, "advmod"))
    # A promise or an opinion is only as good as whoever gives it.
    return is_credit(tree, subject) and not doubted and _OUTLOOKS.isdisjoint(tree.lemmas)


def _voices_opinion(tree: Tree, verb: int, clause: int) -> bool:
    """As in "I think we should go", where the clause is plainly an opinion without its frame."""
    if tree.lemmas[verb] != "think" or tree.subject_lemma(verb) != "i" or tree.near[verb] & cues.NEGATION:
        return False
    return any(tree.spellings[k] in _OPINION_MODALS for k in tree.dependents(clause, "aux"))


def _points_back(tree: Tree, clause: int, head: int) -> bool:
    subject = tree.subject_lemma(clause)
    if subject not in _POINTING_BACK or tree.relations[tree.subjects[clause]] == "expl" or clause < head:
        return False
    return tree.subject_lemma(head) not in (subject, "i", "we", "you") and not tree.cues[head] & cues.META


def is_unmarked(tree: Tree, clause: int) -> bool:
    """A clause said to stand beside another with no comma or conjunction, in punctuated text, is a faulty parse."""
    return tree.punctuated and not tree.set_off(clause) and tree.tags[tree.first[clause]] != "CCONJ"


def _stands_alone(tree: Tree, clause: int, head: int) -> bool:
    relation, marker = tree.relations[clause], tree.markers[clause]
    inverted = tree.relations[tree.first[clause]] in AUXILIARIES or tree.first[clause] == clause < tree.subjects[clause]
    whole = tree.is_clause(clause) and not inverted
    if relation == "ccomp":
        opening = tree.words[tree.first[clause]]
        plain = whole and marker in ("", "that") and opening.detail[0] != "W"
        return plain and (reports_neutrally(tree, head) or _voices_opinion(tree, head, clause))
    if relation == "advcl":
        return whole and marker in ("because", "so") and clause > head and not tree.near[head] & cues.FRAMING
    if relation not in ("conj", "parataxis") or is_unmarked(tree, clause) or is_condition(tree, head):
        return False
    bare_noun = tree.tags[head] in ("NOUN", "PROPN") and not tree.finite[head] and not tree.markers[head]
    if bare_noun and head < clause and not tree.cues[head] & cues.META and tree.spellings[tree.first[head]] == "the":
        return False  # more likely the clause's true subject than a lead-in
    if marker or tree.words[tree.first[clause]].detail[0] == "W":
        return not tree.finite[head] and tree.words[-1].after[:1] == "?"
    if not (whole or (tree.is_command(clause) and (relation == "parataxis" or tree.set_off(clause)))):
        return False
    if tree.lemmas[tree.first[clause]] in ("or", "nor") or _points_back(tree, clause, head):
        return False
    if relation == "conj" and whole and tree.is_command(head) and tree.subject_lemma(clause) not in ("i", "we"):
        return False  # miss a payment and the deal is off
    if tree.lemmas[clause] in cues.SAYING and not tree.dependents(clause, "ccomp", "obj", "xcomp", "obl"):
        return False
    # Without a comma, the clause may be the second half of what was claimed or denied.
    reported = tree.lemmas[head] in cues.SAYING or (tree.dependents(head, "ccomp") and clause > head)
    return not reported or reports_neutrally(tree, head) or tree.subject_lemma(clause) in cues.SPEAKERS


def free_clauses(tree: Tree) -> list[bool]:
    """For each word, whether it heads a statement that is asserted in its own right."""
    free = [False] * tree.count
    open_below = free.copy()  # whether the word's own clauses can be free
    for word in tree.order:
        head = tree.heads[word]
        if head == tree.count:
            free[word] = open_below[word] = True
        elif open_below[head]:
            free[word] = _stands_alone(tree, word, head)
            unframed = not tree.near[head] & cues.FRAMING
            lead_in = tree.relations[word] == "xcomp" and unframed and reports_neutrally(tree, word)
            loose = not tree.finite[head] and tree.relations[word] in ("obl", "nmod", "appos", "advcl")
            open_below[word] = free[word] or lead_in or (loose and not tree.below[head] & cues.FRAMING)
    return free


def passes_judgement(tree: Tree, clause: int) -> bool:
    """Whether a clause says how far to believe its neighbour: "but police deny it", "or so the rumour goes"."""
    own = [clause, *(k for k in tree.children[clause] if tree.relations[k] not in ("conj", "parataxis"))]
    found = 0
    for word in own:
        found |= tree.cues[word] if word == clause else tree.below[word]
    speaker = tree.subject_lemma(clause) in cues.SPEAKERS
    if found & cues.DENIAL or (found & cues.CLAIM and not (speaker and tree.lemmas[clause] == "imagine")):
        return True
    if found & cues.NEGATION and any(tree.lemmas[word] in _CONFIRMING for word in own):
        return True
    if tree.spellings[tree.first[clause]] == "as":
        return False  # "as she explained" vouches for it
    if tree.relations[clause] == "conj" and tree.spellings[tree.first[clause] + 1] != "so":
        return False
    bare = not tree.dependents(clause, "ccomp", "xcomp") and all(
        tree.tags[k] == "PRON" or tree.lemmas[clause] == "tell" for k in tree.dependents(clause, "obj")
    )
    saying = tree.lemmas[clause] in cues.SAYING and tree.subjects[clause] >= 0 and bare
    return saying and not reports_neutrally(tree, clause) and not (speaker and tree.lemmas[clause] == "say")
