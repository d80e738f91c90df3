"""One budget across many sentences: some are shortened, and the rest left out."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from tsuzume.condensing.candidates import Candidates, budget_for, share_in_blocks
from tsuzume.condensing.condenser import Condenser
from tsuzume.condensing.results import Summary
from tsuzume.condensing.significance import NOUNS
from tsuzume.languages.arrays import Floats

# What a unit of length is worth in any sentence, in one on the article's topic, and in its first sentence.
LEAST_WORTH = 0.5
TOPIC_WORTH = 1.0
LEAD_WORTH = 2.0
# The cost of each nat by which a shortening falls below its sentence's likeliest caption.
TRIM_COST = 2.0


def summarize(condenser: Condenser, sentences: Iterable[str], ratio: float) -> Summary:
    seen: set[str] = set()
    texts = [condenser.prepare(sentence, seen=seen) for sentence in sentences]
    budget = budget_for(sum(text.verbatim_length for text in texts), ratio)
    options = length_scores(condenser, texts)
    if budget >= sum(text.fluent_length for text in texts):
        lengths = [len(scores) - 1 for scores in options]
    else:
        lengths = share_in_blocks(options, budget)
    if options and not any(lengths):
        # An abstract of nothing helps nobody: run over with the sentence that is worth most for its length.
        shortest = [int((scores[1:] > -np.inf).argmax()) + 1 if len(scores) > 1 else 0 for scores in options]
        best = max(range(len(options)), key=lambda k: options[k][shortest[k]] / max(shortest[k], 1))
        lengths[best] = shortest[best]
    remaining = iter(lengths)
    captions = [
        text.caption(
            [word for sentence in text.sentences if (length := next(remaining)) for word in sentence.kept(length)],
            text.verbatim_length,
        )
        for text in texts
    ]
    text = condenser.language.join(caption.text for caption in captions)
    return Summary(text, captions, sum(lengths), sum(lengths) > budget)


def length_scores(condenser: Condenser, texts: Sequence[Candidates]) -> list[Floats]:
    """Each sentence's worth to the article at each length; leaving it out is worth 0."""
    sentences = [sentence for text in texts for sentence in text.sentences]
    nouns = [
        {
            word.lemma: condenser.significance.information(word)
            for k in sentence.fluent
            if (word := text.words[k]).tag in NOUNS
        }
        for text in texts
        for sentence in text.sentences
    ]
    spread = Counter(lemma for own in nouns for lemma in own)
    topical = [
        sum(information * math.log(spread[lemma]) for lemma, information in own.items()) / (len(sentence.fluent) + 10)
        for sentence, own in zip(sentences, nouns, strict=True)
    ]
    most, has_topic = max(topical, default=0) or 1.0, any(topical)
    options = []
    for place, sentence in enumerate(sentences):
        scores = sentence.paths.scores
        if sentence.scorer.keep is None:  # the paper's formula already weighs one sentence against another
            options.append(np.concatenate(([0.0], scores[1:])))
            continue
        # An abstract does without a caption's reward for filling its budget.
        terse = scores - sentence.scorer.formula.length * np.arange(len(scores))
        worth = LEAST_WORTH + TOPIC_WORTH * topical[place] / most + LEAD_WORTH / (place + 1)
        if place and not topical[place] and has_topic:
            worth = 0.0  # it shares no noun with the rest, so it is not even used to fill the budget
        options.append(worth * np.arange(len(scores)) + TRIM_COST * (terse - terse.max()))
        options[-1][0] = 0.0
    return options
