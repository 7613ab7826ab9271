"""The seats of a batch as envs of Stable-Baselines3, so that one policy plays them all."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ...core.errors import InputError
from ...core.setup import role_of
from ...envs.adapters.base import Info
from ...envs.adapters.batch import GameBatch
from ...envs.seating.roles import check_role


class SelfPlayVecEnv(VecEnv):
    """Env `game * seats + seat` is one seat of one game. With a `role`, the bot plays the others.

    SB3 needs an action from every env in every step. So a seat that is out waits for the end of its
    game, with one legal action and no reward. That wait is not reported as an episode.
    """

    def __init__(self, batch: GameBatch, role: str | None) -> None:
        if batch.num_seats == 1:
            raise InputError(f"{batch.engine.setup.game.title} is for one player.")
        if batch.kind.is_dict or batch.fixed_info:
            raise InputError("Self-play takes a vector or pixels, and no fixed_info.")
        self.batch, self.engine, self.role = batch, batch.engine, role
        wanted = role and check_role(batch.engine.setup, role)
        self._seats = [at for at, it in enumerate(batch.seats) if wanted in (None, role_of(it))]
        spaces = batch.single_observation_space, batch.single_action_space
        super().__init__(batch.num_envs * len(self._seats), *spaces)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, np.int64)
        choices = self.engine.setup.plan.choices
        self._only_first = np.concatenate([np.arange(it) == 0 for it in choices])
        self._made_at = time.time()

    def reset(self) -> np.ndarray:
        observations, _ = self.batch.reset(seed=self._seeds[0], options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return self._by_seat(observations)

    def step_async(self, actions: np.ndarray) -> None:
        engine, games, seats = self.engine, self.batch.num_envs, len(self._seats)
        has_bots = seats < self.batch.num_seats
        chosen = engine.suggest(engine.setup.game.best_bot) if has_bots else engine.actions.copy()
        chosen[:, self._seats] = engine.checked(actions, (self.num_envs,)).reshape(games, seats, -1)
        self._actions = chosen.reshape(self.batch.action_space.shape or ())

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[Info]]:
        seats, (observations, *flat, info) = len(self._seats), self.batch.step(self._actions)
        rewards, terminated, truncated = map(self._by_seat, flat)
        ending = terminated | truncated
        dones = ending | info["ended"].repeat(seats)
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for env in np.flatnonzero(dones).tolist():
            game, seat = env // seats, self._seats[env % seats]
            last = info["final_obs"] if info["ended"][game] else observations
            infos[env]["terminal_observation"] = last[game][seat]
            infos[env]["TimeLimit.truncated"] = bool(truncated[env])
            if ending[env]:
                names = ("score", *self.engine.setup.game.milestones)
                infos[env] |= {name: float(info[name][game, seat]) for name in names}
                seconds = round(time.time() - self._made_at, 6)
                totals = float(self._returns[env]), int(self._lengths[env]), seconds
                infos[env]["episode"] = dict(zip("rlt", totals, strict=True))
        self._returns[dones] = self._lengths[dones] = 0
        return self._by_seat(observations), rewards, dones, infos

    def action_masks(self) -> np.ndarray:
        masks = self.batch.action_masks()
        masks[~self.engine.playing] = self._only_first
        return self._by_seat(masks)

    def close(self) -> None:
        self.batch.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        return self.batch.render()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.batch, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise InputError(f"In self-play, change {attr_name} through this env's `batch`.")

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> Any:
        """Offers action_masks, and set_levels for all envs at once."""
        if method_name == "action_masks":
            return self.action_masks()[list(self._get_indices(indices))]
        if method_name == "set_levels" and indices is None:
            return [self.batch.set_levels(*arguments, **keywords)] * self.num_envs
        raise AttributeError(f"In self-play, call {method_name} through this env's `batch`.")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Says yes to `Monitor`, whose work it does."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _by_seat(self, array: np.ndarray) -> np.ndarray:
        own = array if len(self._seats) == self.batch.num_seats else array[:, self._seats]
        return own.reshape(-1, *array.shape[2:])
