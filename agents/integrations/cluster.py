"""Ray: a local one or a cluster's, and evaluation on its workers."""

import logging
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stdout
from typing import Any, Self

import ray
from ray.exceptions import AuthenticationError, RayTaskError

from ...core.errors import InputError
from ...envs.seating.lineup import Lineup
from ..evaluate.playing import Outcome, SeedGroup, play_group

_RETRIES = 5  # of a group of episodes whose worker has died


class Cluster:
    """Connected while it is entered. Without `address` it starts a Ray of its own."""

    def __init__(
        self, address: str | None = None, workers: int | None = None, threads: int = 1
    ) -> None:
        self._address, self._workers, self._threads = address, workers, threads

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(redirect_stdout(sys.stderr))  # Ray's messages would spoil --json
            handler = signal.getsignal(signal.SIGTERM)
            self._connect()
            if callable(handler) and signal.getsignal(signal.SIGTERM) is not handler:
                signal.signal(signal.SIGTERM, handler)  # Ray's own exits at once, and saves nothing
            stack.callback(ray.shutdown)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _connect(self) -> None:
        if self._address is None:
            ray.init(
                "local",
                num_cpus=self._workers and self._workers * self._threads,
                log_to_driver=False,
                include_dashboard=False,
                logging_level=logging.ERROR,
            )
            return
        try:
            ray.init(self._address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, AuthenticationError) as error:
            raise InputError(f"Cannot reach Ray at {self._address}: {error}") from None

    @property
    def workers(self) -> int:
        return self._workers or max(1, int(ray.cluster_resources().get("CPU", 1)))

    def play_groups(
        self, lineup: Lineup, groups: Sequence[SeedGroup], record: bool = False
    ) -> Iterator[list[Outcome]]:
        """As `evaluation.play_groups`. A group follows from its seeds: any worker can redo it."""
        play: Any = ray.remote(max_retries=_RETRIES)(play_group)
        shared = ray.put(lineup)
        running: list[Any] = []
        for group in groups:
            running.append(play.remote(shared, group, record))
            if len(running) >= 2 * self.workers:
                yield _result(running.pop(0))
        yield from map(_result, running)


def _result(task: Any) -> list[Outcome]:
    try:
        return ray.get(task)
    except RayTaskError as error:
        if isinstance(error.cause, InputError):
            raise error.cause from None
        raise
