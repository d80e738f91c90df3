"""Input plugins: one `Dialect` for each recogniser or file format, registered under `tsuzume.inputs`."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import ClassVar, Generic, TypeVar

import msgspec

from tsuzume.errors import InputError
from tsuzume.messages import Flush, Utterance
from tsuzume.plugin_api.documents import json_documents

Event = Utterance | Flush
Shape = TypeVar("Shape")
Parsed = TypeVar("Parsed")

_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+(?:["}]|$)|\s*+\[\s*+\]?\s*+$')
_JSON_KEY = re.compile(r'"(\w+)"\s*:')


class DecodeError(InputError):
    """A message that cannot be used. `code` is for programs, and the text names the field for people."""

    def __init__(self, message: str, code: str = "invalid_message") -> None:
        super().__init__(message)
        self.code = code


@dataclass
class Sample:
    """The first lines of a file, and its suffix in lower case. It is empty on a connection."""

    text: str = ""
    suffix: str = ""

    @cached_property
    def lines(self) -> list[str]:
        """The lines that are not blank, stripped."""
        return [stripped for line in self.text.split("\n") if (stripped := line.strip())]

    @cached_property
    def is_json(self) -> bool:
        return self.suffix in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(self.text))

    @cached_property
    def keys(self) -> frozenset[str]:
        """The first JSON keys, at any depth; none if this is not JSON."""
        return frozenset(key[1] for key in islice(_JSON_KEY.finditer(self.text), 2000 if self.is_json else 0))


class Dialect(ABC):
    """Turns one producer's output into events. Each connection or file gets its own instance, which may keep state.

    The daemon validates what a dialect returns and reports what it raises, so a dialect need only map fields.
    """

    # Of the dialects that recognise a file, the one with the highest priority reads it.
    priority: ClassVar[int] = 0

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.line = 0  # where `read` has got to, for error messages

    @classmethod
    def recognises(cls, sample: Sample) -> bool:
        """Whether a file that begins like this is in this format."""
        return False

    @abstractmethod
    def decode(self, frame: str) -> Iterable[Event]:
        """The events in one frame. In the daemon, an outside package's dialect does this in a process of its own."""

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        """The events in a whole file. Unless this is overridden, each line that is not blank is a frame."""
        for number, line in enumerate(lines, 1):
            self.line = number
            if line.strip():
                yield from self.decode(line)


class JsonDialect(Dialect, Generic[Shape]):
    """A dialect whose messages are JSON. One `convert` serves frames, saved results and logs of either."""

    shape: type[Shape]  # what msgspec decodes a message to: a Struct, a dataclass or plain `dict`
    strict: ClassVar[bool] = False  # whether a number written as a string is refused

    @abstractmethod
    def convert(self, message: Shape) -> Iterable[Event]:
        """The events in one message."""

    def decode(self, frame: str) -> Iterable[Event]:
        return self.convert(self.parse(frame, self.shape))

    def read(self, lines: Iterator[str]) -> Iterator[Event]:
        for number, document in json_documents(lines):
            self.line = number
            if document.startswith("["):
                for message in self.parse(document, list[self.shape]):  # type: ignore[name-defined]
                    yield from self.convert(message)
            else:
                yield from self.decode(document)

    def parse(self, document: str, shape: type[Parsed]) -> Parsed:
        try:
            try:
                return msgspec.json.decode(document, type=shape, strict=self.strict)
            except msgspec.ValidationError:
                raise
            except ValueError:
                # Python programs write NaN and lone surrogates, which only this slower parser lets through to
                # validation. There they are refused by field, or ignored with the field that holds them.
                return msgspec.convert(json.loads(document), shape, strict=self.strict)
        except RecursionError:
            raise DecodeError("the JSON is nested too deeply", "too_deep") from None
        except msgspec.ValidationError as error:
            raise DecodeError(str(error).replace("`$.", "`")) from None
        except json.JSONDecodeError as error:
            self.line += document.count("\n", 0, min(error.pos, len(document.rstrip())))
            cause = "it is cut short" if error.pos >= len(document.rstrip()) else error.msg.removesuffix(" at")
            raise DecodeError(f"not valid JSON: {cause} (column {error.colno})", "invalid_json") from None
        except ValueError as error:
            raise DecodeError(f"not valid JSON: {error}", "invalid_json") from None
