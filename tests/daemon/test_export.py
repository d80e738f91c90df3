import json
from datetime import datetime, timedelta

import pysubs2
import pytest
from typer.testing import CliRunner

from tsuzume.cli.app import build
from tsuzume.errors import InputError


@pytest.fixture(scope="module")
def export(daemon):
    """Exports from a running daemon that has heard a 90-minute lecture, a sentence a minute."""
    with daemon.connect("/ingest/lecture") as producer:
        for minute in range(90):
            producer.ask(
                text=f"えー、{minute + 1}分目の話です。", id=minute, start=60 * minute + 1, end=60 * minute + 4
            )
    with daemon.connect("/control/lecture") as console:
        console.ask(type="correct", target=2, text="訂正した話です。")
        console.ask(type="retract", target=3)

    def run(*arguments):
        command = ["export", "--state-dir", str(daemon.state), *arguments]
        return CliRunner().invoke(build(("export",)), command, catch_exceptions=False).stdout

    return run


def test_the_whole_lecture_is_there_as_corrected(export):
    lines = export("lecture").splitlines()
    assert lines[:3] == ["1分目の話です。", "訂正した話です。", "4分目の話です。"]
    assert len(lines) == 89
    assert export("lecture", "--level", "verbatim").startswith("えー、1分目")
    assert "lecture\t92\t" in export()


def test_spans_by_seq_by_the_channels_clock_and_by_the_time_of_day(export):
    lines = export("lecture", "--format", "jsonl", "--since", "10", "--until", "12").splitlines()
    assert [json.loads(line)["seq"] for line in lines] == [11, 12]
    assert export("lecture", "--start", "1:00:00", "--end", "3700") == "61分目の話です。\n62分目の話です。\n"
    later = (datetime.now() + timedelta(hours=1)).isoformat()
    assert export("lecture", "--start", later) == ""
    assert export("lecture", "--end", later) == export("lecture")


@pytest.mark.parametrize("name", ["talk.srt", "talk.VTT"])
def test_subtitles_count_from_the_start_of_the_span(export, tmp_path, name):
    export("lecture", "--start", "10:00", "--end", "12:00", "--output", str(tmp_path / name))
    cues = pysubs2.load(str(tmp_path / name))
    assert cues.format == name[-3:].lower()
    assert [(cue.start, cue.text) for cue in cues] == [(1000, "11分目の話です。"), (61000, "12分目の話です。")]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nowhere"], "lecture"),
        (["lecture", "--level", "hard"], "easy"),
        (["lecture", "--start", "noon"], "--start"),
        (["lecture", "--state-dir", "missing"], "no journal"),
    ],
)
def test_mistakes_are_named(export, arguments, named):
    with pytest.raises(InputError, match=named):
        export(*arguments)
