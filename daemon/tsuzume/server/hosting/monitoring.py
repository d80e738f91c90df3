"""`/healthz` and `/metrics`."""

import msgspec
from prometheus_client import generate_latest
from websockets.http11 import Response

from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.site import Call, Site, respond


def install(site: Site) -> None:
    def causes() -> list[str]:
        return [cause for check in site.health if (cause := check())]

    async def health(_: Call) -> Response:
        # Still 200 when degraded: captions are going out, and a balancer must keep sending viewers here.
        found = causes()
        body = msgspec.json.encode({"status": "degraded" if found else "ok", "causes": found})
        return respond(body + b"\n", "application/json")

    async def scrape(call: Call) -> Response:
        body = generate_latest(metrics.registry)
        if Right.MONITOR in call.rights:
            body += generate_latest(metrics.private_registry)
        return respond(body, "text/plain; version=0.0.4; charset=utf-8")

    metrics = site.metrics
    metrics.reading("degraded", "1 while /healthz says degraded.", lambda: bool(causes()))
    metrics.reading("subscribers", "Viewers connected.", lambda: site.connections["viewer"])
    metrics.reading("connections", "Open websockets.", lambda: site.connections, "role")
    metrics.reading("channels", "Channels in memory.", lambda: sum(1 for _ in site.feeds.live()))
    metrics.reading(
        "channel_subscribers",
        "Viewers of each channel that has any.",
        lambda: {feed.name: feed.viewers for feed in site.feeds.live() if feed.viewers},
        "channel",
    )
    metrics.reading(
        "channel_last_caption_timestamp_seconds",
        "When each channel that has a producer last sent a caption.",
        lambda: {feed.name: feed.last_caption for feed in site.feeds.live() if feed.producers and feed.last_caption},
        "channel",
    )
    site.page("/healthz", Right.ANYONE, health)
    site.page("/metrics", Right.ANYONE, scrape)
