"""Cuts a talk where it sounds as if a section begins and the vocabulary changes, by dynamic programming."""

import math

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, compiled
from tsuzume.lectures.features import CONTENT_IDF
from tsuzume.lectures.talks import Talk
from tsuzume.lectures.terms import Terms

# The usual section's words are this many times the square root of the talk's, within the limits.
USUAL_SECTION = 10.0
SHORTEST_USUAL_SECTION, LONGEST_USUAL_SECTION = 60, 1100
LONGEST_SECTION = 4  # times the usual
# What each kind of evidence counts for, beside the log odds that a sentence opens a section.
VOCABULARY, PAUSE, PARAGRAPH, EVENNESS = 0.3, 1.0, 3.0, 0.5
DRIFT = 0.003  # for each word of the usual section: what any cut gains, since words come in bursts


def section_starts(talk: Talk, terms: Terms, openings: Floats) -> list[int]:
    """The first sentence of each section. `openings` are the log odds that each sentence is one."""
    total = len(terms.rows)
    usual = min(max(USUAL_SECTION * math.sqrt(total), SHORTEST_USUAL_SECTION), LONGEST_USUAL_SECTION)
    # A meeting falls silent for many reasons, and the learned odds know it. A lone speaker's pause says more.
    unbroken = float((np.diff(talk.speakers, prepend=0) == 0).mean()) ** 4
    worth = openings + PARAGRAPH * talk.paragraphs + PAUSE * unbroken * np.log(np.clip(talk.pauses, 1, 20))
    # Only the differences carry over to a new kind of talk, so the odds are scaled to give the usual count.
    # The very likeliest are levelled for this, or one unmistakable opening would drown the rest.
    expected = (total + 1) / usual
    levelled = np.minimum(worth[1:], np.sort(worth[1:])[-math.ceil(expected) :].min(initial=np.inf))
    worth -= np.logaddexp.reduce(levelled, initial=-20.0) - math.log(expected)
    worth -= DRIFT * usual
    content = terms.idf[terms.lemmas] > CONTENT_IDF
    lemmas = terms.lemmas[content]
    # Only a sentence that is likelier than both its neighbours is tried.
    padded = np.pad(worth, 1, constant_values=-np.inf)
    peaks = (worth >= padded[:-2]) & (worth >= padded[2:])
    peaks[0] = True
    tried = np.flatnonzero(peaks)
    previous = _best_cuts(
        lemmas,
        usual * np.bincount(lemmas, minlength=1) / max(len(lemmas), 1),
        np.append(np.searchsorted(terms.rows[content], tried), len(lemmas)),
        np.append(terms.offsets[tried], total),
        worth[tried],
        usual,
    )
    starts = [int(previous[-1])]
    while starts[-1]:
        starts.append(int(previous[starts[-1]]))
    return [int(tried[cut]) for cut in reversed(starts)]


@compiled
def _best_cuts(
    lemmas: Ints,
    prior: Floats,
    lemmas_before: Ints,
    words_before: Ints,
    worth: Floats,
    usual: float,
) -> Ints:
    """For each cut, the one before it in the best division of the talk up to there.

    A section's words are drawn from the whole talk's, in `prior`, and from those that it has used so far.
    """
    cuts = len(worth)
    best = np.full(cuts + 1, -np.inf)
    best[0] = 0.0
    previous = np.zeros(cuts + 1, np.int64)
    counts = np.zeros(len(prior))
    for first in range(cuts):
        likelihood = 0.0
        reached = lemmas_before[first]
        for last in range(first + 1, cuts + 1):
            size = words_before[last] - words_before[first]
            if last > first + 1 and size > LONGEST_SECTION * usual:
                break
            for place in range(reached, lemmas_before[last]):
                lemma = lemmas[place]
                likelihood += math.log((counts[lemma] + prior[lemma]) / (place - lemmas_before[first] + usual))
                counts[lemma] += 1
            reached = lemmas_before[last]
            score = best[first] + worth[first] + VOCABULARY * likelihood - EVENNESS * math.log((size + 1) / usual) ** 2
            if score > best[last]:
                best[last], previous[last] = score, first
        for place in range(lemmas_before[first], reached):
            counts[lemmas[place]] = 0
    return previous
