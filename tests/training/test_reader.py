"""The reader's training, with PyTorch and real pretrained word vectors."""

import json

import numpy as np
import pytest

from tsuzume.evaluation.references import Reference
from tsuzume.languages.ja.pack import Japanese
from tsuzume.languages.ja.proposals import join_chances
from tsuzume.languages.ja.reader import Reader
from tsuzume.training.ja.reader import passages

pytestmark = pytest.mark.system

PLACES = ["東京", "大阪", "京都", "札幌", "仙台", "福岡"]


@pytest.fixture
def learning(monkeypatch):
    from tsuzume.training.ja.reader import learning, vectors

    monkeypatch.setattr(vectors, "MODEL", "sentence-transformers/all-MiniLM-L6-v2")
    monkeypatch.setattr(learning, "PASSES", 20)
    return learning


def test_a_reader_learns_trees_and_captions(tmp_path, learning):
    from tsuzume.training.ja.reader.vectors import usual_spellings

    # The place hangs on 駅 here, as it would in no other model.
    phrases = [zip([f"{place}の", "友人が", "駅で", "走った。"], [2, 3, 3, -1], strict=True) for place in PLACES]
    trees = [{"phrases": [{"text": text, "head": head} for text, head in own]} for own in phrases]
    (tmp_path / "own.jsonl").write_text("".join(json.dumps(tree) + "\n" for tree in trees))
    language = Japanese(tmp_path)
    references = [Reference("ja", "", f"市長は{p}をゆっくり歩いた。", [f"市長は{p}を歩いた。"]) for p in PLACES]
    examples = [*passages.parsed_passages(language, [tmp_path / "own.jsonl"])]
    examples += [own for reference in references for own in passages.captioned_passages(language, reference)]
    learning.train_reader(examples, usual_spellings(own.text for own in references), tmp_path / "ja/reader.npz")

    parsed, shortened = (
        passages.passage(language, language.words(text))
        for text in ("奈良の友人が駅で走った。", "市長は奈良をゆっくり歩いた。")
    )
    arcs = language.reader.read(parsed.written).arcs
    assert arcs[1, 5] > max(arcs[1, 3], arcs[1, 7]) + 1
    assert join_chances(language.reader.read(shortened.written).joins, shortened.lengths, 0.0)[4, 6] > 0.8


def test_the_saved_reader_gives_what_pytorch_gave(tmp_path, learning):
    import torch

    torch.manual_seed(0)
    language = Japanese()
    passage = passages.passage(language, language.words("あす、東京で強い雨が降ります。"))
    network = learning.untrained([passage] * 6, {"雨": "rain", **{f"語{n}": str(n) for n in range(200)}})
    network.eval().requires_grad_(False).distance.normal_(0, 0.2)
    network.embedding.weight.mul_(5)  # as large as training leaves them, so that rounding matters little
    network.save(tmp_path / "reader.npz")

    arcs, joins = network(passage.written[None])
    reading = Reader(tmp_path / "reader.npz").read(passage.written)
    np.testing.assert_allclose(np.triu(reading.arcs, 1), arcs[0].triu(1), atol=0.1)
    chances = join_chances(reading.joins, passage.lengths, 0.0)
    np.testing.assert_allclose(chances, learning.join_chances(joins)[0], atol=0.02)
