"""Times a caption's way through a broker and a relay to a crowd, and what outputs cost the daemon's own viewers.

    python -m benchmarks.relay crowd [--viewers 10000] [--captions 30]
    python -m benchmarks.relay outputs

The relay stands beside the usual hand-made one: aiomqtt feeding `websockets.broadcast()`, on the same broker.
"""

import argparse
import json
import multiprocessing
import random
import resource
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import aiomqtt
import uvloop
from websockets.asyncio.server import broadcast, serve

from benchmarks.fanout import Crowd, crowd_costs
from benchmarks.load import Speaker, percentile
from tests.outputs.broker import Mosquitto
from tests.outputs.parts import table
from tests.serving import Daemon, eventually

TOPIC = "tsuzume/captions/stadium/standard"


def measure(name, pid, port, producer, viewers, sentences):
    row, _, alone, join = crowd_costs(pid, port, producer, viewers, sentences)
    print(f"{name:30}{row}{alone:10.0f}{join:10.0f}", flush=True)


def hand_made(listener, broker_port, options):
    async def main():
        viewers = set()

        async def handler(connection):
            viewers.add(connection)
            await connection.wait_closed()
            viewers.discard(connection)

        async with aiomqtt.Client("127.0.0.1", broker_port) as client:
            await client.subscribe(TOPIC)
            async with serve(handler, sock=listener, **options):
                async for message in client.messages:
                    broadcast(viewers, message.payload.decode())

    uvloop.run(main())


def compare_relays(folder, broker, viewers, captions):
    speaker = Speaker(0)

    def sentences():
        return [speaker.whole_sentence() for _ in range(captions)]

    print(f"{'':30}{'CPU, µs':>8}{'median, ms':>12}{'worst, ms':>10}{'KiB/viewer':>12}{'idle, MB':>10}{'join, µs':>10}")
    with Daemon(folder / "daemon", table("[mqtt]", url=broker.url, relays=True) + table(type="mqtt")) as daemon:
        producer = daemon.connect("/ingest/stadium")
        with Daemon(folder / "relay", flags=["--broker", broker.url], command="relay") as relay:
            relay.history("stadium")
            measure("tsuzume relay", relay.process.pid, relay.port, producer, viewers, sentences())
        for name, options in (("hand-made, defaults", {}), ("hand-made, no compression", {"compression": None})):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                arguments, port = (listener, broker.port, options), listener.getsockname()[1]
                server = multiprocessing.get_context("spawn").Process(target=hand_made, args=arguments)
                server.start()
                try:
                    Crowd(port, 1).close()
                    measure(name, server.pid, port, producer, viewers, sentences())
                finally:
                    server.kill()
        sizes = [
            len(json.dumps(sent, ensure_ascii=False, separators=(",", ":")).encode())
            for sent in daemon.history("stadium")
        ]
        print(f"a caption is {statistics.mean(sizes):.0f} bytes")


def take_turns(pairs, count=200):
    """Milliseconds from each producer to its viewer. They alternate, so that other load falls on all alike."""
    speaker, waits = Speaker(1), {name: [] for name in pairs}
    for _ in range(count):
        sentence = speaker.whole_sentence()
        for name in random.sample(list(pairs), len(pairs)):
            producer, viewer = pairs[name]
            sent = time.perf_counter()
            producer.send(sentence)
            viewer.receive("caption")
            waits[name].append(1000 * (time.perf_counter() - sent))
            time.sleep(0.03)
    for name, times in waits.items():
        print(f"{name:42}{statistics.median(times):8.1f}{percentile(times, 0.95):8.1f}")


def time_outputs(folder, broker):
    print(f"\n{'one viewer, ms':42}{'median':>8}{'p95':>8}")
    with socket.create_server(("127.0.0.1", 0)) as silent, ExitStack() as stack:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        stalled = [("zoom", "http"), ("youtube", "http"), ("teams", "http"), ("ebu-tt", "ws"), ("mqtt", "mqtt")]
        working = [table(type=kind, channel="stadium", path=folder / kind) for kind in ("srt", "vtt")]
        working += [table(type="hls", channel="stadium", folder=folder / "hls"), table(type="mqtt", url=broker.url)]
        cases = {
            "no outputs": "",
            "five outputs that are never answered": "".join(
                table(type=kind, channel="stadium", url=f"{scheme}://{address}") for kind, scheme in stalled
            ),
            "MQTT, HLS, SRT and WebVTT at work": "".join(working),
            "through the broker and a relay": table("[mqtt]", url=broker.url, relays=True),
        }
        pairs = {}
        for number, (name, config) in enumerate(cases.items()):
            daemon = server = stack.enter_context(Daemon(folder / str(number), config))
            if "relays" in config:
                server = stack.enter_context(Daemon(folder / "relay", config, command="relay"))
            pairs[name] = daemon.connect("/ingest/stadium"), server.connect("/captions/stadium")
        take_turns(pairs)


def time_catching_up(folder, broker, count=2000):
    speaker = Speaker(2)
    with Daemon(folder / "behind", table(type="mqtt", url=broker.url)) as daemon:
        broker.kill()
        daemon.say("stadium", *(speaker.whole_sentence()["text"] for _ in range(count)))
        broker.start()
        eventually(lambda: daemon.metric("tsuzume_output_sent_total"))
        started, owed = time.perf_counter(), daemon.metric("tsuzume_output_queued")
        eventually(lambda: time.sleep(0.05) or not daemon.metric("tsuzume_output_queued"))
        print(f"\nMQTT catches up from the journal at {owed / (time.perf_counter() - started):.0f} captions a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["crowd", "outputs"])
    parser.add_argument("--viewers", type=int, default=10_000)
    parser.add_argument("--captions", type=int, default=30)
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as name, Mosquitto(Path(name, "broker")) as broker:
        if arguments.part == "crowd":
            compare_relays(Path(name), broker, arguments.viewers, arguments.captions)
        else:
            time_outputs(Path(name), broker)
            time_catching_up(Path(name), broker)


if __name__ == "__main__":
    main()
