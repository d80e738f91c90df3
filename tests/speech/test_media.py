import os
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest

from tests.speech.sounds import music, write_wave
from tsuzume.errors import InputError
from tsuzume.speech.media import CHUNK_BYTES, is_media, read_pcm
from tsuzume.speech.settings import BYTES_PER_SECOND


def encode(path, codec, rate=48000, layout="stereo"):
    with av.open(str(path), "w") as file:
        track = file.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.frombuffer(music(2), "<i2")[None], "s16", "mono")
        frame.rate = 16000
        file.mux([*track.encode(frame), *track.encode(None)])
    return path


def seconds(path):
    return sum(map(len, read_pcm(path))) / BYTES_PER_SECOND


def test_media_is_known_by_its_suffix_in_any_case():
    assert all(map(is_media, map(Path, ["a.MP4", "a.b.wav", "a.opus"])))
    assert not any(map(is_media, map(Path, ["a.srt", "wav", "-"])))


def test_the_right_format_passes_unchanged_even_with_a_colon_in_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pcm = music(1) + b"\1\2"
    chunks = list(read_pcm(write_wave(Path("news10:30.wav"), pcm)))
    assert b"".join(chunks) == pcm
    assert {len(chunk) for chunk in chunks[:-1]} == {CHUNK_BYTES}


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "aac"), ("a.flac", "flac"), ("a.webm", "libopus")])
def test_other_formats_are_resampled(tmp_path, name, codec):
    assert seconds(encode(tmp_path / name, codec)) == pytest.approx(2, abs=0.1)


def test_a_broadcast_may_change_its_layout_midway(tmp_path):
    parts = [encode(tmp_path / "a.aac", "aac", layout=layout).read_bytes() for layout in ("stereo", "mono")]
    (tmp_path / "both.aac").write_bytes(b"".join(parts))
    assert seconds(tmp_path / "both.aac") == pytest.approx(4, abs=0.2)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.wav", None, "No such file"),
        ("empty.mp3", b"", "cannot read sound"),
        ("text.mp4", b"not a film", "Invalid data"),
        ("words.srt", b"1\n00:00:01,000 --> 00:00:02,000\nHello\n", "no sound track"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as caught:
        seconds(tmp_path / name)
    assert name in str(caught.value)


@pytest.mark.system
def test_the_microphone_is_read_through_the_system_sound_library(tmp_path):
    (tmp_path / "sound").write_bytes(b"\1\2" * BYTES_PER_SECOND * 10)
    card = f'pcm.!default {{ type file; slave.pcm null; file "/dev/null"; infile "{tmp_path}/sound" }}'
    (tmp_path / ".asoundrc").write_text(card)
    script = """if True:
        from tsuzume.speech.media import read_microphone
        print(next(read_microphone("default")).hex(), flush=True)
        next(read_microphone("no such card"))"""
    environment = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout.strip() == "0102" * (CHUNK_BYTES // 2)
    assert "InputError: cannot record from the microphone" in done.stderr
