"""Runs a kernel over a batch on several threads.

Kernels release the GIL, so plain threads are enough. Numba's `prange` is not used: its OpenMP
runtime kills a forked child that runs it again. Nor is `concurrent.futures`, whose hand-over takes
as long as a step of a thousand dungeons.
"""

import os
import threading
from collections.abc import Callable
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


@cache
def _worker(number: int) -> SimpleQueue[Any]:
    """Each keeps to its own share, which then stays in its core's cache."""
    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_serve, args=(jobs,), name=f"playfield-{number}", daemon=True).start()
    return jobs


def _serve(jobs: SimpleQueue[Any]) -> None:
    while True:
        _carry_out(*jobs.get())  # in a call of its own, so that it holds on to no array


def _carry_out(work: Callable[..., Any], first: int, last: int, results: SimpleQueue[Any]) -> None:
    try:
        results.put(work(first, last))
    except Exception as error:
        results.put(error)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_worker.cache_clear)  # threads do not survive a fork


def spread(work: Callable[[int, int], T], count: int, threads: int) -> list[T]:
    """Calls `work(first, last)` on an even share of `range(count)` for each thread.

    The results come in no particular order.
    """
    results: SimpleQueue[Any] = SimpleQueue()
    for share in range(1, threads):
        _worker(share).put(
            (work, count * share // threads, count * (share + 1) // threads, results)
        )
    try:
        mine = work(0, count // threads)
    finally:  # even on Ctrl-C, nothing may still be writing when we return
        others = [results.get() for _ in range(1, threads)]
    for result in others:
        if isinstance(result, Exception):
            raise result
    return [mine, *others]
