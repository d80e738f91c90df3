"""`send` and `watch`, as processes, against a real daemon."""

import json
import os
import pty
import signal

import pytest

from tests.serving import PATIENCE, eventually
from tests.speech.sounds import TINY, bulletin, silence, write_wave

LINES = ["𠮷野家でｶﾌｪ☕を飲みました。", "はい。", "はい。", "明日は雨が降りません。"]


def spoken(daemon, channel, **query):
    return [caption["verbatim"] for caption in daemon.history(channel, **query)]


def test_a_file_is_captioned_by_the_time_send_ends_and_once_for_each_stream(daemon, run, tmp_path):
    file = tmp_path / "talk.txt"
    file.write_text("\r\n".join(LINES), "utf-16")
    send = ("send", file, "--fast", "--url", f"{daemon.url}/view/once", "--stream", "talk")
    assert run(*send) == (0, "", "")
    assert spoken(daemon, "once") == LINES

    file.write_text("\n".join([*LINES, "以上です"]), "utf-8")
    assert run(*send) == (0, "", "")
    assert spoken(daemon, "once") == [*LINES, "以上です"]

    file.write_text("別の話です。", "utf-8")
    status, _, complaint = run(*send)
    assert status == 1
    assert "--stream" in complaint


def test_more_than_a_window_of_english_is_sent_and_a_bad_line_loses_nothing_before_it(daemon, run):
    sentences = [f"Flight {number} has landed." for number in range(300)]
    lines = "".join(json.dumps({"text": text, "id": 1}) + "\n" for text in sentences) + '{"text": 5}\n'
    status, _, complaint = run("send", "-", "--url", f"{daemon.ws}/ingest/many", input=lines)
    assert status == 1
    assert "line 301" in complaint
    captions = daemon.history("many")
    assert [caption["verbatim"] for caption in captions] == sentences
    assert {caption["lang"] for caption in captions} == {"en"}


def test_send_and_watch_lose_and_repeat_nothing_when_the_daemon_is_killed(start_daemon, tsuzume, run):
    daemon = start_daemon('[tokens]\nproducer = "producer-secret"\nviewer = "viewer-secret"')
    url = f"{daemon.ws}/ingest/night"
    watch = tsuzume("watch", f"{daemon.url}/view/night?token=viewer-secret&since=0", "--level", "verbatim")
    send = tsuzume("send", "-", "--url", url, env={"TSUZUME_TOKEN": "producer-secret"})
    print(LINES[0], file=send.stdin, flush=True)
    assert watch.stdout.readline() == LINES[0] + "\n"

    # The daemon never reads the next lines, and the viewer sleeps through their captions.
    daemon.process.send_signal(signal.SIGSTOP)
    watch.send_signal(signal.SIGSTOP)
    print(*LINES[1:3], sep="\n", file=send.stdin, flush=True)
    status, _, complaint = run("send", "-", "--url", f"{daemon.ws}/ingest")
    assert (status, "names no channel" in complaint) == (1, True)
    daemon.kill()
    daemon.start()
    _, complaints = send.communicate(LINES[3], PATIENCE)
    assert (send.returncode, "reconnected" in complaints) == (0, True)
    assert spoken(daemon, "night", token="viewer-secret") == LINES

    watch.send_signal(signal.SIGCONT)
    assert [watch.stdout.readline().strip() for _ in LINES[1:]] == LINES[1:]
    watch.send_signal(signal.SIGINT)
    output, complaints = watch.communicate(timeout=PATIENCE)
    assert output == ""
    assert "recovered" not in complaints
    assert "Traceback" not in complaints

    status, _, complaint = run("send", "-", "--url", f"{url}?token=viewer-secret", input=LINES[0])
    assert (status, "producer token" in complaint, "secret" in complaint) == (1, True, False)
    send = tsuzume("send", "-", "--url", url, "--token", "producer-secret", "--retry", 0)
    print(LINES[0], file=send.stdin, flush=True)
    eventually(lambda: len(spoken(daemon, "night", token="viewer-secret")) == 5)
    daemon.kill()
    assert send.wait(PATIENCE) == 1  # although its input is still open
    assert "nothing is listening" in send.stderr.read()


def test_send_says_when_its_words_are_thrown_away(daemon, run):
    with daemon.connect("/control/resting") as operator:
        operator.ask(type="pause")
    status, _, complaint = run("send", "-", "--url", f"{daemon.ws}/ingest/resting", input="\n".join(LINES))
    assert (status, complaint.count("paused")) == (0, 1)


def test_watch_shows_corrections_and_owns_up_to_a_gap(daemon, tsuzume):
    watch = tsuzume("watch", f"{daemon.ws}/captions/dose?since=7&epoch=old")
    assert "could not be recovered" in watch.stderr.readline()
    with daemon.connect("/control/dose") as operator:
        seq = operator.ask(type="type", text="1回15ミリです。")["seq"]
        operator.ask(type="correct", target=seq, text="1回50ミリです。")
        operator.ask(type="retract", target=seq)
    assert [watch.stdout.readline() for _ in range(3)] == ["1回15ミリです。\n", "-- 1回50ミリです。\n", "-- [×]\n"]


def test_watch_shows_drafts_and_speakers_on_a_terminal(daemon, tsuzume):
    terminal, device = pty.openpty()
    tsuzume("watch", f"{daemon.ws}/captions/tty?since=0", stdout=device, env={"TERM": "xterm"})
    os.close(device)
    shown = b""
    with daemon.connect("/ingest/tty") as producer, os.fdopen(terminal, "rb", buffering=0) as screen:
        producer.send(text="[red]本日は晴天です。", speaker="[b]司会")
        producer.send(text="明日は", final=False)
        while not all(text.encode() in shown for text in ("[b]司会: ", "[red]本日は晴天です。", "明日は")):
            shown += screen.read(4096)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("watch", "{}/captions/x", "--level", "tiny"), "`level` must be one of standard"),
        (("watch", "{}/captions/a b"), "a channel's name is"),
        (("send", "missing.wav", "--url", "{}/ingest/x"), "cannot read sound from missing.wav"),
        (("send", "-", "--url", "{}/ingest/x", "--lang", "xx"), "`lang`"),
    ],
)
def test_mistakes_end_with_their_cause(daemon, run, arguments, cause):
    status, output, complaint = run(*(argument.format(daemon.ws) for argument in arguments), input="はい。\n")
    assert (status, output) == (1, "")
    assert cause in complaint


@pytest.mark.system
def test_a_recording_is_sent_as_sound(start_daemon, run, tmp_path):
    daemon = start_daemon(flags=["--model", TINY.model])
    recording = write_wave(tmp_path / "Weather.WAV", bulletin())
    assert run("send", recording, "--speed", 8, "--url", f"{daemon.ws}/ingest/voice?lang=en") == (0, "", "")
    assert "north of the country tomorrow" in " ".join(spoken(daemon, "voice"))


@pytest.mark.system
def test_sound_is_captioned_once_across_a_restart(start_daemon, tsuzume, tmp_path):
    daemon = start_daemon(flags=["--model", TINY.model])
    recording = write_wave(tmp_path / "weather.wav", (bulletin() + silence(1)) * 4)
    with daemon.connect("/captions/voice") as viewer:
        sender = tsuzume("send", recording, "--speed", 2, "--url", f"{daemon.ws}/audio/voice?lang=en")
        viewer.receive("caption")
    daemon.stop()
    daemon.start()
    assert sender.wait(PATIENCE) == 0, sender.stderr.read()
    # The restart may cut one word in two, and Whisper may make anything of its halves.
    said = " ".join(spoken(daemon, "voice")).lower()
    assert [said.count(word) for word in ("will", "north", "country", "tomorrow")].count(4) >= 3, said
