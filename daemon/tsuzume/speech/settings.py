"""What users choose about recognition, and the one audio format it takes."""

import os
from dataclasses import dataclass
from typing import Literal

from tsuzume.errors import InputError

SAMPLE_RATE = 16_000
BYTES_PER_SECOND = 2 * SAMPLE_RATE
# The most new sound, in seconds, that one pass of the model takes in.
LONGEST_BITE = 12
DEFAULT_MODEL = "openai/whisper-small"


@dataclass(frozen=True)
class SpeechSettings:
    # A faster-whisper name, or a folder or repository in CTranslate2 or Transformers format.
    model: str = DEFAULT_MODEL
    device: Literal["auto", "cpu", "cuda"] = "auto"
    # Half the cores are left for captioning; more than four threads gain little.
    threads: int = min(max((os.cpu_count() or 1) // 2, 1), 4)

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise InputError("speech threads must be at least 1")
