import json
import random
import subprocess
import sys

import kenlm
import numpy as np
import pytest

import tsuzume
from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.condensing.trigrams import Trigrams
from tsuzume.languages import model_files
from tsuzume.languages.network import Layout, Network
from tsuzume.languages.pack import load_language
from tsuzume.training import trigrams
from tsuzume.training.learner import Learner

PLACES = ["東京", "大阪", "京都", "札幌", "仙台", "福岡"]


def run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "tsuzume", *map(str, arguments)], capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize("limit", [15, 10_000])
def test_trigram_probabilities_sum_to_one_however_they_are_pruned(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(trigrams, "BIGRAMS", limit)
    monkeypatch.setattr(trigrams, "TRIGRAMS", limit)
    choose = random.Random(0)
    sentences = [("と".join(choose.choices(PLACES, k=choose.randint(1, 4))), choose.choice([1, 8])) for _ in range(60)]
    corpus = trigrams.Corpus.count(load_language("ja"), sentences)
    trigrams.write_trigrams(corpus, tmp_path / "model.arpa.xz")
    model, state = Trigrams(tmp_path / "model.arpa.xz").model, kenlm.State()
    model.BeginSentenceWrite(state)
    for word in ["東京", "と", "大阪", "大阪", "未知"]:
        assert sum(10 ** model.BaseScore(state, w, kenlm.State()) for w in corpus.vocabulary) == pytest.approx(
            1, abs=0.02
        )
        model.BaseScore(state, word, state := kenlm.State())


def test_the_hidden_layer_learns_what_no_single_feature_tells(tmp_path):
    learner = Learner(Layout((), ("a", "b"), wide=["a", "b"], deep=["a", "b"], wide_bits=8, deep_bits=8), 0.2, 0)
    rows, instances, labels = (
        np.zeros((1, 1), np.int64),
        np.array([[0, 0], [0, 1], [1, 0], [1, 1]]),
        np.array([0, 1, 1, 0]),
    )
    for _ in range(300):
        learner.classify(rows, instances, labels)
    learner.finish().save(tmp_path / "model.npz")
    assert (Network.load(tmp_path / "model.npz")(rows, instances)[:, 0] > 0).tolist() == [False, True, True, False]


def test_a_model_of_another_format_version_is_refused_by_name(tmp_path):
    model_files.write_model(tmp_path / "model.npz", {"version": 99})
    with pytest.raises(tsuzume.InputError, match="format version 99"):
        model_files.read_model(tmp_path / "model.npz")


def test_own_text_replaces_the_bundled_trigrams(tmp_path):
    (tmp_path / "own.txt").write_text("大根を煮る。大根を干す。\n白菜を漬ける。\n", "shift_jis")
    assert (
        run("train", "text", tmp_path / "own.txt", "--encoding", "shift_jis", "-o", tmp_path / "models").returncode == 0
    )
    model = load_condenser("ja", Models(folder=tmp_path / "models")).trigrams.model
    assert "大根" in model and "政府" not in model


def test_own_treebank_trains_a_grammar_and_reports_its_accuracy(tmp_path):
    def tree(place, split):
        phrases = zip([f"{place}の", "友人が", "駅で", "走った。"], [1, 3, 3, -1], strict=True)
        return {"split": split, "phrases": [{"text": text, "head": head} for text, head in phrases]}

    trees = write_records(tmp_path / "own.jsonl", [*(tree(place, "train") for place in PLACES), tree("奈良", "test")])
    assert "heads, own: 100.0%" in run("train", "treebank", trees, "-o", tmp_path / "models").stdout


def test_own_references_change_what_is_kept_and_can_be_evaluated(tmp_path):
    def record(place):
        return {
            "text": f"今週、市長はゆっくり{place}を歩きました。",
            "references": [f"今週、市長は{place}を歩きました。"] * 2,
        }

    references = write_records(tmp_path / "own.jsonl", [record(place) for place in PLACES * 5])
    assert run("train", "scores", references, "-o", tmp_path / "models").returncode == 0
    table = run("evaluate", "captions", references, "--models", tmp_path / "models", "--compare").stdout
    rows = {cells[1].strip(): cells[2].strip() for line in table.splitlines()[2:] if (cells := line.split("|"))}
    assert rows["tsuzume"] == rows["each reference against the others"] == "1.000"
    assert {"random", "I_L", "I_L_T", "I_L_C", "I_L_C_T"} < rows.keys() and float(rows["random"]) < 0.9


def test_a_bad_record_is_named_with_its_place(tmp_path):
    done = run("train", "scores", write_records(tmp_path / "own.jsonl", [{"text": "雨"}]), "-o", tmp_path / "models")
    assert done.returncode == 1 and "record 1: no 'references'" in done.stderr
