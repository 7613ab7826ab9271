"""Workers on this machine: this process, and children that it starts.

They talk through pipes and a shared file. With torch's Gloo, a step of the small networks took 15%
to 30% more CPU time, and each worker listened on a port. They are not started by `multiprocessing`,
which would run the user's script again in each of them.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import cloudpickle
import numpy as np
import torch

from ....core.errors import InputError
from ....core.registry import GAMES, Entry, find_entry
from ....core.stopping import NO_CTRL_C
from ..learning.learners import Learners
from .group import WorkerGroup
from .workers import Advance, Job, using_device

# Slurm and systemd send SIGTERM to every process of a job. A child must outlive it, so that the
# update can end and be saved. With our path, it imports the same Playfield and the user's modules.
_CHILD = (
    "import pickle, signal, sys; signal.signal(signal.SIGTERM, signal.SIG_IGN); "
    f"sys.path[:] = pickle.load(sys.stdin.buffer); import {__name__} as module; module.serve()"
)

Pipes = tuple[IO[bytes], IO[bytes]]  # to read from, and to write to


class _Failure(Exception):
    """What a child sends in place of its next item. Its one argument is the error."""


class PipeGroup(WorkerGroup):
    """Rank 0 has pipes to every other worker, and passes their items on."""

    def __init__(self, rank: int, size: int, pipes: Sequence[Pipes], shared: Path) -> None:
        self.rank, self.size, self._pipes = rank, size, pipes
        # Two tables take turns, so that a quick worker never writes over what a slow one reads.
        self._tables = list(np.asarray(np.memmap(shared, np.float32, "r+")).reshape(2, size, -1))

    def average(self, tensor: torch.Tensor) -> None:
        self._tables.reverse()
        table, own = self._tables[0][:, : tensor.numel()], tensor.numpy()
        table[self.rank] = own
        self.gather(None)
        np.sum(table, 0, out=own)
        own /= self.size

    def gather(self, item: Any) -> list[Any]:
        if self.rank:
            _send(self._pipes[0][1], item)
            return pickle.load(self._pipes[0][0])
        items = [item, *(_receive(reading) for reading, _ in self._pipes)]
        for _, writing in self._pipes:
            _send(writing, items)
        return items

    def close(self) -> None:
        self._tables.clear()  # Windows cannot delete a file that is mapped


def _send(pipe: IO[bytes], item: Any) -> None:
    with suppress(OSError):  # the other end has gone, and the next read says so
        pipe.write(pickle.dumps(item))
        pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    try:
        item = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise InputError(
            "A worker's process has ended. --resume goes on from the last checkpoint."
        ) from None
    if isinstance(item, _Failure):
        raise item.args[0]
    return item


@contextmanager
def local_workers(job: Job, learners: Learners) -> Iterator[Advance]:
    """`learners` is itself the worker of rank 0."""
    hardware = job.hardware
    with ExitStack() as stack:
        group = WorkerGroup() if hardware.workers == 1 else _start_children(job, learners, stack)
        device = stack.enter_context(using_device(hardware.device))
        learners.start(group, device, hardware.threads)
        yield learners.lead


def _start_children(job: Job, learners: Learners, stack: ExitStack) -> PipeGroup:
    size, tensors = job.hardware.workers or 1, learners.to_tensors()
    folder = tempfile.TemporaryDirectory(prefix="playfield-workers-", ignore_cleanup_errors=True)
    shared = Path(stack.enter_context(folder), "gradients")
    most = max(sum(map(torch.numel, it.model.tensors.values())) for it in learners.by_name.values())
    shared.write_bytes(bytes(2 * size * most * np.float32().itemsize))
    pipes = [stack.enter_context(_child()) for _ in range(size - 1)]
    for rank, (_, writing) in enumerate(pipes, 1):
        _send(writing, tuple(find_entry(job.run.setup.game)))  # a script may have registered it
        _send(writing, cloudpickle.dumps((rank, shared, job, tensors)))
    group = PipeGroup(0, size, pipes, shared)
    stack.callback(group.close)
    return group


@contextmanager
def _child() -> Iterator[Pipes]:
    """It ends when its pipe closes."""
    child: Any = subprocess.Popen(
        [sys.executable, "-c", _CHILD], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **NO_CTRL_C
    )
    try:
        _send(child.stdin, sys.path)
        yield child.stdout, child.stdin
    finally:
        child.kill()  # it holds nothing that we lack
        child.communicate()


def serve() -> None:
    """A child's whole life."""
    reading, writing = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray `print` must not reach the pipe
    try:
        entry = Entry(*pickle.load(reading))
        GAMES[entry.key] = entry
        rank, shared, job, tensors = pickle.loads(pickle.load(reading))
        group = PipeGroup(rank, job.hardware.workers, [(reading, writing)], shared)
        with job.started(group, tensors) as learners:
            learners.follow()
    except EOFError:
        pass  # the parent has gone
    except InputError as error:
        _send(writing, _Failure(error))
