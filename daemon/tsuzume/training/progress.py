"""Progress bars, on standard error."""

from collections.abc import Iterable
from typing import TypeVar

from rich import progress
from rich.console import Console

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str) -> Iterable[Item]:
    return progress.track(items, description, console=Console(stderr=True), refresh_per_second=2, update_period=0.5)
