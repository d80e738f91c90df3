"""Finds the model that `--model` names: downloads it, and converts it once if it is in Transformers format."""

import hashlib
import logging
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from faster_whisper.utils import _MODELS as NAMES

from tsuzume.errors import InputError

log = logging.getLogger(__name__)

_FORMAT = 1
_FILES = ["*config.json", "tokenizer.json", "vocabulary.*", "model.bin", "model.safetensors", "model-*.safetensors"]


def locate(model: str) -> Path:
    """Return a folder in CTranslate2's format. A model that was used before needs no network."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        weights = [(path, path.stat().st_mtime_ns) for path in sorted(folder.resolve().glob("model*.safetensors"))]
        return _usable(folder, _cached(str(weights)))
    if model in NAMES:
        # The makers' own repository holds the same weights, for when the conversion cannot be reached.
        return _fetch([NAMES[model], NAMES[model].replace("Systran/faster-whisper", "openai/whisper")])
    if model.count("/") == 1 and model[0] not in "./~":
        return _fetch([model])
    raise InputError(f"it is not a folder, a repository (owner/name) or one of {', '.join(NAMES)}")


def _fetch(repositories: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    for repository in repositories:
        if _cached(repository).exists():
            return _cached(repository)
        with suppress(OSError):
            folder = Path(snapshot_download(repository, allow_patterns=_FILES, local_files_only=True))
            if (folder / "model.bin").exists() and (folder / "tokenizer.json").exists():
                return folder
    failures = []
    for repository in dict.fromkeys(repositories):
        log.info("fetching the speech model %s", repository)
        try:
            folder = Path(snapshot_download(repository, allow_patterns=_FILES))
        except OSError as error:
            failures.append(f"{repository} could not be downloaded ({str(error).strip().splitlines()[0]})")
        else:
            return _usable(folder, _cached(repository))
    raise InputError("; ".join(failures))


def _cached(source: str) -> Path:
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    return platformdirs.user_cache_path("tsuzume") / f"whisper-{_FORMAT}" / digest


def _usable(folder: Path, converted: Path) -> Path:
    if (folder / "model.bin").exists():
        return folder
    if not any(folder.glob("model*.safetensors")):
        raise InputError("it holds neither model.bin (CTranslate2) nor model.safetensors (Transformers)")
    if not converted.exists():
        from tsuzume.speech.convert import convert

        log.info("converting the speech model into %s", converted)
        converted.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=converted.parent) as scratch:
            unfinished = Path(scratch, "model")
            unfinished.mkdir()
            convert(folder, unfinished)
            with suppress(OSError):  # Another process got there first.
                unfinished.rename(converted)
    return converted
