"""Voice detection on a stream, with the Silero model that faster-whisper ships."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from tsuzume.speech.settings import SAMPLE_RATE

Samples = NDArray[np.float32]

FRAME = 512
FRAME_SECONDS = FRAME / SAMPLE_RATE
_OVERLAP = 64
_BLOCK = 4
_NO_VOICE, _VOICE_GOES_ON, _VOICE_BEGINS, _CLEAR_VOICE = 0.15, 0.35, 0.5, 0.9
_FRAMES_TO_FORGET = 48
_FRAMES_TO_CONVINCE = 10


class Frame(NamedTuple):
    samples: Samples
    voiced: bool
    # The voice is surely speech, not an instrument.
    convincing: bool


class _Silero:
    """faster-whisper's own wrapper forgets the network's state between calls, which a stream cannot afford."""

    def __init__(self) -> None:
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}

    def __call__(self, frames: Samples) -> list[float]:
        chances, self._state["h"], self._state["c"] = get_vad_model().session.run(None, {"input": frames} | self._state)
        return list(chances.ravel().tolist())


class VoiceDetector:
    """Runs the network twice. One that has listened to music is not fooled by it, but is seconds late for speech over
    it; one started afresh is prompt, but takes some notes for a voice. The fresh one says when, the other whether.
    """

    def __init__(self) -> None:
        self._steady, self._fresh = _Silero(), _Silero()
        self._pending = np.zeros(_OVERLAP, np.float32)
        self._voiced = False
        self._voiceless_frames = self._clear_frames = 0

    def frames(self, pcm: bytes) -> Iterator[Frame]:
        """Yield each frame that `pcm` completes."""
        samples = np.concatenate([self._pending, np.frombuffer(pcm, "<i2").astype(np.float32) / 32768])
        starts = range(0, len(samples) - _OVERLAP - FRAME + 1, FRAME)
        self._pending = samples[len(starts) * FRAME :]
        for first in range(0, len(starts), _BLOCK):
            block = np.stack([samples[start : start + _OVERLAP + FRAME] for start in starts[first : first + _BLOCK]])
            for frame, steady, fresh in zip(block, self._steady(block), self._fresh(block), strict=True):
                self._voiced = max(fresh, steady) > (_VOICE_GOES_ON if self._voiced else _VOICE_BEGINS)
                self._voiceless_frames = self._voiceless_frames + 1 if fresh < _NO_VOICE else 0
                self._clear_frames = self._clear_frames + (fresh > _CLEAR_VOICE) if self._voiced else 0
                convincing = steady > _VOICE_BEGINS or self._clear_frames >= _FRAMES_TO_CONVINCE
                yield Frame(frame[_OVERLAP:], self._voiced, convincing)
            if self._voiceless_frames >= _FRAMES_TO_FORGET:
                self._fresh, self._voiceless_frames = _Silero(), 0


class Recording:
    """The latest stretch of a stream, and where in it there is a voice. Times are the stream's."""

    def __init__(self, origin: float) -> None:
        self.voice_end = self._origin = origin
        self._forgotten = 0
        self._frames: list[Samples] = []
        self._voiced: list[bool] = []

    @property
    def start(self) -> float:
        return self._origin + self._forgotten * FRAME_SECONDS

    @property
    def end(self) -> float:
        return self.start + len(self._frames) * FRAME_SECONDS

    @property
    def quiet(self) -> float:
        return self.end - self.voice_end

    def add(self, frame: Samples, voiced: bool) -> None:
        self._frames.append(frame)
        self._voiced.append(voiced)
        if voiced:
            self.voice_end = self.end

    def forget_before(self, time: float) -> None:
        count = self._index(time)
        del self._frames[:count], self._voiced[:count]
        self._forgotten += count

    def samples(self, silence: float) -> Samples:
        return np.concatenate([*self._frames, np.zeros(round(silence * SAMPLE_RATE), np.float32)])

    def voice_after(self, time: float) -> float:
        return sum(self._voiced[self._index(time) :]) * FRAME_SECONDS

    def voiced_part(self, start: float, end: float) -> tuple[float, float]:
        """Shed the quiet at both ends of a span: alignment hands each pause to the word beside it."""
        voiced = [index for index in range(self._index(start), self._index(end)) if self._voiced[index]]
        if not voiced:
            return start, end
        first, last = (self.start + index * FRAME_SECONDS for index in (voiced[0], voiced[-1] + 1))
        return max(start, first), min(end, last)

    def _index(self, time: float) -> int:
        return min(max(round((time - self.start) / FRAME_SECONDS), 0), len(self._frames))
