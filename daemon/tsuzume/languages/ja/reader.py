"""The reader: a small recurrent network that reads a whole sentence, then scores its dependencies and its joins."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, Weights, compiled
from tsuzume.languages.ja import cues, habits
from tsuzume.languages.ja.phrases import Phrase
from tsuzume.languages.ja.tokens import COMMAS, spell
from tsuzume.languages.model_files import read_model
from tsuzume.languages.network import code, table
from tsuzume.languages.pack import Word
from tsuzume.languages.recurrent import affine, embedded, two_way_lstm

# Each word is projected to four vectors, which are compared in pairs, and to a score for keeping it.
PAIR_WIDTH = 64
_DEPENDENT, _LEFT, _KEEP = 0, 2 * PAIR_WIDTH, 4 * PAIR_WIDTH
ARC_SCALE, JOIN_SCALE, GAP_COST = 1 / 4, 1 / 16, 2.0
FARTHEST = 16  # longer distances count as this one
_ONE_COMMA = str.maketrans(dict.fromkeys(COMMAS, "、"))


def name_of(word: Word) -> str:
    """What the reader knows a word by: its lemma, with all numbers alike."""
    return "0" if spell(word.text) == "0" else word.lemma


def reader_rows(words: Sequence[Word], phrases: Sequence[Phrase], known: habits.Habits) -> Ints:
    kinds, punctuated = cues.cue_table(), any(phrase.comma for phrase in phrases)
    rows = []
    for phrase in phrases:
        for position in range(phrase.start, phrase.end):
            word = words[position]
            text = spell(word.text)
            place = 2 * ((position >= phrase.anchor) + (position > phrase.anchor)) + (position == phrase.start)
            after = code(word.after.translate(_ONE_COMMA)[:2]) if word.after else 0
            rows.append((
                code(name_of(word)), code(word.detail), ord(text[0]), ord(text[-1]), min(word.length, 8),
                kinds.get(word.lemma, 0), *known.get(word.text, habits.UNKNOWN), 1 + place, code(word.before[-1:]),
                2 * after + punctuated,
            ))  # fmt: skip
    return table(rows, len(rows[0]))


def feature_keys(rows: Ints) -> Ints:
    """Each attribute with its column, as one number."""
    keys: Ints = rows * 32 + np.arange(rows.shape[-1])
    return keys


def feature_numbers(rows: Ints, known: Ints) -> Ints:
    """Each attribute's row among the embeddings. Row 0, which is blank, stands for those never learned."""
    keys = feature_keys(rows)
    places = known[:-1].searchsorted(keys)
    numbers: Ints = (places + 1) * (known[places] == keys)
    return numbers


class Reading(NamedTuple):
    """Log odds for each pair of table rows."""

    arcs: Floats  # that the first depends on the second
    joins: Floats  # that the second follows the first in a caption


class Reader:
    def __init__(self, path: Path) -> None:
        header, arrays = read_model(path)
        self._known, self._embedding = arrays["known"].cumsum(), arrays["embedding"]
        weights = {name: arrays[name] * arrays[f"{name}_scale"] for name in header["matrices"]}
        self._layers = [(weights[f"entering{k}"], weights[f"recurring{k}"]) for k in range(header["layers"])]
        self._project, self._distance = weights["project"], arrays["distance"]

    def read(self, rows: Ints) -> Reading:
        states = embedded(feature_numbers(rows, self._known), self._embedding)
        for entering, recurring in self._layers:
            states = two_way_lstm(states, entering, recurring)
        return Reading(*_pair_scores(affine(states, self._project), self._distance))


@compiled
def _pair_scores(projected: Weights, distance: Weights) -> tuple[Floats, Floats]:
    count = len(projected)
    arcs, joins = np.full((count, count), -np.inf), np.full((count, count), -np.inf)
    for first in range(count):
        rectified = np.maximum(projected[first], np.float32(0))
        for second in range(first + 1, count):
            other = projected[second]
            arc = join = np.float32(0)
            for unit in range(PAIR_WIDTH):
                arc += rectified[_DEPENDENT + unit] * other[_DEPENDENT + PAIR_WIDTH + unit]
                join += rectified[_LEFT + unit] * other[_LEFT + PAIR_WIDTH + unit]
            apart = min(second - first, FARTHEST)
            arcs[first, second] = ARC_SCALE * arc + distance[0, apart]
            joins[first, second] = JOIN_SCALE * join + distance[1, apart] + other[_KEEP] - GAP_COST * (apart > 1)
    return arcs, joins
