"""A device that is not the CPU, for machines that have no GPU.

Its tensors claim to be on `meta`, and keep their numbers in a hidden CPU tensor. As on a GPU, an
operation fails if it mixes them with CPU tensors, and so does `.numpy()`.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only

DEVICE, _CPU = torch.device("meta"), torch.device("cpu")
_COPIES = (torch.ops.aten._to_copy.default, torch.ops.aten.copy_.default)


class _OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, hidden):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls,
            hidden.shape,
            hidden.stride(),
            hidden.storage_offset(),
            dtype=hidden.dtype,
            device=DEVICE,
        )
        tensor.hidden = hidden
        return tensor

    @classmethod
    def __torch_dispatch__(cls, *_):
        raise RuntimeError("This tensor is used outside PretendDevice.")


class PretendDevice(TorchDispatchMode):
    """`sent` lists the tensors that have crossed to the device."""

    def __init__(self):
        super().__init__()
        self.sent = []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        options = options or {}
        tensors = [it for it in tree_leaves((arguments, options)) if torch.is_tensor(it)]
        is_there = any(isinstance(it, _OnDevice) for it in tensors)
        has_cpu = any(not isinstance(it, _OnDevice) and it.dim() for it in tensors)
        if is_there and has_cpu and operation not in _COPIES:
            raise RuntimeError(f"{operation} mixes tensors of two devices.")
        plain, settings = tree_map_only(_OnDevice, lambda it: it.hidden, (arguments, options))
        if options.get("device"):
            is_there, settings["device"] = options["device"] == DEVICE, _CPU
            self.sent += tensors if is_there and has_cpu else []
        result = operation(*plain, **settings)
        if not is_there:
            return result
        wrapped = tree_map_only(torch.Tensor, _OnDevice, result)
        return return_and_correct_aliasing(operation, arguments, options, wrapped)
