"""Error on more speech than there is time to play: the listener is given half a second at a time, with no waiting.

python -m benchmarks.speech_accuracy DATA
"""

import argparse
import time
from pathlib import Path

from benchmarks import speech_clips as clips
from tsuzume.speech.listener import Listener
from tsuzume.speech.settings import BYTES_PER_SECOND, LONGEST_BITE, SpeechSettings
from tsuzume.speech.whisper import Whisper


def listen(whisper: Whisper, clip: clips.Clip, seconds: float) -> clips.Timed:
    listener, size = Listener(whisper, clip.lang), int(seconds * BYTES_PER_SECOND)
    heard = [each for start in range(0, len(clip.pcm), size) for each in listener.hear(clip.pcm[start : start + size])]
    text = " ".join(each.text for each in heard + listener.hear(b"", flush=True) if each.final)
    return [(unit, 0.0) for unit in clips.units(text, clip.lang)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--lang", nargs="+", default=["ja", "en"])
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--tuning", action="store_true", help="use the clips set aside for tuning")
    arguments = parser.parse_args()
    whisper = Whisper(SpeechSettings(arguments.model, "cpu", threads=1))
    for lang in arguments.lang:
        clip = clips.load(arguments.data, lang, arguments.seconds, arguments.tuning)
        print(f"{lang}, {clip.seconds:.0f} s, {len(clips.units(clip.text, lang))} words or characters")
        for name, seconds in (("offline", None), ("as a file", LONGEST_BITE), ("live", 0.5)):
            began = time.process_time()
            heard = listen(whisper, clip, seconds) if seconds else clips.offline(clip, arguments.model)
            cpu = (time.process_time() - began) / clip.seconds
            print(f"  {name:10} error {clips.error_rate(clip, heard):.1%}  CPU {cpu:.3f}")


if __name__ == "__main__":
    main()
