"""What users choose about recognition, and the one audio format it takes."""

from dataclasses import dataclass
from typing import Literal

SAMPLE_RATE = 16_000
BYTES_PER_SECOND = 2 * SAMPLE_RATE
DEFAULT_MODEL = "openai/whisper-small"


@dataclass(frozen=True)
class SpeechSettings:
    # A faster-whisper name, or a folder or repository in CTranslate2 or Transformers format.
    model: str = DEFAULT_MODEL
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int = 1

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise ValueError("threads must be at least 1")
