import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import snapshot_download

from tests.speech.sounds import TINY
from tsuzume.errors import InputError
from tsuzume.speech import convert, models
from tsuzume.speech.settings import SpeechSettings
from tsuzume.speech.whisper import Whisper


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models.platformdirs, "user_cache_path", lambda _: tmp_path / "cache")


def write_tensor(folder, dtype, data):
    header = json.dumps({"x": {"dtype": dtype, "shape": [1, 2], "data_offsets": [0, len(data)]}}).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)


@pytest.mark.parametrize(
    ("dtype", "data"),
    [("F32", np.float32([1, -2.5]).tobytes()), ("F16", np.float16([1, -2.5]).tobytes()), ("BF16", b"\x80\x3f\x20\xc0")],
)
def test_weights_are_read_in_each_precision(tmp_path, dtype, data):
    write_tensor(tmp_path, dtype, data)
    assert convert._Weights(tmp_path)["x"].tolist() == [[1, -2.5]]


def test_a_model_that_cannot_be_used_is_named_with_the_cause(tmp_path, cache):
    def refusal(model):
        with pytest.raises(InputError, match=f"cannot use the speech model '{model}'") as caught:
            Whisper(SpeechSettings(str(model)))
        return str(caught.value)

    assert "one of tiny" in refusal("smol")
    assert "not a folder" in refusal(tmp_path / "gone")
    assert "neither model.bin" in refusal(tmp_path)
    write_tensor(tmp_path, "F16", bytes(4))
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    assert "bert model, not Whisper" in refusal(tmp_path)


def test_the_daemon_and_the_recogniser_each_leave_out_the_other_s_libraries():
    def imported(module):
        script = f"import sys, {module}; print(*sys.modules)"
        return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert not imported("tsuzume.speech.service") & {"numpy", "ctranslate2", "av"}
    assert not imported("tsuzume.speech.worker") & {"numba", "sudachipy", "torch", "tsuzume.condensing"}


@pytest.mark.system
def test_a_transformers_folder_is_converted_once_and_the_result_is_a_model_too(cache):
    source = Path(snapshot_download(TINY.model, allow_patterns=["*config.json", "tokenizer.json", "model.safetensors"]))
    converted = models.locate(str(source))
    made = (converted / "model.bin").stat().st_mtime_ns
    assert models.locate(str(source)) == models.locate(str(converted)) == converted
    assert (converted / "model.bin").stat().st_mtime_ns == made
    heads = [
        json.loads(path.read_text())["alignment_heads"]
        for path in (source / "generation_config.json", converted / "config.json")
    ]
    assert heads[0] == heads[1]


@pytest.mark.system
def test_with_no_network_a_used_model_loads_and_a_new_one_is_refused(whisper, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert (models.locate("tiny") / "model.bin").exists()
    with pytest.raises(InputError, match="nobody/nothing could not be downloaded"):
        models.locate("nobody/nothing")
