"""Which channel of which daemon, from whatever address a user has to hand."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from tsuzume.errors import InputError
from tsuzume.messages import DEFAULT_PORT

LOCAL_DAEMON = f"127.0.0.1:{DEFAULT_PORT}"
_SCHEMES = {"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}
_ROUTES = ("ingest", "audio", "captions", "control", "view", "overlay", "console", "archive")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str  # with its port
    channel: str
    query: dict[str, str] = field(default_factory=dict)
    token: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str, token: str | None = None) -> "Address":
        """Any of a channel's addresses, its viewing link included, or its bare name on this machine's daemon.

        No error quotes the text, which may hold a token.
        """
        if not re.search("[/:]", text):
            text = f"{LOCAL_DAEMON}/view/{text}"
        try:
            parts = urlsplit(text if "://" in text else f"ws://{text}")
            usable = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and "@" not in parts.netloc
        except ValueError:
            usable = False
        if not usable:
            raise InputError(f"the address should be a channel's name, or look like ws://{LOCAL_DAEMON}/ingest/main")
        route, _, channel = parts.path.strip("/").partition("/")
        if route not in _ROUTES or not channel:
            raise InputError(f"the address names no channel: it should look like ws://{parts.netloc}/ingest/main")
        query = dict(parse_qsl(parts.query))
        token = query.pop("token", None) or token
        if token and not re.fullmatch("[!-~]+", token):
            raise InputError("a token is ASCII characters with no spaces")
        return cls(_SCHEMES[parts.scheme], parts.netloc, unquote(channel), query, token)

    def url(self, route: str, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.scheme}://{self.host}/{route}/{quote(self.channel, safe='')}?{given}".rstrip("?")
