"""The glossary and the masked words: those configured, and those the operator adds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from tsuzume.languages.pack import Language, Word
from tsuzume.live.events import Event, Span
from tsuzume.live.layout import width
from tsuzume.live.phrases import Phrases
from tsuzume.live.settings import Term
from tsuzume.live.speech import Speech
from tsuzume.messages import Caption, Cue, Retraction


class Vocabulary:
    """Never changes once made, so `mask_event` may be used from any thread."""

    def __init__(self, language: Language, glossary: tuple[Term, ...], masks: tuple[str, ...]) -> None:
        self.glossary, self.masks = glossary, masks
        self._masks = Phrases(language, masks)
        self._terms = Phrases(language, (form for term in glossary for form in (term.term, *term.heard)))
        self._meant = {self._terms.key(form): term.term for term in glossary for form in term.heard}
        self._meant |= {
            self._terms.key(term.term): "" for term in glossary if self._terms.key(term.term) not in self._meant
        }

    def unbreakable(self, speech: Speech, words: Sequence[Word]) -> list[Span]:
        """The terms and masked words, including one that the speech may be in the middle of."""
        if not (self._terms or self._masks):
            return []
        return self._terms.find(speech.text, words, unfinished=True) + self._masks.find(
            speech.text, words, speech.seams, unfinished=True
        )

    def restore(self, speech: Speech, words: Sequence[Word] | None = None) -> Speech:
        """Misheard terms put right, and masked words that two utterances split made whole."""
        edits = [
            (start, stop, meant)
            for start, stop in self._terms.find(speech.text, words)
            if (meant := self._meant.get(self._terms.key(speech.text[start:stop])))
        ]
        if edits:
            speech, words = speech.replaced(edits), None
        if self._masks and (seams := speech.seams):
            whole = self._masks.find(speech.text, words)
            split = [span for span in self._masks.find(speech.text, words, seams) if span not in whole]
            spaces = [at for at in seams if speech.text[at] == " " and any(a < at < b for a, b in split)]
            if spaces:
                return speech.replaced([(at, at + 1, "") for at in spaces])
        return speech

    def protected(self, text: str, words: Sequence[Word]) -> list[Span]:
        return self._terms.find(text, words)

    def draft(self, speech: Speech) -> str:
        """Unsettled text as it may be shown. What could be the start of a masked word is kept back."""
        speech = self.restore(speech)
        text = speech.text
        spans = self._masks.find(text, None, speech.seams, unfinished=True)
        whole = self._masks.find(text)
        if spans and spans[-1] not in whole:
            text = text[: spans[-1][0]].rstrip()
        return _starred(text, {at for span in whole for at in range(*span)})

    def mask_event(self, event: Event) -> Event:
        """The event with masked words starred out at every level, or the same object if it has none."""
        if not self._masks:
            return event
        found = lru_cache(maxsize=None)(lambda text: {at for span in self._masks.find(text) for at in range(*span)})
        messages = dict(event.messages)
        for level, caption in event.messages.items():
            if isinstance(caption, Retraction) or not (found(caption.verbatim) or found(caption.text)):
                continue
            deleted = event.notes[level].deleted if level in event.notes else []
            hidden = found(caption.text) | set(_carried_over(caption, deleted, found(caption.verbatim)))
            text = _starred(caption.text, hidden)
            verbatim = _starred(caption.verbatim, found(caption.verbatim))
            if (text, verbatim) != (caption.text, caption.verbatim):
                messages[level] = replace(caption, text=text, verbatim=verbatim, cues=_starred_cues(caption, text))
        return event if messages == event.messages else replace(event, messages=messages)


@lru_cache(maxsize=64)
def vocabulary(language: Language, glossary: tuple[Term, ...], masks: tuple[str, ...]) -> Vocabulary:
    """Channels with the same lists share one."""
    return Vocabulary(language, glossary, masks)


def _starred(text: str, hidden: set[int]) -> str:
    """Stars are as wide as what they hide, so no line has to move."""
    if not hidden:
        return text
    return "".join(c if at not in hidden or c == " " else "＊" if width(c) == 2 else "*" for at, c in enumerate(text))


def _carried_over(caption: Caption, deleted: list[Span], hidden: set[int]) -> Iterator[int]:
    """Where hidden letters of the verbatim text stand in the caption, which may have kept only part of a phrase."""
    gone = {at for span in deleted for at in range(*span)}
    kept = [at for at, character in enumerate(caption.verbatim) if character.isalnum() and at not in gone]
    shown = [at for at, character in enumerate(caption.text) if character.isalnum()]
    if len(kept) == len(shown):
        yield from (own for source, own in zip(kept, shown, strict=True) if source in hidden)


def _starred_cues(caption: Caption, text: str) -> list[Cue]:
    """Lines are slices of the text, after any speaker's mark, so they are rewritten from the end."""
    letters = [character for character in text if character != " "]

    def rewritten(line: str) -> str:
        return "".join([letters.pop() if c != " " and letters else c for c in reversed(line)])[::-1]

    cues = [
        replace(cue, lines=[rewritten(line) for line in reversed(cue.lines)][::-1]) for cue in reversed(caption.cues)
    ]
    return cues[::-1]
