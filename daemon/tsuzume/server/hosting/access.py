"""Who may do what: the Host and Origin checks, tokens, and channels' viewing links."""

import base64
import hmac
import ipaddress
import json
import logging
import secrets
import socket
from collections.abc import Mapping
from enum import Flag, auto
from http import HTTPStatus
from urllib.parse import urlsplit

from pydantic import ValidationError

from tsuzume.errors import InputError
from tsuzume.journal.folder import write_private
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.settings import Config, Tokens, explain, read_toml

TOKENS_FILE = "tokens.toml"

log = logging.getLogger(__name__)


class Right(Flag):
    """A route that names several is open to the holder of any."""

    ANYONE = auto()
    VIEWER = auto()
    PRODUCER = auto()
    OPERATOR = auto()
    MONITOR = auto()


_GRANTS = {
    "viewer": Right.VIEWER,
    "producer": Right.PRODUCER,
    "operator": Right.OPERATOR | Right.VIEWER | Right.MONITOR,
    "monitor": Right.MONITOR,
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Access:
    def __init__(self, config: Config, loopback: bool) -> None:
        self._config = config
        self._hosts = {host.lower() for host in config.allowed_hosts}
        self._origins = set(config.allowed_origins)
        if config.public_url:
            self._hosts.add(urlsplit(config.public_url).hostname or "")
            self._origins.add(config.public_url)
        # A name for the daemon means that a proxy or tunnel brings other machines to it.
        self.guarded = not loopback or bool(self._hosts) or config.tokens != Tokens()
        self._loopback = loopback
        if not loopback:
            machine = socket.gethostname().lower()
            self._hosts |= {machine, machine.partition(".")[0] + ".local"}
        self._tokens = _tokens(config) if self.guarded else {}

    def check(self, headers: Mapping[str, str]) -> None:
        """Keep out web pages from elsewhere, those that rebind their own name to this address included."""
        host = headers.get("host", "").lower()
        if host and not self._is_own(host):
            raise Refusal("foreign_host", "this Host is not in allowed_hosts", HTTPStatus.FORBIDDEN)
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in {f"http://{host}", f"https://{host}", *self._origins}:
            raise Refusal("foreign_origin", "this Origin is not in allowed_origins", HTTPStatus.FORBIDDEN)
        if not self.guarded and ("forwarded" in headers or "x-forwarded-for" in headers):
            raise Refusal("proxied", "set public_url to serve through a proxy", HTTPStatus.FORBIDDEN)

    def rights(self, token: str | None, channel: str) -> Right:
        if not self.guarded:
            return ~Right(0)
        rights = Right.ANYONE
        offered = (token or "").encode(errors="replace")
        for role, secret in self._tokens.items():
            if hmac.compare_digest(offered, secret.encode()):
                rights |= _GRANTS[role]
        if channel and (self._is_public(channel) or hmac.compare_digest(offered, self._link_token(channel).encode())):
            rights |= Right.VIEWER
        return rights

    def viewing_token(self, channel: str) -> str | None:
        """What a channel's link carries as `?token=`, when it needs one. It opens that channel alone."""
        return self._link_token(channel) if self.guarded and not self._is_public(channel) else None

    def _is_public(self, channel: str) -> bool:
        return self._config.channel(channel).public

    def _link_token(self, channel: str) -> str:
        digest = hmac.digest(self._tokens["viewer"].encode(), channel.encode(), "sha256")
        return base64.urlsafe_b64encode(digest[:18]).decode()

    def _is_own(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in self._hosts or is_loopback(name):
                return True
            # An address cannot be rebound, so any that reached this socket is ours.
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return not self._loopback


def _tokens(config: Config) -> dict[str, str]:
    """The configured tokens, and for the other roles ones that are made once and kept."""
    configured = _revealed(config.tokens)
    if configured.keys() == _GRANTS.keys():
        return configured
    path = config.state_dir / TOKENS_FILE
    try:
        kept = _revealed(Tokens(**read_toml(path))) if path.exists() else {}
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None
    if missing := [role for role in _GRANTS if role not in kept | configured]:
        kept |= {role: secrets.token_hex(20) for role in missing}
        write_private(path, "".join(f"{role} = {json.dumps(token)}\n" for role, token in kept.items()))
    log.info("tokens are required; those that are not configured are in %s", path)
    return kept | configured


def _revealed(tokens: Tokens) -> dict[str, str]:
    return {role: secret.get_secret_value() for role, secret in tokens if secret}
