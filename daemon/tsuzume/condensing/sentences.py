"""Cuts a text into the pieces that are parsed and searched one at a time."""

from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from tsuzume.languages.brackets import pairs
from tsuzume.languages.pack import Language, Word

LOOK_AHEAD = 10  # words


def fluent_sentences(language: Language, words: Sequence[Word], disfluent: Container[int]) -> Iterator[list[int]]:
    """The positions of each sentence's fluent words. A run too long to parse is cut where that hurts least."""
    limit = language.longest_sentence
    stops = [
        k
        for k, word in enumerate(words[:-1], 1)
        if word.after and language.ends_sentence(word) and words[k].phrase != word.phrase
    ]
    if stops:
        quoted = {
            k + 1 for pair in pairs(words) if pair.last - pair.first < limit for k in range(pair.first, pair.last)
        }
        stops = [stop for stop in stops if stop not in quoted]
    for start, stop in pairwise([0, *stops, len(words)]):
        fluent = [position for position in range(start, stop) if position not in disfluent]
        done = 0
        while len(fluent) - done > limit:
            window = [words[position] for position in fluent[done : done + limit + LOOK_AHEAD]]
            gaps = language.breaks.gaps(window, [0.0] * len(window))
            size = max(range(limit // 3, limit), key=lambda size: (gaps[size - 1], size))
            yield fluent[done : done + size]
            done += size
        if fluent:
            yield fluent[done:]


def sentence_texts(language: Language, text: str) -> Iterator[str]:
    words = language.words(text)
    for positions in fluent_sentences(language, words, ()):
        first, last = words[positions[0]], words[positions[-1]]
        yield text[first.start - len(first.before) : last.end + len(last.after)].strip()
