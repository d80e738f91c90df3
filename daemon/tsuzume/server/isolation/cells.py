"""Cells in which plugins run, so that one that hangs or fails holds up nothing else.

A bundled output can only be kept waiting, by a disk or a network, and a thread is enough. Other packages' code may
also spin, hold the interpreter or crash it, so it gets a process.
"""

import asyncio
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from contextlib import suppress

import msgspec

from tsuzume.framing import framed, read_frame
from tsuzume.plugin_api.discovery import is_outside
from tsuzume.server.isolation import guests
from tsuzume.server.isolation.guests import Fault, Guest, Reply, Request

LOADING = 30.0

_decode = msgspec.msgpack.Decoder(Reply).decode


class Cell(ABC):
    """Starts at its first request. Once it has been vacated, for being late or otherwise, the plugin is gone."""

    occupied = False

    async def ask(self, request: Request, seconds: float = LOADING) -> Reply:
        """One request at a time. Every kind of failure comes back as the reply's fault."""
        self.occupied, reply = True, None
        try:
            async with asyncio.timeout(seconds):
                reply = await self._ask(request)
                return reply
        except TimeoutError:
            return Reply(Fault(f"it gave no answer in {seconds:g} s"))
        except (OSError, EOFError, msgspec.DecodeError):
            return Reply(Fault("its process broke down"))
        finally:
            if reply is None:
                self.vacate()

    def vacate(self) -> None:
        self.occupied = False
        self._end()

    @abstractmethod
    async def _ask(self, request: Request) -> Reply: ...

    @abstractmethod
    def _end(self) -> None: ...


def cell_for(group: str, name: str) -> Cell:
    return ProcessCell() if is_outside(group, name) else ThreadCell()


class ThreadCell(Cell):
    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._inside: tuple[asyncio.AbstractEventLoop, Guest] | None = None

    async def _ask(self, request: Request) -> Reply:
        if self._inside is None:
            # A thread that is stuck in a write must not finish it after its successor's.
            while self._thread and self._thread.is_alive():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            self._inside = asyncio.SelectorEventLoop(), Guest()
            self._thread = threading.Thread(target=_run, args=self._inside[:1], name="output", daemon=True)
            self._thread.start()
        loop, guest = self._inside
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(guest.answer(request), loop))

    def _end(self) -> None:
        if self._inside:
            (loop, _), self._inside = self._inside, None
            loop.call_soon_threadsafe(loop.stop)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    # The default handler logs what libraries say of abandoned connections, addresses included.
    loop.set_exception_handler(lambda _loop, _context: None)
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()


class ProcessCell(Cell):
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def _ask(self, request: Request) -> Reply:
        if self._streams is None:
            ours, theirs = socket.socketpair()
            self._streams = await asyncio.open_connection(sock=ours)
            self._process = await asyncio.to_thread(_spawn, theirs)
        reader, writer = self._streams
        writer.write(framed(request))
        return _decode(await read_frame(reader))

    def _end(self) -> None:
        if self._streams:
            self._streams[1].transport.abort()
        if self._process:
            self._process.kill()
            with suppress(RuntimeError):
                asyncio.get_running_loop().run_in_executor(None, self._process.wait)
        self._process = self._streams = None


def _spawn(line: socket.socket) -> subprocess.Popen[bytes]:
    with line:
        command = [sys.executable, "-P", "-m", guests.__name__, str(line.fileno())]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, pass_fds=[line.fileno()])
