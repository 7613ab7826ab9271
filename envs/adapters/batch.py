"""`make_batch`: many games and all their seats, in one kernel call a step."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from ...core.config import Overrides
from ...core.setup import LevelSource, Setup
from ..table import load_game
from .batch_base import BatchBase, Info, Seeds
from .spaces import state_space


def make_batch(
    game: str,
    num_envs: int = 1,
    *,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "train",
    threads: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    render_mode: str | None = None,
) -> "GameBatch":
    """`num_envs` games, by name or env id, with every seat the caller's to play."""
    setup = Setup.create(load_game(game), preset, config, level, split)
    return GameBatch(setup, num_envs, threads, autoreset_mode, render_mode)


class GameBatch(BatchBase):
    """Like a Gymnasium vector env, with arrays shaped (env, seat, ...).

    A seat is flagged terminated or truncated in one step only. From then on its actions are
    ignored and its rewards are 0, until the last seat has ended and the game restarts.
    `info["alive"]` marks the seats whose next action counts, and `info["ended"]` the games that
    ended in this step.
    """

    def __init__(
        self,
        setup: Setup,
        num_envs: int = 1,
        threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        self._open(setup, None, num_envs, threads, autoreset_mode, render_mode)
        self.seats = setup.plan.seats
        self.num_seats = len(self.seats)
        self.observation_space, self.action_space = (
            batch_space(batch_space(space, self.num_seats), self.num_envs)
            for space in (self.single_observation_space, self.single_action_space)
        )

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        observations = self._reset(seed, options)
        self._show()
        nobody = np.zeros_like(self.engine.playing)
        return observations, self._info(nobody, np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        engine = self.engine
        engine.actions[:] = engine.checked(actions, (self.num_envs, self.num_seats))
        observations, endings = self._advance()
        terminated, truncated = engine.terminated.copy(), engine.truncated.copy()
        ended, results = engine.ended.copy(), {}
        if endings:
            results = self._reports(terminated | truncated)
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            results |= self._restart(observations, ended)
        self._show()
        info = self._info(engine.illegal.copy(), ended) | results
        return observations, engine.rewards.copy(), terminated, truncated, info

    def state(self) -> np.ndarray:
        """Each game whole, as a flat row: for a critic that may see what the seats may not."""
        return self.engine.overview()

    @property
    def single_state_space(self) -> Any:
        return state_space(self.engine.setup.plan)

    def close(self) -> None:
        self.display.close()

    def _info(self, illegal: np.ndarray, ended: np.ndarray) -> Info:
        return {
            "action_mask": self._masks.copy(),
            "illegal_action": illegal,
            "alive": self.engine.playing.copy(),
            "ended": ended,
        }

    def _reports(self, ending: np.ndarray) -> Info:
        """The results of all seats that are out, with `_name` marking those that end just now."""
        reports, info = self.engine.reports.copy(), {}
        for index, name in enumerate(("score", *self.engine.setup.game.milestones)):
            info[name], info[f"_{name}"] = reports[..., index], ending.copy()
        return info
