"""Each service's own rules, with the output driven directly."""

import asyncio
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.outputs import services
from tests.outputs.parts import Setting, opened, said, withdrawn
from tsuzume.plugin_api import Cue, Delivery, OutputError
from tsuzume_plugins.outputs.obs import Obs, _hashed
from tsuzume_plugins.outputs.screen import Screen
from tsuzume_plugins.outputs.teams import Teams
from tsuzume_plugins.outputs.youtube import YouTube
from tsuzume_plugins.outputs.zoom import Zoom


async def fails(sending, words):
    with pytest.raises(OutputError, match=words) as failure:
        await sending
    assert services.SECRET not in str(failure.value)
    return failure.value


@pytest.mark.parametrize(("plugin", "service"), [(Zoom, services.Zoom), (YouTube, services.YouTube)])
async def test_a_retry_keeps_its_number(plugin, service):
    with service() as mock:
        output = await opened(plugin, url=mock.url + "&seq=7")
        mock.mishaps = [503, "lost"]
        assert (await fails(output.send(said(1, "One.")), "503")).retry
        await fails(output.send(said(1, "One.")), "cannot be reached")
        await output.send(said(1, "One."))
        await output.send(said(2, "One."))
        await output.close()
    assert [seq for seq, _ in mock.posts] == [1, 1, 1, 2]
    assert mock.lines == ["One.", "One."]


@pytest.mark.parametrize(("mishap", "lines"), [(500, ["Two."]), ("lost", ["One.", "Two."])])
async def test_zoom_is_asked_for_its_number_after_a_caption_was_given_up(mishap, lines):
    with services.Zoom() as zoom:
        output = await opened(Zoom, url=zoom.url)
        zoom.mishaps = [mishap]
        await fails(output.send(said(1, "One.")), "service")
        await output.send(said(2, "Two."))
        await output.close()
    assert zoom.lines == lines


@pytest.mark.parametrize(("plugin", "service", "before"), [(Zoom, services.Zoom, 40), (YouTube, services.YouTube, 0)])
async def test_captions_refused_before_the_meeting_starts_use_up_no_numbers(plugin, service, before):
    with service() as mock:
        output, mock.outage, mock.seq = await opened(plugin, url=mock.url), 400, before
        for seq in (1, 2):
            await fails(output.send(said(seq, "Early.")), "400")
        mock.outage = None
        await output.send(said(2, "Early."))
        await output.close()
    assert (mock.lines, mock.seq) == (["Early."], before + 1)


async def test_zooms_number_is_remembered_for_when_zoom_does_not_say():
    with services.Zoom() as zoom:
        zoom.tells_seq, context = False, Setting()
        for seq in (1, 2):
            output = await opened(Zoom, context, url=zoom.url)
            await output.send(said(seq, f"Run {seq}."))
            await output.close()
    assert zoom.lines == ["Run 1.", "Run 2."]


async def test_youtube_gets_timed_cues_in_which_text_stays_text():
    with services.YouTube() as youtube:
        output = await opened(YouTube, url=youtube.url, offset=-5)
        delivery = said(1, "Type <br>\nto break", "a line.")
        await output.send(delivery)
        assert youtube.last == pytest.approx(delivery.time - 5 + 2, abs=0.01)
        for seq in range(2, 12):
            await output.send(said(seq, "Far more than can be shown in a minute.", seconds=10))
        await output.close()
    assert youtube.lines[:2] == ["Type <\u2060br>\nto break", "a line."]


@pytest.mark.parametrize(
    ("line", "joint"), [("ten or so words that fill one line", " "), ("十六文字でちょうど一行になります", "")]
)
async def test_teams_gets_a_long_caption_in_parts_and_each_only_once(line, joint):
    lines = [f"{line}{number}" for number in range(12)]
    delivery = Delivery("news", "e", said(1, "").message, 0, joint.join(lines), [Cue([line], 0, 1) for line in lines])
    with services.Teams() as teams:
        output = await opened(Teams, url=teams.url)
        teams.mishaps = [None, 404]
        await fails(output.send(delivery), "not started")
        await output.send(delivery)
        teams.outage = 401
        assert not (await fails(output.send(said(2, "Late.")), "make a new one")).retry
        await output.close()
    assert joint.join(teams.lines) == delivery.line
    assert all(any(line in part for part in teams.lines) for line in lines)


def test_obs_authentication_matches_a_known_value():
    assert _hashed(_hashed("pw" + "salt") + "challenge") == "u2LyppGkAjwgvCNaKsAc4tztRWLqv1i85slC7KiH71Q="


async def test_obs_is_paced_and_gets_only_what_cea_608_carries(monkeypatch):
    clock, context = [1000.0], Setting()
    monkeypatch.setattr(time, "time", lambda: clock[0])
    with services.Obs() as obs:
        output = await opened(Obs, context, url=obs.url, password=services.SECRET)
        await output.send(said(1, "Café… Dvořák ☕ €5 2² ≠ 5", "\n".join(["“é” " * 9] * 4)))
        obs.streaming = False
        await fails(output.tick(), "not streaming")
        obs.streaming = True
        await output.tick()
        await output.tick()
        assert obs.lines == ["Café... Dvorák [?] EUR5 2[?] [?]\n5"]
        for _ in range(40):
            clock[0] += 0.25
            await output.tick()
        await asyncio.to_thread(obs.sockets[0].close)
        await fails(output.tick(), "hung up")
        await output.close()
    assert " ".join(obs.lines[1:]).split() == ["“é”"] * 36
    assert obs.lines[-1] == ""
    assert context.drops == ["outside_cea_608"]


@pytest.mark.parametrize(("password", "words"), [("wrong", "refuses the `password`"), (None, "asks for a `password`")])
async def test_obs_passwords(password, words):
    with services.Obs() as obs:
        output = Obs(Obs.shape(url=obs.url, password=password), Setting())
        await fails(output.open(), words)
        await output.close()


def played(screen):
    shown = []
    while cue := screen.next:
        screen.take(cue)
        shown.append(cue)
    return shown


def test_a_caption_put_right_before_its_turn_needs_no_mark():
    screen = Screen(print)
    for delivery in (said(1, "Give 15 mg", "twice a day."), said(2, "Wrong."), said(3, "Secret."), said(4, "Last.")):
        screen.add(delivery)
    screen.take(screen.next)
    for delivery in (said(5, "Right.", target=2), withdrawn(6, 3), said(7, "Give 50 mg.", target=1)):
        screen.add(delivery)
    assert [cue.lines for cue in played(screen)] == [["-- Give 50 mg."], ["Right."], ["Last."]]


@given(st.lists(st.tuples(st.integers(1, 4), st.floats(0.5, 7)), max_size=30))
def test_a_screen_skips_whole_captions_and_never_overlaps_or_hurries(captions):
    drops = []
    screen = Screen(drops.append)
    for seq, (cues, seconds) in enumerate(captions):
        screen.add(said(seq, *["words"] * cues, seconds=seconds))
    shown = played(screen)
    assert all(earlier.end <= later.start for earlier, later in pairwise(shown))
    for seq in (kept := {cue.caption for cue in shown}):
        cues, seconds = captions[seq]
        assert [cue.end - cue.start for cue in shown if cue.caption == seq] == pytest.approx([seconds] * cues, abs=1e-3)
    assert len(kept) + len(drops) == len(captions)
