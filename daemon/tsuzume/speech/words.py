"""Which of Whisper's words to believe, and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import fmean

import numpy as np

from tsuzume.messages import RecognisedWord, Utterance

# Whether later sound will change a word depends on its probability far more than on its age: sure words hardly ever
# change, while about half of those below 0.3 do. So each waits for as much following sound as its doubt calls for.
_PROBABILITIES = (0.3, 0.5, 0.7, 0.9)
_WAITS = (1.5, 1.1, 0.6, 0.15)
# Until a likely word follows it, even a sure word may be the first half of a longer one: "in time" for "intolerant".
_LIKELY = 0.5
_OPEN_END_WAIT = 0.25

_REPEATS = re.compile(r"(.{3,}?)(\1+)")
# Bytes of UTF-8 measure speech about equally in both languages: nobody says 12 kana or 37 letters in a second.
_FASTEST_BYTE = 0.027
_SHORTEST_LOOP = 8
# Alignment sometimes squeezes a few real words, so without a repetition the evidence must be stronger.
_SOUNDLESS = 0.045  # seconds a word
_SHORTEST_PHRASE = 5  # words


@dataclass(frozen=True)
class Word:
    """A word with its leading space, a fragment of an unspaced language, or a mark of punctuation."""

    text: str
    tokens: tuple[int, ...]
    start: float
    end: float
    probability: float

    @property
    def spoken(self) -> bool:
        return any(character.isalnum() for character in self.text)

    def joined(self, rest: "Word") -> "Word":
        probability = min(self.probability, rest.probability)
        return Word(self.text + rest.text, self.tokens + rest.tokens, self.start, rest.end, probability)


def count_settled(words: Sequence[Word], now: float, paused: bool) -> int:
    """Return how many leading words can be given out for good, when sound up to `now` has been heard."""
    spoken = [index for index, word in enumerate(words) if word.spoken]
    count = 0
    for index, following in zip_longest(spoken, spoken[1:]):
        word = words[index]
        open_ended = following is None or words[following].probability < _LIKELY
        wait = np.interp(word.probability, _PROBABILITIES, _WAITS) + _OPEN_END_WAIT * open_ended
        if not paused and now - word.end < wait:
            break
        # Whisper ends whatever it hears with a full stop, so punctuation is believed only with the word after it.
        count = index + 1
    return count


def unsaid_start(words: Sequence[Word]) -> int | None:
    """Return where a phrase begins that has no sound of its own: the decoder copied it from earlier text."""
    spoken = [(index, word.end - word.start) for index, word in enumerate(words) if word.spoken]
    for first in range(len(spoken) - _SHORTEST_PHRASE + 1):
        seconds = [duration for _, duration in spoken[first : first + _SHORTEST_PHRASE]]
        if max(seconds[0], fmean(seconds)) < _SOUNDLESS:
            return spoken[first][0]
    return None


def loop_start(words: Sequence[Word], overran: bool, new: int = 0) -> int | None:
    """Return where the decoder began a repetition that reaches past `new`.

    People repeat themselves too, but they take time over it, and they stop.
    """
    letters = [(index, letter) for index, word in enumerate(words) for letter in word.text.lower() if letter.isalnum()]
    text = "".join(letter for _, letter in letters)

    def crammed(first: int, last: int) -> bool:
        spanned = words[letters[first][0] : letters[last - 1][0] + 1]
        return sum(word.end - word.start for word in spanned) < _FASTEST_BYTE * len(text[first:last].encode())

    for first in range(len(text)):
        if (run := _REPEATS.match(text, first)) and len(run[2].encode()) >= _SHORTEST_LOOP:
            again, last = run.span(2)
            endless = overran and len(text) - last < len(run[1])
            if letters[last - 1][0] >= new and (endless or crammed(first, last) or crammed(again, last)):
                return letters[again - 1][0] + 1
    return None


def utterance(words: Sequence[Word], final: bool) -> Utterance:
    recognised: list[RecognisedWord] = []
    for word in words:
        text, start, end = word.text.strip(), round(word.start, 2), round(word.end, 2)
        if word.spoken:
            recognised.append(RecognisedWord(text, start, end, round(word.probability, 3)))
        elif recognised:
            recognised[-1].word += text
    return Utterance(
        "".join(word.text for word in words).strip(),
        final=final,
        start=recognised[0].start if recognised else None,
        end=recognised[-1].end if recognised else None,
        words=recognised,
    )
