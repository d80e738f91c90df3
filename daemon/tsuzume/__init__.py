"""Live broadcast captions, condensed so that people can keep up."""

from importlib import import_module
from typing import TYPE_CHECKING

from tsuzume.errors import InputError

if TYPE_CHECKING:
    from tsuzume.condensing.api import condense, keywords, summarize
    from tsuzume.lectures.api import index

__all__ = ["InputError", "condense", "index", "keywords", "summarize"]

_HOMES = {"condense": "condensing", "keywords": "condensing", "summarize": "condensing", "index": "lectures"}


def __getattr__(name: str) -> object:
    # Imported on first use, so that commands and relays which need no models start at once.
    if name not in _HOMES:
        raise AttributeError(f"module 'tsuzume' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"tsuzume.{_HOMES[name]}.api"), name)
    return globals()[name]
