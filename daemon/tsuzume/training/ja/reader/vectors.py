"""Word vectors from a pretrained model, so that the reader knows something of words that its examples lack."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import normalize

from tsuzume.languages.ja.reader import name_of
from tsuzume.languages.ja.tokens import tokenise

MODEL = "FacebookAI/xlm-roberta-base"
LEAST_COUNT = 4
SPREAD = 0.45  # of each number in a vector


def usual_spellings(texts: Iterable[str]) -> dict[str, str]:
    """For each word that is common enough, by the reader's name for it, how it is most often written."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for word in tokenise(text):
            spellings[name_of(word)][word.text] += 1
    return {name: own.most_common(1)[0][0] for name, own in spellings.items() if own.total() >= LEAST_COUNT}


def word_vectors(spellings: Iterable[str], width: int) -> Tensor:
    """The mean of each word's pieces, narrowed to its principal components."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "pt") as weights:
        pieces = weights.get_tensor(next(name for name in weights.keys() if "word_embeddings" in name))  # noqa: SIM118
    space = tokenizer.get_vocab().get("▁", 0)
    encoded = (tokenizer.encode(spelling, add_special_tokens=False).ids for spelling in spellings)
    means = torch.stack([pieces[[piece for piece in own if piece != space] or [space]].mean(0) for own in encoded])
    vectors = normalize(means - pieces.mean(0))
    directions, sizes, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    narrowed = torch.nn.functional.pad(directions * sizes.sqrt(), (0, width))[:, :width]
    scaled: Tensor = normalize(narrowed) * width**0.5 * SPREAD
    return scaled
