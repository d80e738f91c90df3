"""One port for pages and websockets: routing, access and limits. It needs no models, so a relay uses it too."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import parse_qsl, quote, unquote

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.http11 import Request, Response
from werkzeug.exceptions import HTTPException
from werkzeug.routing import Map, Rule, WebsocketMismatch

from tsuzume.errors import InputError
from tsuzume.journal.records import JournalError
from tsuzume.messages import Error
from tsuzume.server.hosting.access import Access, Right
from tsuzume.server.hosting.feed import Feeds
from tsuzume.server.hosting.metrics import Metrics
from tsuzume.server.hosting.peer import Peer
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.settings import Config, channel_name

VIEWER_MESSAGE_BYTES = 1024
_SAFE_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}


@dataclass(slots=True)
class Call:
    """A request that has passed its checks."""

    channel: str  # "" when the route names none
    query: Mapping[str, str]
    headers: Mapping[str, str]  # with names in lower case
    token: str | None
    rights: Right

    def number(self, name: str) -> int | None:
        value = self.query.get(name)
        if value is not None and not (value.isascii() and value.isdigit() and len(value) < 19):
            raise Refusal("invalid_query", f"`{name}` must be a whole number, 0 or more")
        return None if value is None else int(value)


PageHandler = Callable[[Call], Awaitable[Response]]
SocketHandler = Callable[[Peer, Call], Awaitable[None]]


def respond(
    body: str | bytes,
    content_type: str = "text/html; charset=utf-8",
    status: HTTPStatus = HTTPStatus.OK,
    headers: Mapping[str, str] | None = None,
) -> Response:
    data = body.encode() if isinstance(body, str) else body
    fields = {"Connection": "close", "Content-Type": content_type, "Content-Length": str(len(data))}
    return Response(status.value, status.phrase, Headers(fields | _SAFE_HEADERS | dict(headers or {})), data)


class Site:
    feeds: Feeds

    def __init__(self, config: Config, address: str, loopback: bool) -> None:
        self.config = config
        self.address = address  # where it listens, as http://host:port
        self.access = Access(config, loopback)
        self.metrics = Metrics()
        self.health: list[Callable[[], str | None]] = []  # each gives a cause of degradation, or None
        self.before_reload: list[Callable[[Config], Awaitable[None]]] = []  # may refuse the new settings
        self.on_reload: list[Callable[[Config], Awaitable[None]]] = []
        self.peers: set[Peer] = set()
        self.most_viewers: float = float("inf")  # what the limit on open files leaves room for
        self.connections: Counter[str] = Counter(viewer=0, producer=0, operator=0)
        self._loopback = loopback
        self._routes = Map(merge_slashes=False)
        self._on_cut = self.metrics.drops.labels("slow_reader").inc

    def page(self, path: str, right: Right, handler: PageHandler) -> None:
        """Paths are Werkzeug's rules. A variable called `channel` is checked as a channel's name."""
        self._routes.add(Rule(path, endpoint=(right, handler)))

    def socket(self, path: str, right: Right, handler: SocketHandler) -> None:
        self._routes.add(Rule(path, endpoint=(right, handler), websocket=True))

    def serves(self, name: str) -> bool:
        """Whether there are routes under /name/. A relay has fewer than a daemon."""
        return any(rule.rule.startswith(f"/{name}/") for rule in self._routes.iter_rules())

    def link(self, call: Call, channel: str, page: str = "view") -> str:
        """The whole address that lets someone see one channel."""
        host = call.headers.get("host")
        base = self.config.public_url or (f"{self.address.partition(':')[0]}://{host}" if host else self.address)
        token = self.access.viewing_token(channel)
        return f"{base}/{page}/{quote(channel)}" + (f"?token={token}" if token else "")

    async def reload(self, config: Config) -> None:
        for check in self.before_reload:
            await check(config)
        self.access, self.config = await asyncio.to_thread(Access, config, self._loopback), config
        for hook in self.on_reload:
            await hook(config)

    def refuse(self, peer: Peer, error: InputError) -> None:
        """Tell a websocket what was wrong with something it sent."""
        self.metrics.refusals.labels(error.code).inc()
        peer.post(Error(error.code, str(error)))

    async def process_request(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answer a page, refuse, or return None to let a websocket through."""
        headers = {name.lower(): value for name, value in request.headers.raw_items()}
        websocket = "websocket" in headers.get("upgrade", "").lower()
        try:
            self.access.check(headers)
            right, handler, call = self._route(request, headers, websocket)
            if websocket:
                self._admit(cast(Peer, connection), right, handler, call)
                return None
            response: Response = await handler(call)
        except (InputError, JournalError) as error:
            refusal = _as_refusal(error)
            self.metrics.refusals.labels(refusal.code).inc()
            challenge = {"WWW-Authenticate": "Bearer"} if refusal.status is HTTPStatus.UNAUTHORIZED else {}
            response = respond(f"{refusal}\n", "text/plain; charset=utf-8", refusal.status, challenge)
        if request.method == "HEAD":
            response.body = b""
        return response

    @staticmethod
    async def handle(connection: ServerConnection) -> None:
        await connection.handler(connection)

    def _route(self, request: Request, headers: Mapping[str, str], websocket: bool) -> tuple[Right, Any, Call]:
        path, _, query_string = request.path.partition("?")
        if request.method not in ("GET", "HEAD"):
            raise Refusal("not_allowed", "only GET is served", HTTPStatus.METHOD_NOT_ALLOWED)
        try:
            (right, handler), found = self._routes.bind("").match(unquote(path), websocket=websocket)
        except WebsocketMismatch:
            kind = "a page, not a websocket" if websocket else "a websocket, not a page"
            raise Refusal("wrong_protocol", f"this address is {kind}") from None
        except HTTPException:
            raise Refusal("not_found", "there is nothing at this address", HTTPStatus.NOT_FOUND) from None
        query = dict(parse_qsl(query_string))
        channel = channel_name(found["channel"]) if "channel" in found else ""
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else query.get("token")
        rights = self.access.rights(token, channel)
        if not rights & right:
            needed = "the channel's link" if Right.VIEWER in right and channel else f"the {_role(right)} token"
            status = HTTPStatus.FORBIDDEN if token else HTTPStatus.UNAUTHORIZED
            raise Refusal("unauthorized", f"this needs {needed}", status)
        return right, handler, Call(channel, query, headers, token, rights)

    def _admit(self, peer: Peer, right: Right, handler: SocketHandler, call: Call) -> None:
        role, limits, connections = _role(right), self.config.limits, self.connections
        # Viewers are counted apart, so that a full house never locks the producer out.
        if role == "viewer":
            count, most = connections["viewer"], min(limits.viewers, self.most_viewers)
            peer.protocol.max_message_size = VIEWER_MESSAGE_BYTES
        else:
            count, most = connections.total() - connections["viewer"], limits.producers
        if count >= most:
            message = f"the limit of {most} {'viewers' if role == 'viewer' else 'producers and consoles'} is reached"
            raise Refusal("too_many_connections", message, HTTPStatus.SERVICE_UNAVAILABLE)
        connections[role] += 1
        peer.connection_lost_waiter.add_done_callback(lambda _: connections.subtract([role]))
        peer.unread_limit, peer.on_cut = limits.unread_bytes, self._on_cut
        peer.handler = lambda _: self._converse(peer, handler, call)

    async def _converse(self, peer: Peer, handler: SocketHandler, call: Call) -> None:
        self.peers.add(peer)
        try:
            await handler(peer, call)
        except ConnectionClosed:
            pass
        except (InputError, JournalError) as error:
            refusal = _as_refusal(error)
            self.refuse(peer, refusal)
            passing = refusal.status is HTTPStatus.SERVICE_UNAVAILABLE
            await peer.dismiss(CloseCode.TRY_AGAIN_LATER if passing else CloseCode.POLICY_VIOLATION, refusal.code)
        finally:
            self.peers.discard(peer)


def _role(right: Right) -> str:
    return "producer" if Right.PRODUCER in right else "operator" if Right.OPERATOR in right else "viewer"


def _as_refusal(error: InputError | JournalError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, JournalError):
        return Refusal("journal_unavailable", f"the journal cannot be read: {error}", HTTPStatus.SERVICE_UNAVAILABLE)
    return Refusal(error.code, str(error))
