"""Runs a kernel over a batch on several threads.

Kernels release the GIL, so a plain pool is enough. Numba's `prange` is not used: its OpenMP
runtime kills a forked child that runs it again.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

T = TypeVar("T")


@cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="playfield")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


def spread(work: Callable[[int, int], T], count: int, threads: int) -> list[T]:
    """Calls `work(first, last)` on an even share of `range(count)` for each thread."""
    edges = [count * share // threads for share in range(threads + 1)]
    others = [_pool(threads - 1).submit(work, *edges[i : i + 2]) for i in range(1, threads)]
    try:
        mine = work(edges[0], edges[1])
    finally:
        wait(others)  # even on Ctrl-C, nothing may still be writing when we return
    return [mine, *(other.result() for other in others)]
