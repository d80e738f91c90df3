"""One channel: utterances, commands and the time go in, and events come out."""

from collections.abc import Sequence
from time import perf_counter

from msgspec.structs import replace

from tsuzume import commands
from tsuzume.commands import CommandError
from tsuzume.condensing.condenser import Models, load_condenser
from tsuzume.errors import InputError
from tsuzume.live import orders
from tsuzume.live.airing import Airing
from tsuzume.live.captioner import Captioner, Observer
from tsuzume.live.clock import Clock
from tsuzume.live.drafts import Drafts
from tsuzume.live.events import Event, Step, amend, as_correction, retraction
from tsuzume.live.loops import loops
from tsuzume.live.pausing import Pausing
from tsuzume.live.settings import DEFAULT_LEVEL, Settings
from tsuzume.live.snapshot import VERSION, Snapshot
from tsuzume.live.speech import Speech, stamped
from tsuzume.live.turns import Segment, Turns, Voice
from tsuzume.live.vocabulary import vocabulary
from tsuzume.messages import Caption, Draft, Utterance

RECONNECTION = 5.0  # seconds more for which unfinished words wait after a restart
_SOON = 1e-6  # a timer may fire this much before its time


class Channel:
    """Synchronous and free of I/O. `now` is any monotonic time in seconds. Use it from one thread at a time."""

    def __init__(self, settings: Settings, models: Models | None = None) -> None:
        self._models = models
        self._load(Snapshot(settings.lang), settings, None)

    @classmethod
    def restore(
        cls, snapshot: Snapshot, settings: Settings, now: float, models: Models | None = None, idle: float = 0.0
    ) -> "Channel":
        """Carry on from a snapshot taken `idle` seconds ago."""
        if snapshot.version > VERSION:
            raise InputError(f"a channel's state has version {snapshot.version}, from a newer tsuzume than this")
        channel = cls.__new__(cls)
        channel._models = models
        idle = max(0.0, idle)
        voices = [replace(voice, due=voice.due + idle + RECONNECTION) for voice in snapshot.voices]
        channel._load(replace(snapshot, voices=voices), settings, now - idle if snapshot.clock.time else None)
        channel._airing.restart(now)
        return channel

    def _load(self, snapshot: Snapshot, settings: Settings, set_at: float | None) -> None:
        self._clock = Clock(replace(snapshot.clock, producers=dict(snapshot.clock.producers)), set_at)
        self._airing = Airing(snapshot)
        self._orders = snapshot.orders
        self._drafts = Drafts()
        self._told = {"viewers": "", "console": ""}
        self._pausing = Pausing()
        self._apply(settings, snapshot)

    def _apply(self, settings: Settings, snapshot: Snapshot) -> None:
        condenser = load_condenser(settings.lang, self._models)
        self.settings, self._language = settings, condenser.language
        self._captioner = Captioner(condenser, settings, snapshot.rhythm, snapshot.screens)
        self._vocabulary = vocabulary(
            self._language, settings.glossary + self._orders.glossary, settings.masks + self._orders.masks
        )
        self._turns = Turns(self._language, settings, self._vocabulary, list(snapshot.voices))

    def snapshot(self) -> Snapshot:
        clock, airing = self._clock.state, self._airing
        return Snapshot(
            self.settings.lang,
            airing.seq,
            replace(clock, producers=dict(clock.producers)),
            airing.announced,
            list(self._turns.voices),
            self._captioner.rhythm,
            dict(self._captioner.screens),
            list(airing.held),
            airing.held_so_far,
            self._orders,
        )

    @property
    def seq(self) -> int:
        return self._airing.seq

    @property
    def paused(self) -> bool:
        return self._orders.paused

    @property
    def hold(self) -> float:
        return self.settings.hold if self._orders.hold is None else self._orders.hold

    @property
    def terms(self) -> list[str]:
        return [term.term for term in self._vocabulary.glossary]

    @property
    def draft(self) -> Draft:
        return Draft(self._told["viewers"])

    @property
    def deadline(self) -> float | None:
        """When `tick` next has something to do."""
        due = self._turns.due
        times = (None if due is None else self._clock.real(due), self._airing.deadline, self._drafts.deadline)
        return min((time for time in times if time is not None), default=None)

    @property
    def _free(self) -> float:
        """By when a caption must be made to follow the last on the default level's screen without a gap."""
        return self._captioner.screens[DEFAULT_LEVEL].free - self.hold

    def clock(self, now: float) -> float:
        return round(max(self._clock.read(now), self._airing.announced), 3)

    def backlog(self, now: float) -> float:
        """Seconds until the default level's screen is free."""
        return max(0.0, self._free - self._clock.read(now))

    def state(self) -> commands.State:
        glossary = [commands.Entry(term.term, term.heard) for term in self._vocabulary.glossary]
        levels, masks = list(self._captioner.levels), list(self._vocabulary.masks)
        return commands.State(self.settings.lang, self.paused, self.hold, levels, glossary, masks)

    def held(self) -> list[commands.Held]:
        return self._airing.notices()

    def narrow(self, level: str, observer: Observer | None = None) -> None:
        """For a file: make only this level and the default one, which sets the cuts. `observer` sees each result."""
        self._captioner.levels = {name: self._captioner.levels[name] for name in (DEFAULT_LEVEL, level)}
        self._captioner.observers = {level: observer} if observer else {}

    def hear(self, utterance: Utterance, now: float, producer: str = "", closed: bool = False) -> Step:
        """Take a partial or a final. `closed` says that a sentence ends with it, as if a flush followed."""
        began, step = perf_counter(), Step(changed=utterance.final, accepted=not self.paused)
        voice = self._voice(utterance, producer, now, step)
        time = self._clock.state.time
        if utterance.final:
            self._drafts.clear(producer)
        if utterance.final and voice.speech.text:
            segments = self._turns.add(voice, time, self._free, closed)
        elif not utterance.final and self._drafts.hear(voice, now):
            segments = self._turns.preview(voice, time, self._free)
        else:
            segments = self._turns.expire(time)
        step.spent("segment", perf_counter() - began)
        return self._finish(segments, now, step)

    def flush(self, now: float, producer: str | None = None) -> Step:
        """Release a producer's unfinished words, or everyone's."""
        self._drafts.clear(producer)
        # A timed producer's flush takes effect at its last word, so that a replay gives the same cues.
        if any(not voice.timed for voice in self._turns.voices):
            self._catch_up(now)
        return self._finish(self._turns.flush(self._clock.state.time, producer), now, Step())

    def tick(self, now: float) -> Step:
        self._drafts.tick(now + _SOON)
        segments = self._turns.expire(self._clock.read(now + _SOON))
        if segments:
            self._clock.advance(segments[-1].time, self._clock.real(segments[-1].time))
        return self._finish(segments, now, Step())

    def drain(self, now: float) -> Step:
        """Release everything, held captions too."""
        step = self.flush(now)
        self._airing.air_due(float("inf"), step)
        return step

    def configure(self, settings: Settings, now: float) -> Step:
        """Change the settings. If they cannot be used, the old ones stay."""
        load_condenser(settings.lang, self._models)
        step = self.flush(now) if settings.lang != self.settings.lang else Step()
        self._reapply(settings, step)
        return self._finish([], now, step)

    def command(self, command: commands.Command, now: float, stored: Sequence[Event] = ()) -> Step:
        """Obey the operator. `stored` has the caption that they name, or the latest captions if they mask a word."""
        step = Step(changed=True)
        match command:
            case commands.Correct() | commands.Retract():
                self._change(command, now, stored, step)
            case commands.Type():
                text = self._language.join([command.text])
                event = self._captioner.typed(text, command.speaker, self._catch_up(now))
                self._airing.add(self._vocabulary.mask_event(event), 0.0, now, step)
            case _:
                changed = orders.obey(self._orders, command, self.settings)
                if changed.paused and not self.paused:
                    step = self.flush(now)
                elif self.paused and not changed.paused:
                    self._pausing.resumed = self._clock.read(now)
                self._orders = changed
                self._reapply(self.settings, step)
                if isinstance(command, commands.Mask) and not command.remove:
                    self._clean_screens(stored, now, step)
        return self._finish([], now, step)

    def _reapply(self, settings: Settings, step: Step) -> None:
        masks = set(self._vocabulary.masks)
        self._apply(settings, self.snapshot())
        if not masks.issuperset(self._vocabulary.masks):
            step.rewrite = self._vocabulary.mask_event
            step.events = [self._vocabulary.mask_event(event) for event in step.events]
            self._airing.rewrite(self._vocabulary.mask_event, step)
        step.changed = True
        step.console.append(self.state())

    def _clean_screens(self, stored: Sequence[Event], now: float, step: Step) -> None:
        for event in stored:
            if event.target is None and (masked := self._vocabulary.mask_event(event)) is not event:
                self._airing.air(as_correction(masked), step, self._catch_up(now))

    def _change(
        self, command: commands.Correct | commands.Retract, now: float, stored: Sequence[Event], step: Step
    ) -> None:
        if command.held:
            target = self._airing.find(command.target)
        else:
            target = next((event for event in stored if event.seq == command.target and event.target is None), None)
        if target is None or not isinstance(target.at(DEFAULT_LEVEL), Caption):
            problem = "is no longer held" if command.held else "is not a caption that is still stored"
            raise CommandError("unknown_target", f"{command.target} {problem}")
        if isinstance(command, commands.Retract):
            step.drops["operator"] += 1
            change = retraction(0, target.seq)
        else:
            change = self._vocabulary.mask_event(self._captioner.corrected(target, self._language.join([command.text])))
        if not command.held:
            self._airing.air(change, step, self._catch_up(now))
        else:
            self._airing.edit(
                command.target, amend(target, change) if isinstance(command, commands.Correct) else None, step
            )

    def _catch_up(self, now: float) -> float:
        """Move the clock to the present, so that nothing later is given an earlier time."""
        self._clock.advance(self._clock.read(now), now)
        return self._clock.state.time

    def _voice(self, utterance: Utterance, producer: str, now: float, step: Step) -> Voice:
        """The utterance on the channel's clock, without loops or anything said during a pause."""
        text = self._language.join([utterance.text])
        edits = loops(text)
        share = 1 - sum(stop - start for start, stop, _ in edits) / max(1, len(text))
        seconds = share * self._language.length(text) / self._language.breaks.speaking_rate
        placed = self._clock.place(utterance, producer, seconds, now)
        heard = stamped(utterance, text, placed).replaced(edits) if text else Speech()
        if self.paused:
            self._pausing.overhear(heard, utterance.final)
            speech = Speech()
        else:
            speech = self._pausing.audible(heard, utterance.final, placed, self._language)
        if utterance.final and speech.text != heard.text:
            step.drops["paused"] += 1
        elif utterance.final and edits:
            step.drops["loop"] += len(edits)
        return Voice(producer, utterance.speaker, placed.offset is not None, speech)

    def _finish(self, segments: list[Segment], now: float, step: Step) -> Step:
        for segment in segments:
            step.changed = True
            if event := self._captioner.caption(segment, self._vocabulary, self.hold, step):
                self._airing.add(self._vocabulary.mask_event(event), self.hold, now, step)
            else:
                step.drops["no_words"] += 1
        self._airing.air_due(now + _SOON, step)
        draft = self._drafts.text(self._turns.voices, self._language, self._vocabulary)
        public = "" if self.hold else draft
        # A caption takes the draft's place on a viewer's screen, so what remains of the draft is sent again.
        if public != self._told["viewers"] or (public and step.events):
            step.draft = Draft(public)
        if draft != self._told["console"]:
            step.console.append(Draft(draft))
        self._told = {"viewers": public, "console": draft}
        return step
