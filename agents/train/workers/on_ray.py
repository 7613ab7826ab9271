"""Workers on Ray. Ray Train starts them, joins them by torch's distributed package, and starts
them again if one dies.

The driver keeps the run folder, so the nodes need no shared disk. It hands out one update at a
time through a mailbox, and gets back the checkpoint.
"""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import psutil
import ray
import torch.distributed
from ray.train import FailureConfig, RunConfig, ScalingConfig
from ray.train.torch import TorchConfig, TorchTrainer

from ....core.errors import InputError
from ...integrations.cluster import Cluster
from ..learning.learners import Learners, Report
from .group import DistributedGroup
from .mailbox import Mailbox
from .workers import Advance, Job, StoppedError

_RESTARTS = 10
_SECONDS_TO_STOP = 30
_APPLE_CHIP = re.compile(r"accelerator_type:M\d\b")  # Nvidia has an M60


class _Backend(TorchConfig().backend_cls):
    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        worker_group.execute(_use_rays_interface)
        if not all(worker_group.execute(torch.distributed.is_nccl_available)):
            backend_config.backend = "gloo"  # Ray picks NCCL for any GPU, but only Linux has it
        super().on_start(worker_group, backend_config)


class _Config(TorchConfig):
    @property
    def backend_cls(self) -> Any:
        return _Backend


def _use_rays_interface() -> None:
    """Gloo would listen on the address of the host's name, which is often loopback."""
    own = ray.util.get_node_ip_address()
    for name, addresses in psutil.net_if_addrs().items():
        if any(it.address == own for it in addresses):
            os.environ.setdefault("GLOO_SOCKET_IFNAME", name)


@contextmanager
def ray_workers(
    job: Job, learners: Learners, cluster: Cluster, stop: threading.Event
) -> Iterator[Advance]:
    """`learners` does no work itself. It takes the workers' checkpoint after each update."""
    with cluster, tempfile.TemporaryDirectory(prefix="playfield-ray-") as storage:
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        actor: Any = ray.remote(num_cpus=0, label_selector=here)(Mailbox)
        mailbox = actor.remote(learners.to_tensors())
        scaling = _scaling(job, learners)
        if not scaling.use_gpu:  # or `auto` would take a GPU that Ray has not given to the worker
            job = replace(job, hardware=replace(job.hardware, device="cpu"))
        trainer = TorchTrainer(
            lambda: _work(job, mailbox),
            torch_config=_Config(),
            scaling_config=scaling,
            run_config=RunConfig(storage_path=storage, failure_config=FailureConfig(_RESTARTS)),
        )
        ended: Future[Any] = Future()
        threading.Thread(target=_fit, args=(trainer, ended), daemon=True).start()

        def advance(remaining: float) -> Report:
            report, tensors = _wait(mailbox.ask.remote(remaining), ended, stop)
            if isinstance(report, InputError):
                raise report
            learners.restore(tensors, "The workers' checkpoint")
            return report

        _wait(mailbox.ready.remote(), ended, stop)
        yield advance
        if not stop.is_set():  # or else Ray may have been stopped too
            mailbox.ask.remote(None)
            wait([ended], _SECONDS_TO_STOP)


def _scaling(job: Job, learners: Learners) -> ScalingConfig:
    hardware, device = job.hardware, job.hardware.device
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    cpus = int(sum(it.get("CPU", 0) for it in nodes))
    # Ray counts a Mac's GPU too, but torch's distributed package cannot use it.
    gpus = int(sum(it.get("GPU", 0) for it in nodes if not any(map(_APPLE_CHIP.match, it))))
    if device == "mps" or (device == "cuda" and not gpus):
        raise InputError(f"Ray has no {device} device to give to a worker.")
    use_gpu = device != "cpu" and gpus > 0
    most = min(gpus if use_gpu else cpus // hardware.threads, learners.most_workers)
    workers = hardware.workers or max(1, most)
    learners.check_size(workers, min(workers, len(nodes)))
    if workers * hardware.threads > cpus or (use_gpu and workers > gpus):
        raise InputError(
            f"Ray has {cpus} CPUs and {gpus} GPUs, which is too few for {workers} workers with "
            f"--threads {hardware.threads}."
        )
    needs = {"CPU": float(hardware.threads)}
    return ScalingConfig(num_workers=workers, use_gpu=use_gpu, resources_per_worker=needs)


def _fit(trainer: TorchTrainer, ended: "Future[Any]") -> None:
    try:
        ended.set_result(trainer.fit())
    except BaseException as error:  # Ray raises SystemExit here when it is shut down
        ended.set_exception(error)


def _wait(call: Any, ended: "Future[Any]", stop: threading.Event) -> Any:
    """A job's SIGTERM also ends Ray's processes, so after it no answer may come."""
    answer = call.future()
    while not wait([answer], 0.05).done and not stop.is_set():
        if ended.done():
            raise InputError(
                f"Ray's workers keep failing. --resume goes on from the last checkpoint. "
                f"{ended.exception()}"
            )
    if stop.is_set():
        raise StoppedError
    return answer.result()


def _work(job: Job, mailbox: Any) -> None:
    """A worker's whole life."""
    group = DistributedGroup()
    try:
        with job.started(group, ray.get(mailbox.checkpoint.remote())) as learners:
            if group.rank:
                return learners.follow()
            remaining: Any = ray.get(mailbox.answer.remote(None, None))
            while remaining is not None:
                report = learners.lead(remaining)
                remaining = ray.get(mailbox.answer.remote(report, learners.to_tensors()))
            learners.dismiss()
    except InputError as error:  # a new start would not mend it
        ray.get(mailbox.answer.remote(error, None))
