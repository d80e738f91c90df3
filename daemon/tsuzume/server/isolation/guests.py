"""A plugin's side of its cell: requests in, replies out. Run as a program, this is an outside plugin's process."""

import asyncio
import hashlib
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from tsuzume.decoding import DecodeError, Decoder
from tsuzume.errors import InputError
from tsuzume.framing import framed, read_frame
from tsuzume.journal.folder import read_state, write_state
from tsuzume.messages import Caption, Utterance
from tsuzume.plugin_api import Broker, BrokerError, Delivery, Output, OutputError
from tsuzume.plugin_api.discovery import load_plugin
from tsuzume.plugin_api.outputs import anchored_paths

OUTPUTS = "tsuzume.outputs"
ORPHAN_SECONDS = 90  # longer than any call may take


class Request(msgspec.Struct, tag=True, frozen=True):
    pass


class LoadDialect(Request, frozen=True):
    name: str


class Decode(Request, frozen=True):
    frame: Any  # text or bytes


class LoadOutput(Request, frozen=True):
    kind: str
    settings: dict[str, Any]
    name: str
    channel: str | None
    level: str
    lang: str
    broker: Broker | None
    folder: str  # for what it remembers
    base: str  # where its relative paths start


class Send(Request, frozen=True):
    delivery: Delivery


class Settle(Request, frozen=True):
    channel: str
    latest: Caption | None


class Do(Request, frozen=True):
    method: Literal["open", "tick", "close"]


class Traits(msgspec.Struct, frozen=True):
    """What the daemon needs to know of a loaded output."""

    key: str  # stands for its destination
    max_delay: float | None
    settles: bool


class Fault(msgspec.Struct):
    message: str
    retry: bool = True
    unsure: bool = True
    code: str = "plugin_error"


class Reply(msgspec.Struct, omit_defaults=True):
    fault: Fault | None = None
    events: list[Utterance | None] = []  # None is a flush
    traits: Traits | None = None
    pause: float | None = None  # until the next tick
    drops: list[str] = []


@dataclass
class _Context:
    name: str
    channel: str | None
    level: str
    lang: str
    broker: Broker | None
    memory: Path
    drops: list[str]

    def remember(self, value: Any) -> None:
        write_state(self.memory, value)

    def recall(self) -> Any:
        return read_state(self.memory)

    def dropped(self, reason: str) -> None:
        self.drops.append(reason)


class Guest:
    """Holds one dialect or one output."""

    _decoder: Decoder
    _output: Output[Any]

    def __init__(self) -> None:
        self._drops: list[str] = []

    async def answer(self, request: Request) -> Reply:
        try:
            reply = await self._obey(request)
        except Exception as error:
            reply = Reply(_fault(error, isinstance(request, LoadDialect | Decode | LoadOutput)))
        reply.drops, self._drops[:] = self._drops.copy(), []
        return reply

    async def _obey(self, request: Request) -> Reply:
        match request:
            case LoadDialect(name):
                self._decoder = Decoder(name)
            case Decode(frame):
                events = self._decoder.decode(frame)
                return Reply(events=[event if isinstance(event, Utterance) else None for event in events])
            case LoadOutput():
                return Reply(traits=self._load(request))
            case Send(delivery):
                await self._output.send(delivery)
            case Settle(channel, latest):
                await self._output.settle(channel, latest)
            case Do("tick"):
                pause = await self._output.tick()
                return Reply(pause=None if pause is None else float(pause))
            case Do(method):
                await getattr(self._output, method)()
        return Reply()

    def _load(self, load: LoadOutput) -> Traits:
        plugin: Any = load_plugin(OUTPUTS, load.kind, Output)
        if load.channel is None and not plugin.every_channel:
            raise InputError("`channel` is missing")
        context = _Context(load.name, load.channel, load.level, load.lang, load.broker, Path(), self._drops)
        settings = load.settings | anchored_paths(load.settings, plugin.paths, Path(load.base))
        self._output = plugin(parse_settings(settings, plugin.shape), context)
        key = f"{load.kind}-{hashlib.sha256(self._output.destination.encode()).hexdigest()[:16]}"
        context.memory = Path(load.folder, f"{key}.json")
        return Traits(key, plugin.max_delay, plugin.settle is not Output.settle)


def parse_settings(table: dict[str, Any], shape: Any) -> Any:
    """Errors name the key at fault, in the words that the rest of the configuration's do."""
    try:
        return msgspec.convert(table, shape, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        problem = problem.replace("Object contains unknown field", "unknown key")
        problem = problem.replace("Object missing required field", "missing key")
        raise InputError(f"`{place}: {problem}" if place else problem) from None


def _fault(error: Exception, about_input: bool) -> Fault:
    """What a library says of a failure may quote an address or a caption."""
    if isinstance(error, OutputError):
        return Fault(str(error), error.retry, error.unsure)
    if isinstance(error, BrokerError) or (about_input and isinstance(error, InputError | ValueError)):
        return Fault(str(error), code=error.code if isinstance(error, DecodeError) else "plugin_error")
    cause = f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""
    return Fault(f"it raised {type(error).__name__}{cause}")


async def _serve(descriptor: int) -> None:
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda _loop, _context: None)

    def stay_alive() -> None:
        # The kernel ends a process whose loop is stuck, even when the daemon is no longer there to.
        signal.alarm(ORPHAN_SECONDS)
        loop.call_later(ORPHAN_SECONDS / 4, stay_alive)

    stay_alive()
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=descriptor))
    decode = msgspec.msgpack.Decoder(LoadDialect | Decode | LoadOutput | Send | Settle | Do).decode
    guest = Guest()
    while True:
        request = decode(await read_frame(reader))
        async with asyncio.timeout(ORPHAN_SECONDS):
            writer.write(framed(await guest.answer(request)))


if __name__ == "__main__":
    # A stopping daemon still has last words for its outputs, and ends them itself.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    with suppress(BaseException):
        asyncio.run(_serve(int(sys.argv[1])))
