"""Gathers each speaker's finals into sentences, and releases them when they are complete or have waited enough."""

import re
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from tsuzume.languages.breaks import Ending
from tsuzume.languages.pack import Language, Word
from tsuzume.live.segmenter import Cut, Reading
from tsuzume.live.settings import Settings
from tsuzume.live.speech import Speech
from tsuzume.live.vocabulary import Vocabulary

MAX_VOICES = 8
# All in seconds.
SMALL_PIECE = 1.5
GRACE = 0.6  # after a closing form that came in small pieces: ません may yet get its でした
LONGEST_WAIT = 20.0  # however long drafts go on
INTERJECTION = 1.0  # of speech that does not take the turn from another speaker
# The next final is heard only once it is over, so a wait allows for one as long as any of late, up to these limits.
_REACH = {Ending.CLOSED: 1.0, Ending.COMPLETE: 1.5, Ending.UNFINISHED: 6.0}
_FORGETTING = 0.95  # with each final
_LATE_MARKS = re.compile(r"[、。，．！？]+|[,.;:!?]+(?= |$)")


class Voice(msgspec.Struct, frozen=True, array_like=True):
    """One speaker's words that have not gone out yet."""

    producer: str
    speaker: str | None
    timed: bool
    speech: Speech = Speech()
    due: float = 0.0
    unfinished: bool = False
    resumed: bool = False  # the start of the sentence has gone out already


@dataclass(slots=True)
class Segment:
    """The words of one caption."""

    speech: Speech
    words: list[Word] | None  # if they are known already
    speaker: str | None
    timed: bool
    time: float  # when it was released
    whole: bool  # a sentence ends with it


class Turns:
    def __init__(self, language: Language, settings: Settings, vocabulary: Vocabulary, voices: list[Voice]) -> None:
        self._language, self._settings, self._vocabulary, self.voices = language, settings, vocabulary, voices
        self._longest = 0.0  # of the recent finals, in seconds

    @property
    def due(self) -> float | None:
        return min((voice.due for voice in self.voices), default=None)

    def add(self, newcomer: Voice, time: float, free: float, closed: bool) -> list[Segment]:
        """Take a final. The screen is taken until `free`. If `closed`, a sentence ends with the final."""
        voice, reading, segments = self._resume(newcomer, time)
        more, count = newcomer.speech, len(reading.words)
        earlier = reading.position(len(voice.speech.text)) if voice else 0
        if more.text:
            self._longest = max(more.end - more.start, self._longest * _FORGETTING)
        piecemeal = voice is not None and _in_small_pieces(voice, more)
        cuts = reading.sentences(earlier, closed, piecemeal)
        start = cuts[-1].stop if cuts else 0
        ending = reading.ending(start) if start < count else Ending.CLOSED
        if start < count and ending is Ending.CLOSED and not piecemeal:
            cuts.append(Cut(count, True))
        elif clause := reading.clause(start, count, free, self._fixed_ratio(reading.speech)):
            cuts.append(clause)
        released, rest = _divide(voice or newcomer, reading, cuts, time, len(reading.speech.text))
        if rest and not count:
            released, rest = [_whole(rest, time)], None
        segments += self._yielded(more, released, time) + released
        if rest:
            waits = self._settings.waits
            wait = {Ending.CLOSED: GRACE, Ending.COMPLETE: waits.complete, Ending.UNFINISHED: waits.unfinished}[ending]
            reach = min(self._longest, _REACH[ending]) if newcomer.timed else 0.0
            self.voices.append(replace(rest, due=time + wait + reach, unfinished=ending is Ending.UNFINISHED))
        if len(self.voices) > MAX_VOICES:
            segments.append(_whole(self.voices.pop(0), time))
        return segments

    def preview(self, newcomer: Voice, time: float, free: float) -> list[Segment]:
        """Take a partial. It shows that the speaker is going on, and perhaps that the waiting words are complete."""
        if not self.voices:
            return []
        voice, reading, segments = self._resume(newcomer, time)
        if not voice:
            return segments
        settled = len(voice.speech.text)
        earlier = reading.position(settled)
        limit = earlier - (earlier > 0 and reading.words[earlier - 1].end > settled)
        cuts = [cut for cut in reading.sentences(earlier, False, True) if cut.stop <= limit]
        if clause := reading.clause(cuts[-1].stop if cuts else 0, limit, free, self._fixed_ratio(voice.speech)):
            cuts.append(clause)
        released, rest = _divide(voice, reading, cuts, time, settled)
        if rest:
            due = min(time + self._settings.waits.unfinished, rest.speech.end + LONGEST_WAIT)
            self.voices.append(replace(rest, due=max(rest.due, due)))
        return segments + released

    def expire(self, time: float) -> list[Segment]:
        """Release those who have waited enough, each as of the moment its wait ran out."""
        overdue = sorted((voice for voice in self.voices if voice.due <= time), key=lambda voice: voice.due)
        self.voices = [voice for voice in self.voices if voice.due > time]
        return [_whole(voice, voice.due) for voice in overdue]

    def flush(self, time: float, producer: str | None = None) -> list[Segment]:
        chosen = [voice for voice in self.voices if producer in (None, voice.producer)]
        self.voices = [voice for voice in self.voices if producer not in (None, voice.producer)]
        return [_whole(voice, time) for voice in chosen]

    def _resume(self, newcomer: Voice, time: float) -> tuple[Voice | None, Reading, list[Segment]]:
        """Take out the waiting words that the new ones carry on, and read both. Release whatever is overdue."""
        more = newcomer.speech
        if voice := self._voice_for(newcomer):
            reading = self._read(voice.speech.then(more, self._language))
            if voice.due >= time or self._carries_on(voice, reading, more):
                self.voices.remove(voice)
                return replace(voice, producer=newcomer.producer), reading, self.expire(time)
        # A recogniser may send a comma or full stop late, when the words before it have gone.
        if late := _LATE_MARKS.match(more.text):
            more = more.part(late.end(), len(more.text))
        return None, self._read(more), self.expire(time)

    def _read(self, speech: Speech) -> Reading:
        return Reading(speech, self._language, self._vocabulary)

    def _fixed_ratio(self, speech: Speech) -> bool:
        return bool(speech.ratio or self._settings.ratio)

    def _voice_for(self, newcomer: Voice) -> Voice | None:
        for voice in self.voices:
            if (voice.producer, voice.speaker) == (newcomer.producer, newcomer.speaker):
                return voice
        # Recognisers change the speaker in mid-sentence, and producers reconnect there.
        if self.voices and (last := self.voices[-1]).unfinished:
            reading = self._read(last.speech.then(newcomer.speech.part(0, 20), self._language))
            at = reading.position(len(last.speech.text))
            if at == len(reading.words) or self._language.breaks.attaches(reading.words[at]):
                return last
        return None

    def _carries_on(self, voice: Voice, reading: Reading, more: Speech) -> bool:
        """Whether words that came after the wait had run out, as in a fast replay, still belong with the old."""
        if more.start - voice.speech.end > self._settings.waits.unfinished:
            return False
        at = reading.position(len(voice.speech.text))
        return voice.unfinished or at == len(reading.words) or self._language.breaks.continues(reading.words, at)

    def _yielded(self, more: Speech, released: list[Segment], time: float) -> list[Segment]:
        """Release the others who stopped before this speaker took the turn."""

        def has_yielded(voice: Voice) -> bool:
            if released and more.end - max(voice.speech.end, released[0].speech.start) > INTERJECTION:
                return True
            return not voice.unfinished and more.end - voice.speech.end > INTERJECTION

        segments = [_whole(voice, time) for voice in self.voices if has_yielded(voice)]
        self.voices = [voice for voice in self.voices if not has_yielded(voice)]
        return segments


def _in_small_pieces(voice: Voice, more: Speech) -> bool:
    """Whether the recogniser sends words as they come, so that the end of a final is no sign of a pause."""
    earlier = voice.speech
    unbroken = more.start - earlier.end < 0.2 and earlier.end - earlier.start < SMALL_PIECE
    return more.end - more.start < SMALL_PIECE and (voice.resumed or bool(earlier.seams) or unbroken)


def _divide(
    voice: Voice, reading: Reading, cuts: list[Cut], time: float, settled: int
) -> tuple[list[Segment], Voice | None]:
    """The segments that the cuts make, and what is left of the first `settled` characters."""
    speech, segments, start, resumed = reading.speech, [], 0, voice.resumed
    for cut in cuts:
        stop = min(reading.offset(cut.stop), settled)
        words = reading.words if stop - start == len(speech.text) else None
        segments.append(Segment(speech.part(start, stop), words, voice.speaker, voice.timed, time, cut.whole))
        start, resumed = stop, not cut.whole
    rest = speech.part(start, settled)
    return segments, replace(voice, speech=rest, resumed=resumed) if rest.text else None


def _whole(voice: Voice, time: float) -> Segment:
    return Segment(voice.speech, None, voice.speaker, voice.timed, time, not voice.unfinished)
