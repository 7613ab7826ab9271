"""`make_batch`: many games and all their seats, in one kernel call a step."""

from typing import Any, Unpack

import numpy as np
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from ...core.observe.layout import Layout
from .arguments import BatchArguments, read_game
from .base import Info
from .batch_base import BatchBase, Seeds
from .spaces import state_space


def make_batch(
    game: str,
    num_envs: int = 1,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **arguments: Unpack[BatchArguments],
) -> "GameBatch":
    """Many games in which the caller plays every seat.

    Args:
        game: A game's name or env id.
        num_envs: How many games run side by side.
        autoreset_mode: `next_step`, `same_step` or `disabled`.
        arguments: As for `gymnasium.make_vec`. See `BatchArguments`.
    """
    game, given = read_game(game, arguments)
    return GameBatch(game, num_envs, autoreset_mode, **given)


class GameBatch(BatchBase):
    """Like a Gymnasium vector env, with arrays shaped (env, seat, ...). `seats` names the seats.

    A seat is flagged terminated or truncated in one step only. From then on its rewards are 0, and
    its actions are ignored, though they must lie in the action space. A game ends with its last
    seat.

    Keys of an info:
        alive: (env, seat). Whose next action counts.
        ended: (env,). The games that ended in this step.
        action_mask: (env, seat, width), int8. The heads of a `MultiDiscrete` are end to end.
        illegal_action: (env, seat). Whose action was masked.
        score: (env, seat), as is each milestone. They are there only in a step where a seat ends,
            and `_score` marks those seats.

    When an ended game restarts, by `autoreset_mode`:
        next_step: In the next step, which ignores its actions.
        same_step: At once. Observations, `alive` and `action_mask` are of the new game, and
            `info["final_obs"][env]` has the last of the old.
        disabled: When you call `reset(options={"reset_mask": info["ended"]})`.
    """

    _one_seat = False

    def __init__(
        self,
        game: str,
        num_envs: int,
        autoreset_mode: AutoresetMode | str,
        **arguments: Unpack[BatchArguments],
    ) -> None:
        self._open(game, num_envs, None, None, autoreset_mode, **arguments)
        self.seats = self.engine.setup.plan.seats
        self.num_seats = len(self.seats)
        self.observation_space, self.action_space = (
            batch_space(batch_space(space, self.num_seats), self.num_envs)
            for space in (self.single_observation_space, self.single_action_space)
        )

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        """As a vector env's `reset`. Returns observations shaped (env, seat, ...), and the info."""
        observations = self._reset(seed, options)
        self._show()
        nobody, ended = np.zeros_like(self.engine.playing), np.zeros(self.num_envs, np.bool_)
        info = self._info(nobody, ended)
        if self.fixed_info:
            info |= self._results(observations, nobody, ended)
        return self._present(observations, self._masks), info

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        """Moves every game on.

        Args:
            actions: Ints shaped (env, seat), or (env, seat, head) for a `MultiDiscrete`.

        Returns:
            Observations, rewards, terminated, truncated and the info. The middle three are shaped
            (env, seat).
        """
        engine = self.engine
        engine.actions[:] = engine.checked(actions, (self.num_envs, self.num_seats))
        observations, endings = self._advance()
        terminated, truncated = engine.terminated.copy(), engine.truncated.copy()
        ended, results = engine.ended.copy(), {}
        if endings or self.fixed_info:
            results = self._results(observations, terminated | truncated, ended)
        self._show()
        info = self._info(engine.illegal.copy(), ended) | results
        presented = self._present(observations, self._masks)
        return presented, engine.rewards.copy(), terminated, truncated, info

    def state(self) -> np.ndarray:
        """Each game whole, for a critic that may see what the seats may not: float32, (env, size).

        `state_layout` names its slices.
        """
        return self.engine.overview()

    @property
    def state_layout(self) -> Layout | None:
        """Names the slices of a row of `state()`. None where the game has no `state()`."""
        return self.engine.setup.plan.overview

    @property
    def single_state_space(self) -> Box:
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

    def _results(self, observations: np.ndarray, ending: np.ndarray, ended: np.ndarray) -> Info:
        """The results of all seats that are out, with `_name` marking those that end just now.

        With same-step autoreset, it then restarts the games that have ended.
        """
        reports, info = self.engine.reports.copy(), {}
        flags = ending[None].repeat(reports.shape[2], 0)
        for index, name in enumerate(self.engine.reported):
            info[name], info[f"_{name}"] = reports[..., index], flags[index]
        if self._reports_level:
            info |= self._levels_info(np.logical_or(ending.any(1), self.fixed_info))
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (self.fixed_info or ended.any()):
            info |= self._restart(observations, ended)
        return info
