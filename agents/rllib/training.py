"""A run whose updates are RLlib's PPO, with a policy for each role."""

# pyright: reportMissingImports=false

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from stable_baselines3.common.logger import Logger
from torch import Tensor

from ...core.engine import Engine
from ...core.errors import InputError
from ...core.observations import ObservationKind
from ...core.setup import role_of
from ...envs.adapters.spaces import action_space
from ..cluster import Cluster
from ..lineups import Cast
from ..networks import Network
from ..recipes import PAST, SELF
from ..runs import Run
from ..selfplay import training_cast
from ..tensor_files import prefixed, read_counts, under
from ..training import Trainer
from ..weights import fill_network, tensors_of
from .env import TrainingEnv, masked_observation_space
from .module import MaskedModule

_SAMPLE_GAMES, _SAMPLE_STEPS = 32, 256  # of random play, to standardise the inputs by
_PREFIX = "network."  # of its weights in a `MaskedModule`
_TRIES = 3
_LOSSES = ("policy_loss", "vf_loss", "vf_explained_var", "entropy")


class _Role:
    """What this process keeps of one policy. RLlib holds the optimiser."""

    def __init__(self, network: Network, cast: Cast, kind: ObservationKind) -> None:
        self.network, self.cast, self._kind = network, cast, kind
        self.steps = 0
        self.logger = Logger(None, [])

    def start(self, seed: int) -> None:
        """Standardises a new network's inputs. Pixels need none."""
        if self.steps or self._kind.pixels:
            return
        engine = Engine(self.cast.setup, _SAMPLE_GAMES, seat=self.cast.seats[0], kind=self._kind)
        engine.drive(engine.driver_of("random"))
        observed = [engine.reset(range(_SAMPLE_GAMES))]
        for _ in range(_SAMPLE_STEPS):
            observed.append(engine.step()[:2])
            engine.reset(which=engine.ended.copy(), into=observed[-1])
        seen, masks = (
            torch.from_numpy(np.concatenate(it[::4])) for it in zip(*observed, strict=True)
        )
        self.network.adapt(self.network.extract_features(seen, masks > 0), 1.0)

    def to_tensors(self) -> dict[str, Tensor]:
        return {"steps": torch.tensor(self.steps)} | prefixed("network", tensors_of(self.network))

    def restore(self, tensors: dict[str, Tensor], source: object) -> None:
        fill_network(self.network, under("network", tensors), source)
        self.steps = max(0, int(read_counts(tensors, "steps", 1, source)[0]))


class RayTrainer(Trainer):
    def __init__(self, run: Run, cluster: Cluster) -> None:
        if any(run.recipe.for_role(role).imitation.steps for role in run.roles):
            raise InputError("Imitation is for the local backend: --backend ray takes none.")
        self._cluster = cluster
        super().__init__(run)

    def _make_learner(self, role: str) -> Any:
        run, names = self.run, self.run.recipe.for_role(role).opponents.training
        # RLlib plays every trained role at once, and keeps no earlier selves.
        selves = {other: {SELF: [None], PAST: [None]} for other in run.roles}
        return _Role(self.networks[role], training_cast(run.setup, role, names, selves), run.kind)

    @contextmanager
    def _session(self) -> Iterator[None]:
        with self._cluster, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # RLlib warns of its own deprecated parts
            logging.getLogger("ray.rllib.algorithms.algorithm_config").setLevel(logging.ERROR)
            self._algorithm = algorithm = self._config().build_algo()
            try:
                weights = {
                    name: {_PREFIX + key: it for key, it in role.network.state_dict().items()}
                    for name, role in self.learners.items()
                }
                algorithm.learner_group.set_weights(weights)
                algorithm.env_runner_group.sync_weights(
                    from_worker_or_learner_group=algorithm.learner_group
                )
                yield
            finally:
                algorithm.stop()
                with suppress(OSError):
                    Path(algorithm.logdir).rmdir()  # RLlib makes one in ~/ray_results, unasked

    def _config(self) -> Any:
        run, plan = self.run, self.run.setup.plan
        roles: dict[str, Any] = self.learners
        modules = {
            name: RLModuleSpec(
                MaskedModule,
                masked_observation_space(run.setup, run.kind),
                action_space(plan),
                model_config={"setup": run.setup, "kind": run.kind, "recipe": role.network.recipe},
            )
            for name, role in roles.items()
        }
        ray, ppo = run.recipe.ray, run.recipe.for_role(run.roles[0]).ppo
        return (
            PPOConfig()
            .environment(
                TrainingEnv,
                env_config={"casts": [role.cast for role in roles.values()], "kind": run.kind},
                disable_env_checking=True,
            )
            .env_runners(
                num_env_runners=self._cluster.workers,
                num_envs_per_env_runner=ray.envs,
                sample_timeout_s=600,  # a worker's first sample waits for the compiler
            )
            .multi_agent(
                policies=set(modules),
                policy_mapping_fn=lambda seat, *_, **__: role_of(seat),
                count_steps_by="agent_steps",
            )
            .rl_module(rl_module_spec=MultiRLModuleSpec(rl_module_specs=modules))
            .training(
                train_batch_size_per_learner=ray.samples,
                minibatch_size=min(ray.batch, ray.samples),
                num_epochs=ray.epochs,
                lr=ray.learning_rate,
                gamma=ppo.gamma,
                lambda_=ppo.gae_lambda,
                clip_param=ppo.clip,
                entropy_coeff=ppo.entropy,
                vf_loss_coeff=ppo.value_weight,
                grad_clip=ppo.max_grad_norm,
                use_kl_loss=False,
            )
            .debugging(seed=(run.seed + self.steps) % (1 << 24), log_level="ERROR")
        )

    def _update(self, remaining: float) -> dict[str, np.ndarray]:
        algorithm = self._algorithm
        tries = (algorithm.train() for _ in range(_TRIES))  # RLlib replaces a worker that dies
        result = next((it for it in tries if it.get("env_runners")), None)
        if result is None:
            raise RuntimeError("Ray's workers keep failing. Their errors are above.")
        by_env = algorithm.env_runner_group.foreach_env_runner(
            lambda runner: [it for env in runner.env.envs for it in env.unwrapped.take_endings()],
            local_env_runner=False,
        )
        weights = algorithm.learner_group.get_weights()
        for name, role in self.learners.items():
            role.steps += int(result["env_runners"]["num_module_steps_sampled"].get(name, 0))
            state = {key: torch.as_tensor(value) for key, value in weights[name].items()}
            role.network.load_state_dict({k.removeprefix(_PREFIX): v for k, v in state.items()})
            for key, value in result["learners"].get(name, {}).items():
                if key in _LOSSES:
                    role.logger.record(f"train/{key}", float(value))
        return {
            name: np.array([it[1:] for endings in by_env for it in endings if it[0] == name])
            for name in self.learners
        }
