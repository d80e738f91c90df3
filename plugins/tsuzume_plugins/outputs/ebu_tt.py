"""EBU-TT Live: a sequence of TTML documents, published over a websocket."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit
from xml.sax.saxutils import escape, quoteattr

from websockets.asyncio.client import ClientConnection

from tsuzume.plugin_api import Caption, Context, Delivery
from tsuzume_plugins.outputs.pacing import Pacer, Socket

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter" \
xmlns:tts="http://www.w3.org/ns/ttml#styling" xmlns:ebuttp="urn:ebu:tt:parameters" xml:lang={lang} \
ttp:timeBase="media" ttp:cellResolution="40 18" ebuttp:sequenceIdentifier={sequence} ebuttp:sequenceNumber="{number}">
<head>
<styling>
<style xml:id="centred" tts:textAlign="center"/>
<style xml:id="boxed" tts:color="#FFFFFF" tts:backgroundColor="#000000"/>
</styling>
<layout><region xml:id="bottom" tts:origin="5% 60%" tts:extent="90% 35%" tts:displayAlign="after"/></layout>
</head>
{body}
</tt>"""
_BODY = '<body dur="{seconds:.3f}s"><div><p xml:id="cue" region="bottom" style="centred">{spans}</p></div></body>'


class EbuTtSettings(Socket, frozen=True, kw_only=True):
    sequence: str | None = None


class EbuTt(Pacer[EbuTtSettings]):
    """Documents carry no begin time, so each is active from when it arrives and no clocks need agree."""

    shape = EbuTtSettings

    def __init__(self, settings: EbuTtSettings, context: Context) -> None:
        super().__init__(settings, context)
        named = re.search(r"/([^/]+)/publish/?$", urlsplit(settings.url).path)
        self._sequence = settings.sequence or (unquote(named[1]) if named else context.channel or "")
        self._lang = context.lang
        self._number: int | None = None

    async def send(self, delivery: Delivery) -> None:
        if isinstance(delivery.message, Caption):
            self._lang = delivery.message.lang
        await super().send(delivery)

    async def show(self, socket: ClientConnection, lines: list[str], seconds: float) -> None:
        # A receiver discards a number that it has seen, also after a restart.
        self._number = (self._number or self.context.recall() or 0) + 1
        with suppress(OSError):
            self.context.remember(self._number)
        spans = "<br/>".join(f'<span style="boxed">{escape(line)}</span>' for line in lines)
        body = _BODY.format(seconds=seconds, spans=spans) if lines else "<body/>"
        sequence, lang = quoteattr(self._sequence), quoteattr(self._lang)
        document = _DOCUMENT.format(lang=lang, sequence=sequence, number=self._number, body=body)
        await socket.send(_NOT_XML.sub(" ", document))
