"""Runs sumy or NLTK's TextTiling for benchmarks/lectures.py, in an environment that has `sumy` and `numpy`.

Standard input is a JSON list of talks, each a list of sentences. Standard output has each one's result and CPU seconds.
"""

import json
import re
import sys
import time
from itertools import accumulate

from nltk.tokenize.texttiling import TextTilingTokenizer
from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
from sumy.nlp.stemmers import Stemmer
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.luhn import LuhnSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

SUMMARIZERS = {"Luhn": LuhnSummarizer, "TextRank": TextRankSummarizer, "LexRank": LexRankSummarizer}
STOP_WORDS = get_stop_words("english")


class Words:
    """sumy's own tokeniser downloads data, and is slower."""

    to_words = staticmethod(re.compile(r"[^\W\d_][\w'-]*").findall)


def ratings(name, texts):
    summarizer = SUMMARIZERS[name](Stemmer("english"))
    summarizer.stop_words = STOP_WORDS
    scores = [0.0] * len(texts)

    def record(rated):
        for sentence in rated:
            scores[sentence.order] = float(sentence.rating)
        return rated

    summarizer(ObjectDocumentModel([Paragraph([Sentence(text, Words) for text in texts])]), record)
    return scores


def section_starts(words_in_a_block, texts):
    tiles = TextTilingTokenizer(w=words_in_a_block, stopwords=STOP_WORDS).tokenize("\n\n".join(texts))
    return [count + 1 for count in accumulate(tile.count("\n\n") for tile in tiles[:-1])]


if __name__ == "__main__":
    results = []
    for talk in json.load(sys.stdin):
        started = time.process_time()
        result = ratings(sys.argv[1], talk) if sys.argv[1] in SUMMARIZERS else section_starts(int(sys.argv[1]), talk)
        results.append([result, time.process_time() - started])
    json.dump(results, sys.stdout)
