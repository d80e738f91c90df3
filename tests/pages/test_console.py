"""The console, in Chromium against a real daemon. Nothing here touches the mouse unless it says so."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.pages.browsing import MARKUP, PHONE, Visits, connected, scrolls_sideways, violations
from tests.serving import eventually
from tests.speech.sounds import TINY, bulletin, silence, write_wave

pytestmark = pytest.mark.system

LAPTOP = {"width": 1280, "height": 720}


def console(daemon, visit, channel, **options):
    return connected(visit(daemon, f"/console/{channel}", viewport=LAPTOP, **options))


def keys(page, *presses):
    """Press each key; what is in a list is typed."""
    for press in presses:
        page.keyboard.insert_text(*press) if isinstance(press, list) else page.keyboard.press(press)


def aired(daemon, channel):
    return [message["text"] for message in daemon.history(channel) if message["type"] == "caption"]


def test_deleted_and_doubtful_words_are_marked_with_lag_and_rate(daemon, visit):
    page = console(daemon, visit, "marks", locale="ja")
    words = [
        {"word": word, "confidence": 0.3 if word == "晴天" else 0.95} for word in ("えー", "本日は", "晴天", "です")
    ]
    with daemon.connect("/ingest/marks") as producer:
        producer.send(text="えー、本日は", final=False)
        expect(page.locator("#draft")).to_have_text("えー、本日は")
        producer.ask(text="えー、本日は晴天です。", id=1, start=0, end=4, words=words)
    row = page.locator("#rows tr")
    expect(row.locator(".verbatim")).to_have_text("えー、本日は晴天です。")
    expect(row.locator(".caption")).to_have_text("本日は晴天です。")
    expect(row.locator("del")).to_have_text("えー")
    expect(row.locator("mark")).to_have_text("晴天")
    expect(page.locator("#kept b")).to_have_text("78")
    assert 0 < float(page.locator("#rate b").inner_text()) <= 5.1
    assert float(page.locator("#lag b").inner_text()) < 5
    keys(page, "ArrowUp")
    assert violations(page) == []
    page.set_viewport_size(PHONE)
    assert not scrolls_sideways(page)
    page.get_by_label("字幕の量").select_option("verbatim")
    expect(row.locator(".caption")).to_have_text("えー、本日は晴天です。")


def test_type_correct_and_retract(daemon, visit):
    page = console(daemon, visit, "edits")
    captions = page.locator("#rows .caption")
    keys(page, "Alt+t", ["1回15ミリです。"], "Enter", [MARKUP], "Enter", ["書きかけ"])
    expect(captions).to_have_text(["1回15ミリです。", MARKUP])
    expect(page.locator("#rows :is(b, img)")).to_have_count(0)

    keys(page, "Alt+l", "ArrowUp", "Enter")
    expect(page.get_by_label("Correct no. 1")).to_have_value("1回15ミリです。")
    keys(page, "Control+a", ["1回50ミリです。"], "Enter")
    expect(captions.first).to_have_text("Corrected 1回50ミリです。")
    expect(page.locator("#rows tr").first).to_be_focused()
    expect(page.get_by_label("Type a caption")).to_have_value("書きかけ")

    keys(page, "ArrowDown", "Enter", ["やめます"], "Escape", "Delete")
    expect(page.locator("#rows tr").last).to_contain_text("Retracted")
    assert aired(daemon, "edits") == ["1回50ミリです。"]

    captions.first.click()
    page.get_by_role("button", name="Retract").click()
    expect(captions).to_have_count(0)


def test_pause_glossary_and_mask(daemon, visit):
    page = console(daemon, visit, "orders")
    keys(page, "Alt+p")
    expect(page.get_by_role("alert")).to_contain_text("Paused")
    daemon.say("orders", "内緒の話です。")
    keys(page, "Alt+p")
    connected(page)

    keys(page, "Alt+g", ["青葉市"], "Tab", ["青葉氏、<b>青場市</b>"], "Enter")
    expect(page.locator("#glossary li")).to_have_text("青葉市 ← 青葉氏, <b>青場市</b>×")
    keys(page, "Alt+m", ["馬鹿"], "Enter")
    expect(page.locator("#masks li")).to_have_count(1)
    daemon.say("orders", "青葉氏で馬鹿と言われました。")
    expect(page.locator("#rows .verbatim")).to_have_text(["青葉市で＊＊と言われました。"])
    assert violations(page) == []

    page.get_by_role("button", name="Remove 馬鹿").press("Enter")
    expect(page.locator("#masks li")).to_have_count(0)
    keys(page, ["  "], "Enter")
    expect(page.locator("#notice")).to_contain_text("blank")


def test_held_captions_are_fixed_or_dropped_before_they_air_and_an_edit_outlives_the_hold(daemon, visit):
    page = console(daemon, visit, "held")
    keys(page, "Alt+h", ["30"], "Enter")
    with daemon.connect("/control/held") as other:
        while other.receive("state")["hold"] != 30:
            pass
    daemon.say("held", "1回15ミリです。", "内緒の話です。", "本日は雨です。")
    expect(page.locator(".held")).to_have_count(3)
    keys(page, "Alt+l", "Home", "Enter", "Control+a", ["1回50ミリです。"], "Enter")
    expect(page.locator(".held").first).to_be_focused()
    keys(page, "ArrowDown", "Delete")
    expect(page.locator(".held")).to_have_count(2)
    assert aired(daemon, "held") == []

    keys(page, "End", "Enter", "Control+a", ["本日は晴れです。"])
    daemon.stop()  # which airs what is held
    expect(page.locator("#status")).to_have_text("Reconnecting")
    keys(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("Not sent")
    daemon.start()
    expect(connected(page).locator("#rows .number")).to_have_text(["1", "2"])
    keys(page, "Enter")
    expect(page.locator("#rows .caption").last).to_have_text("Corrected 本日は晴れです。")
    assert aired(daemon, "held") == ["1回50ミリです。", "本日は晴れです。"]


def test_the_microphone_follows_the_channels_language(daemon, visit):
    page = console(daemon, visit, "switched")
    expect(page.locator("#draft")).to_have_attribute("lang", "ja")
    daemon.say("switched", "Good evening.", lang="en")
    expect(page.get_by_label("Language spoken")).to_have_value("en")


@pytest.fixture
def speaking(browser, tmp_path):
    """Visits in a browser whose microphone hears a bulletin, over and over."""
    sound = write_wave(tmp_path / "speech.wav", silence(0.5) + bulletin() + silence(2))
    microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    arguments = ["--disable-background-networking", *microphone, f"--use-file-for-fake-audio-capture={sound}"]
    with browser.browser_type.launch(executable_path=shutil.which("chromium"), args=arguments) as own:
        yield (visits := Visits(own))
    assert visits.faults == []


def test_the_microphone_is_captioned(start_daemon, speaking):
    daemon = start_daemon('[tokens]\noperator = "operator-secret"', flags=["--model", TINY.model])
    page = connected(speaking.open(daemon, "/console/voice?token=operator-secret", viewport=LAPTOP))
    page.get_by_label("Language spoken").select_option("en")
    page.get_by_role("button", name="Start").press("Enter")
    expect(page.locator("#rows")).to_contain_text("north of the country", timeout=150_000)
    page.get_by_role("button", name="Stop").press("Enter")
    eventually(lambda: daemon.metric("tsuzume_connections", role="producer") == 0)


def test_the_microphone_goes_back_to_the_last_word_heard_only_after_a_tidy_stop(daemon, speaking):
    sockets = []

    def accept(socket):
        sockets.append((socket, sound := bytearray()))
        socket.on_message(lambda chunk: sound.extend(chunk))

    def hang_up(number, heard, code):
        """Once a connection has had a second of sound. Playwright passes frames on only while it is being called."""
        eventually(lambda: page.title() and len(sockets) > number and len(sockets[number][1]) >= 32_000)
        socket, sound = sockets[number]
        socket.send(json.dumps({"type": "heard", "utterance": {"text": "a", "end": heard}}))
        socket.send(json.dumps({"type": "heard", "utterance": {"text": "b", "end": 1, "final": False}}))
        socket.close(code=code)
        return sound

    page = speaking.open(daemon, "/console/tape", viewport=LAPTOP)
    page.route_web_socket(re.compile("/audio/"), accept)
    page.reload()
    connected(page).get_by_role("button", name="Start").press("Enter")
    first, second = hang_up(0, 0.75, 1001), hang_up(1, 0.25, 1001)
    third, fourth = hang_up(2, 0, 1011), hang_up(3, 0, 1011)
    assert any(third)
    assert second.startswith(first[24_000:])
    assert third.startswith(second[8_000:])
    assert fourth[:32_000] != third[:32_000]
