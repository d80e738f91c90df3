"""`/captions`: greet a viewer, replay what they missed, and hand them to the live fan-out."""

import asyncio
from functools import partial
from http import HTTPStatus

from msgspec.structs import replace

from tsuzume.live.settings import DEFAULT_LEVEL
from tsuzume.messages import Hello
from tsuzume.server.hosting.access import Right
from tsuzume.server.hosting.feed import Feed
from tsuzume.server.hosting.peer import Allowance, Peer
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.hosting.site import Call, Site

REPLAY_PATIENCE = 60.0  # seconds for a viewer to take one page of a replay
MESSAGES_PER_SECOND = 5


def install(site: Site) -> None:
    site.socket("/captions/<path:channel>", Right.VIEWER, partial(_watch, site))


def chosen_level(call: Call, feed: Feed) -> str:
    level = call.query.get("level", DEFAULT_LEVEL)
    if level not in feed.levels:
        raise Refusal("unknown_level", f"`level` must be one of {', '.join(feed.levels)}")
    return level


async def _watch(site: Site, viewer: Peer, call: Call) -> None:
    since, epoch = call.number("since"), call.query.get("epoch")
    async with site.feeds.feed(call.channel) as feed:
        await feed.confirm(epoch, since or 0)
        level = chosen_level(call, feed)
        placed = epoch in (None, feed.epoch) and (since or 0) <= feed.seq
        if since is None or not placed:
            viewer.post(feed.hello(placed), *feed.showing(level))
            recovered = placed
        else:
            recovered = await _replay(viewer, feed, level, since)
        if since is not None:
            site.metrics.resumptions.labels(str(recovered).lower()).inc()
        # Nothing has been awaited since the viewer drew level with the feed, so no event can fall in between.
        feed.join(viewer, level)
        try:
            if feed.draft.text:
                viewer.post(feed.draft)
            allowance = Allowance(MESSAGES_PER_SECOND)
            async for _ in viewer:
                if not allowance.take():
                    raise Refusal("rate_limited", "a viewer's messages are ignored; utterances go in at /ingest")
        finally:
            feed.leave(viewer, level)


async def _replay(viewer: Peer, feed: Feed, level: str, since: int) -> bool:
    """Send a page at a time, as fast as the viewer reads, until they have all there is."""
    epoch, past = feed.epoch, feed.seq
    recovered = await feed.holds(since)
    viewer.post(Hello(epoch, past, recovered, feed.now))
    while since < feed.seq and not viewer.transport.is_closing():
        try:
            async with asyncio.timeout(REPLAY_PATIENCE):
                await viewer.drain()
        except (TimeoutError, OSError):
            viewer.cut()
            break
        # A gap that the greeting did not own up to: the viewer comes back and is told.
        promised = recovered or since >= past
        events = await feed.after(since)
        reached = events[-1].seq if events else feed.seq
        if feed.epoch != epoch or (promised and reached - since != len(events)):
            raise Refusal("history_moved", "the history changed during the replay", HTTPStatus.SERVICE_UNAVAILABLE)
        viewer.post(*(replace(event.at(level), replayed=event.seq <= past) for event in events))
        since = reached
    return recovered
