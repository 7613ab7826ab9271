"""Which devices the workers touch, on machines that are only pretended. Ray is never started."""

from types import SimpleNamespace

import pytest
import torch
from trained import TINY, trainer_for

from playfield import InputError
from playfield.agents.train.workers import on_ray
from playfield.agents.train.workers.group import WorkerGroup
from playfield.agents.train.workers.workers import Hardware, Job


@pytest.fixture
def cuda_starts(monkeypatch):
    """A GPU is visible. This lists the calls that would start CUDA."""
    calls, stream = [], SimpleNamespace(is_capturing=lambda: False)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "current_stream", lambda: calls.append(1) or stream)
    return calls


@pytest.mark.parametrize("algo", [None, "sb3-maskable-ppo"])
def test_training_on_the_cpu_does_not_start_cuda(cuda_starts, tmp_path, algo):
    trainer = trainer_for("coin-run", tmp_path, steps=64, recipe=TINY, algo=algo)
    list(trainer.train(tmp_path / "run"))
    job = Job(trainer.run, Hardware(), None)  # as in a child, or on Ray
    with job.started(WorkerGroup(), trainer.learners.to_tensors()) as learners:
        learners.lead(1.0)
    assert trainer.steps and not cuda_starts
    torch.optim.Adam([torch.zeros(1, requires_grad=True)]).step()
    assert cuda_starts  # the user's own optimizers are as they were


def scaling_on(chip, device, monkeypatch, tmp_path):
    node = {"Alive": True, "Resources": {"CPU": 2.0, "GPU": 1.0, f"accelerator_type:{chip}": 1.0}}
    monkeypatch.setattr(on_ray.ray, "nodes", lambda: [node])
    trainer = trainer_for("coin-run", tmp_path)
    return on_ray._scaling(Job(trainer.run, Hardware(None, 1, device), None), trainer.learners)


@pytest.mark.parametrize(
    ("chip", "use_gpu", "workers"),
    [("M1", False, 2), ("M3-Pro", False, 2), ("M60", True, 1), ("H100", True, 1)],
)
def test_ray_gives_out_no_gpu_of_a_mac(monkeypatch, tmp_path, chip, use_gpu, workers):
    scaling = scaling_on(chip, "auto", monkeypatch, tmp_path)
    assert (scaling.use_gpu, scaling.num_workers) == (use_gpu, workers)


def test_a_macs_gpu_is_no_cuda_device(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="Ray has no cuda device"):
        scaling_on("M1", "cuda", monkeypatch, tmp_path)


@pytest.mark.parametrize(("has_nccl", "backend"), [([True, True], None), ([True, False], "gloo")])
def test_ray_may_pick_nccl_only_if_every_worker_has_it(monkeypatch, has_nccl, backend):
    asked = []
    parent = on_ray._Backend.__base__
    monkeypatch.setattr(parent, "on_start", lambda _, group, config: asked.append(config.backend))
    on_ray._Backend().on_start(SimpleNamespace(execute=lambda _: has_nccl), on_ray._Config())
    assert asked == [backend]
