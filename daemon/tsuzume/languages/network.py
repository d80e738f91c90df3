"""The small learned scorer behind every trained decision: hashed features into a linear part and one hidden layer.

A sentence is a *table* of attribute codes, one row for each word or phrase. A thing to score is an *instance*: a few
named *slots*, each a row number or a plain number. A *template* such as `head.tag dependent.tag distance` names the
attributes that combine into one feature; a bare slot name stands for the slot's own value.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np

from tsuzume.languages.arrays import Floats, Ints, Weights, compiled, matrix
from tsuzume.languages.model_files import read_model, write_model


@lru_cache(maxsize=1 << 16)
def code(attribute: str) -> int:
    return crc32(attribute.encode(errors="replace"))


def table(rows: Iterable[Sequence[int]], width: int) -> Ints:
    """The rows between two rows of zeros, which stand for the sentence's edges. Item `k` is row `k + 1`."""
    edge = (0,) * width
    return matrix([edge, *rows, edge], width)


def windows(count: int, offsets: Sequence[int]) -> Ints:
    """For each of `count` items, the rows at these offsets from it."""
    rows: Ints = np.arange(1, count + 1)[:, None] + np.array(offsets)
    return np.minimum(np.maximum(rows, 0), count + 1)


@dataclass(frozen=True)
class Layout:
    """A network's shape. `wide` templates feed the outputs directly, and `deep` ones the hidden layer."""

    columns: Sequence[str]
    slots: Sequence[str]
    wide: Sequence[str]
    deep: Sequence[str]
    outputs: int = 1
    hidden: int = 16
    wide_bits: int = 18
    deep_bits: int = 14

    def compile(self, templates: Sequence[str]) -> Ints:
        """Rows of (slot, column, whether the template ends here); column -1 is the slot's own value."""
        steps = []
        for template in templates:
            parts = [part.partition(".") for part in template.split()]
            for place, (slot, _, column) in enumerate(parts, 1):
                steps.append(
                    (self.slots.index(slot), self.columns.index(column) if column else -1, place == len(parts))
                )
        return np.array(steps, np.int64).reshape(-1, 3)


class Network:
    def __init__(self, layout: Layout, wide: Weights, deep: Weights, output: Weights, scale: float = 1.0) -> None:
        self.layout, self.scale = layout, scale
        self.wide, self.deep, self.output = wide, deep, output
        self._wide_steps, self._deep_steps = layout.compile(layout.wide), layout.compile(layout.deep)

    def __call__(self, rows: Ints, instances: Ints) -> Floats:
        """The outputs for each instance."""
        return self.scale * forward(*self.features(rows, instances), self.wide, self.deep, self.output)[0]

    def features(self, rows: Ints, instances: Ints) -> tuple[Ints, Ints]:
        return (
            _hash(rows, instances, self._wide_steps, self.layout.wide_bits),
            _hash(rows, instances, self._deep_steps, self.layout.deep_bits),
        )

    def save(self, path: Path) -> None:
        # A byte a weight is as accurate as four, and a quarter of the size.
        scales = [float(np.abs(weights).max()) / 127 or 1.0 for weights in (self.wide, self.deep)]
        wide, deep = (
            np.round(w / scale).astype(np.int8) for w, scale in zip((self.wide, self.deep), scales, strict=True)
        )
        write_model(
            path,
            {"layout": asdict(self.layout), "scales": [self.scale * scale for scale in scales]},
            wide=wide,
            deep=deep,
            output=self.output,
        )

    @classmethod
    def load(cls, path: Path) -> "Network":
        header, arrays = read_model(path)
        # The weights stay bytes in memory too: rectifying commutes with scaling, so it can all be done at the end.
        wide_scale, deep_scale = header["scales"]
        output = arrays["output"] * np.float32(deep_scale / wide_scale)
        return cls(Layout(**header["layout"]), arrays["wide"], arrays["deep"], output, wide_scale)


@compiled
def _hash(rows: Ints, instances: Ints, steps: Ints, bits: int) -> Ints:
    features = np.empty((len(instances), steps[:, 2].sum()), np.int64)
    multiplier = np.uint64(0x9E3779B97F4A7C15)
    for instance in range(len(instances)):
        template = 0
        mixed = multiplier
        for step in range(len(steps)):
            value = instances[instance, steps[step, 0]]
            if steps[step, 1] >= 0:
                value = rows[value, steps[step, 1]]
            mixed = ((mixed >> np.uint64(29)) ^ (mixed + np.uint64(value))) * multiplier
            if steps[step, 2]:
                features[instance, template] = mixed >> np.uint64(64 - bits)
                template += 1
                mixed = multiplier * np.uint64(template + 1)
    return features


@compiled
def forward(wide_ids: Ints, deep_ids: Ints, wide: Weights, deep: Weights, output: Weights) -> tuple[Floats, Weights]:
    """The outputs and the hidden layer. A negative feature is one that training has left out."""
    scores = np.zeros((len(wide_ids), wide.shape[1]))
    hidden = np.zeros((len(wide_ids), deep.shape[1]), np.float32)
    for instance in range(len(wide_ids)):
        for feature in wide_ids[instance]:
            if feature >= 0:
                for k in range(wide.shape[1]):
                    scores[instance, k] += wide[feature, k]
        for feature in deep_ids[instance]:
            if feature >= 0:
                for unit in range(deep.shape[1]):
                    hidden[instance, unit] += deep[feature, unit]
        for unit in range(deep.shape[1]):
            hidden[instance, unit] = max(hidden[instance, unit], np.float32(0))
        for k in range(wide.shape[1]):
            total = np.float32(0)
            for unit in range(deep.shape[1]):
                total += hidden[instance, unit] * output[k, unit]
            scores[instance, k] += total
    return scores, hidden
