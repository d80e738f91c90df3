"""Keeps out what was said during a pause, even if it is recognised only afterwards."""

from difflib import SequenceMatcher

from tsuzume.languages.pack import Language
from tsuzume.live.clock import Placed
from tsuzume.live.phrases import fold
from tsuzume.live.speech import Speech

_COMPARED = 500  # characters


class Pausing:
    """None of this is ever stored."""

    def __init__(self) -> None:
        self.resumed = 0.0  # when the last pause ended, on the channel's clock
        self._partial = ""  # heard during the pause, and not final yet

    def overhear(self, speech: Speech, final: bool) -> None:
        self._partial = "" if final else fold(speech.text) or self._partial

    def audible(self, speech: Speech, final: bool, placed: Placed, language: Language) -> Speech:
        """Speech that came after the pause, less any start of it that was spoken before the pause ended."""
        secret = self._repeated(speech.text) if self._partial else 0
        if final:
            self._partial = ""
        if placed.in_real_time and placed.start < self.resumed:
            secret = max(secret, speech.offset_at(self.resumed))
        if not secret:
            return speech
        starts = (word.start for word in language.words(speech.text))
        return speech.part(next((start for start in starts if start >= secret), len(speech.text)), len(speech.text))

    def _repeated(self, text: str) -> int:
        """How much of the text is the overheard partial again, allowing for the recogniser's second thoughts."""
        head = self._partial[:_COMPARED]
        matcher = SequenceMatcher(None, head, fold(text[: len(head) + 8]), autojunk=False)
        blocks = [block for block in matcher.get_matching_blocks() if block.size >= min(2, len(head))]
        if not blocks or sum(block.size for block in blocks) < min(len(head), len(text)) / 2:
            return 0
        return blocks[-1].b + len(self._partial) - blocks[-1].a
