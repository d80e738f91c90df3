"""How an overlay looks, from its address."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from tsuzume.server.hosting.refusal import Refusal

_HEX = "[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8}"
_NAMED = ("black", "white", "gray", "red", "orange", "yellow", "lime", "green", "cyan", "blue", "navy", "magenta")


class OverlayStyle(msgspec.Struct):
    """Lengths are pixels of a picture 1080 high."""

    size: Annotated[float, msgspec.Meta(ge=12, le=240)] = 60
    margin: Annotated[float, msgspec.Meta(ge=0, le=1000)] = 72
    position: Literal["bottom", "top"] = "bottom"
    align: Literal["center", "left"] = "center"
    color: str = "white"
    background: str = "000000c8"
    outline: str = "none"
    backdrop: str = "none"
    font: Annotated[str, msgspec.Meta(max_length=60, pattern=r"\A[\w .-]*\Z")] = ""
    drafts: bool = False

    def __post_init__(self) -> None:
        for name in ("color", "background", "outline", "backdrop"):
            setattr(self, name, _colour(name, getattr(self, name)))


def overlay_style(query: Mapping[str, str]) -> OverlayStyle:
    try:
        return msgspec.convert(query, OverlayStyle, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("invalid_query", str(error).replace("$.", "")) from None


def _colour(name: str, value: str) -> str:
    value = value.lower().removeprefix("#")
    if re.fullmatch(_HEX, value):
        return f"#{value}"
    if value in ("none", "transparent"):
        return "transparent"
    if value not in _NAMED:
        raise ValueError(f"`{name}` must be hexadecimal, such as ffe600 or 000000c8, or none, {', '.join(_NAMED)}")
    return value
