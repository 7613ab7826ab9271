"""Loads the next game of a large batch into the cache while this one is played.

A processor loads only about 24 cache lines at a time. It drops further prefetches, or waits for
them. So the lines that are wanted stand in a queue, and a few are started between pieces of work.
The rows that this game's observations will be written to are loaded in the same way.
"""

from typing import Annotated, Any

from ..compile.compiler import inlined_rule
from ..compile.memory import CACHE_LINE, address_of, as_bytes, prefetch_at
from ..compile.records import Array, Record, i64

_MOST_AT_A_TIME = 24
_AT_A_TIME = 12  # from the queue. The rest is left for the game's own loads.
_MOST_LINES = 12 * _AT_A_TIME
_RUN = 16  # addresses that are listed at once, since the end of an exact loop cannot be predicted


class PrefetchQueue(Record):
    size: i64
    started: i64
    output: i64  # the address of the next line of those rows
    output_end: i64
    addresses: Annotated[Array[i64], _MOST_LINES + _RUN]


@inlined_rule
def prefetch_start(data: Array[int]) -> None:
    """Starts as many loads as the processor takes, with no queue."""
    for line in range(0, min(len(data), _MOST_AT_A_TIME * CACHE_LINE), CACHE_LINE):
        prefetch_at(address_of(data) + line)


@inlined_rule
def restart(queue: PrefetchQueue, output: Array[int]) -> None:
    queue.size = queue.started = 0
    queue.output, queue.output_end = address_of(output), address_of(output) + len(output)


@inlined_rule
def enqueue(queue: PrefetchQueue, data: Record | Array[Any]) -> None:
    """Adds the cache lines of `data`, as far as there is room."""
    start, size = address_of(as_bytes(data)), queue.size
    lines = (start % CACHE_LINE + len(as_bytes(data)) + CACHE_LINE - 1) // CACHE_LINE
    lines = min(lines, _MOST_LINES - size)
    for first in range(0, lines, _RUN):
        for line in range(_RUN):
            queue.addresses[size + first + line] = start + (first + line) * CACHE_LINE
    queue.size = size + lines


@inlined_rule
def prefetch_some(queue: PrefetchQueue) -> None:
    """Starts the next few loads. Call it about every 200 nanoseconds."""
    if queue.output < queue.output_end:
        for line in range(_MOST_AT_A_TIME):
            prefetch_at(queue.output + line * CACHE_LINE)
        queue.output += _MOST_AT_A_TIME * CACHE_LINE
    started = queue.started
    if started < queue.size:
        queue.started = started + _AT_A_TIME
        for line in range(_AT_A_TIME):  # old addresses past the end do no harm
            prefetch_at(queue.addresses[started + line])
