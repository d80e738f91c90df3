"""Fits the reader to trees and captions at once."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tsuzume.languages.ja.reader import feature_keys
from tsuzume.languages.network import code
from tsuzume.training.ja.reader.network import EMBEDDING, ReaderNetwork
from tsuzume.training.ja.reader.passages import Passage
from tsuzume.training.ja.reader.vectors import word_vectors
from tsuzume.training.progress import track

PASSES, BATCH_WORDS, RATE = 9, 900, 4e-3
WARM_UP = 0.05  # of the steps
LEAST_COUNT = 3  # of a feature that is learned
HEARD = 0.35  # the share of sentences read without their punctuation
USUAL_RATIO = 0.7


def join_chances(joins: Tensor) -> Tensor:
    """How likely each join is among all captions. Summing over paths is inverting a triangular matrix."""
    weights = joins.detach().double().exp().triu(1)
    identity = torch.eye(joins.shape[1], dtype=torch.double)
    paths = torch.linalg.solve_triangular(-weights, identity, upper=True, unitriangular=True)
    chances: Tensor = paths[:, 0, :, None] * weights * paths[:, None, :, -1] / paths[:, :1, -1:]
    return chances.float().nan_to_num(0.0, 0.0)


def _tree_loss(arcs: Tensor, heads: Tensor) -> Tensor:
    """Each anchor picks its head among the later anchors and the root."""
    anchors = heads > 0
    anchors[:, -1] = True
    allowed = anchors[:, None, :].expand_as(arcs).triu(1)
    return nn.functional.cross_entropy(arcs.masked_fill(~allowed, -1e4).mT, heads, ignore_index=0, reduction="sum")


def _caption_loss(joins: Tensor, kept: Tensor, lengths: Tensor, slope: Tensor) -> Tensor:
    """Has the gradient of the caption's cross-entropy, though not its value."""
    rank = kept.cumsum(1)
    made = kept[:, :, None] & kept[:, None, :] & (rank[:, :, None] + 1 == rank[:, None, :])
    # A caption's length is given, so a reward for each character kept spares the scores from explaining it.
    reward = 10 * slope * ((kept * lengths).sum(1) / lengths.sum(1) - USUAL_RATIO)
    joins = joins + (reward[:, None] * lengths)[:, None, :]
    return ((join_chances(joins) - made.float()) * joins).sum()


def _batches(passages: Sequence[Passage], chance: random.Random) -> Iterator[list[Passage]]:
    """One pass, in shuffled groups that are each of one shape, so that none is padded."""
    alike = defaultdict(list)
    for own in chance.sample(passages, len(passages)):
        alike[own.captions.shape].append(own)
    groups = []
    for (_, rows), members in alike.items():
        count = min(max(round(rows * len(members) / BATCH_WORDS), 1), len(members))
        groups += [members[start::count] for start in range(count)]
    yield from chance.sample(groups, len(groups))


def untrained(passages: Sequence[Passage], spellings: Mapping[str, str]) -> ReaderNetwork:
    tables = np.concatenate([table for own in passages for table in (own.written, own.heard)])
    keys, counts = np.unique(feature_keys(tables), return_counts=True)
    by_code = dict(sorted((code(name), spelling) for name, spelling in spellings.items()))
    named = feature_keys(np.array(list(by_code))[:, None])[:, 0]
    return ReaderNetwork(keys[counts >= 2 * LEAST_COUNT], named, word_vectors(by_code.values(), EMBEDDING))


def train_reader(passages: Sequence[Passage], spellings: Mapping[str, str], path: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    network, slope, chance = untrained(passages, spellings), nn.Parameter(torch.tensor(0.2)), random.Random(0)
    steps = [batch for _ in range(PASSES) for batch in _batches(passages, chance)]
    parameters = [*network.parameters(), slope]
    optimiser = torch.optim.AdamW(parameters, RATE, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / len(steps) / WARM_UP, 1) * (1 - step / len(steps))
    )
    for batch in track(steps, "Reader"):
        arcs, joins = network(np.stack([own.heard if chance.random() < HEARD else own.written for own in batch]))
        _, _, lengths, heads, captions = (torch.from_numpy(np.stack(column)) for column in zip(*batch, strict=True))
        loss = sum((_caption_loss(joins, kept, lengths, slope) for kept in captions.unbind(1)), _tree_loss(arcs, heads))
        torch.autograd.backward(loss / BATCH_WORDS)
        nn.utils.clip_grad_norm_(parameters, 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    network.save(path)
