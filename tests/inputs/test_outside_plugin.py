"""An outside package, installed by pip, needs nothing but the plugin interface and an entry point."""

import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

MANUAL = Path(__file__).parents[2] / "docs" / "inputs.md"
USE = """
from tsuzume.decoding import DecodeError, Decoder
from tsuzume.reading import read_transcript

transcript = read_transcript("talk.steno")
print(transcript.format, [(u.start, u.text) for u in transcript.utterances()])
decoder = Decoder("steno")
for attempt in (lambda: decoder.decode("soon|a"), lambda: decoder.decode("nan|a"), lambda: Decoder("broken")):
    try:
        attempt()
    except DecodeError as error:
        print(error.code)
print(decoder.decode("3|Still here.")[0].text)
"""


def test_the_manuals_plugin_installs_and_its_faults_are_contained(tmp_path):
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    wheel = tmp_path / "steno-1-py3-none-any.whl"
    with ZipFile(wheel, "w") as archive:
        archive.writestr("steno.py", example)
        archive.writestr("steno-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: steno\nVersion: 1\n")
        archive.writestr("steno-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(
            "steno-1.dist-info/entry_points.txt", "[tsuzume.inputs]\nsteno = steno:Steno\nbroken = gone:X\n"
        )
        archive.writestr("steno-1.dist-info/RECORD", "")
    install = ["install", "--quiet", "--no-index", "--disable-pip-version-check", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    (tmp_path / "talk.steno").write_text("1.5|Good evening.\n")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=env, capture_output=True, text=True)
    expected = ["steno [(1.5, 'Good evening.')]", "plugin_error", "invalid_message", "plugin_error", "Still here."]
    assert done.stdout.splitlines() == expected, done.stderr
