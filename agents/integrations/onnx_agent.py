"""A network from any framework, as an ONNX file. It runs no code but ONNX's own operators."""

import threading
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import DecodeError
from onnx.external_data_helper import uses_external_data

from ...core.errors import InputError, hint
from ...core.observe.kinds import ObservationKind
from ...envs.seating.policy import Policy, Request
from ..networks.sampling import check_finite, draw, seeded_chances
from . import MOST_NETWORK_BYTES

_MOST_MEMORY = 1 << 30  # that all models together may work in
_MOST_SECONDS = 10  # for one call
_INPUTS = ("observation", "mask", "memory", "reward")


class OnnxPolicy(Policy):
    """Draws a legal action from the softmax of the model's `logits`, head by head."""

    def __init__(self, path: Path) -> None:
        self.source = path
        if path.stat().st_size > MOST_NETWORK_BYTES:
            raise InputError(f"{path} is larger than the limit of {MOST_NETWORK_BYTES >> 20} MiB.")
        self.data = path.read_bytes()
        self._inputs = _checked_inputs(self.data, path)
        self._memories: dict[int, np.ndarray] = {}  # by id
        self._rewards: dict[int, float] = {}

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        raise InputError("Play an ONNX file through playfield.make_agent or playfield.evaluate.")

    def act_on(self, request: Request) -> Any:
        kind, setup, ids = request.kind, request.engine.setup, request.ids.tolist()
        kind = ObservationKind("pixels" if kind.pixels else "vector", kind.hints, kind.dtype)
        observations, masks = request.engine.observe_rows(request.envs, request.seats, kind)
        feeds = {"observation": observations, "mask": masks}
        if "reward" in self._inputs:
            rewards = np.array([self._rewards.pop(it, 0) for it in ids])
            feeds["reward"] = rewards.reshape(-1, *self._inputs["reward"][1])
        if "memory" in self._inputs:
            blank = np.zeros(self._inputs["memory"][1], np.float32)
            feeds["memory"] = np.array([self._memories.get(it, blank) for it in ids])
        logits, *memories = self._run(feeds, kind)
        if logits.shape != masks.shape:
            raise InputError(
                f"{self.source} must give logits of {masks.shape}, not {logits.shape}."
            )
        if memories:
            self._memories.update(zip(ids, memories[0].reshape(feeds["memory"].shape), strict=True))
        logits = np.maximum(np.where(masks, logits, 0), np.float32(-1e30))  # a mask may be -inf
        check_finite(logits, source=self.source)
        choices = setup.plan.choices
        return draw(logits, masks, choices, seeded_chances(request.seeds, len(choices)))[0]

    def reward(self, ids: np.ndarray, rewards: np.ndarray) -> None:
        if "reward" in self._inputs:
            for seat, reward in zip(ids.tolist(), rewards.tolist(), strict=True):
                self._rewards[seat] = self._rewards.get(seat, 0) + reward

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._memories.pop(finished, None)
            self._rewards.pop(finished, None)

    def _run(self, arrays: dict[str, np.ndarray], kind: ObservationKind) -> Any:
        feeds = {}
        for name, (dtype, shape) in self._inputs.items():
            if (given := arrays[name].shape[1:]) != shape:
                raise InputError(
                    f"{self.source} takes a {name} of shape {shape}, and with {kind} this game's "
                    f"has the shape {given}."
                )
            feeds[name] = arrays[name].astype(dtype, copy=False)
        options = onnxruntime.RunOptions()
        watchdog = threading.Timer(_MOST_SECONDS, setattr, (options, "terminate", True))
        watchdog.start()
        try:
            outputs = ["logits", *["next_memory"] * ("memory" in feeds)]
            return self._session.run(outputs, feeds, options)
        except Exception as error:  # ONNX Runtime's errors share no other class
            cause = f"it took more than {_MOST_SECONDS} s" if options.terminate else error
            raise InputError(f"{self.source} failed: {cause}") from None
        finally:
            watchdog.cancel()

    @cached_property
    def _session(self) -> Any:
        _limit_memory()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.add_session_config_entry("session.use_env_allocators", "1")
        # Folding constants would run a part of the model as it loads, outside both limits.
        return onnxruntime.InferenceSession(
            self.data, options, ["CPUExecutionProvider"], disabled_optimizers=["ConstantFolding"]
        )

    def __getstate__(self) -> dict[str, Any]:
        return {key: it for key, it in vars(self).items() if key != "_session"}


@cache
def _limit_memory() -> None:
    arena = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    place = onnxruntime.OrtMemoryInfo("Cpu", arena, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(
        place, onnxruntime.OrtArenaCfg({"max_mem": _MOST_MEMORY})
    )


def _checked_inputs(data: bytes, path: Path) -> dict[str, tuple[np.dtype, tuple[int, ...]]]:
    """Each input's type, and the shape of one row."""
    try:
        model = onnx.load_model_from_string(data)
    except DecodeError:
        raise InputError(f"{path} is not an ONNX file.") from None
    if any(map(uses_external_data, _tensors_in(model))):
        raise InputError(f"{path} keeps weights in another file. Export with external_data=False.")
    stored = {it.name for it in model.graph.initializer}
    tensors = {it.name: it.type.tensor_type for it in model.graph.input if it.name not in stored}
    if "observation" not in tensors:
        raise InputError(f"{path} needs an input named observation. It has {list(tensors)}.")
    inputs = {}
    for name, tensor in tensors.items():
        if name not in _INPUTS:
            raise InputError(f"{path} has an unknown input, {name!r}. {hint(name, _INPUTS)}")
        rows, *shape = [it.dim_value for it in tensor.shape.dim] or [1]
        if rows or not all(shape):
            raise InputError(f"{path}: the first axis of {name} must be dynamic, and no other.")
        inputs[name] = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type), tuple(shape)
    if np.prod(inputs.get("memory", (None, ()))[1], dtype=float) > 1 << 20:
        raise InputError(f"{path} has a memory of more than {1 << 20:,} numbers.")
    for name in ("logits", *["next_memory"] * ("memory" in inputs)):
        if name not in (it.name for it in model.graph.output):
            raise InputError(f"{path} needs an output named {name}.")
    return inputs


def _tensors_in(message: Any) -> Iterator[Any]:
    if isinstance(message, onnx.TensorProto):
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for item in [value] if hasattr(value, "ListFields") else value:
                yield from _tensors_in(item)
