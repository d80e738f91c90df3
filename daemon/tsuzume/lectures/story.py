"""The story so far: a few lines for someone who has come late."""

import numpy as np

from tsuzume.condensing import articles
from tsuzume.condensing.condenser import Condenser
from tsuzume.lectures.indexer import Indexer
from tsuzume.lectures.talks import Talk

READING_SECONDS = 45
LONGEST_SHARE = 0.5
# The summariser is given the best sentence of each of so many stretches, so that the story covers the whole talk.
STRETCHES = 16


def story_so_far(indexer: Indexer, condenser: Condenser, talk: Talk) -> list[str]:
    if not len(talk):
        return []
    language = condenser.language
    scores = indexer.scores(indexer.read(talk))
    stretches = np.array_split(np.arange(len(talk)), min(STRETCHES, len(talk)))
    texts = [talk.sentences[rows[scores[rows].argmax()]].text for rows in stretches]
    length = max(1, sum(map(language.length, texts)))
    ratio = min(LONGEST_SHARE, READING_SECONDS * language.breaks.speaking_rate / length)
    return [sentence.text for sentence in articles.summarize(condenser, texts, ratio).sentences if sentence.text]
