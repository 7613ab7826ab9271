"""Where a run's workers are: in this process and its children, or on Ray."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from ...networks.threads import limited_threads
from ..learning.learners import Learners, Report
from ..learning.torch_ops import find_device
from ..run import Run
from .group import WorkerGroup

# Makes one update, with this share of the budget left. The trainer's `Learners` is then up to date.
Advance = Callable[[float], Report]


class StoppedError(Exception):
    """A stop was asked for during an update. The trainer's `Learners` is as it was before it."""


@dataclass(frozen=True)
class Hardware:
    """What a run trains on. It is no part of the run, so it may change when a run is resumed."""

    workers: int | None = 1  # on Ray, None is one for each CPU, or for each GPU
    threads: int = 1  # of each worker, for its games and its network
    device: str = "cpu"
    address: str | None = None  # of a Ray cluster


@dataclass(frozen=True)
class Job:
    """All that another process needs to be a worker."""

    run: Run
    hardware: Hardware
    module: Any  # the user's torch network, or None

    @contextmanager
    def started(self, group: WorkerGroup, tensors: dict[str, np.ndarray]) -> Iterator[Learners]:
        """Learners that go on from the checkpoint `tensors`."""
        with limited_threads(self.hardware.threads), using_device(self.hardware.device) as device:
            learners = Learners(self.run, self.module)
            learners.restore(tensors, "The checkpoint")
            learners.start(group, device, self.hardware.threads)
            yield learners


@contextmanager
def using_device(name: str) -> Iterator[torch.device]:
    """Gives the device for `--device`. If that is the CPU, no GPU is started.

    Each step of a torch optimizer asks whether a CUDA graph is being recorded. The question starts
    CUDA wherever a GPU is visible, and that takes some of the GPU's memory for each worker.
    """
    device, question = find_device(name), "_accelerator_graph_capture_health_check"
    unasked = patch.object(torch.optim.Optimizer, question, lambda _: None, create=True)
    with unasked if device.type == "cpu" else nullcontext():
        yield device
