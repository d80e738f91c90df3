import html
import io
import re
import subprocess
import sys
import tomllib
from urllib.parse import quote

import pytest
import segno

from tsuzume.server.web.rendering import FOLDER

PAGES = ("/", "/view/news", "/overlay/news", "/console/news")
GUARDED = """
public_url = "https://captions.example.org"
allowed_origins = ["https://player.example.org"]
[tokens]
operator = "operator-secret"
viewer = "viewer-secret"
[channels.news]
[channels.clinic]
archive = false
"""
RELAY = """
import sys
from tsuzume.server.web import pages
from tsuzume.server.hosting.site import Site
from tsuzume.settings import Config

site = Site(Config(), "http://127.0.0.1:1", loopback=True)
pages.install(site)
print(*filter(site.serves, ("view", "overlay", "console")), *{"numpy", "numba", "sudachipy"} & sys.modules.keys())
"""


def links(response):
    return [html.unescape(address) for address in re.findall(r'(?:href|src)="([^"]*)"', response.text)]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_allows_nothing_inline_or_foreign_and_its_files_can_be_kept(daemon, path):
    page = daemon.get(path)
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|data:|http", policy)
    files = [daemon.get(link) for link in links(page) if link.startswith("/static/")]
    assert len(files) >= 3
    assert all(file.status_code == 200 and "immutable" in file.headers["Cache-Control"] for file in files)


@pytest.mark.parametrize(
    ("query", "accepted", "lang"),
    [({}, "en-GB,en;q=0.9", "en"), ({}, "fr,ja;q=0.8,en;q=0.5", "ja"), ({}, "fr", "ja"), ({"lang": "EN"}, "ja", "en")],
)
def test_the_language_is_the_addresss_then_the_browsers_then_the_channels(daemon, query, accepted, lang):
    for path in PAGES:
        assert f'<html lang="{lang}">' in daemon.get(path, {"Accept-Language": accepted}, **query).text


def test_both_languages_have_every_phrase_that_the_scripts_use():
    words = tomllib.loads((FOLDER / "words.toml").read_text("utf-8"))
    scripts = "".join(path.read_text("utf-8") for path in FOLDER.glob("static/*.js"))
    assert words["ja"].keys() == words["en"].keys()
    assert words["ja"]["script"].keys() == words["en"]["script"].keys() >= set(re.findall(r"\bwords\.(\w+)", scripts))


@pytest.mark.parametrize("name", ["size", "color", "position", "font", "drafts", "level", "margin", "backdrop"])
def test_a_bad_overlay_style_is_refused_by_name(daemon, name):
    refusal = daemon.get("/overlay/news", **{name: "red;}</style><script>alert(1)</script>"})
    assert (refusal.status_code, refusal.headers["Content-Type"]) == (400, "text/plain; charset=utf-8")
    assert f"`{name}`" in refusal.text


@pytest.mark.parametrize("size", ["nan", "inf", "0", "1e9"])
def test_an_overlay_size_must_be_sensible(daemon, size):
    assert daemon.get("/overlay/news", size=size).status_code == 400


def test_markup_is_no_channel_name(daemon):
    markup = "<script>alert(1)</script>"
    paths = [f"/{page}/{quote(markup)}" for page in ("view", "overlay", "console", "qr")]
    for refusal in [daemon.get("/", channel=markup), *map(daemon.get, paths)]:
        assert refusal.status_code == 400
        assert "channel's name" in refusal.text
        assert "<" not in refusal.text


def test_links_for_passing_on_open_one_channel_and_never_hold_the_callers_token(start_daemon):
    daemon = start_daemon(GUARDED)
    assert [daemon.get(path).status_code for path in (*PAGES, "/qr/news")] == [401] * 5

    listed = links(daemon.get("/", token="operator-secret"))
    link = next(link for link in listed if "/view/news" in link)
    key = link.removeprefix("https://captions.example.org/view/news?token=")
    assert not [link for link in listed if link.startswith("https") and "secret" in link]
    assert {"/console/news?token=operator-secret", "/archive/news?token=operator-secret"} <= set(listed)
    assert not [link for link in listed if "/archive/clinic" in link]
    assert not re.search("/console/|/archive/", daemon.get("/", token="viewer-secret").text)

    code = io.BytesIO()
    segno.make_qr(link, error="m").save(code, "svg", light="white", omitsize=True, xmldecl=False)
    assert daemon.get("/qr/news", token="operator-secret").content == code.getvalue()

    statuses = [daemon.get(path, token=key).status_code for path in (*PAGES, "/view/clinic")]
    assert statuses == [403, 200, 200, 403, 403]
    view = daemon.get("/view/news", token=key)
    assert "/archive/" not in view.text
    assert view.headers["Content-Security-Policy"].endswith("frame-ancestors 'self' https://player.example.org")
    console = daemon.get("/console/news", token="operator-secret")
    assert console.headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    assert 'id="story"' in view.text
    assert 'id="story"' not in daemon.get("/view/clinic", token="viewer-secret").text


def test_a_relay_serves_the_viewers_pages_without_models():
    printed = subprocess.run([sys.executable, "-c", RELAY], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["view", "overlay"]
