"""The recogniser process: one model, any number of streams. It ends when its standard input closes."""

import logging
import os
import signal
import sys
import time
from typing import BinaryIO

import msgspec

from tsuzume.errors import InputError
from tsuzume.framing import framed, frames
from tsuzume.speech.listener import Listener
from tsuzume.speech.protocol import Hear, Reply
from tsuzume.speech.settings import SpeechSettings
from tsuzume.speech.whisper import Whisper


def serve(settings: SpeechSettings, requests: BinaryIO, replies: BinaryIO) -> None:
    def send(reply: Reply) -> None:
        replies.write(framed(reply))
        replies.flush()

    try:
        whisper = Whisper(settings)
    except InputError as error:
        send(Reply(refusal=str(error)))
        return
    send(Reply())
    listeners: dict[int, Listener] = {}
    for frame in frames(requests):
        request = msgspec.msgpack.decode(frame, type=Hear)
        for stream in request.forget:
            listeners.pop(stream, None)
        try:
            if request.restart_at is not None:
                listeners[request.stream] = Listener(whisper, request.lang, request.restart_at)
        except InputError as error:
            send(Reply(refusal=str(error)))
            continue
        listener = listeners[request.stream]
        listener.bias(request.terms)
        loops, began = listener.loops, time.monotonic()
        utterances = listener.hear(request.pcm, request.flush)
        listener.charge(time.monotonic() - began)
        send(Reply(utterances, listener.done_until, listener.loops - loops))


def main() -> None:
    # Ctrl-C reaches the whole process group, but the daemon still wants the last words.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # CTranslate2's converter loads PyTorch wherever it is installed, which would then fill memory for good.
    sys.modules["torch"] = None  # type: ignore[assignment]
    logging.basicConfig(format="recogniser: %(message)s")
    logging.getLogger("tsuzume").setLevel(logging.INFO)
    # Whatever a library prints must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    serve(msgspec.json.decode(sys.argv[1], type=SpeechSettings), sys.stdin.buffer, replies)


if __name__ == "__main__":
    main()
