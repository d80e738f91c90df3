"""Scores a labelled talk as if its sentences had not been given, so that our own segmentation is measured too."""

import numpy as np

from tsuzume.evaluation.labelled_talks import unpunctuated
from tsuzume.languages.arrays import Floats, Ints
from tsuzume.languages.pack import Language
from tsuzume.lectures.assembly import assemble
from tsuzume.lectures.talks import Talk
from tsuzume.messages import Utterance

SHORTEST_PAUSE = 0.5  # seconds; a recogniser runs on through less
LONGEST_UTTERANCE = 2000  # characters


def resegmented(language: Language, talk: Talk) -> Talk:
    """The talk without its punctuation, capitals or any sentence boundary that shows as no pause, cut anew."""
    utterances: list[Utterance] = []
    latest: dict[str | None, Utterance] = {}
    for sentence in talk.sentences:
        text, last = unpunctuated(sentence.text), latest.get(sentence.speaker)
        if last is None or len(last.text) > LONGEST_UTTERANCE:
            runs_on = False
        elif sentence.start is None or last.end is None:
            runs_on = last is utterances[-1]
        else:
            runs_on = sentence.start - last.end < SHORTEST_PAUSE
        if last and runs_on:
            last.text, last.end = language.join([last.text, text]), sentence.end
        else:
            utterances.append(Utterance(text, start=sentence.start, end=sentence.end, speaker=sentence.speaker))
            latest[sentence.speaker] = utterances[-1]
    return assemble(language, utterances)


def aligned_scores(given: Talk, found: Talk, scores: Floats) -> Floats:
    """Each given sentence's score: the mean, over its letters, of the found sentence that holds each."""
    result = np.zeros(len(given))
    for speaker in {sentence.speaker for sentence in given.sentences}:
        (own, sizes), (theirs, found_sizes) = _letters(given, speaker), _letters(found, speaker)
        by_letter = np.repeat(scores[theirs], found_sizes)
        result[own] = np.bincount(np.repeat(np.arange(len(own)), sizes), by_letter, len(own)) / np.maximum(sizes, 1)
    return result


def _letters(talk: Talk, speaker: str | None) -> tuple[Ints, Ints]:
    """A speaker's sentences, and how many letters each has."""
    rows = [row for row, sentence in enumerate(talk.sentences) if sentence.speaker == speaker]
    sizes = [sum(map(str.isalnum, talk.sentences[row].text.lower())) for row in rows]
    return np.array(rows, np.int64), np.array(sizes, np.int64)
