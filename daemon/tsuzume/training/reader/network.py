"""The reader in PyTorch. `tsuzume.languages.reader` runs the same arithmetic without it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tsuzume.languages.reader import ARC_SCALE, FARTHEST, GAP_COST, JOIN_SCALE, PAIR_WIDTH

EMBEDDING, WIDTH = 96, 192
FEATURE_DROPOUT, DROPOUT = 0.1, 0.08
USUAL_RATIO = 0.7
DISTANCE_SCALE = 4  # so that these few weights learn faster than the rest


class Encoder(nn.Module):
    """Summed features, through two-way LSTMs."""

    def __init__(self, features: int, layers: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(features + 1, EMBEDDING, padding_idx=0)
        nn.init.normal_(self.embedding.weight[1:], std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(WIDTH if depth else EMBEDDING, WIDTH // 2, batch_first=True, bidirectional=True)
            for depth in range(layers)
        )

    def forward(self, features: Tensor, context: Tensor | None = None) -> Tensor:
        if self.training:
            features = features * (torch.rand(features.shape, device=features.device) > FEATURE_DROPOUT)
        summed = nn.functional.embedding_bag(features.flatten(0, 1), self.embedding.weight, mode="sum", padding_idx=0)
        states = _normalised(summed.unflatten(0, features.shape[:2]))
        for layer in self.layers:
            output = layer(nn.functional.dropout(states, DROPOUT, self.training))[0]
            context = states = _normalised(output if context is None else 2 * output + context)
        return states


def _normalised(states: Tensor) -> Tensor:
    return nn.functional.layer_norm(states, states.shape[-1:])


class Judgements(NamedTuple):
    """Scores for a batch of sentences of one length. Pairs are indexed by table row."""

    tags: Tensor
    arcs: Tensor
    joins: Tensor
    as_dependent: Tensor
    as_head: Tensor


class Judge(nn.Module):
    """From the encoder's states to tags, dependencies and the joins of a caption."""

    def __init__(self, tags: int, relations: int) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 6 * PAIR_WIDTH + 1 + tags)
        self.relation = nn.Parameter(torch.randn(relations, PAIR_WIDTH) / PAIR_WIDTH)
        self.distance = nn.Parameter(torch.zeros(2, 2 * FARTHEST + 1))
        self.slope = nn.Parameter(torch.tensor(0.2))

    def forward(self, states: Tensor) -> Judgements:
        size = states.shape[1]
        projected = self.project(states)
        dependent, head, left, right, as_dependent, as_head = projected[..., : 6 * PAIR_WIDTH].chunk(6, -1)
        places = torch.arange(size, device=states.device)
        distance = DISTANCE_SCALE * self.distance[:, (places - places[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST]
        arcs = ARC_SCALE * dependent.relu() @ head.mT + distance[0]
        joins = JOIN_SCALE * left.relu() @ right.mT + distance[1] + projected[:, None, :, 6 * PAIR_WIDTH]
        joins = joins - GAP_COST * (places - places[:, None] > 1)
        return Judgements(projected[:, 1:-1, 6 * PAIR_WIDTH + 1 :], arcs, joins, as_dependent, as_head)

    def relations(self, judged: Judgements, heads: Tensor) -> Tensor:
        above = judged.as_head.gather(1, (heads + 1)[..., None].expand(-1, -1, PAIR_WIDTH))
        return (judged.as_dependent[:, 1:-1] + above).relu() @ self.relation.T

    def at_ratio(self, joins: Tensor, lengths: Tensor, ratios: Tensor) -> Tensor:
        """A caption's length is given, so a reward for each unit kept spares the scores from explaining it."""
        reward = 10 * self.slope * (ratios - USUAL_RATIO)
        return joins + (reward[:, None] * lengths)[:, None, :]


def head_scores(arcs: Tensor, nodes: Tensor) -> Tensor:
    """For each word, the scores of the other nodes and then of the root."""
    scores = arcs[:, 1:-1, 1:]
    itself = torch.eye(*scores.shape[1:], device=arcs.device).bool()
    return scores.masked_fill(itself | ~nn.functional.pad(nodes, (0, 1), value=True)[:, None, :], -1e4)


def join_chances(joins: Tensor) -> Tensor:
    """How likely each join is among all captions. Summing over paths is inverting a triangular matrix."""
    weights = joins.detach().double().exp().triu(1)
    identity = torch.eye(joins.shape[1], dtype=torch.double, device=joins.device)
    paths = torch.linalg.solve_triangular(-weights, identity, upper=True, unitriangular=True)
    chances: Tensor = paths[:, 0, :, None] * weights * paths[:, None, :, -1] / paths[:, :1, -1:]
    return chances.float().nan_to_num(0.0, 0.0)


def caption_loss(joins: Tensor, wanted: Tensor) -> Tensor:
    """Has the gradient of the captions' cross-entropy, though not its value."""
    return ((join_chances(joins) - wanted) * joins).sum()
