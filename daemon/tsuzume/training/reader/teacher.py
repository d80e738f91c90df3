"""A pretrained text encoder, fitted to treebanks and reference captions. It is far too slow to caption with."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from tsuzume.training.passages import Passage, Syllabus
from tsuzume.training.progress import track
from tsuzume.training.reader.batches import DEVICE, batches, features, optimise, stacked
from tsuzume.training.reader.network import WIDTH, Encoder, Judge, caption_loss, head_scores

LAYERS = 10  # the top layers of a masked language model serve only its own task
BATCH_WORDS, READING_WORDS = 1000, 6000


class Teacher(nn.Module):
    def __init__(self, syllabus: Syllabus, known: Tensor) -> None:
        super().__init__()
        self.known = known
        self.tokenizer = AutoTokenizer.from_pretrained(syllabus.teacher)
        self.pretrained = AutoModel.from_pretrained(syllabus.teacher, num_hidden_layers=LAYERS, add_pooling_layer=False)
        self.pretrained.embeddings.requires_grad_(False)
        self.narrow = nn.Linear(self.pretrained.config.hidden_size, WIDTH)
        self.encoder, self.judge = Encoder(len(known), 2), Judge(syllabus.tags, syllabus.relations)
        self.to(DEVICE)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        encoded = self.tokenizer([own.text for own in passages], padding=True, return_offsets_mapping=True)
        pieces = {name: stacked(values) for name, values in encoded.items()}
        hidden = self.narrow(self.pretrained(pieces["input_ids"], pieces["attention_mask"]).last_hidden_state)
        # A word is the mean of the pieces that it overlaps. Its own features tell apart words that share a piece.
        offsets, spans = pieces["offset_mapping"][:, None], stacked([own.spans for own in passages])[:, :, None]
        overlaps = ((offsets[..., 0] < spans[..., 1]) & (spans[..., 0] < offsets[..., 1])).float()
        words = overlaps / overlaps.sum(2, keepdim=True).clamp(min=1) @ hidden
        context = torch.cat((hidden[:, :1], words, hidden[:, :1]), 1)
        states: Tensor = self.encoder(features([own.written for own in passages], self.known), 2 * context)
        return states

    def loss(self, passages: Sequence[Passage]) -> Tensor:
        judged = self.judge(self(passages))
        answers = {name: stacked([own.answers[name] for own in passages]) for name in passages[0].answers}
        total = torch.zeros((), device=DEVICE)
        if "heads" in answers:
            nodes = stacked([own.nodes for own in passages])
            losses = cross_entropy(head_scores(judged.arcs, nodes).mT, answers["heads"], reduction="none")
            total += (losses * nodes).sum()
        if "tags" in answers:
            relations = self.judge.relations(judged, answers["heads"])
            for scores, name in ((judged.tags, "tags"), (relations, "relations")):
                total += cross_entropy(scores.flatten(0, 1), answers[name].flatten(), reduction="sum")
        lengths = stacked([own.lengths for own in passages])
        for kept in answers["captions"].unbind(1) if "captions" in answers else ():
            rows = nn.functional.pad(kept, (1, 1), value=True)
            rank = rows.cumsum(1)
            wanted = rows[:, :, None] & rows[:, None, :] & (rank[:, :, None] + 1 == rank[:, None, :])
            joins = self.judge.at_ratio(judged.joins, lengths, (rows * lengths).sum(1) / lengths.sum(1))
            total += caption_loss(joins, wanted.float())
        return total / BATCH_WORDS

    def study(self, passages: Sequence[Passage], passes: int) -> None:
        chance = random.Random(0)
        own = [parameter for part in (self.narrow, self.encoder, self.judge) for parameter in part.parameters()]
        pretrained = [parameter for parameter in self.pretrained.parameters() if parameter.requires_grad]
        self.train()
        optimise(
            [{"params": pretrained, "lr": 7e-5}, {"params": own, "lr": 1.5e-3}],
            [batch for _ in range(passes) for batch in batches(passages, BATCH_WORDS, chance)],
            lambda batch: self.loss([passages[place] for place in batch]),
            "The teacher learns",
        )
        self.eval()

    @torch.no_grad()
    def read(self, passages: Sequence[Passage]) -> list[np.typing.NDArray[np.float16]]:
        """Each passage's states, from which `judge` gives all that the teacher makes of it."""
        states = {}
        for batch in track(batches(passages, READING_WORDS, random.Random(0)), "The teacher reads"):
            states |= dict(zip(batch, self([passages[place] for place in batch]).half().cpu().numpy(), strict=True))
        return [states[place] for place in range(len(passages))]
