"""The reader itself, fitted to what the teacher makes of plain text."""

import random
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from tsuzume.languages.model_files import write_model
from tsuzume.training.passages import Passage
from tsuzume.training.reader.batches import DEVICE, batches, features, optimise, stacked
from tsuzume.training.reader.network import DISTANCE_SCALE, Encoder, Judge, caption_loss, head_scores, join_chances

LAYERS = 3
BATCH_WORDS = 6000
HEARD = 0.4  # the share of sentences read without their punctuation, which the teacher had
RATIOS = (0.45, 0.9)
CAPTION_WEIGHT, STATE_WEIGHT = 2.0, 2.0
TREEBANK_ODDS = 6.0  # added to the teacher's for a head that a treebank gives
EMBEDDING_STEPS = 12  # to a standard deviation: finer steps only make the file larger
_LSTM = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def _soft_loss(scores: Tensor, wanted: Tensor, counted: Tensor | float = 1.0) -> Tensor:
    return -((wanted.softmax(-1) * scores.log_softmax(-1)).sum(-1) * counted).sum()


class Student(nn.Module):
    def __init__(self, known: Tensor, teacher: Judge) -> None:
        super().__init__()
        self.known = known
        self.encoder, self.judge = Encoder(len(known), LAYERS), deepcopy(teacher)
        self.to(DEVICE)

    def loss(self, passages: Sequence[Passage], teacher: Judge, taught: Tensor) -> Tensor:
        tables = [own.heard if place < HEARD * len(passages) else own.written for place, own in enumerate(passages)]
        states = self.encoder(features(tables, self.known))
        nodes, lengths = stacked([own.nodes for own in passages]), stacked([own.lengths for own in passages])
        ratios = torch.empty(len(passages), device=DEVICE).uniform_(*RATIOS)
        with torch.no_grad():
            wanted = teacher(taught)
            heads = head_scores(wanted.arcs, nodes)
            if "heads" in passages[0].answers:
                known = stacked([own.answers["heads"] for own in passages])
                heads += TREEBANK_ODDS * nn.functional.one_hot(known, heads.shape[2])
            relations = teacher.relations(wanted, heads.argmax(2))
            joins = join_chances(teacher.at_ratio(wanted.joins, lengths, ratios))
        judged = self.judge(states)
        total = (
            STATE_WEIGHT * (states - taught).square().mean(2).sum()
            + CAPTION_WEIGHT * caption_loss(teacher.at_ratio(judged.joins, lengths, ratios), joins)
            + _soft_loss(head_scores(judged.arcs, nodes), heads, nodes)
            + _soft_loss(judged.tags, wanted.tags)
            + _soft_loss(self.judge.relations(judged, heads.argmax(2)), relations)
        )
        loss: Tensor = total / BATCH_WORDS
        return loss

    def study(
        self, passages: Sequence[Passage], teacher: Judge, taught: Sequence[NDArray[np.float16]], passes: int
    ) -> None:
        chance = random.Random(0)
        teacher.requires_grad_(False)
        self.requires_grad_().train()
        optimise(
            [
                {"params": self.encoder.embedding.parameters(), "lr": 1.5e-2},
                {"params": self.encoder.layers.parameters(), "lr": 5e-3},
                {"params": self.judge.parameters(), "lr": 1e-3},
            ],
            [batch for _ in range(passes) for batch in batches(passages, BATCH_WORDS, chance)],
            lambda batch: self.loss([passages[k] for k in batch], teacher, stacked([taught[k] for k in batch]).float()),
            "The reader learns",
        )
        self.eval()

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """A byte a weight, with a scale for each row."""
        matrices = {"project": torch.cat((self.judge.project.weight.T, self.judge.project.bias[None]))}
        for depth, layer in enumerate(self.encoder.layers):
            own = [{name: layer.get_parameter(f"{name}_l0{side}") for name in _LSTM} for side in ("", "_reverse")]
            biased = [torch.cat((side["weight_ih"].T, (side["bias_ih"] + side["bias_hh"])[None])) for side in own]
            matrices[f"entering{depth}"] = torch.stack(biased)
            matrices[f"recurring{depth}"] = torch.stack([side["weight_hh"].T for side in own])
        # The embeddings are normalised once summed, so they need no scale; the rare outlier is clipped.
        embedding = self.encoder.embedding.weight
        arrays = {
            "known": self.known.diff(prepend=self.known.new_zeros(1)),
            "embedding": (embedding * EMBEDDING_STEPS / embedding.std()).round().clamp(-127, 127).char(),
            "relation": self.judge.relation.T,
            "distance": DISTANCE_SCALE * self.judge.distance,
        }
        for name, matrix in matrices.items():
            scale = arrays[f"{name}_scale"] = matrix.abs().amax(-1, keepdim=True) / 127
            arrays[name] = (matrix / scale).round().char()
        header = {"layers": LAYERS, "matrices": list(matrices)}
        write_model(path, header, **{name: array.contiguous().cpu().numpy() for name, array in arrays.items()})
