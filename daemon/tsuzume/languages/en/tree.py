"""The likeliest dependency tree of an English sentence, with what the rules ask of it worked out once."""

from collections.abc import Sequence

import numpy as np

from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.en import cues
from tsuzume.languages.en.lexicon import COLUMNS, Lexicon
from tsuzume.languages.en.syntax import RELATIONS
from tsuzume.languages.en.tagging import COMMA, FINITE, PAUSE
from tsuzume.languages.en.tokens import spell
from tsuzume.languages.pack import Word

Need = tuple[int, int, str]  # if this word stays, so must that one, because

SUBJECTS = frozenset({"nsubj", "csubj", "expl"})
AUXILIARIES = frozenset({"aux", "aux:pass", "cop"})
NOMINALS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_NEAR = AUXILIARIES | {"advmod", "mark", "det", "case", "cc"}
_IS_ARGUMENT = np.isin(RELATIONS, [*SUBJECTS, *AUXILIARIES, "obj", "ccomp", "xcomp", "case", "fixed", "flat"]) * 1.0
_COMMON = COLUMNS.index("common")
_GRADING = frozenset({"more", "less", "most", "least", "almost", "nearly", "virtually"})
_LOOSE = frozenset({"ccomp", "advcl", "acl:relcl", "acl", "appos", "xcomp", "conj"})


class Tree:
    """Lists are indexed by word. The root's head is the number of words.

    The lists of texts and cues end in a blank, which stands both after the last word and, at -1, before the first.
    """

    def __init__(
        self, words: Sequence[Word], lexicon: Lexicon, rows: Ints, posteriors: Floats, heads: Ints, labels: Floats
    ) -> None:
        self.words, self.lexicon, self.rows, self.posteriors = words, lexicon, rows, posteriors
        self.count = count = len(words)
        self.spellings = [spell(word.text) for word in words]
        self.lemmas = [word.lemma for word in words]
        self.tags = [word.tag for word in words]
        self.cues = [*map(cues.cues_of, self.spellings, self.lemmas)]
        self.numbers = [k for k, spelling in enumerate(self.spellings) if cues.is_number(spelling)]
        self.habits = [*map(lexicon.habits, self.spellings)]
        self.punctuated = bool(rows[1, PAUSE] or rows[count, PAUSE])
        self.paused: list[bool] = (rows[1:-1, PAUSE] >= COMMA).tolist()  # whether punctuation follows
        self.heads: list[int] = heads.tolist()
        self.relations = [RELATIONS[number] for number in labels.argmax(axis=1).tolist()]
        self.argument_chances = labels @ _IS_ARGUMENT
        for texts in (self.spellings, self.lemmas, self.tags, self.relations):
            texts.append("")
        self.cues.append(0)
        self.children: list[list[int]] = [[] for _ in range(count + 1)]
        self.order = self._top_down()

        self.first, self.last = list(range(count)), list(range(count))  # of the word's subtree
        self.below = self.cues.copy()  # the cues anywhere in its subtree
        self.finite = [word.detail in FINITE for word in words]
        self.subjects = [k if "+S" in word.detail else -1 for k, word in enumerate(words)]
        self.near = self.cues.copy()  # its cues with those of its auxiliaries, adverbs, determiner and markers
        self.markers = [""] * (count + 1)  # its preposition or subordinating conjunction
        for root in self.children[count]:
            self.relations[root] = "root"
        for word in reversed(self.order):
            if (head := self.heads[word]) < count:
                self._inform_head(word, head)
        for word in self.order:
            if self._is_aside(word):
                self.relations[word] = "parataxis"

    def _top_down(self) -> list[int]:
        """Fill in `children`, and list each word after its head. A cycle, left by tied trees, is cut at the root."""
        for word, head in enumerate(self.heads):
            self.children[head].append(word)
        order = self.children[-1].copy()
        for word in order:
            order += self.children[word]
        if len(order) == self.count:
            return order
        self.heads[min(set(range(self.count)).difference(order))] = self.count
        self.children = [[] for _ in self.children]
        return self._top_down()

    def _inform_head(self, word: int, head: int) -> None:
        relation = self.relations[word]
        if self.first[word] < self.first[head]:
            self.first[head] = self.first[word]
        if self.last[word] > self.last[head]:
            self.last[head] = self.last[word]
        self.below[head] |= self.below[word]
        if relation in _NEAR:
            self.near[head] |= self.below[word]
        if relation in SUBJECTS:
            self.subjects[head] = word
            # A participle with a subject of its own is a past tense that the tagger has missed.
            self.finite[head] |= self.words[word].detail.endswith("+V") or (
                self.words[head].detail in ("VBN", "VB") and self.spellings[head + 1] != "by"
            )
        elif relation in AUXILIARIES:
            self.finite[head] |= self.finite[word]
        elif relation in ("case", "mark") or (relation == "advmod" and self.words[word].detail == "WRB"):
            self.markers[head] = self.spellings[word]

    def _is_aside(self, word: int) -> bool:
        """A whole clause behind a comma, with nothing to subordinate it, stands beside its head whatever its label."""
        head = self.heads[word]
        if head == self.count or self.relations[word] not in _LOOSE or not self.is_clause(word) or self.markers[word]:
            return False
        opening = self.words[self.first[word]]
        if opening.detail[0] == "W" or (opening.lemma == "that" and self.relations[word] == "acl:relcl"):
            return False
        return self.set_off(word) and opening.tag != "CCONJ" and self.lemmas[head] not in cues.SAYING

    def is_clause(self, word: int) -> bool:
        return self.finite[word] and self.subjects[word] >= 0

    def is_command(self, word: int) -> bool:
        if self.subjects[word] >= 0 or self.markers[word]:
            return False
        return self.words[word].detail == "VB" and all(self.lemmas[k] == "do" for k in self.dependents(word, "aux"))

    def is_past(self, verb: int) -> bool:
        return verb < self.count and any(
            self.words[k].detail in ("VBD", "VBN") for k in (verb, *self.dependents(verb, *AUXILIARIES))
        )

    def set_off(self, word: int) -> bool:
        """Whether punctuation parts the word's subtree from its head."""
        return self.paused[self.last[word] if word < self.heads[word] else self.first[word] - 1]

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def subject_lemma(self, word: int) -> str:
        return self.lemmas[self.subjects[word]] if self.subjects[word] >= 0 else ""

    def qualification(self, word: int) -> str | None:
        """How a modifier changes the meaning of its head, if it does. "Slightly older" does not, but "former" does."""
        found = self.below[word] if word > self.heads[word] else self.cues[word] | (self.below[word] & cues.FRAMING)
        found |= cues.MODIFIER * (self.spellings[self.first[word]] in _GRADING)
        return next((reason for cue, reason in cues.QUALIFIERS.items() if found & cue), None) if found else None

    def is_rare(self, word: int) -> bool:
        """A rare modifier may be one like "former" or "allegedly" that no list has."""
        return bool(self.rows[word + 1, _COMMON] <= 1)

    def counts(self, word: int) -> bool:
        return any(self.first[word] <= number <= word for number in self.numbers)

    def expects(self, head: int, word: int) -> bool:
        """Whether the head is followed by this phrase's preposition more often than it ends a clause."""
        closes, leans, preposition = self.habits[head]
        return self.markers[word] == preposition and leans > closes
