import wave

import pytest
from playwright.sync_api import expect

import tsuzume
from tests.lectures.talks import sentences, timed
from tsuzume.lectures.page import Link, as_html

pytestmark = pytest.mark.system
expect.set_options(timeout=30_000)

MARKUP = "</script></title><img src=x onerror=\"document.title='hacked'\"> & <b>'bold'</b> {{ 1 + 1 }}"
VISIBLE = ".line:visible .text"


@pytest.fixture
def recording(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 60)
    return tmp_path / "talk.wav"


@pytest.fixture
def show(browser, tmp_path):
    """Opens a talk's page from a file, and fails the test on any script error or request to the network."""
    problems, pages = [], []

    def show(utterances, lang="en", title="Talk", fragment="", context=None, **options):
        file = tmp_path / "talk.html"
        file.write_text(as_html(tsuzume.index(utterances, lang, 0.25, segmented=True), title, **options), "utf-8")
        pages.append(page := browser.new_page(**context or {}))
        page.on("pageerror", problems.append)
        page.on("console", lambda message: "Security Policy" in message.text and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
        page.goto(file.as_uri() + fragment)
        return page

    yield show
    for page in pages:
        page.context.close()
    assert not problems


def test_the_slider_and_the_view_choose_how_much_is_shown(show):
    page = show(timed("en"))
    keys = tsuzume.index(timed("en"), "en", 0.25).key_sentences
    expect(page.locator(VISIBLE)).to_have_text([key.text for key in keys])
    page.get_by_role("slider", name="How much").fill("50")
    expect(page.locator(VISIBLE)).to_have_count(12)
    expect(page.get_by_role("status")).to_have_text("12 of 24")
    page.get_by_role("button", name="more").first.press("Enter")
    assert page.locator(VISIBLE).count() > 12
    assert page.evaluate("document.activeElement.matches('.line a')")
    page.get_by_text("Full transcript").click()
    expect(page.locator(VISIBLE)).to_have_text(sentences("en"))


@pytest.mark.parametrize(
    ("lang", "query", "marks"), [("en", "QUEEN eggs", ["queen", "eggs"]), ("ja", "ﾀﾞんす", ["ダンス"])]
)
def test_search_finds_any_sentence_however_it_is_typed(show, lang, query, marks):
    page = show(timed(lang), lang)
    page.get_by_role("searchbox").fill(query)
    expect(page.locator("mark")).to_have_text(marks)
    expect(page.locator(VISIBLE)).to_have_count(1)
    expect(page.locator("rect.found")).to_have_count(1)
    page.get_by_role("searchbox").fill("(.*")
    expect(page.locator(VISIBLE)).to_have_count(0)
    page.locator(".outline a").last.click()
    expect(page.locator("#section-3")).to_be_in_viewport()
    assert page.locator(".text").all_text_contents() == sentences(lang)


def test_a_click_plays_from_that_sentence_and_the_page_follows(show, recording):
    page = show(timed("en"), media=recording.name)
    page.get_by_text("Full transcript").click()
    expect(page.get_by_role("link", name="Play from 0:21")).to_be_visible()
    page.locator("video").evaluate("(video) => { video.onseeking = () => { window.sought = video.currentTime } }")
    page.get_by_text("A worker bee").click()
    assert page.wait_for_function("() => window.sought").json_value() == pytest.approx(21, abs=1)
    expect(page.locator("#s10")).not_to_have_attribute("aria-current", "true")
    expect(page.locator(".line[aria-current]")).to_have_count(1)


def test_a_missing_recording_can_be_opened_from_the_device(show, recording):
    page = show(timed("ja"), "ja", media="moved.mp4")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("録音・録画を開く").set_input_files(recording)
    expect(page.locator("video")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()


def test_the_timeline_and_a_link_reveal_a_hidden_sentence(show):
    page = show(sentences("en"), fragment="#s19")
    expect(page.locator("#s19")).to_be_in_viewport()
    timeline = page.get_by_role("slider", name="Importance")
    timeline.fill("1")
    timeline.press("ArrowRight")
    expect(page.locator("#s3[aria-current]")).to_be_in_viewport()


def test_markup_is_shown_as_text(show):
    talk = [{"text": MARKUP, "speaker": MARKUP}, {"text": MARKUP}]
    page = show(talk, title=MARKUP, media='"' + MARKUP, talks=[Link(MARKUP, "?talk=1")])
    page.get_by_role("searchbox").fill("<img")
    expect(page.locator(VISIBLE)).to_have_text([MARKUP] * 2)
    expect(page.locator("h1, .line b, .talks a")).to_have_text([MARKUP] * 3)
    assert (page.title(), page.locator("img").count()) == (MARKUP, 0)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_phone_needs_no_sideways_scrolling_and_every_control_has_a_name(show, lang):
    page = show([*timed(lang), "x" * 300], lang, context={"viewport": {"width": 320, "height": 640}})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {"button", "link", "slider", "searchbox", "radio", "navigation"}
    controls = [node for node in nodes if node.get("role", {}).get("value") in roles]
    assert len(controls) > 15
    assert all(node["name"]["value"] for node in controls)


def test_the_transcript_can_be_read_without_scripts_and_an_empty_talk_says_so(show):
    assert show(timed("en"), context={"java_script_enabled": False}).locator(VISIBLE).count() == 24
    expect(show([]).get_by_text("Nothing has been said yet.")).to_be_visible()
