"""`make_sb3`: many games as a Stable-Baselines3 `VecEnv`, with one kernel call a step."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ..core.config import Overrides
from ..core.errors import InputError
from ..core.setup import LevelSource, Setup
from ..envs.adapters.batch_base import BatchBase, Info, read_autoreset_mode
from ..envs.adapters.opponents import OpponentsSource, find_opponents, seat_for
from ..envs.table import load_game


def make_sb3(
    game: str,
    num_envs: int = 1,
    *,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "train",
    role: str | None = None,
    opponents: OpponentsSource = None,
    threads: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
    render_mode: str | None = None,
) -> "GameVecEnv":
    """`num_envs` games, by name or env id, for any SB3 algorithm. MaskablePPO finds the masks."""
    if read_autoreset_mode(autoreset_mode) is not AutoresetMode.SAME_STEP:
        raise InputError(
            "SB3 always resets a game in the step that ends it, so autoreset_mode can only be "
            "'same_step'. gymnasium.make_vec has the other modes."
        )
    setup = Setup.create(load_game(game), preset, config, level, split)
    return GameVecEnv(setup, num_envs, role, opponents, threads, render_mode)


class GameVecEnv(BatchBase, VecEnv):
    """An info is empty but for `illegal_action` where that is true, and at the end of an episode.

    There it has the score, the milestones, `episode` as a `Monitor` gives it, and SB3's
    `terminal_observation` and `TimeLimit.truncated`.
    """

    def __init__(
        self,
        setup: Setup,
        num_envs: int,
        role: str | None,
        opponents: OpponentsSource,
        threads: int,
        render_mode: str | None,
    ) -> None:
        self.seat = seat_for(setup, role)
        self._open(setup, self.seat, num_envs, threads, AutoresetMode.SAME_STEP, render_mode)
        self.opponents = find_opponents(self.engine, opponents)
        metadata = self.metadata
        VecEnv.__init__(
            self, self.num_envs, self.single_observation_space, self.single_action_space
        )
        self.metadata = metadata
        self._earned = np.zeros(self.num_envs)
        self._made_at = time.time()

    def reset(self) -> np.ndarray:
        seeds, options = self._seeds, self._options
        self._reset_seeds()
        self._reset_options()
        if any(each != options[0] for each in options):
            raise InputError("All envs share one level, so they take the same options.")
        observations = self._reset(seeds, options[0])
        self._earned[:] = 0
        self._show()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self.engine.actions[:, self.seat] = self.engine.checked(actions, (self.num_envs,))

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[Info]]:
        engine, seat = self.engine, self.seat
        if self.opponents:
            self.opponents.act(engine)
        observations, endings = self._advance()
        rewards, ended = engine.rewards[:, seat].copy(), ~engine.playing[:, seat]
        self._earned += rewards
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for env in engine.illegal[:, seat].nonzero()[0].tolist():
            infos[env]["illegal_action"] = True
        if endings:
            for env in ended.nonzero()[0].tolist():
                infos[env] |= self._ending(env, observations[env])
            self._earned[ended] = 0
            engine.reset(which=ended, into=(observations, self._masks))
        self._show()
        return observations, rewards, ended, infos

    def _ending(self, env: int, observation: np.ndarray) -> Info:
        engine = self.engine
        return engine.report(env, self.seat) | {
            "terminal_observation": observation.copy(),
            "TimeLimit.truncated": bool(engine.truncated[env, self.seat]),
            "episode": {
                "r": float(self._earned[env]),
                "l": int(engine.episodes["steps"][env]),
                "t": round(time.time() - self._made_at, 6),
            },
        }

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
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise InputError("These envs share their attributes, so set one for all of them.")
        setattr(self, attr_name, value)

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: VecEnvIndices = None,
        **method_kwargs: Any,
    ) -> Any:
        """Offers `action_masks` and `describe`."""
        envs = self._get_indices(indices)
        if method_name == "action_masks":
            masks = self.action_masks()
            return masks if indices is None else masks[list(envs)]
        if method_name == "describe":
            return [self.describe(env, *method_args, **method_kwargs) for env in envs]
        raise AttributeError(f"env_method offers action_masks and describe, not {method_name!r}.")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Says yes to `Monitor`, whose work it does."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
