"""Gathers each speaker's finals into sentences, and releases them when they are complete or have waited enough."""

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
GRACE = 0.6  # after a closing form, for a recogniser that sends words in small pieces: ません may yet get its でした
LONGEST_WAIT = 20.0  # however long drafts go on
INTERJECTION = 1.0  # seconds of speech that do not take the turn from another speaker
# The next final is heard only once it is over, so a wait allows for one as long as the last, up to these seconds.
_REACH = {Ending.CLOSED: 0.0, Ending.COMPLETE: 1.5, Ending.UNFINISHED: 6.0}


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
    whole: bool = True  # a sentence ends with it
    resumed: bool = False


class Turns:
    def __init__(self, language: Language, settings: Settings, vocabulary: Vocabulary, voices: list[Voice]) -> None:
        self.language, self.settings, self.vocabulary, self.voices = language, settings, vocabulary, voices

    @property
    def due(self) -> float | None:
        return min((voice.due for voice in self.voices), default=None)

    def add(self, newcomer: Voice, time: float, closed: bool) -> list[Segment]:
        """Take a final. If `closed`, a sentence ends with it."""
        more = newcomer.speech
        voice = self._voice_for(newcomer)
        if voice:
            self.voices.remove(voice)
        segments = self.expire(time)
        reading = self._read(voice.speech.then(more, self.language) if voice else more)
        earlier = reading.position(len(voice.speech.text)) if voice else 0
        if voice and voice.due < time and not self._carries_on(voice, reading, earlier, more):
            segments = sorted([*segments, self._whole(voice, voice.due)], key=lambda segment: segment.time)
            voice, reading, earlier = None, self._read(more), 0
        voice = voice or newcomer
        cuts = reading.cuts(earlier, closed, self._lazy(reading.speech))
        start = cuts[-1].stop if cuts else 0
        ending = reading.ending(start) if start < len(reading.words) else Ending.CLOSED
        piecemeal = len(reading.speech.seams) >= 2 and more.end - more.start < 1.2
        if ending is Ending.CLOSED and start < len(reading.words) and not piecemeal:
            cuts.append(Cut(len(reading.words), True))
        released, rest = self._divide(voice, reading, cuts, time)
        segments += self._yielded(more, released, time) + released
        if rest:
            waits = self.settings.waits
            wait = {Ending.CLOSED: GRACE, Ending.COMPLETE: waits.complete, Ending.UNFINISHED: waits.unfinished}[ending]
            reach = min(more.end - more.start, _REACH[ending]) if newcomer.timed else 0.0
            self.voices.append(replace(rest, due=time + wait + reach, unfinished=ending is Ending.UNFINISHED))
        if len(self.voices) > MAX_VOICES:
            segments.append(self._whole(self.voices.pop(0), time))
        return segments

    def preview(self, newcomer: Voice, time: float) -> list[Segment]:
        """Take a partial. It shows that the speaker is going on, and perhaps that the waiting words are complete."""
        voice = self._voice_for(newcomer)
        if not voice:
            return self.expire(time)
        reading = self._read(voice.speech.then(newcomer.speech, self.language))
        earlier = reading.position(len(voice.speech.text))
        if voice.due < time and not self._carries_on(voice, reading, earlier, newcomer.speech):
            return self.expire(time)
        self.voices.remove(voice)
        segments = self.expire(time)
        cuts = reading.cuts(earlier, False, self._lazy(voice.speech), settled=earlier)
        cuts = [cut for cut in cuts if reading.words[cut.stop - 1].end <= len(voice.speech.text)]
        released, rest = self._divide(voice, reading, cuts, time, len(voice.speech.text))
        if rest:
            due = min(time + self.settings.waits.complete, rest.speech.end + LONGEST_WAIT)
            self.voices.append(replace(rest, due=max(rest.due, due)))
        return segments + released

    def expire(self, time: float) -> list[Segment]:
        """Release those who have waited enough, each as of the moment its wait ran out."""
        overdue = sorted((voice for voice in self.voices if voice.due <= time), key=lambda voice: voice.due)
        self.voices[:] = [voice for voice in self.voices if voice.due > time]
        return [self._whole(voice, voice.due) for voice in overdue]

    def flush(self, time: float, producer: str | None = None) -> list[Segment]:
        chosen = [voice for voice in self.voices if producer in (None, voice.producer)]
        self.voices[:] = [voice for voice in self.voices if voice not in chosen]
        return [self._whole(voice, time) for voice in chosen]

    def _read(self, speech: Speech) -> Reading:
        return Reading(speech, self.language, self.vocabulary)

    def _lazy(self, speech: Speech) -> bool:
        return bool(speech.ratio or self.settings.ratio)

    def _voice_for(self, newcomer: Voice) -> Voice | None:
        for voice in self.voices:
            if (voice.producer, voice.speaker) == (newcomer.producer, newcomer.speaker):
                return voice
        # Recognisers change the speaker in mid-sentence, and producers reconnect there.
        if self.voices and self.voices[-1].unfinished:
            last = self.voices[-1]
            reading = self._read(last.speech.then(newcomer.speech.part(0, 20), self.language))
            at = reading.position(len(last.speech.text))
            if at == len(reading.words) or self.language.breaks.attaches(reading.words[at]):
                self.voices[-1] = replace(last, producer=newcomer.producer)
                return self.voices[-1]
        return None

    def _carries_on(self, voice: Voice, reading: Reading, earlier: int, more: Speech) -> bool:
        """Whether words that came after the wait had run out, as in a fast replay, still belong with the old."""
        if more.start - voice.speech.end > self.settings.waits.unfinished:
            return False
        return voice.unfinished or self.language.breaks.continues(reading.words, earlier)

    def _yielded(self, more: Speech, released: list[Segment], time: float) -> list[Segment]:
        """Release the others who stopped before this speaker took the turn."""
        if not self.voices:
            return []
        waiting = []
        segments = []
        for voice in self.voices:
            lead = more.end - max(voice.speech.end, released[0].speech.start if released else more.start)
            silent = more.end - voice.speech.end
            if (lead > INTERJECTION and released) or (not voice.unfinished and silent > INTERJECTION):
                segments.append(self._whole(voice, time))
            else:
                waiting.append(voice)
        self.voices[:] = waiting
        return segments

    def _divide(
        self, voice: Voice, reading: Reading, cuts: list[Cut], time: float, settled: int | None = None
    ) -> tuple[list[Segment], Voice | None]:
        speech = reading.speech
        settled = len(speech.text) if settled is None else settled
        segments, start, resumed = [], 0, voice.resumed
        for cut in cuts:
            stop = min(reading.offset(cut.stop), settled)
            words = reading.words if stop - start == len(speech.text) else None
            segments.append(
                Segment(speech.part(start, stop), words, voice.speaker, voice.timed, time, cut.whole, resumed)
            )
            start, resumed = stop, not cut.whole
        rest = speech.part(start, settled)
        if not reading.words and len(rest.text) > 20:
            return [self._whole(replace(voice, speech=rest), time)], None
        return segments, replace(voice, speech=rest, resumed=resumed) if rest.text else None

    def _whole(self, voice: Voice, time: float) -> Segment:
        return Segment(voice.speech, None, voice.speaker, voice.timed, time, not voice.unfinished, voice.resumed)
