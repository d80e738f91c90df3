"""Numbers events as they go on air, after any hold."""

from collections.abc import Callable

from msgspec.structs import replace

from tsuzume.commands import Held, Review, Unheld
from tsuzume.live.events import Event, Step, review
from tsuzume.live.snapshot import Snapshot, Waiting
from tsuzume.messages import Caption

MAX_HELD = 200  # past this, the oldest airs early


class Airing:
    def __init__(self, snapshot: Snapshot) -> None:
        self.seq, self.announced = snapshot.seq, snapshot.announced
        self.held, self.held_so_far = list(snapshot.held), snapshot.held_so_far
        self._deadlines: dict[int, float] = {}

    @property
    def deadline(self) -> float | None:
        return self._deadlines[self.held[0].id] if self.held else None

    def restart(self, now: float) -> None:
        """Give the operator their full time again."""
        self._deadlines = {waiting.id: now + waiting.seconds for waiting in self.held}

    def air(self, event: Event, step: Step, time: float = 0.0) -> None:
        self.seq += 1
        captions = [message for message in event.messages.values() if isinstance(message, Caption)]
        if event.target is None:
            self.announced = max(self.announced, *(caption.now for caption in captions))
        else:
            self.announced = max(self.announced, round(time, 3))
        messages = {
            level: replace(message, seq=self.seq, now=self.announced)
            if isinstance(message, Caption)
            else replace(message, seq=self.seq)
            for level, message in event.messages.items()
        }
        step.events.append(replace(event, seq=self.seq, messages=messages))
        step.changed = True

    def add(self, event: Event, hold: float, now: float, step: Step) -> None:
        """Air a caption after `hold` seconds, and never before an earlier one."""
        if not hold and not self.held:
            self.air(event, step)
            return
        self.held_so_far += 1
        self.held.append(waiting := Waiting(self.held_so_far, hold, event))
        self._deadlines[waiting.id] = now + hold
        step.console.append(_notice(waiting))

    def air_due(self, now: float, step: Step) -> None:
        while self.held and (self._deadlines[self.held[0].id] <= now or len(self.held) > MAX_HELD):
            waiting = self.held.pop(0)
            del self._deadlines[waiting.id]
            self.air(waiting.event, step)
            step.console.append(Unheld(waiting.id, self.seq))

    def find(self, number: int) -> Event | None:
        return next((waiting.event for waiting in self.held if waiting.id == number), None)

    def edit(self, number: int, event: Event | None, step: Step) -> None:
        """Replace a held caption, or drop it."""
        place = [waiting.id for waiting in self.held].index(number)
        if event is None:
            del self.held[place], self._deadlines[number]
            step.console.append(Unheld(number, None))
        else:
            self.held[place] = replace(self.held[place], event=event)
            step.console.append(_notice(self.held[place]))

    def rewrite(self, change: Callable[[Event], Event], step: Step) -> None:
        for waiting in list(self.held):
            if (event := change(waiting.event)) is not waiting.event:
                self.edit(waiting.id, event, step)

    def notices(self) -> list[Held]:
        return [_notice(waiting) for waiting in self.held]


def _notice(waiting: Waiting) -> Held:
    reviewed = review(waiting.event)
    assert isinstance(reviewed, Review)
    return Held(waiting.id, waiting.seconds, reviewed)
