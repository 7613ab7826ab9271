"""A learner that is one of Stable-Baselines3's algorithms, driven through its public API."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.logger import Logger

from ....core.errors import InputError
from ....core.registry import find_entry
from ...integrations.sb3 import make_sb3
from ...integrations.sb3_policy import settings_for
from ...networks import recipe as recipes
from ...networks.layers import Slot, Slots
from ...networks.network import PIXELS
from ...networks.ops import Weights
from ...networks.policy import TrainedPolicy
from ...networks.sampling import check_finite
from ...networks.sb3_networks import SB3Network
from ...networks.tensor_files import prefixed, read_counts, under
from ...networks.weights import checked_weights, network_for
from ..recipes import RoleRecipe
from ..run import Run
from ..workers.group import WorkerGroup
from .league import League, SelfPlayPool
from .learner import Update, check_rollout
from .optimizer import optimizer_tensors, restore_optimizer

_CLASSES: dict[str, Any] = {
    recipes.MASKABLE_PPO: MaskablePPO,
    "sb3-ppo": PPO,
    recipes.DQN: DQN,
    recipes.RECURRENT_PPO: RecurrentPPO,
}
_REPLAY_BYTES = 2 << 30  # of DQN's buffer, at most
_DQN_SAMPLES_A_STEP = 8  # as by SB3's defaults: a batch of 32 after every 4 steps


class SB3Learner:
    """It offers what `Learners` asks of a `Learner`."""

    league: League

    def __init__(self, run: Run, role: str, recipe: RoleRecipe, number: int, module: None) -> None:
        self.run, self.role, self.recipe, self._number = run, role, recipe, number
        self.steps = self.updates = 0
        if run.recipe.algo == recipes.DQN and len(run.setup.plan.choices) > 1:
            raise InputError(
                f"DQN takes an action of one head, and {run.setup.game.title}'s has more."
            )
        network = network_for(run.setup, run.kind, recipe.network)
        self._is_stock = isinstance(network, SB3Network)
        width = network.layout.size * network.input_dtype.itemsize
        check_rollout("ppo", recipe.ppo.envs * recipe.ppo.horizon, width)
        opponents = recipe.opponents.training if len(run.setup.plan.seats) > 1 else None
        self._envs = make_sb3(
            find_entry(run.setup.game).env_id,
            recipe.ppo.envs,
            role=role if opponents else None,
            opponents=opponents,
            **{name: run.setup.to_plain()[name] for name in ("config", "level", "split")},
            **run.kind.to_plain(),
        )
        self.algorithm = self._make_algorithm("cpu")
        self.policy = TrainedPolicy(network, Weights({}), run.kind)
        self._publish()
        self.selves = SelfPlayPool(self.policy, recipe.opponents)

    def _make_algorithm(self, device: Any) -> Any:
        run, envs = self.run, self.recipe.ppo.envs
        settings = (
            self._stock()
            if self._is_stock
            else settings_for(run.setup, run.kind, self.recipe, envs)
        )
        seed = int(np.random.default_rng([run.seed, self._number, self.steps]).integers(1 << 31))
        algorithm = _CLASSES[run.recipe.algo](env=self._envs, seed=seed, device=device, **settings)
        algorithm.set_logger(Logger(None, []))
        return algorithm

    def _stock(self) -> dict[str, Any]:
        """The settings for one of SB3's own policies."""
        run, ppo, network = self.run, self.recipe.ppo, self.recipe.network
        policy = "Cnn" if PIXELS in run.kind.layout(run.setup) else "Mlp"
        shape: dict[str, Any] = {"net_arch": network.hidden}
        if network.memory:
            policy, shape["lstm_hidden_size"] = f"{policy}Lstm", network.memory
        if run.recipe.algo == recipes.DQN:
            pair = 2 * np.prod(run.kind.shape(run.setup)) * run.kind.array_dtype.itemsize
            own = {"buffer_size": int(min(1_000_000, _REPLAY_BYTES // pair)), "train_freq": 1}
            own["gradient_steps"] = max(1, ppo.envs * _DQN_SAMPLES_A_STEP // ppo.batch)
        else:
            own = {"n_steps": ppo.horizon, "n_epochs": ppo.epochs, "gae_lambda": ppo.gae_lambda}
            own |= {"clip_range": ppo.clip, "ent_coef": ppo.entropy, "vf_coef": ppo.value_weight}
        own |= {"policy": f"{policy}Policy", "policy_kwargs": shape, "batch_size": ppo.batch}
        return own | ppo.model_dump(include={"learning_rate", "gamma", "max_grad_norm"})

    def check_size(self, workers: int, machines: int) -> None:
        """The constructor has done it, since SB3 makes its buffers there."""

    def start(self, group: WorkerGroup, device: torch.device, threads: int) -> None:
        if threads > 1:
            self._envs.engine.threads = min(threads, self._envs.num_envs)
        tensors, self.algorithm = self.to_tensors(), self._make_algorithm(device)
        self.restore(tensors, "The checkpoint")
        self._exploration = getattr(self.algorithm, "exploration_schedule", None)

    def update(self, remaining: float) -> Update:
        algorithm, endings, before = self.algorithm, [], self.algorithm.num_timesteps
        if schedule := self._exploration:  # SB3 would take each call of `learn` for the whole run
            algorithm.exploration_schedule = lambda _: schedule(remaining)
        if not self._is_stock:
            algorithm.lr_schedule = lambda _: self.recipe.ppo.learning_rate * remaining

        def note_endings(variables: dict[str, Any], _: Any) -> bool:
            ended = (info for info in variables["infos"] if "episode" in info)
            endings.extend((info["score"], info["episode"]["r"]) for info in ended)
            return True

        steps = self.recipe.ppo.envs * self.recipe.ppo.horizon
        try:
            algorithm.learn(steps, note_endings, log_interval=None, reset_num_timesteps=False)
        except ValueError:  # torch's distributions raise it for NaN
            check_finite(*self._arrays().values())
            raise
        self.steps, self.updates = self.steps + algorithm.num_timesteps - before, self.updates + 1
        self._publish()
        logged = algorithm.logger.name_to_value
        figures = {name: float(it) for name, it in under("train", logged).items()}
        algorithm.logger.dump()
        return Update(np.array(endings).reshape(-1, 2), figures)

    def _arrays(self) -> dict[str, np.ndarray]:
        state = self.algorithm.policy.state_dict()
        return {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}

    def _publish(self) -> None:
        arrays = self._arrays()
        check_finite(*arrays.values())
        if not self._is_stock:
            arrays = {
                name: it.detach().cpu().numpy().copy()
                for name, it in self.algorithm.policy.module.weights.items()
            }
        self.policy.weights = Weights({name: arrays[name] for name in self.policy.network.slots})

    def to_tensors(self) -> dict[str, np.ndarray]:
        """DQN's replay buffer is not kept, so a resumed run fills a new one."""
        tensors = {"counts": np.array([self.steps, self.updates], np.float64)}
        tensors |= prefixed("network", self._arrays())
        return tensors | optimizer_tensors(self.algorithm.policy.optimizer)

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        policy = self.algorithm.policy
        slots = Slots({name: Slot(it.shape) for name, it in self._arrays().items()})
        arrays = checked_weights(under("network", tensors), slots, source)
        policy.load_state_dict({name: torch.from_numpy(it) for name, it in arrays.items()})
        restore_optimizer(policy.optimizer, tensors, source)
        self.steps, self.updates = (
            max(0, int(it)) for it in read_counts(tensors, "counts", 2, source)
        )
        self._publish()
