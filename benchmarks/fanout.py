"""Times one caption's way to a crowd, beside `websockets.broadcast()` sending the same captions.

    python -m benchmarks.fanout [--viewers 10000] [--captions 30]

Each server has a process of its own. The crowd is this process: plain sockets that offer compression as browsers do.
"""

import argparse
import asyncio
import json
import multiprocessing
import resource
import select
import socket
import statistics
import tempfile
import time
from contextlib import closing

import uvloop
from websockets.asyncio.server import broadcast, serve
from websockets.sync.client import connect

from benchmarks.load import Speaker, cpu_seconds, resident_megabytes
from tests.serving import Daemon

HANDSHAKE = (
    b"GET /captions/stadium HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    b"Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n"
)
PING, PONG, TEXT = 0x89, 0x8A, 0x01


class Crowd:
    def __init__(self, port, size):
        self._poller, self._viewers = select.epoll(), {}
        for _ in range(size):
            viewer = socket.create_connection(("127.0.0.1", port))
            viewer.sendall(HANDSHAKE)
            assert viewer.recv(4096).startswith(b"HTTP/1.1 101")
            self._poller.register(viewer, select.EPOLLIN)
            self._viewers[viewer.fileno()] = viewer
        while ready := self._poller.poll(0.5):
            for descriptor, _ in ready:
                self._has_text(self._viewers[descriptor])

    def wait_for_caption(self):
        waiting = set(self._viewers)
        while waiting:
            ready = self._poller.poll(30, 1000)
            assert ready, f"{len(waiting)} viewers never got the caption"
            waiting.difference_update([fd for fd, _ in ready if self._has_text(self._viewers[fd])])
            # Real viewers are on other machines: the server should not pay for waking this process at each write.
            if len(ready) < 200 and waiting:
                time.sleep(0.001)

    @staticmethod
    def _has_text(viewer):
        data = viewer.recv(65536)
        while data and data[0] in (PING, PONG):
            if data[0] == PING:
                viewer.sendall(bytes([PONG, 0x80 | data[1], 0, 0, 0, 0]) + data[2 : 2 + data[1]])
            data = data[2 + data[1] :]
        return bool(data) and data[0] & 0x0F == TEXT

    def close(self):
        for viewer in self._viewers.values():
            viewer.close()


def crowd_costs(pid, port, producer, viewers, messages):
    """A table row of what each message costs a server with a crowd; then CPU µs a delivery, idle MB and µs a join."""
    alone, joining = resident_megabytes(pid), cpu_seconds(pid)
    with closing(Crowd(port, viewers)) as crowd:
        cpu, waits = cpu_seconds(pid), []
        for message in messages:
            sent = time.perf_counter()
            producer.send(message)
            crowd.wait_for_caption()
            waits.append(1000 * (time.perf_counter() - sent))
            time.sleep(0.05)
        each = (cpu_seconds(pid) - cpu) / len(messages) / viewers * 1e6
        memory = (resident_megabytes(pid) - alone) * 1024 / viewers
    row = f"{each:8.1f}{statistics.median(waits):12.0f}{max(waits):10.0f}{memory:12.0f}"
    return row, each, alone, (cpu - joining) / viewers * 1e6


def measure(name, pid, port, path, viewers, messages):
    with connect(f"ws://127.0.0.1:{port}{path}", proxy=None, max_queue=None) as producer:
        row, each, _, _ = crowd_costs(pid, port, producer, viewers, messages)
    print(f"{name:30}{row}", flush=True)
    return each


def reference(listener, options):
    async def main():
        viewers = set()

        async def handler(connection):
            if connection.request.path == "/in":
                async for message in connection:
                    broadcast(viewers, message)
            else:
                viewers.add(connection)
                await connection.wait_closed()
                viewers.discard(connection)

        async with serve(handler, sock=listener, **options):
            await asyncio.sleep(600)

    uvloop.run(main())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=10_000)
    parser.add_argument("--captions", type=int, default=30)
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    speaker = Speaker(0)
    sentences = [json.dumps(speaker.whole_sentence()) for _ in range(arguments.captions)]
    print(f"{'':30}{'CPU, µs':>8}{'median, ms':>12}{'worst, ms':>10}{'KiB/viewer':>12}")
    with tempfile.TemporaryDirectory() as folder, Daemon(folder) as daemon:
        ours = measure("tsuzume", daemon.process.pid, daemon.port, "/ingest/stadium", arguments.viewers, sentences)
        captions = [json.dumps(sent, ensure_ascii=False, separators=(",", ":")) for sent in daemon.history("stadium")]
    assert len(captions) == len(sentences)
    for name, options in (("broadcast(), defaults", {}), ("broadcast(), no compression", {"compression": None})):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = multiprocessing.get_context("spawn").Process(target=reference, args=(listener, options))
            server.start()
            try:
                theirs = measure(name, server.pid, listener.getsockname()[1], "/in", arguments.viewers, captions)
            finally:
                server.kill()
        print(f"  tsuzume takes {ours / theirs:.2f} of that CPU")


if __name__ == "__main__":
    main()
