"""One role learning by SB3's MaskablePPO, from rollouts gathered directly from the engine."""

from itertools import chain
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.utils import FloatSchedule
from torch import Tensor, nn

from ..core.engine import Engine
from ..core.errors import InputError
from ..core.observations import ObservationKind
from .learner_rows import LearnerRows
from .lineups import Cast
from .networks import Features, Network, draw, entropy, log_probability
from .recipes import PpoRecipe, RoleRecipe
from .rollouts import Rollout
from .tensor_files import check_tensors, prefixed, read_counts, under
from .weights import fill_network, tensors_of

_LARGEST_REWARD = 10.0  # once scaled
_STANDARDISING_SAMPLE = 1024
_LEAST_ADAPTATION = 0.02  # of the standardisation to each rollout, fading with the learning rate


class _Policy(nn.Module):
    """A network, with what `MaskablePPO.train` asks of a policy."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.optimizer = torch.optim.Adam(network.parameters(), eps=1e-5, fused=True)

    def set_training_mode(self, mode: bool) -> None:
        """Our layers are the same in training and in play."""

    def evaluate_actions(
        self, features: Features, actions: Tensor, action_masks: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        heads, values = self.network(features, action_masks)
        return values, log_probability(heads, actions), entropy(heads)


def _algorithm(policy: _Policy, rollout: Rollout, recipe: PpoRecipe) -> MaskablePPO:
    """With no env of its own: its `train` runs on our policy and our rollout."""
    no_env: Any = None
    ppo: Any = MaskablePPO(
        "MlpPolicy",
        no_env,
        batch_size=recipe.batch,
        n_epochs=recipe.epochs,
        ent_coef=recipe.entropy,
        vf_coef=recipe.value_weight,
        max_grad_norm=recipe.max_grad_norm,
        device="cpu",
        _init_setup_model=False,
    )
    ppo.policy, ppo.rollout_buffer, ppo.action_space = policy, rollout, None
    ppo.clip_range = FloatSchedule(recipe.clip)
    ppo.set_logger(Logger(None, []))
    return ppo


class Learner:
    """Trains `network` in every seat that `cast` leaves to the caller."""

    def __init__(
        self, network: Network, cast: Cast, role_recipe: RoleRecipe, kind: ObservationKind
    ) -> None:
        self.network, self.imitation = network, role_recipe.imitation
        self.recipe = recipe = role_recipe.ppo
        self.engine = Engine(cast.setup, recipe.envs, seat=cast.sole_seat, kind=kind)
        self.rows = LearnerRows(cast, self.engine)
        self.steps = self.updates = 0
        rows = len(self.rows.by_row(self.engine.playing))
        self._rng = np.random.default_rng()
        self.rollout = Rollout(network, recipe.horizon, rows, self._rng)
        self._policy = _Policy(network)
        self.ppo = _algorithm(self._policy, self.rollout, recipe)
        self._return_stats = RunningMeanStd()  # rewards are scaled by their deviation
        self._discounted, self._episode_returns = np.zeros(rows), np.zeros(rows)
        self._endings: list[np.ndarray] = []

    @property
    def logger(self) -> Logger:
        return self.ppo.logger

    @logger.setter
    def logger(self, logger: Logger) -> None:
        self.ppo.set_logger(logger)

    def start(self, seed: int) -> None:
        """Starts new games. Their seeds come from `seed` and the steps so far, so none repeats."""
        fresh = np.random.default_rng([seed, self.steps, self.rows.cast.seats[0]])
        self._rng.bit_generator.state = fresh.bit_generator.state
        self._observed = self.engine.reset(
            self._rng.integers(1 << 63, size=self.engine.count).tolist()
        )
        self.rows.draw_opponents()
        self.engine.choose()  # compiles the bots before any clock is started

    def update(self, remaining: float) -> np.ndarray:
        """Gathers a rollout and learns from it, with this share of the budget left.

        Returns a row of score and total reward for each episode of a seat that ended in it.
        """
        self.gather()
        if self._imitation_left:
            self._imitate()
        else:
            self.ppo.lr_schedule = lambda _: self.recipe.learning_rate * remaining
            self.ppo.train()
        self.steps += self.rollout.size
        self.updates += 1
        sample = self._rng.integers(self.rollout.size, size=_STANDARDISING_SAMPLE)
        share = max(1 / self.updates, _LEAST_ADAPTATION * remaining)
        self.network.adapt(self.rollout.features_of(sample), share)
        return np.concatenate(self._endings)

    @property
    def _imitation_left(self) -> float:
        """The share of the imitation steps that is still to come."""
        return max(0, self.imitation.steps - self.steps) / max(1, self.imitation.steps)

    def _imitate(self) -> None:
        """Fits the policy to the bot's actions, and the value to the returns, ready for PPO."""
        optimiser = self._policy.optimizer
        for group in optimiser.param_groups:
            group["lr"] = self.imitation.learning_rate * self._imitation_left
        epochs = (self.rollout.get(self.imitation.batch) for _ in range(self.imitation.epochs))
        for batch in chain.from_iterable(epochs):
            features: Any = batch.observations
            heads, values = self.network(features, batch.action_masks)
            loss = -log_probability(heads, batch.actions).mean()
            error = nn.functional.mse_loss(values, batch.returns)
            optimiser.zero_grad()
            (loss + self.recipe.value_weight * error).backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.max_grad_norm)
            optimiser.step()
            self.logger.record_mean("train/imitation_loss", loss.item())

    def _label_with_bot(self, rows: np.ndarray, place: slice) -> None:
        """DAgger: the bot labels every step, and plays fewer and fewer of them."""
        engine, by_row = self.engine, self.rows.by_row
        labels = by_row(engine.suggest(engine.setup.game.styles[0], engine.seat))[rows]
        self.rollout.actions[place] = labels
        led = self._rng.random(len(rows)) < 2 * self._imitation_left - 1
        by_row(engine.actions)[rows[led]] = labels[led]

    @torch.inference_mode()
    def gather(self) -> None:
        rollout, recipe = self.rollout, self.recipe
        rollout.clear()
        self._endings = [np.empty((0, 2))]
        for step in range(recipe.horizon):
            rows = self.rows.playing()
            self._choose(step, rows)
            self.rows.ask_opponents(self._observed)
            *observed, endings = self.engine.step()
            self._observed = (observed[0], observed[1])
            self._record_outcomes(step, rows)
            if endings:
                self._restart()
        rows = self.rows.playing()
        rollout.step_values[-1, rows] = self._value(rows)
        self._scale_rewards()
        rollout.estimate_advantages(recipe.gamma, recipe.gae_lambda)

    def _choose(self, step: int, rows: np.ndarray) -> None:
        rollout = self.rollout
        features, legal = self._features(rows)
        place = rollout.add(step, rows, features, legal)
        heads, values = self.network(features, legal)
        self.network.check_finite(values, *heads)
        actions = draw(
            heads, torch.from_numpy(self._rng.random((len(rows), len(heads)), np.float32))
        )
        rollout.actions[place] = self.rows.by_row(self.engine.actions)[rows] = actions.numpy()
        rollout.log_probabilities[place] = log_probability(heads, actions).numpy()
        rollout.step_values[step, rows] = values.numpy()
        if self._imitation_left:
            self._label_with_bot(rows, place)

    def _record_outcomes(self, step: int, rows: np.ndarray) -> None:
        rollout, engine, by_row = self.rollout, self.engine, self.rows.by_row
        rollout.rewards[step, rows] = rewards = by_row(engine.rewards)[rows]
        rollout.continues[step, rows] = continues = by_row(engine.playing)[rows]
        self._episode_returns[rows] += rewards
        if not continues.all():
            ended = rows[~continues]
            scores = by_row(engine.reports)[ended, 0]
            self._endings.append(np.column_stack([scores, self._episode_returns[ended]]))
            self._episode_returns[ended] = 0
            if len(cut := ended[by_row(engine.truncated)[ended]]):
                rollout.bootstrap_values[step, cut] = self._value(cut)

    def _restart(self) -> None:
        finished = self.rows.finished()
        if finished.any():
            self.engine.reset(which=finished, into=self._observed)
            self.rows.draw_opponents()

    def _features(self, rows: np.ndarray) -> tuple[Features, Tensor]:
        masks = self._observed[1].reshape(-1, self._observed[1].shape[-1])
        observations = self._observed[0].reshape(len(masks), -1)
        if len(rows) < len(masks):
            observations, masks = observations.take(rows, 0), masks.take(rows, 0)
        legal = torch.from_numpy(masks.view(np.bool_))
        return self.network.extract_features(torch.from_numpy(observations), legal), legal

    def _value(self, rows: np.ndarray) -> np.ndarray:
        return self.network(*self._features(rows))[1].numpy()

    def _scale_rewards(self) -> None:
        """As SB3's `VecNormalize` does, so that a recipe holds whatever the rewards' units."""
        rollout, returns = self.rollout, np.empty(self.rollout.rewards.shape)
        for step, rewards in enumerate(rollout.rewards):
            returns[step] = self._discounted * self.recipe.gamma + rewards
            self._discounted = returns[step] * rollout.continues[step]
        self._return_stats.update(returns[rollout.taken])
        scaled = rollout.rewards / np.sqrt(self._return_stats.var + 1e-8)
        rollout.rewards[:] = scaled.clip(-_LARGEST_REWARD, _LARGEST_REWARD)

    def to_tensors(self) -> dict[str, Tensor]:
        """All that `restore` needs. The games in progress are not kept."""
        stats = self._return_stats
        counts = [self.steps, self.updates, float(stats.mean), float(stats.var), stats.count]
        tensors = {"counts": torch.tensor(counts, dtype=torch.float64)}
        for index, state in self._policy.optimizer.state_dict()["state"].items():
            tensors |= prefixed(f"adam/{index}", state)
        return tensors | prefixed("network", tensors_of(self.network))

    def restore(self, tensors: dict[str, Tensor], source: object) -> None:
        fill_network(self.network, under("network", tensors), source)
        steps, updates, mean, variance, count = read_counts(tensors, "counts", 5, source)
        if min(steps, updates, variance, count) < 0:
            raise InputError(f"{source} is damaged: it has a negative count.")
        self.steps, self.updates = int(steps), int(updates)
        stats = self._return_stats
        stats.mean, stats.var, stats.count = np.array(mean), np.array(variance), count
        adam = self._policy.optimizer.state_dict()
        for index, parameter in enumerate(self.network.parameters()):
            if state := under(f"adam/{index}", tensors):
                shape = tuple(parameter.shape)  # the fused optimiser checks none
                check_tensors(state, {"step": (), "exp_avg": shape, "exp_avg_sq": shape}, source)
                adam["state"][index] = {name: tensor.float() for name, tensor in state.items()}
        self._policy.optimizer.load_state_dict(adam)
