"""The life of a server process, daemon or relay: listening, signals, reloading and a tidy stop."""

import asyncio
import gc
import logging
import resource
import signal
import socket
import ssl
import sys
import time
import traceback
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any

import uvloop
from websockets.asyncio.server import Server, serve
from websockets.frames import Frame, Opcode

from tsuzume.errors import InputError
from tsuzume.journal.folder import claimed
from tsuzume.server.hosting import monitoring, systemd
from tsuzume.server.hosting.access import is_loopback
from tsuzume.server.hosting.peer import Peer, post_to_all
from tsuzume.server.hosting.site import Site
from tsuzume.settings import Config, Tls, stray_variables

BACKLOG = 4096
HEARTBEAT = 20.0
LARGEST_MESSAGE = 4 << 20  # beyond the decoder's limit, so that most oversized messages get an answer, not a hang-up

log = logging.getLogger(__name__)

# Sets `site.feeds` and adds routes on entry. On exit viewers are still connected, and get what it publishes.
Application = Callable[[Site], AbstractAsyncContextManager[object]]


def run(load: Callable[[], Config], application: Application) -> None:
    """Serve until SIGTERM or SIGINT. `load` is called again on SIGHUP."""
    config = load()
    _start_logging()
    for name in stray_variables():
        log.warning("%s is not a setting, and is ignored", name)
    # A thread that wants the interpreter gets it this soon: the journal's, or the loop's beside a long sentence.
    sys.setswitchinterval(0.0005)
    with claimed(config.state_dir):
        uvloop.run(_serve(config, load, application))


@asynccontextmanager
async def background(*jobs: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run jobs for as long as the block lasts."""
    tasks = [asyncio.create_task(job) for job in jobs]
    for task in tasks:
        task.add_done_callback(_report)
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def tls_context(tls: Tls) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(tls.certificate, tls.key, password="")
    except OSError as error:
        raise InputError(f"`tls`: cannot load {tls.certificate} and its key: {error.strerror}") from None
    return context


async def _serve(config: Config, load: Callable[[], Config], application: Application) -> None:
    stop, hangup = asyncio.Event(), asyncio.Event()
    for number, event in ((signal.SIGTERM, stop), (signal.SIGINT, stop), (signal.SIGHUP, hangup)):
        asyncio.get_running_loop().add_signal_handler(number, event.set)
    context = _Certificate(config.tls) if config.tls else None
    sockets = systemd.activated_sockets() or [_listener(config.host, config.port)]
    if any(listener.family == socket.AF_UNIX for listener in sockets):
        raise InputError("socket activation needs a TCP socket")
    addresses = [listener.getsockname()[:2] for listener in sockets]
    host, port = addresses[0]
    site = Site(config, _address(host, port, secure=bool(context)), all(is_loopback(own) for own, _ in addresses))
    site.most_viewers = _most_files() * 15 // 16
    monitoring.install(site)
    if context:
        site.before_reload.append(context.renew)
    servers: list[Server] = []
    try:
        async with application(site), background(_beat(site), _reload_on(hangup, site, load)):
            # The models never die, so the collector need not look at them again.
            gc.freeze()
            servers += [await _server(site, listener, context.first if context else None) for listener in sockets]
            print(f"tsuzume is listening on {site.address}", flush=True)
            systemd.notify("READY=1", f"STATUS=Listening on {site.address}")
            await stop.wait()
            systemd.notify("STOPPING=1")
            for server in servers:
                server.server.close()
    finally:
        await _hang_up(site, servers)


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::")
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
        raise InputError(f"cannot listen on {host} port {port}: {cause}") from None


def _address(host: str, port: int, secure: bool) -> str:
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def _most_files() -> int:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


async def _server(site: Site, listener: socket.socket, context: ssl.SSLContext | None) -> Server:
    return await serve(
        site.handle,
        sock=listener,
        ssl=context,
        backlog=BACKLOG,
        process_request=site.process_request,
        create_connection=Peer,
        compression=None,
        server_header=None,
        open_timeout=30,
        ping_interval=None,
        max_size=LARGEST_MESSAGE,
        max_queue=4,
    )


class _Certificate:
    """Hands each new connection the certificate that was loaded last."""

    def __init__(self, tls: Tls) -> None:
        self.first = self._latest = tls_context(tls)
        self.first.sni_callback = lambda connection, _name, _context: setattr(connection, "context", self._latest)

    async def renew(self, config: Config) -> None:
        if config.tls:
            self._latest = await asyncio.to_thread(tls_context, config.tls)


async def _beat(site: Site) -> None:
    """A pong asks for no answer, so a busy producer is never dropped. It keeps proxies open, and TCP finds the dead."""
    pong = Frame(Opcode.PONG, b"").serialize(mask=False)
    while True:
        await asyncio.sleep(HEARTBEAT)
        await post_to_all(list(site.peers), pong)


async def _reload_on(hangup: asyncio.Event, site: Site, load: Callable[[], Config]) -> None:
    reloads = site.metrics.counter("reloads_total", "Reloads of the configuration.", result=["ok", "failed"])
    started_with = site.config
    while await hangup.wait():
        hangup.clear()
        systemd.notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            config = await asyncio.to_thread(load)
            fixed = {key: getattr(started_with, key) for key in ("host", "port", "state_dir", "models", "speech")}
            if changed := [key for key, value in fixed.items() if getattr(config, key) != value]:
                log.warning("a change to %s takes effect at the next start", ", ".join(changed))
            await site.reload(config.model_copy(update=fixed))
        except (InputError, OSError) as error:
            log.error("the old settings stay in force: %s", error)
            reloads.labels("failed").inc()
        else:
            log.info("the settings were reloaded")
            reloads.labels("ok").inc()
        systemd.notify("READY=1")


async def _hang_up(site: Site, servers: list[Server]) -> None:
    for server in servers:
        server.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(2):
            for server in servers:
                await server.wait_closed()
    for peer in list(site.peers):
        peer.transport.abort()


def _report(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and task.exception():
        log.error("a background job failed", exc_info=task.exception())


class Discreet(logging.Formatter):
    """An exception's message may quote a caption or a secret. Its type and place are enough to find the fault."""

    def formatException(self, ei: Any) -> str:
        kind, _, place = ei
        return "".join(traceback.format_tb(place)) + str(kind.__name__)


def _start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet("%(levelname)s %(message)s"))
    # Libraries stay at WARNING: below it they log addresses, and with them tokens.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("tsuzume").setLevel(logging.INFO)
    # Whatever a port scanner or a dropped phone sends is no fault of the daemon's.
    logging.getLogger("websockets.server").addFilter(lambda record: "opening handshake" not in str(record.msg))
