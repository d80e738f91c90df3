import json
import re

import pysubs2
import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from tests.lectures.talks import ENGLISH, sentences, timed
from tsuzume.cli.app import build
from tsuzume.errors import InputError
from tsuzume.lectures.formats import as_chapters, as_markdown
from tsuzume.lectures.results import Index, IndexedSentence, Section


def run(*arguments):
    result = CliRunner().invoke(build(arguments[:1]), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


@pytest.fixture
def talk(tmp_path):
    return write(tmp_path / "talk.jsonl", timed("en"))


def test_json_has_every_sentence_in_order(talk):
    index = json.loads(run("index", talk, "--segmented", "--format", "json", "--lang", "en", "--ratio", 7 / 24))
    assert [(one["text"], one["start"]) for one in index["sentences"]] == [(u["text"], u["start"]) for u in timed("en")]
    assert sum(one["key"] for one in index["sentences"]) == 7


def test_the_format_follows_the_outputs_suffix_and_chapters_leave_no_gaps(talk, tmp_path):
    run("index", talk, "-o", tmp_path / "talk.VTT")
    chapters = pysubs2.load(tmp_path / "talk.VTT", format_="vtt")
    assert [(chapter.start, chapter.end) for chapter in chapters] == [(0, 19_000), (19_000, 38_000), (38_000, 53_750)]


def test_the_recording_is_named_relative_to_the_page(talk, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "a #1.mp4").touch()
    run("index", talk, "--media", tmp_path / "a #1.mp4", "-o", tmp_path / "site/talk.html")
    assert 'src="../a%20%231.mp4"' in (tmp_path / "site/talk.html").read_text("utf-8")
    with pytest.raises(InputError, match="does not exist"):
        run("index", talk, "--media", "javascript:alert(1)")


def test_plain_text_has_an_outline_but_no_chapters(tmp_path):
    (text := tmp_path / "講演.txt").write_text("\r\n".join(sentences("ja")), "shift_jis")
    assert re.match(r"# 講演\n.*^## 3\. ", run("index", text, "--format", "markdown"), re.DOTALL | re.MULTILINE)
    with pytest.raises(InputError, match="chapters need times"):
        run("index", text, "--format", "vtt")


@pytest.mark.parametrize("text", ["<b>a</b> --> *b* [c](d) `e` &amp;", "# a\n\n- b", "1. a", "- a", "![a](b)"])
def test_markup_in_a_transcript_stays_text(text):
    index = Index("en", [text], [Section(text, [], 0, 1, 0, 1)], [IndexedSentence(text, None, None, None, 1, True, 0)])
    inlines = [token.children for token in MarkdownIt().parse(as_markdown(index, text)) if token.type == "inline"]
    flat = " ".join(text.split())
    assert ["".join(part.content for part in parts) for parts in inlines] == [flat, flat, f"1. {flat} (0:00)", flat]
    assert {part.type for parts in inlines for part in parts} == {"text"}
    assert as_chapters(index).count("-->") == 1
    assert "<" not in as_chapters(index)


def test_markers_trained_on_ones_own_talks_are_used(tmp_path):
    own = [one | {"text": "Behold, a thing."} if k % 8 == 0 else one for k, one in enumerate(timed("en"))]
    talk = write(tmp_path / "own.jsonl", own)
    assert "behold" in run("train", "markers", talk, "-o", tmp_path / "models")
    options = ("--method", "dm", "--ratio", 1 / 8, "--format", "json", "--models", tmp_path / "models")
    index = json.loads(run("index", talk, *options))
    assert [one["text"] for one in index["sentences"] if one["key"]] == ["Behold, a thing."] * 3


def test_markers_are_trained_on_one_language(talk, tmp_path):
    with pytest.raises(InputError, match="one language at a time"):
        run("train", "markers", talk, write(tmp_path / "ja.jsonl", timed("ja")), "-o", tmp_path)


def labelled(tmp_path, key):
    rows = [
        {"text": text, "asr": text.lower(), "section": number, "key": key(text)}
        for number, subject in enumerate(ENGLISH)
        for text in subject
    ]
    return write(tmp_path / "labelled.jsonl", [{"split": "test", "sentences": rows}])


@pytest.mark.parametrize("flags", [[], ["--recognised"], ["--resegment"]])
def test_evaluation_compares_the_methods_with_people(tmp_path, flags):
    file = labelled(tmp_path, lambda text: [len(text) > 60, len(text) > 65, len(text) > 70])
    figures = json.loads(run("evaluate", "index", file, "--lang", "en", "--answers", "2AND", "--json", *flags))
    assert list(figures["key_sentences"]) == ["full", "dm", "kw", "dm+kw", "longest", "people"]
    assert figures["key_sentences"]["people"]["kappa"] > 0.6
    assert figures["sections"]["pk"] == 0


def test_evaluation_names_what_is_missing(tmp_path):
    file = labelled(tmp_path, lambda text: len(text) > 60)
    assert "kappa" in run("evaluate", "index", file, "--lang", "en")
    with pytest.raises(InputError, match="needs two annotators"):
        run("evaluate", "index", file, "--answers", "2or")
    with pytest.raises(InputError, match="in split dev"):
        run("evaluate", "index", file, "--split", "dev")
