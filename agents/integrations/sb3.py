"""`make_sb3`: many games as a Stable-Baselines3 `VecEnv`, with one kernel call a step."""

import time
from collections.abc import Sequence
from itertools import repeat
from typing import Any, Unpack, cast

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ...core.errors import InputError
from ...envs.adapters.arguments import BatchArguments, read_game
from ...envs.adapters.base import Info
from ...envs.adapters.batch import GameBatch
from ...envs.adapters.batch_base import BatchBase, read_autoreset_mode
from ...envs.seating.opponents import OpponentsSource
from ..networks.training import SELF
from .sb3_self_play import SelfPlayVecEnv


def make_sb3(
    game: str,
    num_envs: int = 1,
    *,
    role: str | None = None,
    seat: str | int | None = None,
    opponents: OpponentsSource = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    **arguments: Unpack[BatchArguments],
) -> "GameVecEnv | SelfPlayVecEnv":
    """Many games as a `VecEnv`, for any SB3 algorithm. MaskablePPO finds the masks.

    Args:
        game: A game's name or env id.
        num_envs: How many games run side by side.
        role: In a game of several seats, the agent takes the first seat of this role.
        seat: Or it takes this seat, such as `hero_3`.
        opponents: Who plays the other seats. The default is the scripted bot. With `"self"`, every
            seat of every game is one of the `VecEnv`'s envs, so one policy learns from them all.
            With a `role` too, only that role's seats are, and the bot plays the others.
        autoreset_mode: Only `same_step`, which is what SB3 expects.
        arguments: As for `gymnasium.make_vec`. See `BatchArguments`.
    """
    if read_autoreset_mode(autoreset_mode) is not AutoresetMode.SAME_STEP:
        raise InputError(
            "SB3 always resets a game in the step that ends it, so autoreset_mode can only be "
            "'same_step'. gymnasium.make_vec has the other modes."
        )
    game, given = read_game(game, arguments)
    if isinstance(opponents, str) and opponents == SELF:
        if seat is not None:
            raise InputError("In self-play the agent takes every seat, so give no seat.")
        if not given.get("copy", True):
            raise InputError("Self-play takes no copy=False: SB3 keeps each observation.")
        return SelfPlayVecEnv(GameBatch(game, num_envs, AutoresetMode.SAME_STEP, **given), role)
    return GameVecEnv(game, num_envs, role, seat, opponents, **given)


class GameVecEnv(BatchBase, VecEnv):
    """An info is empty but for `illegal_action` where that is true, and at the end of an episode.

    There it has the score, the milestones, `episode` as a `Monitor` gives it, and SB3's
    `terminal_observation` and `TimeLimit.truncated`. With `fixed_info`, every info has the mask
    and all of these keys but `episode` and `terminal_observation`, which mark an ending for SB3.
    """

    _arrays_reused = 2  # SB3 stores an observation only after the step that follows it

    def __init__(
        self,
        game: str,
        num_envs: int,
        role: str | None,
        seat: str | int | None,
        opponents: OpponentsSource,
        **arguments: Unpack[BatchArguments],
    ) -> None:
        self._open(game, num_envs, role, seat, AutoresetMode.SAME_STEP, **arguments)
        self.seat = cast(int, self.engine.seat)
        self._seat_opponents(opponents)
        space, self._keys = self.single_observation_space, []
        if isinstance(space, gymnasium.spaces.Dict):
            # SB3 makes each key an attribute of a torch module, where `items` is already taken.
            self._keys = [f"{it}_" if hasattr(torch.nn.ModuleDict, it) else it for it in space]
            space = gymnasium.spaces.Dict(list(zip(self._keys, space.values(), strict=True)))
        metadata, self.single_observation_space = self.metadata, space
        VecEnv.__init__(self, self.num_envs, space, self.single_action_space)
        self.metadata = metadata
        self._returns = np.zeros(self.num_envs)
        self._made_at = time.time()

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Chooses the seeds of the next `reset`, as `seeding` says."""
        self._seeds = self._seeds_from(super().seed(seed)[0]) or []
        return self._seeds

    def reset(self) -> Any:
        seeds, options = self._seeds, self._options
        self._reset_seeds()
        self._reset_options()
        same = (env for env, each in enumerate(options) if each == options[0])
        self._require_all("set of options", same)
        observations = self._reset(seeds, options[0])
        self._returns[:] = 0
        if self.fixed_info:
            self.reset_infos = [self._fixed_info(env) for env in range(self.num_envs)]
        self._show()
        return self._present(observations, self._masks)

    def step_async(self, actions: np.ndarray) -> None:
        self.engine.actions[:, self.seat] = self.engine.checked(actions, (self.num_envs,))

    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[Info]]:
        engine, seat = self.engine, self.seat
        if self._asks_opponents and self._seating:
            self._seating.act(engine)
        observations, endings = self._advance()
        rewards, ended = engine.rewards[:, seat].copy(), ~engine.playing[:, seat]
        self._returns += rewards
        if self.fixed_info:
            infos = [self._fixed_info(env) for env in range(self.num_envs)]
        else:
            infos = [{} for _ in repeat(None, self.num_envs)]
        for env in engine.illegal[:, seat].nonzero()[0].tolist():
            infos[env]["illegal_action"] = True
        if endings:
            self._note_endings(infos, ended.nonzero()[0], observations)
            engine.reset(which=ended, into=(observations, self._masks))
        self._show()
        return self._present(observations, self._masks), rewards, ended, infos

    def _present(self, observations: np.ndarray, masks: np.ndarray) -> Any:
        if not self._keys:
            return observations
        return dict(zip(self._keys, super()._present(observations, masks).values(), strict=True))

    def _games_changed(self, envs: np.ndarray) -> None:
        super()._games_changed(envs)
        self._returns[envs] = 0

    def _fixed_info(self, env: int) -> Info:
        return {
            "action_mask": self._masks[env].copy(),
            "illegal_action": False,
            **self.seat_report(env, self.seat),
            **self._level_info(env),
            "TimeLimit.truncated": False,
        }

    def _note_endings(self, infos: list[Info], envs: np.ndarray, observations: np.ndarray) -> None:
        """NumPy is slow to give single items, so each array is read once for all these envs."""
        engine, seconds = self.engine, round(time.time() - self._made_at, 6)
        lasts, listed = observations.take(envs, 0), envs.tolist()
        for env, info, last, truncated, earned, steps in zip(
            listed,
            self._seat_reports(listed, self.seat),
            map(self._present, lasts, self._masks[envs]) if self._keys else lasts,
            engine.truncated[:, self.seat][envs].tolist(),
            self._returns[envs].tolist(),
            engine.episodes["steps"][envs].tolist(),
            strict=True,
        ):
            info["terminal_observation"], info["TimeLimit.truncated"] = last, truncated
            info["episode"] = {"r": earned, "l": steps, "t": seconds}
            infos[env] = infos[env] | info if infos[env] else info
        for env in listed if self._reports_level else ():
            infos[env] |= self._level_info(env)
        self._returns[envs] = 0

    def close(self) -> None:
        self.display.close()

    def render(self, mode: str | None = None) -> Any:
        """For `rgb_array` one tiled picture, as SB3 has it, and for `ansi` a text for each env."""
        if self.render_mode == "rgb_array":
            return VecEnv.render(self, mode)
        return BatchBase.render(self)

    def get_images(self) -> Sequence[np.ndarray | None]:
        return BatchBase.render(self) if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return self._get_each(attr_name, self._get_indices(indices))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """A new level, pool, preset, config or opponent starts with each env's next episode."""
        self._require_all(attr_name, self._get_indices(indices))
        self._set_argument(attr_name, value)

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> Any:
        """Offers action_masks, describe, render, get_state, set_state and set_levels."""
        if method_name == "action_masks" and indices is None:
            return self.action_masks()  # SB3 stacks this at each step, and an array is quickest
        envs = list(self._get_indices(indices))
        return self._call_each(method_name, envs, method_args, method_kwargs)

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Says yes to `Monitor`, whose work it does."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
