"""For writing configurations, and for driving an output with no daemon around it."""

import json
import time
from dataclasses import dataclass, field

import msgspec

from tsuzume.plugin_api import Caption, Correction, Cue, Delivery, Retraction

AWKWARD = "𠮷野家でｶﾌｪ☕"
ASCII_LOCALE = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def table(heading="[[outputs]]", **keys):
    values = {key: json.dumps(value, default=str, ensure_ascii=False) for key, value in keys.items()}
    return heading + "\n" + "".join(f"{key} = {value}\n" for key, value in values.items())


def order(daemon, channel, **command):
    with daemon.connect(f"/control/{channel}") as console:
        assert console.ask(**command)["type"] == "done"


@dataclass
class Setting:
    """An output's context."""

    lang: str = "en"
    name: str = "daemon/output"
    channel: str = "news"
    level: str = "standard"
    broker: None = None
    drops: list = field(default_factory=list)
    memory: bytes = b"null"

    def remember(self, value):
        self.memory = msgspec.json.encode(value)

    def recall(self):
        return json.loads(self.memory)

    def dropped(self, reason):
        self.drops.append(reason)


async def opened(plugin, context=None, **settings):
    output = plugin(msgspec.convert(settings, plugin.shape), context or Setting())
    await output.open()
    return output


def said(seq, *texts, seconds=2.0, start=0.0, target=None, epoch="e"):
    """A caption or a correction, aired now, with a cue for each text."""
    cues = [Cue(text.split("\n"), k * seconds, (k + 1) * seconds) for k, text in enumerate(texts)]
    text = " ".join(texts).replace("\n", " ")
    fields = {"seq": seq, "text": text, "verbatim": text, "confidence": 1.0, "lang": "en", "level": "standard"}
    fields |= {"start": start, "end": start + seconds, "now": 0.0, "cues": cues}
    if target is None:
        return Delivery("news", epoch, Caption(**fields), time.time(), text, cues)
    marked = [Cue([f"-- {cues[0].lines[0]}", *cues[0].lines[1:]], 0, seconds), *cues[1:]]
    return Delivery("news", epoch, Correction(**fields, target=target), time.time(), f"-- {text}", marked)


def withdrawn(seq, target):
    return Delivery("news", "e", Retraction(seq, target), time.time(), "-- [×]", [Cue(["-- [×]"], 0, 2)])
