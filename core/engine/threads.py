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

_GROWTH, _SHRINKAGE = 0.02, 0.01  # these balance when the caller waits one time in three
_MOST_EXTRA = 1.0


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
    return Spreader()(work, count, threads)


class Spreader:
    """`spread` for work that repeats. It learns how much more the calling thread should take.

    A sleeping thread needs tens of microseconds to wake, which is a large part of a quick step.
    The workers always start that late. If they also end last, the caller sleeps and loses as much
    again. So the caller's share grows until it seldom has to wait.
    """

    def __init__(self) -> None:
        self.extra = 0.0  # the caller's share is 1 + extra times a worker's

    def __call__(self, work: Callable[[int, int], T], count: int, threads: int) -> list[T]:
        results: SimpleQueue[Any] = SimpleQueue()
        workers = threads - 1
        rest = max(workers, round(count * workers / (threads + self.extra)))
        own = count - rest
        for index in range(workers):
            first, last = own + rest * index // workers, own + rest * (index + 1) // workers
            _worker(index + 1).put((work, first, last, results))
        try:
            mine = work(0, own)
        finally:  # even on Ctrl-C, nothing may still be writing when we return
            change = _GROWTH if results.qsize() < workers else -_SHRINKAGE
            others = [results.get() for _ in range(workers)]
        self.extra = min(max(self.extra + change, 0.0), _MOST_EXTRA)
        for result in others:
            if isinstance(result, Exception):
                raise result
        return [mine, *others]
