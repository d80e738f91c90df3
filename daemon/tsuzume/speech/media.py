"""Sound from files, streams and the microphone, as 16 kHz mono 16-bit PCM."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzume.errors import InputError
from tsuzume.speech.settings import BYTES_PER_SECOND, SAMPLE_RATE

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

CHUNK_BYTES = BYTES_PER_SECOND // 10
TIMEOUT_SECONDS = 30
_AUDIO = "aac ac3 aif aiff amr au caf flac m4a m4b mka mp2 mp3 oga ogg opus wav weba wma"
_VIDEO = "3gp asf avi flv m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv ts webm wmv"
_SUFFIXES = frozenset(f".{suffix}" for suffix in f"{_AUDIO} {_VIDEO}".split())


def is_media(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def read_pcm(source: str | Path) -> Iterator[bytes]:
    """Yield the sound of a file or stream address in chunks of a tenth of a second, as fast as it can be read."""
    with _open(source) as container:
        yield from _chunks(container)


def read_microphone(device: str | None = None) -> Iterator[bytes]:
    """Yield chunks from the default microphone, or the one whose name holds `device`."""
    # PyAV's wheels bundle an ALSA that cannot find the system's sound cards.
    try:
        import sounddevice
    except OSError:
        raise InputError("the microphone needs the PortAudio library (on Debian: apt install libportaudio2)") from None
    try:
        with sounddevice.RawInputStream(SAMPLE_RATE, device=device, channels=1, dtype="int16") as microphone:
            while True:
                yield bytes(microphone.read(CHUNK_BYTES // 2)[0])
    except (sounddevice.PortAudioError, ValueError) as error:
        raise InputError(f"cannot record from the microphone: {error}") from None


def duration(path: Path) -> float | None:
    with _open(path) as container:
        return container.duration / 1e6 if container.duration else None


def _open(source: str | Path) -> "InputContainer":
    import av

    # FFmpeg would take the start of a file name such as 10:30.wav for a protocol.
    address = source.absolute() if isinstance(source, Path) else source
    try:
        container = av.open(str(address), timeout=TIMEOUT_SECONDS, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise InputError(f"cannot read sound from {source}: {error.strerror}") from None
    if not container.streams.audio:
        container.close()
        raise InputError(f"{source} has no sound track")
    return container


def _chunks(container: "InputContainer") -> Iterator[bytes]:
    pending = bytearray()
    for frame in _resampled(container):
        pending += memoryview(frame.planes[0])[: 2 * frame.samples]
        while len(pending) >= CHUNK_BYTES:
            yield bytes(pending[:CHUNK_BYTES])
            del pending[:CHUNK_BYTES]
    if pending:
        yield bytes(pending)


def _resampled(container: "InputContainer") -> Iterator["AudioFrame"]:
    import av

    resampler, shape = av.AudioResampler(), None
    for frame in _frames(container):
        # Broadcasts switch between stereo and surround from one programme to the next.
        if shape != (shape := (frame.format.name, frame.layout.name, frame.rate)):
            yield from resampler.resample(None)
            resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
        frame.pts = None
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def _frames(container: "InputContainer") -> Iterator["AudioFrame"]:
    import av

    try:
        for packet in container.demux(container.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                continue  # One damaged packet is a click, not the end of the programme.
    except av.FFmpegError as error:
        raise InputError(f"cannot read on in {container.name}: {error.strerror}") from None
