"""The channel list, the viewer and the overlay, in Chromium against a real daemon."""

from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect

from tests.pages.browsing import FULL_HD, MARKUP, connected, scrolls_sideways, violations
from tests.serving import eventually

pytestmark = pytest.mark.system


def type_in(daemon, channel, *texts):
    """Typed captions go out exactly as written, whatever the models would make of them."""
    with daemon.connect(f"/control/{channel}") as operator:
        return [operator.ask(type="type", text=text)["seq"] for text in texts]


def order(daemon, channel, **command):
    with daemon.connect(f"/control/{channel}") as operator:
        assert operator.ask(**command)["type"] == "done"


def overlay(daemon, visit, channel, query=""):
    page = visit(daemon, f"/overlay/{channel}?{query}", viewport=FULL_HD, frozen=True)
    eventually(lambda: daemon.metric("tsuzume_channel_subscribers", channel=channel))
    return page


def test_the_list_notices_a_new_channel_and_leads_to_it(daemon, visit):
    page = visit(daemon, "/", locale="ja")
    with daemon.connect("/ingest/" + quote("ニュース")):
        card = page.locator("article", has_text="ニュース")
        expect(card).to_contain_text("配信中")
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert violations(page) == []
    assert not scrolls_sideways(page)
    page.get_by_label("新しいチャンネル").fill("第2会場")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="字幕 : 第2会場").click()
    expect(connected(page).locator("h1")).to_have_text("第2会場")


def test_a_cue_keeps_its_place_and_its_time_while_drafts_come_and_go(daemon, visit):
    page = connected(visit(daemon, "/view/steady", frozen=True))
    cue, draft, past = page.locator("#cue"), page.locator("#draft"), page.locator("#past p:visible")
    type_in(daemon, "steady", "本日は晴天です。", "午後から雨です。")
    expect(page.get_by_role("log").locator("p")).to_have_text(["本日は晴天です。", "午後から雨です。"])
    expect(cue).to_have_text("本日は晴天です。")
    place = cue.bounding_box()
    with daemon.connect("/ingest/steady") as producer:
        for words in ("明日は", "明日は" + "北の風が強く南の風が弱く" * 3 + "波が高いでしょう"):
            producer.send(text=words, final=False)
            expect(draft).to_contain_text(words[-3:])
            assert cue.bounding_box() == place
    expect(draft).to_be_empty()
    (first,) = daemon.history("steady")[0]["cues"]
    page.clock.run_for(round(1000 * (first["end"] - first["start"])) - 50)
    expect(cue).to_have_text("本日は晴天です。")
    expect(past).to_have_count(0)
    page.clock.run_for(1000)
    expect(cue).to_have_text("午後から雨です。")
    expect(past).to_have_text(["本日は晴天です。"])
    assert cue.bounding_box() == place
    page.clock.run_for(60_000)
    expect(past).to_have_text(["本日は晴天です。", "午後から雨です。"])


def test_corrections_retractions_and_masks_reach_every_part_of_the_page(daemon, visit):
    page = connected(visit(daemon, "/view/dose", frozen=True))
    dose, secret, _ = type_in(daemon, "dose", "1回15ミリです。", "秘密の話です。", "馬鹿な話です。")
    expect(page.locator("#cue")).to_have_text("1回15ミリです。")
    order(daemon, "dose", type="correct", target=dose, text="1回50ミリです。")
    order(daemon, "dose", type="retract", target=secret)
    order(daemon, "dose", type="mask", word="馬鹿")
    expect(page.locator("#cue")).to_have_text("1回50ミリです。")
    expect(page.get_by_role("log")).to_contain_text("＊＊な話")
    page.clock.run_for(60_000)
    for _ in ("live", "replayed"):
        expect(page.locator("#past")).to_contain_text("1回50ミリです。", use_inner_text=True)
        assert not [word for word in ("15ミリ", "秘密", "馬鹿") if word in page.content()]
        page.reload()
        expect(page.locator("#past p")).to_have_count(2)
        page.clock.run_for(60_000)


def test_markup_stays_text(daemon, visit):
    query = urlencode({MARKUP: MARKUP, "lang": MARKUP, "token": MARKUP, "theme": MARKUP})
    on_air = overlay(daemon, visit, "markup", query)
    viewer = connected(visit(daemon, f"/view/markup?{query}&level={quote(MARKUP)}", frozen=True))
    listing = visit(daemon, f"/?{query}")
    order(daemon, "markup", type="type", text=MARKUP, speaker="<i>A</i>")
    with daemon.connect("/ingest/markup") as producer:
        producer.send(text="<b>draft</b>", final=False)
        for page in (viewer, on_air):
            expect(page.locator("#draft")).to_have_text("<b>draft</b>")
            expect(page.locator("#cue")).to_contain_text("<img")
    viewer.clock.run_for(60_000)
    expect(viewer.locator("#past p").first).to_have_text(f"<i>A</i> {MARKUP}")
    for page in (viewer, on_air, listing):
        expect(page.locator("b, i, [onerror], [src=x]")).to_have_count(0)


def test_a_viewers_choices_apply_last_and_are_accessible(daemon, visit):
    daemon.say("choices", "えー、本日は晴天です。")
    page = connected(visit(daemon, "/view/choices"))
    expect(page.locator("#past")).to_contain_text("本日は晴天です。")
    assert "えー" not in page.content()
    usual = page.locator("#cue").evaluate("cue => parseFloat(getComputedStyle(cue).fontSize)")
    page.get_by_role("button", name="Display").press("Enter")
    page.get_by_label("Every word").check()
    expect(page.locator("#past")).to_contain_text("えー、本日は晴天です。")
    for theme in ("Dark", "Light", "Yellow on black"):
        page.get_by_label(theme).check()
        assert violations(page) == []
    page.get_by_label("Huge").check()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Display")).to_be_focused()

    page.reload()
    expect(page.locator("#past")).to_contain_text("えー、本日は晴天です。")
    expect(page.locator("#cue")).to_have_css("color", "rgb(255, 255, 0)")
    assert page.locator("#cue").evaluate("cue => parseFloat(getComputedStyle(cue).fontSize)") > 1.5 * usual
    type_in(daemon, "choices", "国立国会図書館の分館で新しい展示が今月の末まで開かれます。")
    expect(page.locator("#cue.flowing")).to_contain_text("国立国会図書館")
    assert not scrolls_sideways(page)


def test_a_latecomer_can_scroll_back_to_the_start_and_read_the_story(daemon, visit):
    sentences = [f"第{number}便は東京を出発しました。" for number in range(1, 41)]
    with daemon.connect("/ingest/late") as producer:
        for number, text in enumerate(sentences):
            producer.ask(text=text, id=number, start=9 * number, end=9 * number + 4)
    page = visit(daemon, "/view/late", locale="ja")
    past = page.locator("#past p")
    expect(past).to_have_count(30)
    expect(past.nth(28)).to_be_in_viewport()
    expect(page.get_by_role("log")).to_be_empty()
    page.get_by_role("button", name="さらに前の字幕").click()
    expect(past).to_have_count(40)
    assert past.all_text_contents()[:39] == sentences[:39]

    type_in(daemon, "late", "以上です。")
    expect(past).to_have_count(41)
    expect(past.nth(10)).to_be_in_viewport()
    page.get_by_role("button", name="最新へ").click()
    expect(past.nth(38)).to_be_in_viewport()

    page.get_by_role("button", name="あらすじ").click()
    expect(page.locator("#story li").first).to_contain_text("出発")
    expect(page.get_by_role("link", name="全文を読む")).to_have_attribute("href", "/archive/late")


def test_a_viewer_resumes_across_a_restart_or_is_told_of_the_gap(start_daemon, visit):
    daemon = start_daemon(
        '[tokens]\nviewer = "viewer-secret"\noperator = "operator-secret"\n[channels.off]\narchive = false'
    )
    pages = [connected(visit(daemon, f"/view/{name}?token=viewer-secret", frozen=True)) for name in ("kept", "off")]

    def air(text):
        for name in ("kept", "off"):
            with daemon.connect(f"/control/{name}", token="operator-secret") as operator:
                operator.ask(type="type", text=text)

    air("一つ目です。")
    for page in pages:
        expect(page.locator("#cue")).to_have_text("一つ目です。")
    daemon.kill()
    for page in pages:
        expect(page.locator("#status")).to_have_text("Reconnecting")
    daemon.start()
    air("二つ目です。")  # while the pages' clocks, and so their attempts to reconnect, stand still
    for page in pages:
        page.clock.run_for(5000)
        connected(page)
    air("三つ目です。")
    for page in pages:
        expect(page.get_by_role("log")).to_contain_text("三つ目です。")
        page.clock.run_for(60_000)
    kept, off = (page.locator("#past p:visible") for page in pages)
    expect(kept).to_have_text(["一つ目です。", "二つ目です。", "三つ目です。"])
    expect(off).to_contain_text(["一つ目です。", "some captions may be missing", "三つ目です。"])


def test_the_overlay_is_transparent_clears_itself_and_owns_up_to_a_correction(daemon, visit):
    page = overlay(daemon, visit, "air")
    cue = page.locator("#cue")
    (dose,) = type_in(daemon, "air", "1回15ミリです。")
    expect(cue).to_have_text("1回15ミリです。")
    for part in ("html", "body", "main"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    box = cue.locator("span").bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"]) == pytest.approx((960, 1080 - 72), abs=1)
    page.clock.run_for(9000)
    expect(cue).to_be_empty()
    order(daemon, "air", type="correct", target=dose, text="1回50ミリです。")
    expect(cue).to_have_text("-- 1回50ミリです。")
    order(daemon, "air", type="retract", target=dose)
    expect(cue).to_be_empty()
    page.clock.resume()
    type_in(daemon, "air", "以上です。" * 40)
    expect(cue).to_contain_text("以上です。")
    assert [rule for rule, *_ in violations(page)] == ["page-has-heading-one"]  # a heading would be on air


def test_the_overlay_takes_its_style_from_its_address(daemon, visit):
    page = overlay(daemon, visit, "styled", "size=48&color=FFE600&background=none&position=top&align=left&margin=30")
    type_in(daemon, "styled", "本日は晴天です。")
    line = page.locator("#cue span")
    for name, value in {
        "font-size": "48px",
        "color": "rgb(255, 230, 0)",
        "background-color": "rgba(0, 0, 0, 0)",
    }.items():
        expect(line).to_have_css(name, value)
    assert (line.bounding_box()["x"], line.bounding_box()["y"]) == pytest.approx((96, 30), abs=1)
    expect(page.locator("#draft")).to_be_hidden()
