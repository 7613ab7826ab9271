"""The safetensors files of weights and checkpoints. They are never pickles."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from ...core.errors import InputError
from ...core.files.disk import check_format_version, write_atomically
from ..migrations import check_without_checksum

VERSION = 3  # 2 added the kind of observation, and 3 how the networks were trained


def write_tensors(
    path: Path, kind: str, tensors: dict[str, np.ndarray], about: dict[str, Any]
) -> None:
    """Writes `tensors`, with the JSON data `about` and a checksum of both."""
    tensors = {name: np.asarray(array, order="C") for name, array in tensors.items()}
    header = {"format": f"playfield-{kind}", "version": str(VERSION), "about": json.dumps(about)}
    header["checksum"] = _checksum(tensors, header["about"])
    write_atomically(path, safetensors.numpy.save(tensors, header))


def read_tensors(path: Path, kind: str) -> tuple[dict[str, np.ndarray], Any]:
    """The tensors of a file of this `kind`, and the JSON data that was written with them."""
    try:
        content = path.read_bytes() if _looks_whole(path) else b""
        tensors = safetensors.numpy.load(content)
        header_size = int.from_bytes(content[:8], "little")
        header = json.loads(content[8 : 8 + header_size]).get("__metadata__") or {}
        about = json.loads(header.get("about", "null"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (safetensors.SafetensorError, ValueError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or is not a safetensors file.") from None
    if header.get("format") != f"playfield-{kind}":
        raise InputError(f"{path} is not a Playfield {kind} file.")
    check_format_version(header.get("version"), VERSION, path)
    if "checksum" not in header:
        check_without_checksum(tensors, path)
    elif header["checksum"] != _checksum(tensors, header.get("about", "")):
        raise InputError(f"{path} is damaged or was edited: its checksum does not match.")
    return tensors, about


def _looks_whole(path: Path) -> bool:
    """Whether it starts as safetensors do, so that a film named by mistake is not read whole."""
    if path.exists() and not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(9)[8:] == b"{"


def _checksum(tensors: Mapping[str, np.ndarray], about: str) -> str:
    digest = hashlib.sha256(about.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} torch.{tensor.dtype} {list(tensor.shape)}".encode())
        digest.update(tensor.tobytes())
    return digest.hexdigest()[:32]


def prefixed(prefix: str, tensors: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Undoes `prefixed`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): tensors[name] for name in tensors if name.startswith(start)}


def check_tensors(
    tensors: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[int, ...]], source: object
) -> None:
    """Raises unless `tensors` has just these names and shapes, and only finite floats."""
    if shapes != {name: tuple(tensor.shape) for name, tensor in tensors.items()}:
        raise InputError(f"{source} is damaged: its tensors do not fit the network it describes.")
    largest = np.finfo(np.float32).max
    if not all(it.dtype.kind == "f" and (np.abs(it) <= largest).all() for it in tensors.values()):
        raise InputError(f"{source} is damaged: it holds numbers that are not finite floats.")


def read_counts(
    tensors: Mapping[str, np.ndarray], name: str, count: int, source: object
) -> list[float]:
    """The `count` numbers that a checkpoint keeps under `name`."""
    tensor = tensors.get(name)
    if tensor is None or tensor.size != count or tensor.dtype.kind == "c":
        raise InputError(f"{source} is damaged: it has no {name} for this run.")
    if not (np.abs(tensor.astype(np.float64)) < 1e18).all():
        raise InputError(f"{source} is damaged: its {name} are too large.")
    return tensor.astype(np.float64).reshape(-1).tolist()
