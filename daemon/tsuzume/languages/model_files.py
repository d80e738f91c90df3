"""The one file format for trained tables: a NumPy archive with a versioned JSON header, and no pickle."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsuzume.errors import InputError

FORMAT_VERSION = 1


def write_model(path: Path, header: dict[str, Any], **arrays: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    encoded = json.dumps({"version": FORMAT_VERSION, **header}, ensure_ascii=False).encode()
    np.savez_compressed(path, header=np.frombuffer(encoded, np.uint8), **arrays)


def read_model(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read the model {path}: {error}") from error
    if (version := header.pop("version", None)) != FORMAT_VERSION:
        raise InputError(f"the model {path} has format version {version}; this release reads {FORMAT_VERSION}")
    return header, arrays
