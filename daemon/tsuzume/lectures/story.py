"""The story so far: a few lines for someone who has come late."""

from itertools import compress

from tsuzume.condensing import articles
from tsuzume.condensing.condenser import Condenser
from tsuzume.lectures.indexer import Indexer, best
from tsuzume.lectures.talks import Talk

READING_SECONDS = 45
LONGEST_SHARE = 0.5
# The summariser chooses among this many key sentences, so that a long talk takes hardly longer than a short one.
CANDIDATES = 30


def story_so_far(indexer: Indexer, condenser: Condenser, talk: Talk) -> list[str]:
    if not len(talk):
        return []
    language = condenser.language
    chosen = best(indexer.scores(indexer.read(talk)), CANDIDATES)
    texts = [sentence.text for sentence in compress(talk.sentences, chosen)]
    length = max(1, sum(map(language.length, texts)))
    ratio = min(LONGEST_SHARE, READING_SECONDS * language.breaks.speaking_rate / length)
    return [sentence.text for sentence in articles.summarize(condenser, texts, ratio).sentences if sentence.text]
