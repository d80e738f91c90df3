"""Zoom's address for a third-party captioner."""

from collections.abc import Mapping
from contextlib import suppress
from typing import ClassVar

from tsuzume.plugin_api import Caption, Delivery, OutputError
from tsuzume_plugins.outputs.posting import Address, NumberedPoster

# Zoom's own list has jp-JP, which is not the usual code.
LANGUAGES = {"ja": "jp-JP", "en": "en-US"}


class ZoomSettings(Address, frozen=True, kw_only=True):
    lang: str | None = None


class Zoom(NumberedPoster[ZoomSettings]):
    shape = ZoomSettings
    meanings: ClassVar[Mapping[int, str]] = {
        400: "the meeting has not started",
        403: "the address is incomplete or has expired",
    }

    def bodies(self, delivery: Delivery) -> list[str]:
        return [delivery.line + "\n"]

    async def parameters(self, delivery: Delivery, retry: bool) -> Mapping[str, object]:
        spoken = delivery.message.lang if isinstance(delivery.message, Caption) else self.context.lang
        return {
            **await super().parameters(delivery, retry),
            "lang": self.settings.lang or LANGUAGES.get(spoken, spoken),
        }

    async def last_number(self) -> int:
        """Zoom knows best after a restart, and after a caption that may or may not have arrived."""
        if self._seq is None or self.unconfirmed:
            with suppress(OutputError, ValueError):
                return max(0, int(await self.request("GET", self.url({"seq": None}, "/seq"))))
        return await super().last_number()
