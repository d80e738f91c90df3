"""Turns passages into tensors, and runs the optimiser over them."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tsuzume.languages.arrays import Ints
from tsuzume.languages.reader import feature_keys
from tsuzume.training.passages import Passage
from tsuzume.training.progress import track

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
LEAST_COUNT = 6
WARM_UP = 0.05  # of the steps


def common_features(passages: Sequence[Passage]) -> Tensor:
    """The sorted keys of the features that are seen often enough to be learned."""
    keys, counts = np.unique(feature_keys(np.concatenate([own.written for own in passages])), return_counts=True)
    heard = feature_keys(np.concatenate([own.heard[:, -2:] for own in passages]), passages[0].heard.shape[1] - 2)
    return stacked(np.union1d(keys[counts >= LEAST_COUNT], heard))


def batches(passages: Sequence[Passage], words: int, chance: random.Random) -> list[list[int]]:
    """The passages' places in shuffled groups of about so many words, each of one shape so that none is padded."""
    alike = defaultdict(list)
    for place in chance.sample(range(len(passages)), len(passages)):
        own = passages[place]
        alike[len(own.lengths), *((name, len(values)) for name, values in own.answers.items())].append(place)
    groups = []
    for (size, *_), places in alike.items():
        count = max(round(size * len(places) / words), 1)
        groups += [places[start::count] for start in range(count)]
    return chance.sample(groups, len(groups))


def stacked(arrays: Sequence[Any] | Ints) -> Tensor:
    return torch.from_numpy(np.array(arrays)).to(DEVICE)


def features(tables: Sequence[Ints], known: Tensor) -> Tensor:
    """`feature_numbers`, on the device."""
    keys = torch.from_numpy(feature_keys(np.concatenate(tables))).to(DEVICE).unflatten(0, (len(tables), -1))
    places = torch.searchsorted(known[:-1], keys)
    return (places + 1) * (known[places] == keys)


def optimise(
    groups: list[dict[str, Any]], steps: Sequence[list[int]], loss: Callable[[list[int]], Tensor], description: str
) -> None:
    """AdamW on each group of parameters, its rate rising and then falling to nothing."""
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / len(steps) / WARM_UP, 1) * (1 - step / len(steps))
    )
    parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    for batch in track(steps, description):
        torch.autograd.backward(loss(batch))
        torch.nn.utils.clip_grad_norm_(parameters, 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
