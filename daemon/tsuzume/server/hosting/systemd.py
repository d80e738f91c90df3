"""Readiness, the watchdog and socket activation. Outside systemd, none of this does anything."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress

FIRST_DESCRIPTOR = 3


def notify(*fields: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager, suppress(OSError):
            manager.setblocking(False)
            manager.sendto("\n".join(fields).encode(), "\0" + address[1:] if address[0] == "@" else address)


def activated_sockets() -> list[socket.socket]:
    owner, count, _ = (os.environ.pop(f"LISTEN_{name}", "0") for name in ("PID", "FDS", "FDNAMES"))
    if owner != str(os.getpid()):
        return []
    sockets = [socket.socket(fileno=FIRST_DESCRIPTOR + offset) for offset in range(int(count))]
    for listener in sockets:
        listener.set_inheritable(False)
    return sockets


async def feed_watchdog(stalled_for: Callable[[], float]) -> None:
    """Falls silent when the event loop stops, or one step of the text pipeline takes half the watchdog's time."""
    seconds = int(os.environ.get("WATCHDOG_USEC", "0")) / 1e6
    if os.environ.get("WATCHDOG_PID", str(os.getpid())) != str(os.getpid()):
        return
    while seconds:
        if stalled_for() < seconds / 2:
            notify("WATCHDOG=1")
        await asyncio.sleep(seconds / 4)
