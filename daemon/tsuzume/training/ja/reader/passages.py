"""The sentences that the reader learns from: each has a tree or some captions."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsuzume.condensing.sentences import fluent_sentences
from tsuzume.evaluation.references import Reference, kept_words
from tsuzume.languages.arrays import Flags, Ints
from tsuzume.languages.ja.pack import Japanese
from tsuzume.languages.ja.phrases import phrases_of
from tsuzume.languages.ja.reader import reader_rows
from tsuzume.languages.pack import Word
from tsuzume.training.ja.syntax import UNSPOKEN, phrase_heads, polite_remarks, read_treebank


class Passage(NamedTuple):
    """Everything is by table row."""

    written: Ints  # the reader's table
    heard: Ints  # the same without punctuation
    lengths: Ints
    heads: Ints  # of the phrases' anchors, and 0 for other words or where there is no tree
    captions: Flags  # for each, what it keeps


def passage(language: Japanese, words: Sequence[Word]) -> Passage:
    phrases, rows = phrases_of(words), len(words) + 2
    heard = [replace(w, before=UNSPOKEN.sub("", w.before), after=UNSPOKEN.sub("", w.after)) for w in words]
    return Passage(
        reader_rows(words, phrases, language.habits),
        reader_rows(heard, [replace(phrase, comma=False) for phrase in phrases], language.habits),
        np.array([0, *(word.length for word in words), 0]),
        np.zeros(rows, np.int64),
        np.zeros((0, rows), bool),
    )


def parsed_passages(language: Japanese, treebanks: Sequence[Path]) -> Iterator[Passage]:
    sentences = [parsed for path in treebanks for parsed in read_treebank(path, "train")]
    choose, remarks = random.Random(0), polite_remarks(sentences)
    for sentence in sentences:
        parsed = sentence.with_remark(remarks, choose) if choose.random() < 0.3 else sentence
        words, phrases, heads = phrase_heads(parsed, language.compounds)
        if len(phrases) > 2:
            own, anchors = passage(language, words), np.array([*(phrase.anchor for phrase in phrases), len(words)]) + 1
            own.heads[anchors[:-1]] = anchors[heads]
            yield own


def captioned_passages(language: Japanese, reference: Reference) -> Iterator[Passage]:
    words = language.words(reference.text)
    versions = np.array([kept_words(reference, caption, words) for caption in reference.captions]) > 0.5
    for fluent in fluent_sentences(language, words, language.disfluencies(words)):
        if captions := [[True, *kept, True] for version in versions if (kept := version[fluent]).any()]:
            yield passage(language, [words[position] for position in fluent])._replace(captions=np.array(captions))
