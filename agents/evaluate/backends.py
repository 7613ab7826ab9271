"""Where episodes are played: in this process, or on Ray."""

import os
from enum import StrEnum
from typing import TYPE_CHECKING

from ...core.errors import InputError, check_choice, import_part

if TYPE_CHECKING:
    from ..integrations.cluster import Cluster


class Backend(StrEnum):
    LOCAL = "local"
    RAY = "ray"


def check_backend(backend: str, address: str | None, workers: int | None) -> None:
    if check_choice("backend", backend, map(str, Backend)) != Backend.RAY and (address or workers):
        raise InputError("--address and --workers go with --backend ray.")


def ray_cluster(address: str | None, workers: int | None, threads: int = 1) -> "Cluster":
    # Ray reads these as it is imported. A user who has set one keeps that choice.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    for unused in ("RAY_TRAIN_METRICS_ENABLED", "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER"):
        os.environ.setdefault(unused, "0")
    if address is None:  # on Linux too, this is what keeps a local Ray on loopback
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    return import_part("agents.integrations.cluster").Cluster(address, workers, threads)
