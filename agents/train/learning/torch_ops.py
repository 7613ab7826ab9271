"""The networks' operations in torch, on any device."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ....core.errors import InputError, check_choice
from ...networks.ops import Items, Ops, Window

DEVICES = ("cpu", "cuda", "mps", "auto")

_MANY_ROWS, _MANY_WEIGHTS = 1024, 60_000  # for less, oneDNN costs more than it saves


def find_device(name: str) -> torch.device:
    """The device for `--device`. `auto` is a GPU if there is one."""
    if name == "cpu":  # asking for CUDA would load its driver
        return torch.device(name)
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if check_choice("device", name, DEVICES) == "auto":
        return torch.device(next((it for it in present if present[it]), "cpu"))
    if not present.get(name, True):
        raise InputError(
            f"torch {torch.__version__} finds no {name} device here. "
            "Install a build of torch for your GPU, or use --device cpu."
        )
    return torch.device(name)


class TorchOps(Ops):
    def __init__(self, device: torch.device) -> None:
        self.device, self.is_cpu = device, device.type == "cpu"
        self._has_onednn = self.is_cpu and torch.backends.mkldnn.is_available()

    def array(self, array: np.ndarray) -> Tensor:
        tensor = torch.from_numpy(array)
        return tensor if self.is_cpu else tensor.to(self.device)

    def upload(self, arrays: Sequence[np.ndarray]) -> Sequence[Tensor]:
        """All floats cross to a GPU in one copy from pinned memory, as 16 bits. So do all bytes."""
        tensors = [torch.from_numpy(it) for it in arrays]
        if self.is_cpu:
            return tensors
        is_cuda = self.device.type == "cuda"
        for given, sent in ((torch.float32, torch.half), (torch.uint8, torch.uint8)):
            if group := {at: it for at, it in enumerate(tensors) if it.dtype == given}:
                sizes = [it.numel() for it in group.values()]
                staged = torch.empty(sum(sizes), dtype=sent, pin_memory=is_cuda)
                for piece, tensor in zip(staged.split(sizes), group.values(), strict=True):
                    piece.view(tensor.shape).copy_(tensor)
                pieces = staged.to(self.device, non_blocking=is_cuda).split(sizes)
                for piece, (at, tensor) in zip(pieces, group.items(), strict=True):
                    tensors[at] = piece.view(tensor.shape)
        return tensors

    def numpy(self, tensor: Tensor) -> np.ndarray:
        return tensor.detach().cpu().numpy()

    def floats(self, tensor: Tensor) -> Tensor:
        if self.is_cpu and tensor.dtype == torch.uint8:
            # Pictures are large, and NumPy asks the system for large pages, which come far sooner.
            return torch.from_numpy(tensor.numpy().astype(np.float32))
        return tensor.float()

    def linear(self, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        is_large = (
            inputs.ndim == 2 and len(inputs) >= _MANY_ROWS and weight.numel() >= _MANY_WEIGHTS
        )
        if not (is_large and self._has_onednn):
            return functional.linear(inputs, weight, bias)
        # torch gives convolutions to oneDNN, which is faster than its own matrix products.
        # The dilation changes no result. Without it, a 1 x 1 convolution would not go there.
        pictures, window = inputs[None, :, None], Window(1, (0, 0), 2)
        return self.convolve(pictures, weight[..., None, None], bias, window).flatten(0, 2)

    def convolve(self, pictures: Tensor, weight: Tensor, bias: Tensor, window: Window) -> Tensor:
        # Channels stay last in memory, where convolutions are fastest.
        outputs = functional.conv2d(pictures.permute(0, 3, 1, 2), weight, bias, *window)
        return outputs.permute(0, 2, 3, 1)

    def relu(self, tensor: Tensor) -> Tensor:
        # To write over a view, such as a convolution's output, torch copies all its gradients.
        return tensor.relu_() if tensor._base is None else tensor.relu()

    def sigmoid(self, tensor: Tensor) -> Tensor:
        return tensor.sigmoid()

    def exp(self, tensor: Tensor) -> Tensor:
        return tensor.exp()

    def log(self, tensor: Tensor) -> Tensor:
        return tensor.log()

    def dot(self, one: Tensor, other: Tensor) -> Tensor:
        return (one * other).sum(-1)

    def concat(self, tensors: Sequence[Tensor], axis: int = 0) -> Tensor:
        return torch.cat(list(tensors), axis)

    def split(self, tensor: Tensor, size: int) -> Sequence[Tensor]:
        return tensor.split(size)

    def take(self, tensor: Tensor, rows: np.ndarray) -> Tensor:
        return tensor.index_select(0, self.array(rows))

    def place(self, tensor: Tensor, rows: np.ndarray, count: int) -> Tensor:
        return tensor.new_zeros(count, *tensor.shape[1:]).index_copy_(0, self.array(rows), tensor)

    def widen(self, tensor: Tensor, count: int) -> Tensor:
        return functional.pad(tensor, (0, count))

    def add_at(self, tensor: Tensor, added: Tensor, items: Items, first: int) -> Tensor:
        places = self.array(items.places(tensor.shape[1]) + first)
        return tensor.reshape(-1).scatter_add(0, places, added).view(tensor.shape)

    def repeat_rows(self, tensor: Tensor, counts: np.ndarray) -> Tensor:
        return self.take(tensor, np.arange(len(counts)).repeat(counts))

    def sum_rows(self, tensor: Tensor, counts: np.ndarray) -> Tensor:
        rows = self.array(np.arange(len(counts)).repeat(counts))
        return tensor.new_zeros(len(counts), tensor.shape[1]).index_add_(0, rows, tensor)
