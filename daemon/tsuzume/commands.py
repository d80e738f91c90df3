"""The operator's commands on `/control`, and what comes back."""

from typing import Annotated

import msgspec

from tsuzume.errors import InputError
from tsuzume.messages import Caption, Correction, Message

MAX_COMMAND_BYTES = 16384

# Something besides white space, and no control characters.
_PRINTABLE = r"\A(?=\s*\S)[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]*\Z"
Text = Annotated[str, msgspec.Meta(max_length=1000, pattern=_PRINTABLE)]
Phrase = Annotated[str, msgspec.Meta(max_length=100, pattern=_PRINTABLE)]
Number = Annotated[int, msgspec.Meta(ge=1, lt=2**53)]


class CommandError(InputError):
    """A command was refused, and nothing has changed."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class _Command(Message, kw_only=True, forbid_unknown_fields=True):
    id: str | int | None = None  # echoed in `done`


class Correct(_Command):
    """Replace a caption's text. `target` is its `seq`, or its `id` if it is `held`."""

    target: Number
    text: Text
    held: bool = False


class Retract(_Command):
    target: Number
    held: bool = False


class Type(_Command):
    """Air a caption as written, even during a pause."""

    text: Text
    speaker: Phrase | None = None


class Pause(_Command):
    """Throw speech away until `resume`."""


class Resume(_Command):
    pass


class Hold(_Command):
    """Show captions to the operator this long before they air."""

    seconds: Annotated[float, msgspec.Meta(ge=0, le=30)]


class Glossary(_Command):
    term: Phrase
    heard: Annotated[tuple[Phrase, ...], msgspec.Meta(max_length=20)] = ()
    remove: bool = False


class Mask(_Command):
    word: Phrase
    remove: bool = False


Command = Correct | Retract | Type | Pause | Resume | Hold | Glossary | Mask
_decoder: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


def decode_command(frame: str | bytes) -> Command:
    if len(frame) > MAX_COMMAND_BYTES:
        raise CommandError("too_large", f"a command may be at most {MAX_COMMAND_BYTES} bytes")
    try:
        return _decoder.decode(frame)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
        if "regex" in problem:
            raise CommandError("invalid_command", f"{place} is blank or holds control characters") from None
        raise CommandError("invalid_command", str(error)) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CommandError("invalid_json", str(error)) from None


class Done(Message):
    """The command was carried out. `seq` is that of the last event it made."""

    id: str | int | None = None
    seq: int | None = None


class Entry(msgspec.Struct):
    term: str
    heard: tuple[str, ...]


class State(Message):
    """Sent to a console when it connects, and whenever any of this changes."""

    lang: str
    paused: bool
    hold: float
    levels: list[str]
    glossary: list[Entry]
    masks: list[str]


class Part(msgspec.Struct):
    """A stretch of the verbatim text."""

    text: str
    kept: bool
    doubtful: bool


class Review(Message):
    """A caption as the operator sees it. Rates are characters a second in Japanese, and otherwise words a minute."""

    caption: Caption | Correction
    parts: list[Part]
    lag: float
    rate: float
    target_rate: float


class Held(Message):
    """A caption that airs `seconds` after it was made, unless the operator steps in."""

    id: int
    seconds: float
    review: Review


class Unheld(Message):
    """A held caption has aired as `seq`, or was dropped."""

    id: int
    seq: int | None
