"""What the destinations that show whatever they were last sent over a websocket have in common."""

import time
from abc import abstractmethod
from typing import TypeVar

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.protocol import OPEN

from tsuzume.plugin_api import Context, Delivery, Output, OutputError, OutputSettings, address
from tsuzume_plugins.outputs.screen import Screen, Shown

TIMEOUT = 5.0
LINGER = 2.0  # the last cue stays up this much longer when nothing follows it


class Socket(OutputSettings, frozen=True, kw_only=True):
    url: str


Settings = TypeVar("Settings", bound=Socket)


class Pacer(Output[Settings]):
    """Sends each cue when it is due, and clears the screen after the last."""

    def __init__(self, settings: Settings, context: Context) -> None:
        super().__init__(settings, context)
        address(settings.url, "ws", "wss")
        self._screen = Screen(context.dropped)
        self._socket: ClientConnection | None = None
        self._clear_at: float | None = None

    @property
    def destination(self) -> str:
        return self.settings.url

    async def greet(self, socket: ClientConnection) -> None:
        return

    @abstractmethod
    async def show(self, socket: ClientConnection, lines: list[str], seconds: float) -> None:
        """Replace what is on the screen. With no lines, clear it."""

    async def open(self) -> None:
        try:
            self._socket = await connect(self.settings.url, open_timeout=TIMEOUT, close_timeout=1, proxy=None)
        except InvalidStatus as error:
            raise OutputError(f"the receiver answered {error.response.status_code}") from None
        except (OSError, WebSocketException) as error:
            raise OutputError(f"the receiver cannot be reached ({type(error).__name__})") from None
        await self.greet(self._socket)

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()

    async def send(self, delivery: Delivery) -> None:
        self._screen.add(delivery)

    async def tick(self) -> float:
        if self._socket is None or self._socket.state is not OPEN:
            raise OutputError("the receiver hung up")
        while (cue := self._screen.next) and cue.start <= time.time():
            await self._present(self._socket, cue)
        if self._clear_at and self._clear_at <= time.time():
            self._clear_at = None
            await self.show(self._socket, [], 0)
        return min(1.0, min(cue.start if cue else float("inf"), self._clear_at or float("inf")) - time.time())

    async def _present(self, socket: ClientConnection, cue: Shown) -> None:
        now = time.time()
        if cue.end <= now:
            self.context.dropped("stale")
        else:
            cue = cue._replace(start=now, end=now + cue.end - cue.start)
            await self.show(socket, cue.lines, cue.end - now + LINGER)
            self._clear_at = cue.end + LINGER
        self._screen.take(cue)
