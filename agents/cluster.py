"""Ray: a local one or a cluster's, and evaluation on its workers."""

# Ray pins an older Gymnasium, so the type checker's environment lacks it.
# pyright: reportMissingImports=false

import logging
import os
from collections.abc import Iterator, Sequence
from typing import Any, Self

# Read as Ray is imported or started. A user who has set one keeps that choice.
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import ray

from ..core.errors import InputError
from .evaluation import Outcome, play_group
from .lineups import Cast

_RETRIES = 5  # of a group of episodes whose worker has died


class Cluster:
    """Connected while it is entered. Without `address` it starts a Ray of its own, on loopback."""

    def __init__(self, address: str | None = None, workers: int | None = None) -> None:
        self._address, self._workers = address, workers

    def __enter__(self) -> Self:
        quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if self._address is None:
            local = {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
            ray.init("local", num_cpus=self._workers, **local, **quiet)
            return self
        try:
            ray.init(self._address, **quiet)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"Cannot reach Ray at {self._address}: {error}") from None
        return self

    def __exit__(self, *_: object) -> None:
        ray.shutdown()

    @property
    def workers(self) -> int:
        return self._workers or max(1, int(ray.cluster_resources().get("CPU", 1)))

    def play_groups(
        self, cast: Cast, groups: Sequence[Sequence[int]], record: bool = False
    ) -> Iterator[list[Outcome]]:
        """As `evaluation.play_groups`. A group follows from its seeds: any worker can redo it."""
        play, shared = ray.remote(max_retries=_RETRIES)(play_group), ray.put(cast)
        running: list[Any] = []
        for seeds in groups:
            running.append(play.remote(shared, seeds, record))
            if len(running) >= 2 * self.workers:
                yield _result(running.pop(0))
        yield from map(_result, running)


def _result(task: Any) -> list[Outcome]:
    try:
        return ray.get(task)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, InputError):
            raise error.cause from None
        raise
