"""Keeps a conversation with the daemon going across broken connections."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urlsplit

import msgspec
import stamina
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI
from websockets.frames import CloseCode

from tsuzume.client.address import Address
from tsuzume.commands import Done, Held, Review, State, Unheld
from tsuzume.errors import InputError
from tsuzume.messages import Ack, Caption, Correction, Draft, Error, Heard, Hello, Message, Retraction

FIRST_PATIENCE = 5.0  # seconds; enough for a daemon that was started just before us
PAUSE = 0.5  # before reconnecting, lest a daemon that keeps hanging up be hammered
_LOOPBACK = ("127.0.0.1", "::1", "localhost")

Notify = Callable[[str], None]

_decoder = msgspec.json.Decoder(
    Ack | Heard | Error | Hello | Caption | Correction | Retraction | Draft | State | Review | Held | Unheld | Done
)
stamina.instrumentation.set_on_retry_hooks([])


async def replies(socket: ClientConnection) -> AsyncIterator[Message]:
    """The daemon's messages, until the connection ends with ConnectionClosed, or with InputError if it refused us."""
    last: Message | None = None
    while True:
        try:
            frame = await socket.recv()
        except ConnectionClosed as closed:
            if closed.rcvd and closed.rcvd.code == CloseCode.POLICY_VIOLATION:
                raise InputError(last.message if isinstance(last, Error) else closed.rcvd.reason) from None
            raise
        try:
            last = _decoder.decode(frame)
        except msgspec.ValidationError:
            continue  # A newer daemon may say things that mean nothing to us.
        except msgspec.DecodeError:
            raise InputError("what answers at this address is not a tsuzume daemon") from None
        assert last is not None
        yield last


def stopped(closed: ConnectionClosed) -> bool:
    """Whether the daemon shut down in good order, so that its every reply has arrived."""
    return closed.rcvd is not None and closed.rcvd.code == CloseCode.GOING_AWAY


@dataclass
class Connection:
    address: Address
    notify: Notify
    patience: float | None = None  # seconds to go on trying after a break; None is for ever
    breaks: int = 0  # in which the daemon had no chance to say how far it had got

    async def converse(self, url: Callable[[], str], talk: Callable[[ClientConnection], Awaitable[None]]) -> None:
        """Call `talk` on one socket after another, until it returns."""
        socket = await self._open(url(), FIRST_PATIENCE)
        while True:
            try:
                return await talk(socket)
            except ConnectionClosed as closed:
                self.breaks += not stopped(closed)
                self.notify("the connection was lost; reconnecting")
            finally:
                await socket.close()
            await asyncio.sleep(PAUSE)
            socket = await self._open(url(), self.patience)
            self.notify("reconnected")

    async def _open(self, url: str, patience: float | None) -> ClientConnection:
        host, token, parts = self.address.host, self.address.token, urlsplit(url)

        @stamina.retry(on=_passing, attempts=None, timeout=patience, wait_max=2.0, wait_jitter=0.3)
        async def attempt() -> ClientConnection:
            return await connect(
                url,
                additional_headers={"Authorization": f"Bearer {token}"} if token else None,
                proxy=None if parts.hostname in _LOOPBACK else True,
                compression=None,
                # The daemon stops reading sound, and so pings, for as long as its recogniser is busy or loading.
                ping_timeout=None if parts.path.startswith("/audio/") else 60,
                close_timeout=2,
                max_size=None,
            )

        try:
            return await attempt()
        except InvalidStatus as error:
            status = error.response.status_code
            cause = error.response.body.decode(errors="replace").strip().partition("\n")[0][:200]
            hint = ": give it with --token or TSUZUME_TOKEN" if status == HTTPStatus.UNAUTHORIZED else ""
            raise InputError(f"{host} refused with status {status}: {cause}{hint}") from None
        except ConnectionRefusedError:
            raise InputError(f"nothing is listening at {host}: is `tsuzume serve` running?") from None
        except (OSError, InvalidHandshake, InvalidURI, UnicodeError) as error:
            raise InputError(f"cannot connect to {host}: {str(error) or 'it did not answer'}") from None


def _passing(error: BaseException) -> bool:
    if isinstance(error, InvalidStatus):
        return error.response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR
    return isinstance(error, OSError | InvalidHandshake) and not isinstance(error, ssl.SSLCertVerificationError)
