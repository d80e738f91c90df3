"""Cross-validation by story, and the paper's comparison of which terms help."""

from collections.abc import Callable, Iterator, Sequence

from tsuzume.condensing.articles import summarize
from tsuzume.condensing.condenser import Condenser
from tsuzume.evaluation.baselines import Unguarded, scored_by
from tsuzume.evaluation.references import Reference
from tsuzume.evaluation.word_network import Trial
from tsuzume.training.scores import Recipe, examples, train_scorer

# The paper fixes the number of words; a large reward for each one kept does the same.
FILL_THE_BUDGET = 20.0
SENTENCES_TO_FIT = 300  # a formula has only three weights


def paper_systems(
    condenser: Condenser, references: Sequence[Reference], recipe: Recipe
) -> Iterator[tuple[str, Condenser]]:
    """I_L, I_L_T, I_L_C and I_L_C_T, each with its weights fitted to the references."""
    free = Unguarded(condenser)
    sample = references[:: max(1, len(references) // SENTENCES_TO_FIT)]
    data = [example for own in examples(free, sample) for example in own]
    scorers = {suffix: train_scorer(data, recipe, learned=False, terms_used="LI" + suffix) for suffix in ("", "_T")}
    for confident, weight in (("", 0.0), ("_C", recipe.confidence)):
        for suffix, scorer in scorers.items():
            yield f"I_L{confident}{suffix}", scored_by(free, scorer, confidence=weight, length=FILL_THE_BUDGET)


def out_of_fold(
    condenser: Condenser, training: Sequence[Reference], recipe: Recipe, folds: int
) -> Callable[[Reference], Condenser]:
    """For any reference, a condenser whose scores were fitted without its story."""
    analysed = list(zip(training, examples(condenser, training), strict=True))
    fitted = [
        scored_by(
            condenser, train_scorer([e for source, own in analysed if source.fold(folds) != k for e in own], recipe)
        )
        for k in range(folds)
    ]
    return lambda reference: fitted[reference.fold(folds)]


def caption(condenser: Condenser, trial: Trial, article: bool) -> str:
    if article:
        return summarize(condenser, trial.reference.text.splitlines(), trial.ratio).text
    return condenser.prepare(trial.reference.text).at_ratio(trial.ratio).text
