"""The state directory: private to its user, and to one process at a time."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from tsuzume.errors import InputError


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The kernel holds the lock, so it goes with the process however that ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another tsuzume is using {folder}: stop it, or choose another --state-dir") from None
        yield
    finally:
        os.close(descriptor)


def write_private(path: Path, text: str) -> None:
    """Replace a file whole or not at all."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    _sync(path.parent)


def write_state(path: Path, value: Any) -> None:
    """Keep a small JSON value across restarts."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    write_private(path, msgspec.json.encode({"version": 1, "value": value}).decode())


def read_state(path: Path) -> Any:
    return msgspec.json.decode(path.read_bytes())["value"] if path.exists() else None


def remove(path: Path) -> None:
    """Delete a file so that it stays deleted after a power cut."""
    path.unlink(missing_ok=True)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
