"""What the caption services that take HTTP POSTs have in common."""

import ssl
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import ClassVar, TypeVar
from urllib.parse import urlencode, urlsplit

import httpx

from tsuzume.plugin_api import Context, Delivery, Output, OutputError, OutputSettings, address

TIMEOUT = 3.0


class Address(OutputSettings, frozen=True, kw_only=True):
    url: str


Settings = TypeVar("Settings", bound=Address)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Poster(Output[Settings]):
    """One request at a time. A retry sends only the parts of a caption that have not been taken."""

    content_type: ClassVar[str] = "text/plain; charset=utf-8"
    meanings: ClassVar[Mapping[int, str]] = {}  # of the service's status codes
    hopeless: ClassVar[tuple[int, ...]] = ()  # the codes that no retry will cure

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        address(settings.url, "https", "http")
        self._event: tuple[str, int] | None = None
        self._taken = 0

    @property
    def destination(self) -> str:
        return self.url({"seq": None, "lang": None})

    @abstractmethod
    def bodies(self, delivery: Delivery) -> list[str]:
        """What to post for an event that has words."""

    async def parameters(self, delivery: Delivery, retry: bool) -> Mapping[str, object]:
        """What to add to the address."""
        return {}

    async def open(self) -> None:
        self._client = httpx.AsyncClient(verify=_tls(), timeout=TIMEOUT)

    async def close(self) -> None:
        await self._client.aclose()

    async def send(self, delivery: Delivery) -> None:
        if not delivery.line:
            return
        event = delivery.epoch, delivery.message.seq
        if not (retry := event == self._event):
            self._taken = 0
        for body in self.bodies(delivery)[self._taken :]:
            url = self.url(await self.parameters(delivery, retry))
            self._event = event
            await self.request("POST", url, body)
            self._taken, retry = self._taken + 1, False
        self._event = None

    @property
    def unconfirmed(self) -> bool:
        """Whether the last post failed."""
        return self._event is not None

    def url(self, parameters: Mapping[str, object], suffix: str = "") -> str:
        """The address is signed, so all else in it stays as it was copied. None removes a parameter."""
        parts = urlsplit(self.settings.url)
        kept = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] not in parameters]
        added = [urlencode({key: value}) for key, value in parameters.items() if value is not None]
        path = parts.path.rstrip("/") + suffix if suffix else parts.path
        return parts._replace(path=path, query="&".join(kept + added), fragment="").geturl()

    async def request(self, method: str, url: str, body: str = "") -> str:
        try:
            headers = {"Content-Type": self.content_type} if body else {}
            response = await self._client.request(method, url, content=body.encode(), headers=headers)
        except httpx.HTTPError as error:
            unsure = self._taken > 0 or not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            raise OutputError(f"the service cannot be reached ({type(error).__name__})", unsure=unsure) from None
        if not response.is_success:
            code = response.status_code
            meaning = f": {self.meanings[code]}" if code in self.meanings else ""
            unsure = self._taken > 0 or response.is_server_error
            raise OutputError(f"the service answered {code}{meaning}", code not in self.hopeless, unsure)
        return response.text


class NumberedPoster(Poster[Settings]):
    """`seq` rises by one for new text, stays the same for a retry, and carries on after a restart."""

    max_delay = 5.0
    _seq: int | None = None
    _spent = False  # whether the service may have taken that number

    async def send(self, delivery: Delivery) -> None:
        try:
            await super().send(delivery)
        except OutputError as error:
            self._spent |= error.unsure
            raise
        self._spent |= bool(delivery.line)

    async def last_number(self) -> int:
        return int(self.context.recall() or 0) if self._seq is None else self._seq - (not self._spent)

    async def parameters(self, delivery: Delivery, retry: bool) -> Mapping[str, object]:
        if not (retry and self._spent):
            seq, self._spent = await self.last_number() + 1, False
            if seq != self._seq:
                self._seq = seq
                # A full disk is no reason to stop captioning.
                with suppress(OSError):
                    self.context.remember(seq)
        return {"seq": self._seq}
