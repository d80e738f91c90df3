"""`tsuzume condense`, and subtitle files."""

import json
import os
import subprocess
import sys

import pysubs2
import pytest
from typer.testing import CliRunner

import tsuzume
from tests.live.driving import BULLETIN, Studio, spoken
from tsuzume import subtitles
from tsuzume.cli.app import build
from tsuzume.errors import InputError
from tsuzume.messages import Cue


@pytest.fixture
def condense(tmp_path):
    def run(text, *options, name="talk.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        arguments = ["condense", str(tmp_path / name), *options]
        return CliRunner().invoke(build(("condense",)), arguments, catch_exceptions=False).stdout

    return run


@pytest.mark.parametrize("lang", ["ja", "en"])
@pytest.mark.parametrize("layout", ["lines", "paragraph", "bare lines"])
def test_at_a_ratio_sentences_come_out_as_the_function_gives_them(condense, lang, layout):
    sentences = [sentence.rstrip("。.") if layout == "bare lines" else sentence for sentence in BULLETIN[lang]]
    output = condense((" " if layout == "paragraph" else "\n").join(sentences), "--ratio", "0.6")
    assert output.splitlines() == [tsuzume.condense(sentence, lang, 0.6).text for sentence in sentences]


def test_a_timed_file_gives_the_captions_that_the_channel_gives_live(condense):
    utterances = spoken([*BULLETIN["ja"], "はい。", "本日の会議では", 1, "予算を決めます"], 7.5)
    lines = "\n".join(json.dumps({"text": u.text, "start": u.start, "end": u.end}) for u in utterances)
    live = "".join(subtitles.document(Studio().play(utterances).captions("easy"), "jsonl"))
    assert condense(lines, "--level", "easy", "--format", "jsonl", name="talk.jsonl") == live


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_subtitles_are_in_time_with_the_speech(condense, tmp_path, format):
    source = "1\n01:00:01,000 --> 01:00:04,000\nGood morning to you all.\n\n"
    source += "2\n01:00:09,500 --> 01:00:11,000\nWelcome back.\n"
    condense(source, "--output", str(tmp_path / f"out.{format}"), name="talk.srt")
    cues = pysubs2.load(str(tmp_path / f"out.{format}"), format_=format)
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        (3_601_000, 3_604_000, "Good morning to you all."),
        (3_609_500, 3_611_000, "Welcome back."),
    ]


def test_markup_stays_text():
    cue = Cue(["<i>a</i> --> b & c", "{\\an8}1 < 2"], 0, 59.9996)
    assert (
        subtitles.vtt_cue(cue)
        == "00:00:00.000 --> 00:01:00.000\n&lt;i&gt;a&lt;/i&gt; --&gt; b &amp; c\n{\\an8}1 &lt; 2\n\n"
    )
    [parsed] = pysubs2.SSAFile.from_string(subtitles.srt_cue(cue, 1), "srt")
    assert parsed.text.replace("\u2060", "") == "\\N".join(cue.lines)


def test_explain_says_why_each_word_went(condense):
    output = condense("えー、雨は降りません。", "--explain", "--ratio", "0.9")
    assert output.splitlines()[0] == "雨は降りません。"
    assert "hesitation" in output


@pytest.mark.parametrize(
    ("options", "named"),
    [(["--ratio", "2"], "ratio"), (["--level", "hard"], "hard"), (["--ratio", "0.5", "--level", "easy"], "not both")],
)
def test_bad_options_are_refused_by_name(condense, options, named):
    with pytest.raises(InputError, match=named):
        condense("雨です。", *options)


def test_an_empty_file_gives_an_empty_document(condense):
    assert (condense(""), condense("", "--format", "vtt")) == ("", "WEBVTT\n\n")


def test_rare_characters_pass_intact_under_the_c_locale():
    text = "𠮷野家でｶﾌｪ☕"
    environment = os.environ | {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "tsuzume", "condense", "-", "--level", "verbatim", "--format", "srt"]
    result = subprocess.run(command, input=text.encode(), capture_output=True, env=environment, check=True)
    assert result.stdout.decode().splitlines()[2] == text
