"""What must stay together for an English caption to remain true and grammatical."""

from collections.abc import Iterator

from tsuzume.languages.analysis import Rules
from tsuzume.languages.en import clauses, cues, dependents, doubts, positions, scope, trims
from tsuzume.languages.en.predicates import whole_predicates
from tsuzume.languages.en.remarks import unmarked_remarks
from tsuzume.languages.en.repairs import unsettled_repairs
from tsuzume.languages.en.substance import gutting_gaps, lesser_statements, substance
from tsuzume.languages.en.tagging import starts_clause
from tsuzume.languages.en.terms import whole_terms
from tsuzume.languages.en.tree import Need, Tree


def meaning_rules(tree: Tree, free: list[bool]) -> Rules:
    rules = Rules()
    limited, weights = scope.limited(tree), substance(tree)
    rules.needs += (*doubts.doubtful_phrases(tree, free), *doubts.rival_subjects(tree), *doubts.rival_root(tree))
    rules.needs += positions.coordinations(tree)
    rules.needs += positions.attachments(tree)
    rules.needs += whole_predicates(tree)
    rules.needs += positions.governors(tree, free)
    _follow_tree(tree, free, limited, rules)
    rules.needs += lesser_statements(tree, free, weights)
    rules.needs += _between_statements(tree, free)
    rules.needs += positions.qualifiers(tree)
    rules.needs += positions.quotations(tree)
    rules.needs += scope.whole_subjects(tree, limited)
    glued = set()
    for first, last, reason in (*whole_terms(tree), *unsettled_repairs(tree.spellings[:-1], tree.paused)):
        for word in range(first, last):
            rules.needs += ((word, word + 1, reason), (word + 1, word, reason))
            glued.add(word + 1)
    rules.apart += positions.false_neighbours(tree)
    rules.apart += positions.loose_ends(tree)
    rules.bridges += [
        (start - 1, end)
        for start, end in trims.shortcuts(tree, limited)
        if start not in glued and end not in glued and (start - 1, end) not in rules.apart
    ]
    rules.bridges += [(start - 1, end) for start, end in unmarked_remarks(tree, limited, weights)]
    rules.apart += gutting_gaps(weights)
    return rules


def _follow_tree(tree: Tree, free: list[bool], limited: list[bool], rules: Rules) -> None:
    """A word needs its head, unless it is a statement by itself, and a head needs some of its dependents."""
    for word, head in enumerate(tree.heads):
        if head == tree.count:
            rules.cuts.append((word, word + 1))
            continue
        if not free[word]:
            rules.needs.append((word, _host(tree, word, head), "its head"))
        relation, above = tree.relations[word], tree.heads[head]
        links = above < word < head and (relation == "cc" or (relation == "mark" and free[head]))
        if links:
            rules.needs.append((word, above, "joins the two"))
            # A conjunction goes with either side, but seldom from between them.
            rules.cuts += ((word, head + 1), (above, word + 1))
        elif reason := dependents.why_needed(tree, word, head, limited[head]):
            trimmable = not limited[head] or relation == "mark"
            if not (trimmable and trims.is_spare(tree, word, head)):
                rules.needs.append((head, word, reason))
        if not links or tree.spellings[word] == "that" or (free[head] and _gives_way_to_stop(tree, word)):
            rules.cuts.append((word, word + 1))


def _gives_way_to_stop(tree: Tree, word: int) -> bool:
    """Whether this is an "and" between whole clauses, which the caption can write as two sentences."""
    plain = tree.paused[word - 1] or (tree.punctuated and tree.tags[word + 1] == "PRON")
    return tree.spellings[word] == "and" and plain and starts_clause(tree.words, word + 1)


def _host(tree: Tree, word: int, head: int) -> int:
    """A setting that might as well belong to the verb can outlive the noun before it."""
    above = tree.heads[head]
    if tree.markers[word] in cues.SETTINGS and tree.relations[word] == "nmod" and tree.relations[head] == "obl":
        return (
            above
            if above < head and tree.markers[head] in cues.SETTINGS and tree.posteriors[word, above] > 0.1
            else head
        )
    return head


def _between_statements(tree: Tree, free: list[bool]) -> Iterator[Need]:
    """A clause that could stand alone still lies under a condition or a verdict that its neighbour holds."""
    statements = [word for word in range(tree.count) if free[word]]
    for cue in positions.far_reaching(tree):
        yield from ((clause, cue, "condition or frame") for clause in statements)
        if statements[0] < cue and tree.spellings[cue] != "to":
            yield cue, statements[0], "what it limits"
    for clause in statements if len(statements) > 1 else ():
        judges = clauses.passes_judgement(tree, clause)
        conditions = [k for k in tree.dependents(clause, "advcl", "obl") if clauses.is_condition(tree, k)]
        for other in statements:
            if other != clause and judges and (other < clause or not tree.dependents(clause, "ccomp", "xcomp")):
                yield other, clause, "the claim's frame"
            for condition in conditions:
                # It leads both clauses, or follows an aside and belongs to the clause before that.
                aside = tree.relations[clause] == "parataxis" or tree.set_off(condition)
                if condition < clause < other or (other < clause < condition and aside):
                    yield other, condition, "condition"
