"""The reader in PyTorch. `tsuzume.languages.ja.reader` runs the same arithmetic without it."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from tsuzume.languages.arrays import Ints
from tsuzume.languages.ja.reader import ARC_SCALE, FARTHEST, GAP_COST, JOIN_SCALE, PAIR_WIDTH, feature_numbers
from tsuzume.languages.model_files import write_model

# Any larger, and a sentence would take over a fiftieth of LLMLingua-2's time.
EMBEDDING, WIDTH, LAYERS = 96, 192, 2
FEATURE_DROPOUT, VECTOR_DROPOUT, DROPOUT = 0.25, 0.08, 0.15
DISTANCE_SCALE = 4  # so that these few weights learn faster than the rest
EMBEDDING_STEPS = 12  # to a standard deviation: finer steps only make the file larger


class ReaderNetwork(nn.Module):
    """Features are given by their sorted keys: some are `learned`, and `named` words also have fixed `vectors`."""

    def __init__(self, learned: Ints, named: Ints, vectors: Tensor) -> None:
        super().__init__()
        self.learned, self.named, self.vectors = learned, named, nn.functional.pad(vectors, (0, 0, 1, 0))
        self.embedding = nn.EmbeddingBag(len(learned) + 1, EMBEDDING, mode="sum", padding_idx=0)
        nn.init.normal_(self.embedding.weight[1:], std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(WIDTH if depth else EMBEDDING, WIDTH // 2, batch_first=True, bidirectional=True)
            for depth in range(LAYERS)
        )
        self.project = nn.Linear(WIDTH, 4 * PAIR_WIDTH + 1)
        self.distance = nn.Parameter(torch.zeros(2, FARTHEST + 1))

    def forward(self, tables: Ints) -> tuple[Tensor, Tensor]:
        """The scores of arcs and of joins, for a batch of sentences of one length."""
        features = self._thinned(feature_numbers(tables, self.learned), FEATURE_DROPOUT)
        names = self._thinned(feature_numbers(tables[..., :1], self.named)[..., 0], VECTOR_DROPOUT)
        states = _normalised(self.embedding(features.flatten(0, 1)).view(*names.shape, -1) + self.vectors[names])
        for depth, layer in enumerate(self.layers):
            mask = nn.functional.dropout(torch.ones_like(states[:, :1]), DROPOUT, self.training)
            states = _normalised(layer(states * mask)[0] + (states / 2 if depth else 0))
        projected = self.project(states)
        dependent, head, left, right = projected[..., :-1].chunk(4, -1)
        places = torch.arange(states.shape[1])
        apart = (places - places[:, None]).clamp(0, FARTHEST)
        distance = DISTANCE_SCALE * self.distance[:, apart]
        arcs = ARC_SCALE * dependent.relu() @ head.mT + distance[0]
        joins = JOIN_SCALE * left.relu() @ right.mT + distance[1] + projected[:, None, :, -1] - GAP_COST * (apart > 1)
        return arcs, joins

    def _thinned(self, numbers: Ints, share: float) -> Tensor:
        return torch.from_numpy(numbers) * (torch.rand(numbers.shape) >= share * self.training)

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """A byte a weight, with a scale for each row."""
        matrices = {"project": torch.cat((self.project.weight.T, self.project.bias[None]))}
        for depth, layer in enumerate(self.layers):
            sides = zip(*(iter(layer.parameters()),) * 4, strict=True)
            own = [(torch.cat((ih.T, (bias + other)[None])), hh.T) for ih, hh, bias, other in sides]
            matrices[f"entering{depth}"], matrices[f"recurring{depth}"] = map(torch.stack, zip(*own, strict=True))
        known = np.union1d(self.learned, self.named)
        embedding = torch.zeros(len(known) + 1, EMBEDDING)
        embedding[known.searchsorted(self.learned) + 1] += self.embedding.weight[1:]
        embedding[known.searchsorted(self.named) + 1] += self.vectors[1:]
        # The embeddings are normalised once summed, so they need no scale.
        arrays = {
            "known": torch.from_numpy(np.diff(known, prepend=0)),
            "embedding": (embedding * EMBEDDING_STEPS / embedding.std()).round().clamp(-127, 127).char(),
            "distance": DISTANCE_SCALE * self.distance,
        }
        for name, matrix in matrices.items():
            scale = arrays[f"{name}_scale"] = matrix.abs().amax(-1, keepdim=True) / 127
            arrays[name] = (matrix / scale).round().char()
        header = {"layers": LAYERS, "matrices": list(matrices)}
        write_model(path, header, **{name: array.contiguous().numpy() for name, array in arrays.items()})


def _normalised(states: Tensor) -> Tensor:
    return nn.functional.layer_norm(states, states.shape[-1:])
