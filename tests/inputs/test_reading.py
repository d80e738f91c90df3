"""Files as users save them."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.inputs.test_dialects import said
from tsuzume.cli import sources
from tsuzume.errors import InputError
from tsuzume.plugin_api import RecognisedWord, Utterance
from tsuzume.plugin_api.documents import json_documents
from tsuzume.reading import read_transcript
from tsuzume_plugins.inputs.turns import turns


@pytest.fixture
def read(tmp_path):
    def read(content, name="talk", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_transcript(tmp_path / name, **options)

    return read


def cues(*texts, head=""):
    return head + "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("layout", [cues, lambda *texts: "\n".join(texts)])
def test_encodings_and_line_ends_read_alike(read, encoding, newline, layout):
    texts = ["今日は東京で大雨が降りました。", "42", "けが人はいません。"]
    transcript = read(layout(*texts).replace("\n", newline).encode(encoding))
    assert (transcript.lang, [u.text for u in transcript.utterances()]) == ("ja", texts)


@pytest.mark.parametrize("text", ["♪ ♪", "25°C ± 2°", "𠮷野家でｶﾌｪ☕", "[Music] Hello", "{laughs} No"])
def test_odd_utf8_is_still_plain_text(read, text):
    assert said(read(text).events) == [text, "|"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("text", ["It’s fine.", "The cost is £5."])
def test_a_few_words_of_english_from_windows(read, text, encoding):
    assert said(read(text.encode(encoding)).utterances()) == [text]


def test_the_encoding_can_be_named(read):
    assert said(read("①髙橋".encode("cp932"), encoding="Shift_JIS").utterances()) == ["①髙橋"]


@pytest.mark.parametrize(
    ("text", "lang"), [("Docker と Kubernetes の話です", "ja"), ("The word 東京 means eastern capital", "en")]
)
def test_language(read, text, lang):
    assert read(text).lang == lang


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.srt"])
def test_an_empty_file_has_no_utterances(read, name):
    assert list(read("", name).events) == list(read("\ufeff\n \n", name).events) == []


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('{"text": "a"}\n\n{"text": "b", "start": 9, "end": 1}\n', {}, "line 3.*`end`"),
        ('{"text": "a"}\n{"text": "b\n{"text": "c"}\n', {}, "line 2.*JSON"),
        ('{\n "segments": [\n  {"text": "a"},\n', {}, "line 3.*cut short"),
        (cues("a", "b").replace("01,000 --> 00:00:02", "01,000 -> 00:00:02"), {}, "line 6.*times"),
        ("hello", {"name": "a.srt"}, "no cue"),
        ("r 1 0.5 0.2 a\nr 1 x 0.2 b\n", {"name": "a.CTM"}, "line 2.*duration"),
        (("今日は雨です。\n" * 3000).encode() + b"\xff\x81\n", {}, "line 3001.*--encoding"),
        (bytes(range(256)), {}, "is not text"),
        ("<?xml version='1.0'?><tt/>", {}, "no format that is known"),
        ("Привет, как дела", {}, "--lang"),
        ("a", {"encoding": "rot13"}, "unknown encoding"),
        ("a", {"input_format": "nope"}, "choose from"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_an_unreadable_file_names_the_cause_and_place(read, content, options, message):
    with pytest.raises(InputError, match=message):
        list(read(content, **options).events)


def test_partials_and_resent_finals_are_left_out(read):
    messages = [
        {"text": "a", "final": False},
        {"text": "a", "id": 1},
        {"text": "a", "id": 1},
        {"text": "a"},
        {"type": "flush"},
    ]
    assert (
        said(read("\n".join(map(json.dumps, messages))).events)
        == said(read(json.dumps(messages)).events)
        == ["a", "a", "|"]
    )


@pytest.mark.parametrize(
    ("paragraph", "width"),
    [
        ("The council met on Monday and agreed that it would not raise the tax on small shops this year. " * 3, 60),
        ("市議会は月曜日に会合を開き、今年は小さな店への税を引き上げないことで合意しました。" * 3, 30),
    ],
)
def test_hard_wrapped_lines_end_no_sentence(read, paragraph, width):
    lines = textwrap.wrap(paragraph, width)
    assert said(read("\n".join(["Title", *lines, "", *lines])).events) == ["Title", "|", *lines, "|", *lines, "|"]


def test_headlines_of_one_length_are_not_hard_wrapped(read):
    lines = ["Council agrees not to raise the shop tax", "Heavy rain closes roads across the north", "More soon."]
    assert said(read("\n".join(lines)).events).count("|") == 3


def test_a_talk_on_one_line_is_cut_at_sentence_ends(read):
    talk = "We will not go there. " * 2000
    pieces = list(read(json.dumps({"text": talk, "start": 0, "end": 900})).utterances())
    assert " ".join(u.text for u in pieces) == talk.strip()
    assert all(len(u.text) <= 10_000 and u.text.endswith(".") for u in pieces)
    assert [u.start for u in pieces[1:]] == [u.end for u in pieces[:-1]]


def test_subtitle_markup_goes_and_text_stays(read):
    marked = cues(
        "{\\an8}<i>Tom &amp; R&D</i>\n<font color=red>if a <b and c> d</font>",
        "<ruby>雨<rt>あめ</rt></ruby>が\n降る",
        "- No.\n- Yes.",
    )
    assert said(read(marked).events) == ["Tom & R&D if a <b and c> d", "雨が降る", "|", "No.", "|", "Yes."]


def test_teams_and_zoom_speakers(read):
    teams = "WEBVTT\n\nNOTE x\n00:01.000 -- > 00:02.000\n\n"
    teams += "id/1\n0:0:1.90 --> 0:0:2.0\n<v A &amp; B>Note: one</v>\n\nNOTE y\n\nid/2\n0:0:2.0 --> 0:0:3.0\n<v C>two"
    assert [(u.speaker, u.text, u.start) for u in read(teams).utterances()] == [
        ("A & B", "Note: one", 1.09),
        ("C", "two", 2),
    ]
    zoom = cues("Host: It is 3: 1", "Guest 2: Yes", head="WEBVTT\n\n")
    assert [(u.speaker, u.text) for u in read(zoom).utterances()] == [("Host", "It is 3: 1"), ("Guest 2", "Yes")]


def test_rolling_captions_say_each_word_once_but_real_repeats_stay(read):
    rolling = cues(
        " \ngo<00:00:00.500><c> on</c>",
        "go on\n ",
        "go on\ngo<00:00:02.500><c> on</c>",
        "go on\nnow",
        head="WEBVTT\n\n",
    )
    heard = list(read(rolling).utterances())
    assert said(heard) == ["go on", "go on", "now"]
    assert [(w.word, w.start, w.end) for w in heard[0].words] == [("go", 0, 0.5), ("on", 0.5, 1)]
    assert said(read(cues("a", "a\nb", "b\nc")).events) == ["a", "b", "c"]
    assert said(read(cues("はい", "はい", "はい")).events) == ["はい"] * 3


def test_ctm_in_capitals_with_two_channels(read):
    transcript = read(";; c\nr A 0.5 0.2 I'M 1.0\nr A 0.7 0.2 HERE 0.5\nr B 0.1 0.2 WHO 1.0\n")
    assert [(u.speaker, u.text) for u in transcript.utterances()] == [("channel B", "who"), ("channel A", "I'm here")]


messages = st.dictionaries(
    st.text("a{}", max_size=2), st.text('{}["\n', max_size=3) | st.lists(st.just({"a": {}}), max_size=2), max_size=3
)


@given(st.lists(messages, max_size=4), st.sampled_from([None, 0, 2]), st.sampled_from(["\n", " \n\n"]))
def test_json_documents_are_found_in_any_layout(documents, indent, between):
    text = between.join(json.dumps(document, indent=indent) for document in documents)
    assert [json.loads(found) for _, found in json_documents(iter(text.splitlines(keepends=True)))] == documents


def test_indented_messages_may_have_nothing_between_them(read):
    log = "".join(json.dumps({"text": text}, indent=2) for text in ("a", "b"))
    assert said(read(log).events) == ["a", "b"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "An", "an.", "「雨", "İ", "42"]), st.booleans(), st.sampled_from("AB")),
        max_size=200,
    )
)
def test_cutting_a_result_loses_no_text_and_no_word(spoken):
    text = " ".join(word for word, _, _ in spoken)
    words = [RecognisedWord(word.lower().strip(".「") if same else "other") for word, same, _ in spoken]
    pieces = list(turns(Utterance(text, words=words), [speaker for *_, speaker in spoken]))
    assert "".join(piece.text for piece in pieces).replace(" ", "") == text.replace(" ", "")
    assert [word for piece in pieces for word in piece.words] == words


ECHO = """
import sys
from tsuzume.cli import sources
with sources.writing(None) as out:
    for utterance in sources.read("-", live="live" in sys.argv).utterances():
        print(utterance.text, file=out, flush=True)
"""


def test_a_pipe_in_shift_jis_comes_out_as_utf8_in_an_ascii_locale():
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [sys.executable, "-c", ECHO], input="今日は雨です。".encode("cp932"), env=env, capture_output=True
    )
    assert done.stdout.decode() == "今日は雨です。\n", done.stderr


@pytest.mark.parametrize(
    "message", [b"hello\n", b'{"text": "hello"}\n', b'{\n  "partial": ""\n}\n{\n  "text": "hello"\n}\n']
)
def test_a_live_pipe_is_read_before_it_ends(message):
    with subprocess.Popen([sys.executable, "-c", ECHO, "live"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as echo:
        echo.stdin.write(message)
        echo.stdin.flush()
        assert echo.stdout.readline() == b"hello\n"


def test_the_output_file_is_replaced_only_on_success(tmp_path):
    output = tmp_path / "out"
    output.write_text("old")
    output.chmod(0o600)
    with pytest.raises(InputError, match="cannot read"), sources.writing(output) as out:
        out.write("half")
        sources.read(str(tmp_path / "missing"))
    with pytest.raises(InputError, match="is the input"), sources.writing(output, str(output)):
        pass
    assert (output.read_text(), list(tmp_path.iterdir())) == ("old", [output])
    with sources.writing(output) as out:
        out.write("𠮷")
    assert (output.read_bytes(), output.stat().st_mode & 0o777) == ("𠮷".encode(), 0o600)


def test_long_runs_of_white_space_hide_nothing(read):
    assert said(read("\n" * 1500 + '{"text": "a"}').events) == ["a"]
    assert said(read("[" + " " * 500_000 + "x").utterances()) == ["[", "x"]
