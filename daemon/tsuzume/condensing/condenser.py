"""From text to its candidate captions: tokenise, drop disfluencies, parse, score and search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from tsuzume.condensing.candidates import Candidates, Sentence
from tsuzume.condensing.joins import concatenation_scores, faithful_joins
from tsuzume.condensing.scoring import Scorer, Terms, confidence_scores, instances, read_formulas
from tsuzume.condensing.search import BestPaths
from tsuzume.condensing.sentences import fluent_sentences
from tsuzume.condensing.significance import Significance
from tsuzume.condensing.trigrams import Trigrams
from tsuzume.errors import InputError
from tsuzume.languages.analysis import Analysis
from tsuzume.languages.network import Network
from tsuzume.languages.pack import Language, Word, load_language

FormulaName = Literal["learned", "paper"]


class Condenser:
    """Holds one language's models. It keeps nothing between calls, and may be used from several threads."""

    def __init__(
        self, language: Language, formula: FormulaName = "learned", language_model: Path | None = None
    ) -> None:
        self.language = language
        self.trigrams = Trigrams(language_model or language.model("trigrams.arpa.xz"))
        self.significance = Significance(language, language.model("significance.npz"))
        self._formula = formula

    @cached_property
    def scorer(self) -> Scorer:
        model = self.language.model
        formulas = read_formulas(model("formulas.npz"))
        if self._formula not in formulas:
            raise InputError(f"unknown formula {self._formula!r}: choose from {', '.join(formulas)}")
        if self._formula == "paper":
            return Scorer(formulas["paper"])
        return Scorer(formulas["learned"], Network.load(model("keep.npz")), Network.load(model("join.npz")))

    def prepare(
        self,
        text: str,
        words: list[Word] | None = None,
        confidences: Sequence[float | None] | None = None,
        protected: Sequence[tuple[int, int]] = (),
        seen: set[str] | None = None,
    ) -> Candidates:
        """Search a text once for all budgets.

        `words` are `language.words(text)`, if the caller has them, and `confidences` has one for each. Words that
        overlap a `protected` span of the text always stay. `seen` holds the nouns of earlier sentences.
        """
        words = self.language.words(text) if words is None else words
        confidences = confidences or [None] * len(words)
        seen = set() if seen is None else seen
        pinned = {
            k for start, end in protected for k, word in enumerate(words) if word.start < end and start < word.end
        }
        disfluencies = {
            k: kind for k, kind in self.disfluencies(words).items() if k not in pinned or kind != "hesitation"
        }
        sentences = []
        for fluent in fluent_sentences(self.language, words, disfluencies):
            spoken = [words[position] for position in fluent]
            analysis = self.analyse(spoken)
            if pinned:
                analysis.rules.essential |= {k: "glossary term" for k, at in enumerate(fluent) if at in pinned}
            terms = self.terms(spoken, analysis, [confidences[position] for position in fluent], seen)
            sentences.append(Sentence(fluent, analysis.rules, terms, self.scorer, self.search(terms)))
        return Candidates(self.language, text, words, confidences, disfluencies, sentences)

    def disfluencies(self, words: Sequence[Word]) -> dict[int, str]:
        return self.language.disfluencies(words)

    def analyse(self, words: Sequence[Word]) -> Analysis:
        return self.language.analyse(words)

    def terms(
        self, words: Sequence[Word], analysis: Analysis, confidences: Sequence[float | None], seen: set[str]
    ) -> Terms:
        joins = faithful_joins(len(words), analysis.rules)
        return Terms(
            joins,
            self.trigrams.lattice([self.language.spelling(word) for word in words], joins),
            np.array([0, *(word.length for word in words), 0]),
            np.array([0.0, *self.significance.scores(words, seen), 0.0]),
            np.array([0.0, *confidence_scores(confidences), 0.0]),
            concatenation_scores(joins, analysis.phrases, analysis.heads),
            np.zeros(len(joins)) if analysis.joins is None else analysis.joins[joins[:, 0], joins[:, 1]],
            analysis.rows,
            *instances(joins, analysis.parents),
        )

    def search(self, terms: Terms) -> BestPaths:
        scores = terms.arc_scores(self.scorer.formula, *terms.learned(self.scorer))
        paths = BestPaths(terms.lattice, scores, terms.lengths[terms.arc_rows], int(terms.lengths.sum()))
        self.scorer.formula.rule_out_strained(paths.scores)
        return paths


@dataclass(frozen=True)
class Models:
    """Which models to condense with."""

    formula: FormulaName = "learned"
    folder: Path | None = None  # what `tsuzume train` wrote; anything it lacks comes from the bundled models
    language_model: Path | None = None  # an ARPA or KenLM file


def load_condenser(lang: str, models: Models | None = None) -> Condenser:
    """The shared condenser for a language, with its models read and its compiled code warm."""
    return _load_condenser(lang, models or Models())


@cache
def _load_condenser(lang: str, models: Models) -> Condenser:
    condenser = Condenser(load_language(lang, models.folder), models.formula, models.language_model)
    sample = condenser.prepare(condenser.language.sample)
    sample.within(sample.fluent_length - 1)
    return condenser
