"""A relay's side of the broker: it hears from daemons, and puts questions to them."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from itertools import count

from aiomqtt import Client, MqttError

from tsuzume.plugin_api import Broker
from tsuzume.server.hosting.refusal import Refusal
from tsuzume.server.mqtt.connection import LONGEST_PAUSE, Connection
from tsuzume.server.relay.protocol import BEAT, Answer, Beat, News, Question, decode, encode, topic

PATIENCE = 5.0
SILENT = 5 * BEAT  # a daemon that has not been heard for this long is away
_ROLL_CALL = LONGEST_PAUSE + 0.5  # by when every daemon is back on a broker that has restarted


def unavailable(cause: str) -> Refusal:
    """Viewers try again, here or at another relay, and keep their place."""
    return Refusal("upstream_unavailable", cause, HTTPStatus.SERVICE_UNAVAILABLE)


class Uplink:
    def __init__(self, broker: Broker, name: str, hear: Callable[[News], None], doubt: Callable[[], None]) -> None:
        """`doubt` is called when news of any channel may have been missed."""
        self._broker, self._name, self._hear, self._doubt = broker, name, hear, doubt
        self._connection = Connection(broker, f"{name}-relay", max_queued_incoming_messages=10_000)
        self._connected = asyncio.Event()
        self._connected_at = time.monotonic()
        self._heard: dict[str, float] = {}  # when, by daemon
        self._sessions: dict[str, str] = {}
        self._numbers = count(time.time_ns())
        self._answers: dict[int, asyncio.Queue[Answer]] = {}
        self._subscribed: set[str] = set()

    @property
    def broker_up(self) -> bool:
        return self._connected.is_set()

    @property
    def problem(self) -> str | None:
        silent = time.monotonic() > max(self._connected_at, *self._heard.values(), 0) + SILENT
        return self._connection.problem or ("no daemon with `relays = true` is on the broker" if silent else None)

    def daemons(self) -> set[str]:
        return {daemon for daemon, at in self._heard.items() if time.monotonic() < at + SILENT}

    async def run(self) -> None:
        topics = [topic(self._broker, "beat"), topic(self._broker, "answer", self._name)]
        await self._connection.keep(topics, self._session)

    async def locate(self, channel: str) -> Answer:
        """Subscribe to a channel, and find the daemon that has it, or that none has."""
        answers: dict[str, Answer] = {}
        client = await self._client()
        with self._failures(), self._question() as (number, arrivals):
            if channel not in self._subscribed:
                await client.subscribe(topic(self._broker, "live", channel))
                self._subscribed.add(channel)
            give_up = time.monotonic() + PATIENCE
            while time.monotonic() < give_up:
                await client.publish(topic(self._broker, "ask"), encode(Question(self._name, number, channel)))
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.5):
                        while not self._conclusive(answers):
                            answer = await arrivals.get()
                            answers[answer.daemon] = answer
                if self._conclusive(answers) or any(answer.used for answer in answers.values()):
                    return max(answers.values(), key=lambda answer: (answer.used, answer.place.latest, answer.daemon))
        raise unavailable("the channel's daemon does not answer")

    async def page(self, daemon: str, channel: str, since: int) -> Answer:
        client = await self._client()
        with self._failures(), self._question() as (number, arrivals):
            question = Question(self._name, number, channel, daemon, since)
            await client.publish(topic(self._broker, "ask"), encode(question))
            async with asyncio.timeout(PATIENCE):
                return await arrivals.get()

    async def leave(self, channel: str) -> None:
        self._subscribed.discard(channel)
        if client := self._connection.client:
            with suppress(MqttError):
                await client.unsubscribe(topic(self._broker, "live", channel))

    def _conclusive(self, answers: dict[str, Answer]) -> bool:
        if any(answer.place.producers for answer in answers.values()):
            return True
        all_back = time.monotonic() > self._connected_at + _ROLL_CALL
        return self.daemons() <= answers.keys() and any(all_back or answer.used for answer in answers.values())

    async def _session(self, client: Client) -> None:
        self._connected_at, self._subscribed = time.monotonic(), set()
        self._connected.set()
        self._doubt()
        try:
            async for delivered in client.messages:
                message = decode(delivered.payload)
                if isinstance(message, News):
                    self._hear(message)
                elif isinstance(message, Beat):
                    self._take_beat(message)
                elif isinstance(message, Answer) and message.number in self._answers:
                    self._heard[message.daemon] = time.monotonic()
                    self._answers[message.number].put_nowait(message)
        finally:
            self._connected.clear()

    def _take_beat(self, beat: Beat) -> None:
        self._heard = {daemon: self._heard[daemon] for daemon in self.daemons()}
        self._heard[beat.daemon] = time.monotonic()
        if self._sessions.get(beat.daemon) != beat.session:
            self._sessions[beat.daemon] = beat.session
            self._doubt()
        for channel, place in beat.places.items():
            self._hear(News(beat.daemon, channel, place))

    async def _client(self) -> Client:
        with suppress(TimeoutError):
            async with asyncio.timeout(2 * LONGEST_PAUSE):
                await self._connected.wait()
        if self._connection.client is None:
            raise unavailable("the broker cannot be reached")
        return self._connection.client

    @contextmanager
    def _question(self) -> Iterator[tuple[int, asyncio.Queue[Answer]]]:
        number = next(self._numbers)
        self._answers[number] = asyncio.Queue()
        try:
            yield number, self._answers[number]
        finally:
            del self._answers[number]

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (MqttError, TimeoutError):
            raise unavailable("the broker or the channel's daemon does not answer") from None
