"""Reads the JSON Lines files that training and evaluation take."""

import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tsuzume.errors import InputError

Record = dict[str, Any]


def lines(path: Path) -> Iterator[str]:
    """The lines of a UTF-8 file, which may be xz-compressed."""
    try:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as stream:
            yield from stream
    except (UnicodeError, lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is not UTF-8 text: {error}") from error


def records(path: Path, *required: str) -> Iterator[Record]:
    """One object for each line that is not blank, each having the required keys."""
    for number, line in enumerate(lines(path), 1):
        if line.strip():
            try:
                record = msgspec.json.decode(line, type=dict[str, Any])
            except msgspec.DecodeError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
            if missing := [key for key in required if key not in record]:
                raise InputError(f"{path}, line {number}: no `{missing[0]}`")
            yield record
