"""The evidence of a network: its file, held in the submission or named by its hash."""

import base64
import binascii
import hashlib
import tempfile
from pathlib import Path

from ...core.errors import InputError
from ...core.game import Game
from ...envs.seating.seating import Player
from ..integrations import MOST_NETWORK_BYTES
from ..lookup import ONNX
from ..networks.policy import TrainedPolicy
from ..networks.recipe import OWN
from ..networks.tensor_files import read_tensors, write_tensors
from ..networks.weights import training_of
from .file import Network

_MOST_HELD = 8 << 20  # bytes. A larger file must lie beside the submission.


def file_of(player: Player) -> Path | None:
    """The file from which `player` can be made again with none of the user's code."""
    source = getattr(player, "source", None)
    if isinstance(player, TrainedPolicy):
        return source if isinstance(source, Path) and player.network.recipe.kind != OWN else None
    is_onnx = type(player).__name__ == "OnnxPolicy"  # its module needs an extra
    return source if is_onnx else None


def network_of(file: Path, game: Game) -> Network:
    data = file.read_bytes()
    is_held = file.parent != game.folder and len(data) <= _MOST_HELD
    if is_held and file.suffix.lower() != ONNX:
        data = _with_training(file)
    return Network(
        name=file.stem + (ONNX if file.suffix.lower() == ONNX else ".safetensors"),
        sha256=hashlib.sha256(data).hexdigest(),
        data=base64.b64encode(data).decode() if is_held else None,
    )


def _with_training(file: Path) -> bytes:
    """The weights, with their training in them even if only their run folder has it."""
    (tensors, about), training = read_tensors(file, "weights"), training_of(file)
    if training is None or about.get("training"):
        return file.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, file.name)
        write_tensors(copy, "weights", tensors, about | {"training": training.model_dump()})
        return copy.read_bytes()


def unpack_network(network: Network, game: Game, beside: Path, scratch: Path) -> Path:
    """The network's file: written into `scratch`, or found among ours or in the folder `beside`."""
    if network.data is None:
        places = [folder / network.name for folder in (game.folder, beside)]
    else:
        places = [scratch / f"{network.sha256[:8].encode().hex()}{Path(network.name).suffix}"]
        try:
            places[0].write_bytes(base64.b64decode(network.data, validate=True))
        except (binascii.Error, ValueError):
            raise InputError("its network is damaged.") from None
    for file in filter(Path.is_file, places):
        if file.stat().st_size > MOST_NETWORK_BYTES:
            raise InputError(f"its network is larger than {MOST_NETWORK_BYTES >> 20} MiB.")
        if hashlib.sha256(file.read_bytes()).hexdigest() == network.sha256:
            return file
    raise InputError(
        f"it needs {network.name}, whose SHA-256 is {network.sha256:.64}. Put that beside it."
    )
