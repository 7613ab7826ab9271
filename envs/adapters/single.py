"""One game as a Gymnasium env."""

from typing import Any, Unpack

import gymnasium
import numpy as np

from ...core.engine.match import Match
from ..seating.opponents import OpponentsSource
from ..seating.roles import seat_for
from .arguments import EnvArguments
from .base import Info
from .single_base import SingleGameBase
from .spaces import INTEGERS, action_space, info_mask, observation_space


class GameEnv(SingleGameBase, gymnasium.Env[Any, Any]):
    """One seat of one game. `gymnasium.make` gives this.

    Args:
        game: A game's name or env id.
        role: In a game of several seats, the agent takes the first seat of this role.
        seat: Or it takes this seat, such as `hero_3`.
        opponents: Who plays the other seats. The default is the scripted bot.
        arguments: See `EnvArguments`.
    """

    def __init__(
        self,
        game: str,
        *,
        role: str | None = None,
        seat: str | int | None = None,
        opponents: OpponentsSource = None,
        **arguments: Unpack[EnvArguments],
    ) -> None:
        pool = self._read_arguments(game, **arguments)
        plan = pool.setup.plan
        self.seat = seat_for(pool.setup, role, seat)
        self.match = Match(pool, self.seat, self.kind)
        self._seat_opponents(opponents)
        self.observation_space = observation_space(pool.setup, self.kind)
        self.action_space = action_space(plan, self.fixed_info or self.kind.is_dict)
        # A lone head takes a short cut past NumPy, which would cost more than the step itself.
        self._discrete = plan.choices[0] if len(plan.choices) == 1 else 0
        self._plain = bool(self._discrete) and not self.fixed_info and not self.kind.is_dict
        self._mask: np.ndarray | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Starts a game.

        Args:
            seed: From 0 to 2**64 - 1. Without it, the seed follows from the last one.
            options: A new `level`, `preset`, `config` or `split`, for this and later episodes.
        """
        observation, mask = self._start(seed, options)
        self._mask = mask
        super().reset(seed=None if seed is None else int(seed))
        if self.render_mode == "human":
            self.render()
        return self._present(observation, mask), self._info(mask, False)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        """`action` is an int, or an int for each head where the space is a `MultiDiscrete`."""
        match, seat = self.match, self.seat
        if type(action) in INTEGERS and 0 <= action < self._discrete:
            match.actions[seat] = action
        else:
            match.engine.actions[0, seat] = match.engine.checked(action, ())
        if self._asks_opponents and self._seating:
            self._seating.act(match.engine)
        observation, mask, _ = match.step()
        self._mask = mask
        if self._plain:
            info = {"action_mask": mask, "illegal_action": match.illegal[seat]}
        else:
            observation = self._present(observation, mask)
            info = self._info(mask, match.illegal[seat])
        if self.render_mode == "human":
            self.render()
        if match.playing[seat]:
            return observation, match.rewards[seat], False, False, info
        truncated, info = match.was_truncated(seat), info | self._results(seat)
        return observation, match.rewards[seat], not truncated, truncated, info

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now: int8, with the heads of a `MultiDiscrete` end to end."""
        if self._mask is None:
            self._mask = self.match.observe()[1]
        return self._mask.copy()

    def observe(self) -> Any:
        """The current observation, as needed after `set_state`."""
        return self._present(*self.match.observe())

    def _info(self, mask: np.ndarray, illegal: bool) -> Info:
        if self.fixed_info:
            return {"action_mask": mask, "illegal_action": illegal, **self._results(self.seat)}
        return {"action_mask": info_mask(self.match.setup.plan, mask), "illegal_action": illegal}

    def _restored(self) -> None:
        self._mask = None
