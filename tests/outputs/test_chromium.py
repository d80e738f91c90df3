"""A browser's own WebVTT parser reads what the outputs write."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.outputs.parts import AWKWARD, opened, said
from tsuzume_plugins.outputs.files import WebVtt
from tsuzume_plugins.outputs.hls import Hls

MARKUP = f"<b>1 &amp; 2</b> --> 3\n{AWKWARD}"
READ = """text => new Promise((resolve, reject) => {
    const video = document.body.appendChild(document.createElement("video"));
    const track = video.appendChild(document.createElement("track"));
    const read = cue => [cue.endTime - cue.startTime, cue.getCueAsHTML().textContent];
    track.src = URL.createObjectURL(new Blob([text], {type: "text/vtt"}));
    track.onload = () => resolve([...track.track.cues].map(read));
    track.onerror = reject;
    track.track.mode = "hidden";
})"""


@pytest.mark.system
def test_chromium_shows_the_text_as_it_was_said(browser, tmp_path):
    async def write():
        for output in (
            await opened(WebVtt, path=str(tmp_path / "a.vtt")),
            await opened(Hls, folder=str(tmp_path), segment=30),
        ):
            await output.send(said(1, MARKUP, "Second."))
            await output.close()

    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        thread.submit(asyncio.run, write()).result()
    page = browser.new_page()
    for name in ("a.vtt", "captions-0.vtt"):
        cues = page.evaluate(READ, (tmp_path / name).read_text("utf-8"))
        assert cues == [[pytest.approx(2, abs=0.01), MARKUP], [pytest.approx(2, abs=0.01), "Second."]]
