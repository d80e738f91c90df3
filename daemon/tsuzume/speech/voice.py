"""Voice detection on a stream, with the Silero model that faster-whisper ships."""

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from tsuzume.speech.settings import SAMPLE_RATE

Samples = NDArray[np.float32]

FRAME = 512
FRAME_SECONDS = FRAME / SAMPLE_RATE
_OVERLAP = 64
_VOICE_BEGINS, _VOICE_GOES_ON = 0.5, 0.35


class VoiceDetector:
    """faster-whisper's own wrapper forgets the network's state between calls, which a stream cannot afford."""

    def __init__(self) -> None:
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._pending = np.zeros(_OVERLAP, np.float32)
        self._voiced = False

    def frames(self, pcm: bytes) -> list[tuple[Samples, bool]]:
        """Return each frame that `pcm` completes, and whether it holds a voice."""
        samples = np.concatenate([self._pending, np.frombuffer(pcm, "<i2").astype(np.float32) / 32768])
        whole = (len(samples) - _OVERLAP) // FRAME
        self._pending = samples[whole * FRAME :]
        if not whole:
            return []
        frames = np.lib.stride_tricks.sliding_window_view(samples, _OVERLAP + FRAME)[::FRAME].copy()
        chances, self._state["h"], self._state["c"] = get_vad_model().session.run(None, {"input": frames} | self._state)
        judged = []
        for frame, chance in zip(frames, chances.ravel().tolist(), strict=True):
            self._voiced = chance > (_VOICE_GOES_ON if self._voiced else _VOICE_BEGINS)
            judged.append((frame[_OVERLAP:], self._voiced))
        return judged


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
