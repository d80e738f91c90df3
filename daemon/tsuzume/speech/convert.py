"""Converts a Whisper model from Transformers format to CTranslate2's, without PyTorch."""

import json
import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tsuzume.errors import InputError


def convert(source: Path, target: Path) -> None:
    config = _read_json(source / "config.json")
    if config.get("model_type") != "whisper":
        raise InputError(f"it is a {config.get('model_type')} model, not Whisper")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    vocabulary = _vocabulary(source / "tokenizer.json", config["vocab_size"])
    spec.register_vocabulary(vocabulary)
    _configure(spec, source, config, vocabulary)
    _fill(spec, _Weights(source))
    spec.validate()
    spec.optimize("int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


class _Weights:
    """Reads safetensors files a tensor at a time. Their own library cannot give NumPy bfloat16."""

    def __init__(self, folder: Path) -> None:
        self._tensors: dict[str, tuple[Path, int, dict[str, Any]]] = {}
        for path in folder.glob("model*.safetensors"):
            with path.open("rb") as file:
                header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
                self._tensors |= {name: (path, file.tell(), entry) for name, entry in header.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> NDArray[Any]:
        path, start, entry = self._tensors[name]
        stored = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}[entry["dtype"]]
        tensor = np.fromfile(path, stored, math.prod(entry["shape"]), offset=start + entry["data_offsets"][0])
        if entry["dtype"] == "BF16":
            tensor = (tensor.astype("<u4") << 16).view("<f4")
        # Half precision halves the converter's memory, and Whisper was trained in it.
        return tensor.reshape(entry["shape"]).astype(np.float16)


def _fill(spec: Any, weights: _Weights) -> None:
    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = (weights[f"{name}.{part}"].astype(np.float32) for part in ("weight", "bias"))

    def linear(layer: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        biases = [
            weights[f"{name}.bias"] if f"{name}.bias" in weights else np.zeros(len(matrix))
            for name, matrix in zip(names, matrices, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(matrices), np.concatenate(biases).astype(np.float32)

    def attention(layer: Any, name: str, *fused: str) -> None:
        norm(layer.layer_norm, f"{name}_layer_norm")
        for target, projections in zip(layer.linear, (*fused, "out"), strict=True):
            linear(target, *(f"{name}.{projection}_proj" for projection in projections.split()))

    for stack, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"].astype(np.float32)
        norm(stack.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{number}"
            attention(layer.self_attention, f"{prefix}.self_attn", "q k v")
            if stack is spec.decoder:
                attention(layer.attention, f"{prefix}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{prefix}.fc1")
            linear(layer.ffn.linear_1, f"{prefix}.fc2")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    if "proj_out.weight" in weights:
        spec.decoder.projection.weight = weights["proj_out.weight"]


def _configure(spec: Any, source: Path, config: dict[str, Any], vocabulary: list[str]) -> None:
    generation_file = source / "generation_config.json"
    generation = config | (_read_json(generation_file) if generation_file.exists() else {})
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(vocabulary.index("<|en|>"), vocabulary.index("<|translate|>")))
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    # Distilled models often still list the heads of their teacher's deeper layers.
    listed = [head for head in generation.get("alignment_heads") or [] if head[0] < layers]
    upper_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    spec.config.alignment_heads = listed or upper_half


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step / 50:.2f}|>" for step in range(size - len(tokens))]


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))
