"""Drives a channel as the daemon does, with a made-up wall clock and a list for a journal."""

import msgspec

from tsuzume.live.channel import Channel
from tsuzume.live.events import amend
from tsuzume.live.settings import Settings
from tsuzume.live.snapshot import Snapshot
from tsuzume.messages import Utterance


class Studio:
    def __init__(self, lang="ja", **settings):
        self.channel = Channel(Settings(lang, **settings))
        self.now = 100.0
        self.sent, self.stored, self.drafts, self.console, self.steps = [], [], [], [], []
        self.saved = msgspec.msgpack.encode(self.channel.snapshot())

    def take(self, step):
        self.steps.append(step)
        if step.rewrite:
            self.stored = [step.rewrite(event) for event in self.stored]
        for event in step.events:
            if event.target:
                self.stored = [
                    amend(old, event) if event.target in (old.seq, old.target) else old for old in self.stored
                ]
            self.stored.append(event)
        if step.changed:
            self.saved = msgspec.msgpack.encode(self.channel.snapshot())
        self.sent += step.events
        self.drafts += [step.draft.text] if step.draft else []
        self.console += step.console
        return step

    def wait(self, seconds):
        until = self.now + seconds
        while self.channel.deadline is not None and self.channel.deadline <= until:
            self.now = max(self.now, self.channel.deadline)
            self.take(self.channel.tick(self.now))
        self.now = until

    def say(self, text, start=None, end=None, producer="", **fields):
        return self.take(self.channel.hear(Utterance(text, start=start, end=end, **fields), self.now, producer))

    def play(self, utterances, speed=1.0):
        """Each arrives as it ends. Then the waits run out."""
        reached = 0.0
        for utterance in utterances:
            self.wait((utterance.end - reached) / speed)
            reached = utterance.end
            self.take(self.channel.hear(utterance, self.now))
        self.wait(100)
        return self

    def flush(self):
        return self.take(self.channel.flush(self.now))

    def command(self, command):
        return self.take(self.channel.command(command, self.now, self.stored))

    def restart(self, idle=3.0):
        snapshot, self.now = msgspec.msgpack.decode(self.saved, type=Snapshot), 7.0
        self.channel = Channel.restore(snapshot, self.channel.settings, self.now, idle=idle)

    def captions(self, level="standard"):
        """As an export would have them."""
        return [event.at(level) for event in self.stored if event.target is None]

    def texts(self, level="standard"):
        return [caption.text for caption in self.captions(level)]

    def cues(self, level="standard"):
        return [cue for caption in self.captions(level) for cue in caption.cues]

    def dropped(self, reason):
        return sum(step.drops[reason] for step in self.steps)

    def everything(self):
        """All that was stored or shown, to search for words that should be nowhere."""
        snapshot = msgspec.msgpack.decode(self.saved)
        return msgspec.json.encode([self.stored, self.drafts, self.console, snapshot]).decode()


def spoken(pieces, rate, lang="ja", **fields):
    """Timed finals, one after another. A number among the pieces is a pause."""
    utterances, time = [], 0.0
    for piece in pieces:
        if isinstance(piece, str):
            seconds = (len(piece.strip("、。")) if lang == "ja" else len(piece.split())) / rate
            utterances.append(Utterance(piece, start=time, end=time + seconds, **fields))
        time += seconds if isinstance(piece, str) else piece
    return utterances


BULLETIN = {
    "ja": [
        "気象庁によりますと、大型で非常に強い台風がゆっくりと北へ進んでいます。",
        "九州の南部では、あすの朝にかけて局地的に激しい雨が降る見込みです。",
        "地元の自治体は、川の近くに住む人たちに早めの避難を強く呼びかけています。",
        "鉄道各社は、あすの始発から一部の区間で運転を見合わせると発表しました。",
    ],
    "en": [
        "The city council voted late on Tuesday evening to rebuild the very old bridge over the river.",
        "Engineers from the local university carefully inspected the whole structure earlier this year.",
        "The work will begin in the early spring and will last for about eighteen long months.",
        "Many residents of the nearby villages warmly welcomed the decision at a packed public meeting.",
    ],
}
