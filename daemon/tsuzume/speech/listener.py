"""Turns one stream of sound into drafts and settled words. It has no clock: time is the amount of sound heard."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import geometric_mean

from tsuzume.messages import Utterance
from tsuzume.speech.settings import LONGEST_BITE
from tsuzume.speech.voice import FRAME_SECONDS, Recording, VoiceDetector
from tsuzume.speech.whisper import Guess, Whisper
from tsuzume.speech.words import Word, count_settled, loop_start, unsaid_start, utterance

# Seconds.
SHORTEST_STEP, LONGEST_STEP = 0.45, 1.0  # of new sound between passes
LEAD = 0.3  # kept from before the voice began
BREATH = 0.3  # of quiet, after which waiting would teach nothing more about the words so far
PAUSE = 0.8  # of quiet, which ends the speech
NEW_TOPIC = 10.0  # of quiet, after which what was said is no guide to what comes
OPENING = 2.0  # of sound before any word settles: on less, Whisper mishears even the words it is sure of
SHORTEST_VOICE = 0.15
# Each settled token in the window costs a decoding step in every pass, so the window is cut back as it fills.
TRIM_AT, TRIM_TO = 7.0, 3.0
LONGEST_KEPT = 12.0
UNEXPLAINED_VOICE = 1.5

# The part of the time that passes may take before they are spaced out.
BUSY = 0.5

# Tokens.
CONTEXT = 40
GLOSSARY = 150
TOKENS_PER_SECOND = 12


class Listener:
    def __init__(self, whisper: Whisper, lang: str, start: float = 0.0) -> None:
        self.loops = 0
        self._whisper = whisper
        self._tokenizer = whisper.tokenizer(lang)
        self._detector = VoiceDetector()
        self._recording = Recording(start)
        self._glossary: list[int] = []
        self._terms: Sequence[str] = ()
        self._speaking = self._convinced = False
        self._context: list[int] = []  # settled tokens whose sound has left the recording
        self._settled: list[Word] = []  # settled words still in the recording
        self._unsettled: list[Word] = []
        self._settled_until = self._decoded_until = start
        self._cost = 0.0
        self._draft = ""
        self._events: list[Utterance] = []

    @property
    def done_until(self) -> float:
        """Sound before this time will give no more words."""
        return max(self._settled_until, self._recording.start)

    def bias(self, terms: Sequence[str]) -> None:
        if terms != self._terms:
            self._terms = terms
            comma, stop = ("、", "。") if self._tokenizer.language_code == "ja" else (", ", ".")
            self._glossary = self._tokenizer.encode(f" {comma.join(terms)}{stop}")[-GLOSSARY:] if terms else []

    def charge(self, seconds: float) -> None:
        """Say how long `hear` took. Slow passes are made less often."""
        self._cost += seconds

    def hear(self, pcm: bytes, flush: bool = False) -> list[Utterance]:
        """Take any amount of 16-bit sound. More at a time means fewer passes, which is how a backlog is caught up."""
        recording = self._recording
        for samples, voiced, convincing in self._detector.frames(pcm):
            recording.add(samples, voiced)
            self._convinced |= convincing
            if not self._speaking:
                self._speaking = voiced
                self._decoded_until, self._cost = recording.end, 0.0
                recording.forget_before(recording.end - LEAD)
                if recording.quiet >= NEW_TOPIC:
                    self._context = []
            elif recording.quiet >= PAUSE:
                self._end_speech()
            elif recording.end - self._decoded_until >= LONGEST_BITE:
                self._decode(paused=False)
        if flush:
            self._end_speech()
            self._context = []
        elif self._speaking and not self._heard_out():
            paused = recording.quiet >= BREATH
            if paused or self._pass_due():
                self._decode(paused)
        self._update_draft()
        events, self._events = self._events, []
        return events

    def _pass_due(self) -> bool:
        waited = self._recording.end - self._decoded_until
        step = min(max(self._cost / BUSY, SHORTEST_STEP), LONGEST_STEP)
        # If the voice has just stopped, a pass now would only hold up the one at the breath, which settles everything.
        return waited >= step + (BREATH if self._recording.quiet else 0)

    def _heard_out(self) -> bool:
        return self._decoded_until - self._recording.voice_end >= BREATH

    def _end_speech(self) -> None:
        if self._speaking and not self._heard_out():
            self._decode(paused=True)
        self._settle(len(self._unsettled))
        punctuated = bool(self._settled) and not self._settled[-1].spoken
        self._restart_at(self._recording.end - min(LEAD, self._recording.quiet))
        self._speaking = self._convinced = False
        # Whisper copies the style of its context, so text with no punctuation would breed more.
        if not punctuated:
            self._context = []

    def _decode(self, paused: bool) -> None:
        recording = self._recording
        self._decoded_until, self._cost = recording.end, 0.0
        while self._convinced and recording.voice_after(recording.start) >= SHORTEST_VOICE:
            self._unsettled = self._guess(paused)
            explained = max([self.done_until, *(word.end for word in self._unsettled if word.spoken)])
            if explained <= recording.start + FRAME_SECONDS or recording.voice_after(explained) < UNEXPLAINED_VOICE:
                break
            # Whisper stopped early, as it does at a change of speaker or after a loop: begin afresh from there.
            self._settle(len(self._unsettled))
            self._restart_at(explained)
        if recording.end - recording.start >= OPENING:
            self._settle(count_settled(self._unsettled, recording.end, paused))
        self._trim()

    def _guess(self, paused: bool) -> list[Word]:
        recording = self._recording
        guess = self._whisper.guess(
            recording.samples(silence=PAUSE if paused else 0),
            recording.start,
            self._tokenizer,
            prompt=self._glossary + self._context,
            settled=_tokens(self._settled),
            limit=round((recording.end - self.done_until) * TOKENS_PER_SECOND) + 4,
        )
        if not self._settled and _imagined(guess):
            return []
        words = [self._placed(word) for word in guess.words]
        said = words[: unsaid_start(words)]
        if (start := loop_start([*self._settled, *words], guess.overran, new=len(self._settled))) is not None:
            said = said[: max(start - len(self._settled), 0)]
        if len(said) < len(words):
            self.loops += 1
            if self._context:
                # The context is the likeliest thing for Whisper to have copied.
                self._context = []
                return self._guess(paused)
        # What is placed after the voice stopped was never said.
        invented = (i for i, word in enumerate(said) if word.spoken and word.start > recording.voice_end + 0.1)
        return said[: next(invented, None)]

    def _placed(self, word: Word) -> Word:
        start, end = self._recording.voiced_part(word.start, word.end)
        return replace(word, start=max(start, self._settled_until), end=max(end, self._settled_until))

    def _settle(self, count: int) -> None:
        words, self._unsettled = self._unsettled[:count], self._unsettled[count:]
        self._settled += words
        self._settled_until = max([self._settled_until, *(word.end for word in words if word.spoken)])
        if (final := utterance(words, final=True)).text:
            self._events.append(final)
            self._draft = ""

    def _update_draft(self) -> None:
        draft = utterance(self._unsettled if any(word.spoken for word in self._unsettled) else [], final=False)
        if draft.text != self._draft:
            self._draft = draft.text
            self._events.append(draft)

    def _trim(self) -> None:
        settled, recording = self._settled, self._recording
        starts = [index for index in range(1, len(settled)) if settled[index].spoken]
        if starts and self._settled_until - recording.start > TRIM_AT:

            def awkwardness(index: int) -> float:
                opens_clause = not settled[index - 1].spoken or settled[index].start - settled[index - 1].end > 0.15
                return abs(self._settled_until - settled[index].start - TRIM_TO) - 1.5 * opens_clause

            cut = min(starts, key=awkwardness)
            self._context = (self._context + _tokens(settled[:cut]))[-CONTEXT:]
            self._settled = settled[cut:]
            recording.forget_before(max(settled[cut - 1].end, settled[cut].start - LEAD) - 0.05)
        if recording.end - recording.start > LONGEST_KEPT:
            self._restart_at(max(self._settled_until, recording.end - TRIM_TO))

    def _restart_at(self, time: float) -> None:
        self._context = (self._context + _tokens(self._settled))[-CONTEXT:]
        self._settled, self._unsettled = [], []
        self._recording.forget_before(time)


def _tokens(words: Sequence[Word]) -> list[int]:
    return [token for word in words for token in word.tokens]


def _imagined(guess: Guess) -> bool:
    """Whether these are words put to a sound that only resembles a voice."""
    spoken = [max(word.probability, 1e-4) for word in guess.words if word.spoken]
    return not spoken or (guess.no_speech > 0.5 and geometric_mean(spoken) < 0.3)
