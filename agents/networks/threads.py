"""How many cores there are, and how many threads the networks may use."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits


def usable_cores() -> int:
    """A cluster's job may be held to fewer cores than its machine has."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def limited_threads(threads: int) -> Iterator[None]:
    """Limits NumPy, and torch if it is loaded.

    Each would start a thread for every core, in every worker. A network's rounding can also
    differ with the count, so scoring always uses one.
    """
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
        stack.enter_context(threadpool_limits(threads, "blas"))
        yield
