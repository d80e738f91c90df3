"""The words that are shown before they are settled."""

from collections.abc import Sequence

from tsuzume.languages.pack import Language
from tsuzume.live.speech import Speech
from tsuzume.live.turns import Voice
from tsuzume.live.vocabulary import Vocabulary

LINGER = 1.0  # seconds for which words stay after the recogniser has taken them back, in case they return
STALE = 15.0  # after which a partial that never became final is forgotten
LONGEST = 300  # characters; a viewer has no use for more than the end


class Drafts:
    def __init__(self) -> None:
        self.partial: Voice | None = None
        self.deadline: float | None = None
        self._retreat: Voice | None = None

    def hear(self, partial: Voice, now: float) -> bool:
        """Take a partial, and say whether it has new words."""
        old, new = self.partial.speech.text if self.partial else "", partial.speech.text
        if not old.startswith(new):
            self.partial, self._retreat, self.deadline = partial, None, now + STALE
            return True
        if new != old:
            self._retreat, self.deadline = partial, min(self.deadline or now, now + LINGER)
        elif self._retreat:
            self._retreat, self.deadline = None, now + STALE
        return False

    def clear(self, producer: str | None = None) -> None:
        if self.partial and producer in (None, self.partial.producer):
            self.partial = self._retreat = self.deadline = None

    def tick(self, now: float) -> None:
        if self.deadline is not None and self.deadline <= now:
            retreat = self._retreat
            self.clear()
            if retreat:
                self.hear(retreat, now)

    def text(self, waiting: Sequence[Voice], language: Language, vocabulary: Vocabulary) -> str:
        speech = Speech()
        for voice in [*waiting, *([self.partial] if self.partial else [])]:
            own = voice.speech
            speech = speech.then(own.part(max(0, len(own.text) - 2 * LONGEST), len(own.text)), language)
        return vocabulary.draft(speech)[-LONGEST:] if speech.text else ""
