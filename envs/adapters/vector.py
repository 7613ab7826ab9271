"""Many games as a native Gymnasium vector env: one kernel call a step."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ...core.config import Overrides
from ...core.setup import LevelSource, Setup
from ..table import load_game
from .batch_base import BatchBase, Info, Seeds
from .opponents import OpponentsSource, find_opponents, seat_for
from .spaces import info_mask


class GameVectorEnv(BatchBase, VectorEnv):
    def __init__(
        self,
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
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        setup = Setup.create(load_game(game), preset, config, level, split)
        self.seat = seat_for(setup, role)
        self._open(setup, self.seat, num_envs, threads, autoreset_mode, render_mode)
        self.opponents = find_opponents(self.engine, opponents)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._everyone = np.ones(self.num_envs, np.bool_)
        self._reported = ("score", *setup.game.milestones)
        self._report_flags = tuple(f"_{name}" for name in self._reported)

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        observations = self._reset(seed, options)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        self._show()
        return observations, self._info(self._masks, ~self._everyone, self._everyone)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        engine, seat = self.engine, self.seat
        engine.actions[:, seat] = engine.checked(actions, (self.num_envs,))
        if self.opponents:
            self.opponents.act(engine)
        observations, endings = self._advance()
        rewards = engine.rewards[:, seat].astype(np.float64)
        terminated, truncated = engine.terminated[:, seat].copy(), engine.truncated[:, seat].copy()
        illegal = engine.illegal[:, seat].copy()
        if endings and self.autoreset_mode is AutoresetMode.SAME_STEP:
            info = self._turn_over(observations, illegal, terminated | truncated)
        else:
            info = self._info(self._masks, illegal, self._everyone)
            if endings:
                self._add_reports(info, terminated | truncated)
        self._show()
        return observations, rewards, terminated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "display"):  # a constructor that raised is closed too
            self.display.close()

    def _info(self, masks: np.ndarray, illegal: np.ndarray, present: np.ndarray) -> Info:
        plan = self.engine.setup.plan
        if len(plan.choices) > 1:
            masks = _objects([info_mask(plan, row) for row in masks], present)
        return {
            "action_mask": masks,
            "_action_mask": present.copy(),
            "illegal_action": illegal,
            "_illegal_action": present.copy(),
        }

    def _add_reports(self, info: Info, ended: np.ndarray) -> None:
        # A game that has not ended has a report of zeros.
        reports = self.engine.reports[:, self.seat].T.astype(np.float64, order="C")
        info.update(zip(self._reported, reports, strict=False))
        info.update(zip(self._report_flags, ended[None].repeat(len(reports), 0), strict=False))

    def _turn_over(self, observations: Any, illegal: Any, ended: np.ndarray) -> Info:
        """Restarts the ended games, and keeps their last moment in the info."""
        final_info = self._info(self._masks * ended[:, None], illegal & ended, ended)
        self._add_reports(final_info, ended)
        final = self._restart(observations, ended)
        info = self._info(self._masks, illegal & ~ended, self._everyone)
        return info | final | {"final_info": final_info, "_final_info": ended.copy()}


def _objects(items: list[Any], present: np.ndarray) -> np.ndarray:
    """As `SyncVectorEnv` batches tuples."""
    array = np.full(len(items), None, object)
    for index in np.flatnonzero(present).tolist():
        array[index] = items[index]
    return array
