"""Closed captions in OBS Studio's stream, through obs-websocket 5."""

import asyncio
import base64
import hashlib
import json
import textwrap
import unicodedata
from typing import Any

from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from tsuzume.plugin_api import Caption, Context, Cue, Delivery, OutputError
from tsuzume_plugins.outputs.pacing import TIMEOUT, Pacer, Socket

COLUMNS, MOST_BYTES = 32, 128
HELLO, IDENTIFY, IDENTIFIED, REQUEST, RESPONSE = 0, 1, 2, 6, 7
WRONG_PASSWORD, NOT_STREAMING = 4009, 501
NO_JAPANESE = "OBS stream captions are CEA-608, which has no Japanese: add /overlay/CHANNEL as a browser source instead"

# CEA-608's characters beyond ASCII. OBS leaves out any other, and still reports success.
_CARRIED = frozenset("áéíóúç÷Ññ®°½¿™¢£♪àèâêîôûÁÉÓÚÜü‘’¡—©℠•“”ÀÂÇÈÊËëÎÏïÔÙùÛ«»ÃãÍÌìÒòÕõÄäÖöß¥¤¦ÅåØø")
_SPELLED = {"×": "x", "–": "-", "‐": "-", "−": "-", "`": "'", "⁄": "/", "€": "EUR", "≫": ">>"}
_UNSENDABLE = "[?]"


class ObsSettings(Socket, frozen=True, kw_only=True):
    url: str = "ws://127.0.0.1:4455"
    password: str | None = None


class Obs(Pacer[ObsSettings]):
    shape = ObsSettings

    def __init__(self, settings: ObsSettings, context: Context) -> None:
        super().__init__(settings, context)
        if context.lang == "ja":
            raise ValueError(NO_JAPANESE)

    async def send(self, delivery: Delivery) -> None:
        message = delivery.message
        if isinstance(message, Caption):
            if message.lang == "ja":
                raise OutputError(NO_JAPANESE, retry=False)
            if _UNSENDABLE in map(_carried, message.text):
                self.context.dropped("outside_cea_608")
            message = replace(message, cues=_fitted(message.cues))
        await super().send(replace(delivery, message=message, cues=_fitted(delivery.cues)))

    async def greet(self, socket: ClientConnection) -> None:
        identity: dict[str, Any] = {"rpcVersion": 1, "eventSubscriptions": 0}
        if asked := (await _receive(socket, HELLO)).get("authentication"):
            if self.settings.password is None:
                raise OutputError("OBS asks for a `password`")
            identity["authentication"] = _hashed(_hashed(self.settings.password + asked["salt"]) + asked["challenge"])
        await socket.send(json.dumps({"op": IDENTIFY, "d": identity}))
        await _receive(socket, IDENTIFIED)

    async def show(self, socket: ClientConnection, lines: list[str], seconds: float) -> None:
        request = {"requestType": "SendStreamCaption", "requestId": "caption"}
        await socket.send(
            json.dumps({"op": REQUEST, "d": request | {"requestData": {"captionText": "\n".join(lines)}}})
        )
        status = (await _receive(socket, RESPONSE))["requestStatus"]
        if not status["result"]:
            code = int(status["code"])
            raise OutputError("OBS is not streaming" if code == NOT_STREAMING else f"OBS answered {code}")


async def _receive(socket: ClientConnection, op: int) -> Any:
    try:
        async with asyncio.timeout(TIMEOUT):
            while (message := json.loads(await socket.recv()))["op"] != op:
                pass
    except ConnectionClosed as closed:
        wrong = closed.rcvd and closed.rcvd.code == WRONG_PASSWORD
        raise OutputError("OBS refuses the `password`" if wrong else "OBS hung up") from None
    return message["d"]


def _hashed(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _carried(character: str) -> str:
    """A character that cannot be sent is marked, since leaving it out could change the meaning."""
    if character in _SPELLED or character.isascii() or character in _CARRIED:
        return _SPELLED.get(character, character)
    # Only accents may go: decomposing ² or ¼ would make other numbers of them.
    form: Any = "NFD" if unicodedata.category(character) == "No" else "NFKD"
    plain = "".join(
        part for part in unicodedata.normalize(form, character) if unicodedata.category(part) not in ("Mn", "Cf")
    )
    return plain if plain.isascii() and not unicodedata.category(character).startswith("Sm") else _UNSENDABLE


def _fitted(cues: list[Cue]) -> list[Cue]:
    """OBS cuts text off at 128 bytes, so a longer cue becomes several, which share its time."""
    fitted = []
    for cue in cues:
        lines = ["".join(map(_carried, line)) for line in cue.lines]
        if any(len(line) > COLUMNS for line in lines):
            lines = textwrap.wrap(" ".join(lines), COLUMNS)
        pages: list[list[str]] = [[]]
        for line in lines:
            if len(pages[-1]) == 4 or len("\n".join([*pages[-1], line]).encode()) > MOST_BYTES:
                pages.append([])
            pages[-1].append(line)
        share = (cue.end - cue.start) / len(pages)
        fitted += [Cue(page, cue.start + k * share, cue.start + (k + 1) * share) for k, page in enumerate(pages)]
    return fitted
