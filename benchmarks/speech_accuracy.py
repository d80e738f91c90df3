"""Error on more speech than there is time to play: the listener is fed as if live, but with no waiting.

python -m benchmarks.speech_accuracy DATA
"""

import argparse
import time
from pathlib import Path

from benchmarks import speech_clips as clips
from tsuzume.speech.listener import Listener
from tsuzume.speech.settings import LONGEST_BITE, SAMPLE_RATE, SpeechSettings
from tsuzume.speech.whisper import Whisper


def listen(whisper: Whisper, clip: clips.Clip, seconds: float) -> clips.Timed:
    """Give `seconds` of sound at a time, or all that would have arrived while the listener was busy."""
    listener, heard = Listener(whisper, clip.lang), []
    position, busy = 0, 0.0
    while position < len(clip.pcm):
        size, began = 2 * round(max(seconds, busy) * SAMPLE_RATE), time.process_time()
        heard += listener.hear(clip.pcm[position : position + size])
        position, busy = position + size, time.process_time() - began
        listener.charge(busy)
    text = " ".join(each.text for each in heard + listener.hear(b"", flush=True) if each.final)
    return [(unit, 0.0) for unit in clips.units(text, clip.lang)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--lang", nargs="+", default=["ja", "en"])
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--tuning", action="store_true", help="use the clips set aside for tuning")
    arguments = parser.parse_args()
    whisper = Whisper(SpeechSettings(arguments.model, "cpu", threads=1))
    for lang in arguments.lang:
        clip = clips.load(arguments.data, lang, arguments.seconds, arguments.tuning)
        print(f"{lang}, {clip.seconds:.0f} s, {len(clips.units(clip.text, lang))} words or characters")
        offline: clips.Timed = []
        for name, seconds in (("offline", None), ("as a file", LONGEST_BITE), ("live", 0.1)):
            began = time.process_time()
            heard = listen(whisper, clip, seconds) if seconds else clips.offline(clip, arguments.model)
            cpu = (time.process_time() - began) / clip.seconds
            gap = f"  {clips.compare(clip, heard, offline)}" if seconds else ""
            print(f"  {name:10} error {clips.error_rate(clip, heard):.1%}  CPU {cpu:.3f}{gap}")
            offline = offline or heard


if __name__ == "__main__":
    main()
