"""`/`, `/view`, `/overlay` and `/console`. They need only the site, so a relay serves them too."""

import asyncio
import io
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import msgspec
import segno
from websockets.http11 import Response

from tsuzume.live.settings import DEFAULT_LEVEL, Level
from tsuzume.server.hosting.access import Right, is_loopback
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.hosting.site import Call, Site, respond
from tsuzume.server.sockets.viewers import chosen_level
from tsuzume.server.web.overlay_style import overlay_style
from tsuzume.server.web.rendering import Web
from tsuzume.settings import channel_name

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; require-trusted-types-for 'script'; frame-ancestors "
)
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}


def install(site: Site) -> None:
    web = Web()
    pages = _Pages(site, web)
    site.page("/", Right.VIEWER, pages.index)
    site.page("/view/<path:channel>", Right.VIEWER, pages.view)
    site.page("/overlay/<path:channel>", Right.VIEWER, pages.overlay)
    site.page("/qr/<path:channel>", Right.VIEWER, pages.qr_code)
    if site.serves("control"):
        site.page("/console/<path:channel>", Right.OPERATOR, pages.console)
    for name, file in web.files.items():
        site.page(f"{web.static}/{name}", Right.ANYONE, partial(_static, *file))


@dataclass
class _Card:
    """A channel in the list."""

    name: str
    lang: str
    live: bool
    viewers: int
    links: dict[str, str]
    qr: str


class _Pages:
    def __init__(self, site: Site, web: Web) -> None:
        self._site, self._web = site, web

    async def index(self, call: Call) -> Response:
        site = self._site
        feeds = {feed.name: feed for feed in site.feeds.live() if feed.seq or feed.producers or feed.viewers}
        asked = [channel_name(call.query["channel"].strip())] if "channel" in call.query else []
        live = sorted(name for name, feed in feeds.items() if feed.producers)
        names = dict.fromkeys([*asked, *live, *sorted({*feeds, *site.config.channels})])
        address = urlsplit(site.link(call, ""))
        page = await asyncio.to_thread(
            self._web.render,
            "index",
            call,
            site.config.lang,
            facts={},
            cards=[self._card(call, name, feeds.get(name)) for name in names],
            carried={key: call.query[key] for key in ("token", "lang") if key in call.query},
            origin=f"{address.scheme.replace('http', 'ws')}://{address.netloc}",
            local_links=is_loopback(address.hostname or "") or address.hostname in ("0.0.0.0", "::"),
            local_daemon=is_loopback(urlsplit(site.address).hostname or ""),
        )
        return self._respond(page)

    async def view(self, call: Call) -> Response:
        name = call.channel
        async with self._site.feeds.feed(name) as feed:
            page = self._render(
                "view",
                call,
                feed,
                facts={"epoch": feed.epoch, "seq": feed.seq},
                story=self._site.serves("story") and self._site.config.channel(name).archive,
                archive=self._links(call, name).get("archive"),
                qr=_own(call, "qr", name),
            )
        return self._respond(page, embeddable=True)

    async def overlay(self, call: Call) -> Response:
        style = msgspec.to_builtins(overlay_style(call.query))
        async with self._site.feeds.feed(call.channel) as feed:
            page = self._render("overlay", call, feed, facts={"level": chosen_level(call, feed), "style": style})
        return self._respond(page, embeddable=True)

    async def console(self, call: Call) -> Response:
        async with self._site.feeds.feed(call.channel) as feed:
            level, links = chosen_level(call, feed), self._links(call, call.channel)
            page = self._render("console", call, feed, facts={}, level=level, links=links)
        return self._respond(page)

    async def qr_code(self, call: Call) -> Response:
        return respond(await asyncio.to_thread(_qr_code, self._site.link(call, call.channel)), "image/svg+xml")

    def _render(self, page: str, call: Call, feed: Feed, facts: dict[str, Any], **values: Any) -> str:
        """`facts` are for the page's script."""
        config = self._site.config.channel(feed.name)
        lang, known = feed.lang or config.lang, config.live().all_levels
        levels = {name: _shape(known.get(name, Level())) for name in feed.levels}
        facts = facts | {"lang": lang, "levels": levels, "defaultLevel": DEFAULT_LEVEL}
        return self._web.render(page, call, lang, facts=facts, **values)

    def _respond(self, page: str, embeddable: bool = False) -> Response:
        framers = " ".join(("'self'", *self._site.config.allowed_origins)) if embeddable else "'none'"
        return respond(page, headers={"Content-Security-Policy": POLICY + framers})

    def _card(self, call: Call, name: str, feed: Feed | None) -> _Card:
        lang = (feed and feed.lang) or self._site.config.channel(name).lang
        live, viewers = bool(feed and feed.producers), feed.viewers if feed else 0
        return _Card(name, lang, live, viewers, self._links(call, name), _own(call, "qr", name))

    def _links(self, call: Call, name: str) -> dict[str, str]:
        """The first two are for passing on, so they never carry the caller's own token."""
        site = self._site
        links = {page: site.link(call, name, page) for page in ("view", "overlay")}
        if Right.OPERATOR in call.rights:
            if site.serves("console"):
                links["console"] = _own(call, "console", name)
            if site.serves("archive") and site.config.channel(name).archive:
                links["archive"] = _own(call, "archive", name)
        return links


def _own(call: Call, page: str, channel: str) -> str:
    """An address for the caller alone."""
    return f"/{page}/{quote(channel)}" + (f"?{urlencode({'token': call.token})}" if call.token else "")


def _shape(level: Level) -> dict[str, int]:
    return {"ja": level.line_ja, "en": level.line_en, "lines": level.lines}


async def _static(body: bytes, content_type: str, _: Call) -> Response:
    return respond(body, content_type, headers=FOR_GOOD)


@lru_cache(maxsize=256)
def _qr_code(address: str) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(address, error="m").save(picture, "svg", light="white", omitsize=True, xmldecl=False)
    return picture.getvalue()
