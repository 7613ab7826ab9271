"""One role learning by SB3's MaskablePPO, from rollouts gathered straight off the engine."""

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
from .lineups import Cast, Lineup
from .networks import Features, Network, draw, entropy, log_probability
from .recipes import PpoRecipe, RoleRecipe
from .rollouts import Rollout
from .weights import fill_network, prefixed, under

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
        """No layer of ours tells the modes apart."""

    def evaluate_actions(
        self, percept: Features, actions: Tensor, action_masks: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        heads, values = self.network(percept, action_masks)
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

    def __init__(self, network: Network, cast: Cast, role_recipe: RoleRecipe) -> None:
        self.network, self.imitation = network, role_recipe.imitation
        self.recipe = recipe = role_recipe.ppo
        self.engine = Engine(cast.setup, recipe.envs, seat=cast.sole_seat)
        self.lineup = Lineup(cast, self.engine)
        self.steps = self.updates = 0
        rows = len(self.lineup.by_row(self.engine.playing))
        self._rng = np.random.default_rng()
        self.rollout = Rollout(network, recipe.horizon, rows, self._rng)
        self._policy = _Policy(network)
        self.ppo = _algorithm(self._policy, self.rollout, recipe)
        self._spread = RunningMeanStd()  # of discounted returns, by which rewards are scaled
        self._discounted, self._earned = np.zeros(rows), np.zeros(rows)
        self._endings: list[np.ndarray] = []

    @property
    def logger(self) -> Logger:
        return self.ppo.logger

    @logger.setter
    def logger(self, logger: Logger) -> None:
        self.ppo.set_logger(logger)

    def start(self, seed: int) -> None:
        """Deals new games. They follow from `seed` and the steps so far, so none is met again."""
        fresh = np.random.default_rng([seed, self.steps, self.lineup.cast.seats[0]])
        self._rng.bit_generator.state = fresh.bit_generator.state
        self._sight = self.engine.reset(
            self._rng.integers(1 << 63, size=self.engine.count).tolist()
        )
        self.lineup.deal()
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
        self.network.adapt(self.rollout.percept_of(sample), share)
        return np.concatenate(self._endings)

    @property
    def _imitation_left(self) -> float:
        """The share of its steps."""
        return max(0, self.imitation.steps - self.steps) / max(1, self.imitation.steps)

    def _imitate(self) -> None:
        """Fits the policy to the bot's actions, and the value to the returns, ready for PPO."""
        optimiser = self._policy.optimizer
        for group in optimiser.param_groups:
            group["lr"] = self.imitation.learning_rate * self._imitation_left
        epochs = (self.rollout.get(self.imitation.batch) for _ in range(self.imitation.epochs))
        for batch in chain.from_iterable(epochs):
            percept: Any = batch.observations
            heads, values = self.network(percept, batch.action_masks)
            surprise = -log_probability(heads, batch.actions).mean()
            error = nn.functional.mse_loss(values, batch.returns)
            optimiser.zero_grad()
            (surprise + self.recipe.value_weight * error).backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.max_grad_norm)
            optimiser.step()
            self.logger.record_mean("train/imitation_loss", surprise.item())

    def _ask_the_bot(self, rows: np.ndarray, place: slice) -> None:
        """DAgger: the bot labels every step, and plays fewer and fewer of them."""
        engine, by_row = self.engine, self.lineup.by_row
        labels = by_row(engine.suggest(engine.setup.game.styles[0], engine.seat))[rows]
        self.rollout.actions[place] = labels
        led = self._rng.random(len(rows)) < 2 * self._imitation_left - 1
        by_row(engine.actions)[rows[led]] = labels[led]

    @torch.inference_mode()
    def gather(self) -> None:
        rollout, recipe = self.rollout, self.recipe
        rollout.clear()
        self._endings = [np.empty((0, 2))]
        for moment in range(recipe.horizon):
            rows = self.lineup.rows()
            self._choose(moment, rows)
            self.lineup.act(self._sight)
            *observed, endings = self.engine.step()
            self._sight = (observed[0], observed[1])
            self._note(moment, rows)
            if endings:
                self._restart()
        rows = self.lineup.rows()
        rollout.estimates[-1, rows] = self._value(rows)
        self._scale_rewards()
        rollout.estimate_advantages(recipe.gamma, recipe.gae_lambda)

    def _choose(self, moment: int, rows: np.ndarray) -> None:
        rollout = self.rollout
        percept, legal = self._perceive(rows)
        place = rollout.add(moment, rows, percept, legal)
        heads, values = self.network(percept, legal)
        if not values.isfinite().all():
            raise InputError("Training has diverged. Lower ppo.learning_rate.")
        actions = draw(
            heads, torch.from_numpy(self._rng.random((len(rows), len(heads)), np.float32))
        )
        rollout.actions[place] = self.lineup.by_row(self.engine.actions)[rows] = actions.numpy()
        rollout.log_probabilities[place] = log_probability(heads, actions).numpy()
        rollout.estimates[moment, rows] = values.numpy()
        if self._imitation_left:
            self._ask_the_bot(rows, place)

    def _note(self, moment: int, rows: np.ndarray) -> None:
        rollout, engine, by_row = self.rollout, self.engine, self.lineup.by_row
        rollout.rewards[moment, rows] = rewards = by_row(engine.rewards)[rows]
        rollout.goes_on[moment, rows] = goes_on = by_row(engine.playing)[rows]
        self._earned[rows] += rewards
        if not goes_on.all():
            ended = rows[~goes_on]
            scores = by_row(engine.reports)[ended, 0]
            self._endings.append(np.column_stack([scores, self._earned[ended]]))
            self._earned[ended] = 0
            if len(cut := ended[by_row(engine.truncated)[ended]]):
                rollout.bootstrap_values[moment, cut] = self._value(cut)

    def _restart(self) -> None:
        finished = self.lineup.finished()
        if finished.any():
            self.engine.reset(which=finished, into=self._sight)
            self.lineup.deal()

    def _perceive(self, rows: np.ndarray) -> tuple[Features, Tensor]:
        observations, masks = (array.reshape(-1, array.shape[-1]) for array in self._sight)
        if len(rows) < len(masks):
            observations, masks = observations.take(rows, 0), masks.take(rows, 0)
        legal = torch.from_numpy(masks.view(np.bool_))
        return self.network.perceive(torch.from_numpy(observations), legal), legal

    def _value(self, rows: np.ndarray) -> np.ndarray:
        return self.network(*self._perceive(rows))[1].numpy()

    def _scale_rewards(self) -> None:
        """As SB3's `VecNormalize` does, so that a recipe holds whatever the rewards' units."""
        rollout, returns = self.rollout, np.empty(self.rollout.rewards.shape)
        for moment, rewards in enumerate(rollout.rewards):
            returns[moment] = self._discounted * self.recipe.gamma + rewards
            self._discounted = returns[moment] * rollout.goes_on[moment]
        self._spread.update(returns[rollout.taken])
        scaled = rollout.rewards / np.sqrt(self._spread.var + 1e-8)
        rollout.rewards[:] = scaled.clip(-_LARGEST_REWARD, _LARGEST_REWARD)

    def to_tensors(self) -> dict[str, Tensor]:
        """All that `restore` needs. The games in progress are not kept."""
        spread = self._spread
        counts = [self.steps, self.updates, float(spread.mean), float(spread.var), spread.count]
        tensors = {"counts": torch.tensor(counts, dtype=torch.float64)}
        for index, state in self._policy.optimizer.state_dict()["state"].items():
            tensors |= prefixed(f"adam/{index}", state)
        return tensors | prefixed("network", self.network.state_dict())

    def restore(self, tensors: dict[str, Tensor], source: object) -> None:
        fill_network(self.network, under("network", tensors), source)
        steps, updates, mean, variance, self._spread.count = tensors["counts"].tolist()
        self.steps, self.updates = int(steps), int(updates)
        self._spread.mean, self._spread.var = np.array(mean), np.array(variance)
        adam = self._policy.optimizer.state_dict()
        for index in adam["param_groups"][0]["params"]:
            if state := under(f"adam/{index}", tensors):
                adam["state"][index] = state
        self._policy.optimizer.load_state_dict(adam)
