"""Output plugins: one `Output` for each kind of destination, registered under `tsuzume.outputs`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import msgspec

from tsuzume.messages import Caption, Correction, Cue, Retraction
from tsuzume.plugin_api.broker import Broker


class OutputSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An output's own keys in its `[[outputs]]` table."""


Settings = TypeVar("Settings", bound=OutputSettings)


def anchored_paths(table: dict[str, Any], keys: Iterable[str], folder: Path) -> dict[str, str]:
    """Those of the keys that the table has, as whole paths."""
    given = (key for key in keys if isinstance(table.get(key), str) and table[key])
    return {key: str(folder / Path(table[key]).expanduser()) for key in given}


class OutputError(Exception):
    """A failure in words that are safe to log: no address, secret or caption. Other exceptions are logged by type."""

    def __init__(self, message: str, retry: bool = True, unsure: bool = False) -> None:
        super().__init__(message)
        self.retry = retry
        self.unsure = unsure  # the words may have arrived all the same


class Delivery(msgspec.Struct, frozen=True):
    """One event of a channel, as it stands at this attempt: words taken back while it waited are already gone."""

    channel: str
    epoch: str
    message: Caption | Correction | Retraction
    time: float  # when viewers got it, as Unix time
    # For destinations that cannot take anything back. A correction begins with `--`. Empty if there is nothing to add.
    line: str
    cues: list[Cue]  # the same words laid out, in seconds from `time`


class Context(Protocol):
    """What the daemon tells an output, and does for it."""

    name: str  # unique among the outputs of all daemons
    channel: str | None  # None for every channel
    level: str
    lang: str  # the configured one; a producer may bring another
    broker: Broker | None  # the `[mqtt]` table's

    def remember(self, value: Any) -> None:
        """Keep a small JSON value for this destination across restarts. It is on disk when the call returns."""

    def recall(self) -> Any:
        """What was last remembered, or None."""

    def dropped(self, reason: str) -> None:
        """Count something that the output gave up on by itself. Reasons are a few fixed words."""


class Output(ABC, Generic[Settings]):
    """Calls come one at a time, on an event loop of the output's own, so they may block.

    After one raises, the daemon calls `close`, waits a little, calls `open` and tries again. An output that takes too
    long is replaced by a new instance.
    """

    shape: type[Settings] = OutputSettings  # type: ignore[assignment]
    # Seconds after which an undelivered caption is dropped. With None, none is: the output catches up from the journal.
    max_delay: ClassVar[float | None] = 10.0
    every_channel: ClassVar[bool] = False  # whether `channel` may be left out
    paths: ClassVar[tuple[str, ...]] = ()  # the keys that name files; they arrive as whole paths

    def __init__(self, settings: Settings, context: Context) -> None:
        """Raise ValueError to refuse the settings. `check-config` calls this too, so leave I/O to `open`."""
        self.settings = settings
        self.context = context

    @property
    def destination(self) -> str:
        """No two outputs of one type may share it, and what is remembered belongs to it. It is never shown."""
        return f"{self.context.channel} {self.context.level} {self.settings}"

    async def open(self) -> None:
        return

    @abstractmethod
    async def send(self, delivery: Delivery) -> None:
        """Deliver one event. A channel's events come in order."""

    async def settle(self, channel: str, latest: Caption | None) -> None:
        """For destinations that retain a caption: the one to retain, whenever that may have changed."""
        return

    async def tick(self) -> float | None:
        """Timed work. Called after `open`, after sending, and again after as many seconds as it returns."""
        return None

    async def close(self) -> None:
        """Also called when `open` failed."""
        return
