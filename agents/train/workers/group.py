"""How the workers of one run talk. Each plays games of its own, and all take the same steps."""

from typing import Any

import torch.distributed
from torch import Tensor


class WorkerGroup:
    """A worker that is alone. In a larger group, every worker must make the same calls."""

    rank, size = 0, 1

    def average(self, tensor: Tensor) -> None:
        """Replaces `tensor` with its mean over the workers."""

    def gather(self, item: Any) -> list[Any]:
        """Each worker's `item`, by rank."""
        return [item]


class DistributedGroup(WorkerGroup):
    """Over torch's distributed package, once something else has started it."""

    def __init__(self) -> None:
        self.rank, self.size = torch.distributed.get_rank(), torch.distributed.get_world_size()

    def average(self, tensor: Tensor) -> None:
        torch.distributed.all_reduce(tensor)
        tensor /= self.size

    def gather(self, item: Any) -> list[Any]:
        items: list[Any] = [None] * self.size
        torch.distributed.all_gather_object(items, item)
        return items
