"""Many games as a native Gymnasium vector env: one kernel call a step."""

from typing import Any, Unpack, cast

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...core.arguments import whole_number
from ...core.errors import InputError
from ..seating.opponents import OpponentsSource
from .arguments import BatchArguments
from .base import TEAM_SCORE, Info
from .batch_base import BatchBase, Seeds
from .spaces import info_masks


class GameVectorEnv(BatchBase, VectorEnv):
    """One seat in each of many games. `gymnasium.make_vec` gives this.

    Args:
        game: A game's name or env id.
        num_envs: How many games run side by side.
        role: In a game of several seats, the agent takes the first seat of this role.
        seat: Or it takes this seat, such as `hero_3`.
        opponents: Who plays the other seats. The default is the scripted bot.
        autoreset_mode: `next_step`, `same_step` or `disabled`.
        max_episode_steps: Truncates an episode after so many steps, as `TimeLimit` does. The game
            has not ended then, so the info has no score.
        arguments: See `BatchArguments`.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        role: str | None = None,
        seat: str | int | None = None,
        opponents: OpponentsSource = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **arguments: Unpack[BatchArguments],
    ) -> None:
        self._step_limit = 0
        if max_episode_steps not in (None, -1):  # -1 is how `gymnasium.make` says "no limit"
            self._step_limit = whole_number("max_episode_steps", max_episode_steps, 1, 10**18)
        self._open(game, num_envs, role, seat, autoreset_mode, **arguments)
        self.seat = cast(int, self.engine.seat)
        self._seat_opponents(opponents)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._report_flags = tuple(f"_{name}" for name in self.engine.reported)
        self._same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        self._split_masks = len(self.engine.setup.plan.choices) > 1 and not self.fixed_info
        self._is_dict = self.kind.is_dict

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        """Starts new games.

        Args:
            seed: One for all envs (see `seeding`), or a list with one for each.
            options: `reset_mask`, bools shaped (env,), resets only those envs. A new `level`,
                `preset`, `config` or `split` holds for this and later episodes.
        """
        observations = self._reset(seed, options)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        self._show()
        nobody = ~self._everyone
        if self.fixed_info and self._same_step:
            info = self._restart_ended(observations, nobody, nobody)
        else:
            info = self._info(self._masks, nobody, self._everyone)
        return self._present(observations, self._masks), info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """`actions` is ints shaped (env,), or (env, head) where the space is a `MultiDiscrete`."""
        engine, seat = self.engine, self.seat
        engine.actions[:, seat] = engine.checked(actions, (self.num_envs,))
        if self._asks_opponents and self._seating:
            self._seating.act(engine)
        observations, endings = self._advance()
        rewards = engine.rewards[:, seat].astype(np.float64)
        terminated, truncated = engine.terminated[:, seat].copy(), engine.truncated[:, seat].copy()
        illegal = engine.illegal[:, seat].copy()
        if self._step_limit and (late := engine.episodes["steps"] >= self._step_limit).any():
            truncated |= late
            engine.ended |= late
            endings += 1
        if self._same_step and (endings or self.fixed_info):
            info = self._restart_ended(observations, illegal, terminated | truncated)
        else:
            info = self._info(self._masks, illegal, self._everyone)
            if endings and not self.fixed_info:
                self._add_results(info, self._finished(terminated | truncated))
        self._show()
        if self._is_dict:
            return self._present(observations, self._masks), rewards, terminated, truncated, info
        return observations, rewards, terminated, truncated, info

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """As in `SyncVectorEnv`: for each env, a method's result or an attribute's value.

        The methods are `action_masks`, `describe`, `render`, `get_state`, `set_state` and
        `set_levels`.
        """
        envs = range(self.num_envs)
        if callable(getattr(self, name, callable)):  # an unknown name gets the list of methods
            return tuple(self._call_each(name, envs, args, kwargs))
        own = {"observation_space", "action_space"}
        return tuple(self._get_each(f"single_{name}" if name in own else name, envs))

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """As in `SyncVectorEnv`, but a list must have the same value for every env.

        It takes `level`, `preset`, `config`, `split`, `levels`, `weights`, `num_levels`,
        `start_level` and `opponents`. Each holds from an env's next episode.
        """
        is_list = type(values) in (list, tuple) and len(values) > 0
        # The value of these two is a list itself, so only a list of lists has one for each env.
        if is_list and (name not in ("levels", "weights") or isinstance(values[0], list | tuple)):
            if len(values) != self.num_envs:
                raise InputError(
                    f"A list has a value for each env. There are {self.num_envs} envs, but "
                    f"{len(values)} values."
                )
            self._require_all(name, (env for env, it in enumerate(values) if it == values[0]))
            values = values[0]
        self._set_argument(name, values)

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "display"):  # a constructor that raised is closed too
            self.display.close()

    def _info(self, masks: np.ndarray, illegal: np.ndarray, present: np.ndarray) -> Info:
        if self._split_masks:
            masks = info_masks(self.engine.setup.plan, masks, present)
        info = {
            "action_mask": masks,
            "_action_mask": present.copy(),
            "illegal_action": illegal,
            "_illegal_action": present.copy(),
        }
        if self.fixed_info:
            self._add_results(info, present)
        return info

    def _finished(self, ended: np.ndarray) -> np.ndarray:
        """Those of the ended episodes whose game is over, and was not only cut off."""
        return ~self.engine.playing[:, self.seat] if self._step_limit else ended

    def _add_results(self, info: Info, present: np.ndarray) -> None:
        if self._step_limit and not self.fixed_info and not present.any():
            return
        # A game that has not ended has a report of zeros.
        reports = self.engine.reports[:, self.seat].T.astype(np.float64, order="C")
        info.update(zip(self.engine.reported, reports, strict=False))
        info.update(zip(self._report_flags, present[None].repeat(len(reports), 0), strict=False))
        if self._has_team_score:
            info[TEAM_SCORE], info[f"_{TEAM_SCORE}"] = info["score"], present.copy()
            info["score"] = self._own_scores(info["score"])
        if self._reports_level:
            info.update(self._levels_info(present))

    def _restart_ended(self, observations: Any, illegal: Any, ended: np.ndarray) -> Info:
        """Restarts the ended games, and keeps their last moment in the info."""
        final_info = self._info(self._masks * ended[:, None], illegal & ended, ended)
        if not self.fixed_info:
            self._add_results(final_info, self._finished(ended))
        final = self._restart(observations, ended)
        info = self._info(self._masks, illegal & ~ended, self._everyone)
        return info | final | {"final_info": final_info, "_final_info": ended.copy()}
