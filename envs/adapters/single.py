"""One game as a Gymnasium env."""

from typing import Any

import gymnasium
import numpy as np

from ...core.config import Overrides
from ...core.match import Match
from ...core.setup import LevelSource, Setup
from ..table import find_entry, load_game
from .display import RENDER_MODES, Display
from .opponents import OpponentsSource, find_opponents, seat_for
from .single_base import SingleGameBase
from .spaces import INTEGERS, action_space, info_mask, observation_space

Info = dict[str, Any]


class GameEnv(SingleGameBase, gymnasium.Env[np.ndarray, Any]):
    metadata = {"render_modes": RENDER_MODES, "render_fps": 10}

    def __init__(
        self,
        game: str,
        *,
        preset: str | None = None,
        config: Overrides = None,
        level: LevelSource = None,
        split: str = "train",
        role: str | None = None,
        opponents: OpponentsSource = None,
        render_mode: str | None = None,
    ) -> None:
        self.display = Display(find_entry(game), render_mode)
        self.render_mode = render_mode
        setup = Setup.create(load_game(game), preset, config, level, split)
        self.seat = seat_for(setup, role)
        self.match = Match(setup, self.seat)
        self.opponents = find_opponents(self.match.engine, opponents)
        self.observation_space = observation_space(setup.plan)
        self.action_space = action_space(setup.plan)
        # A lone head takes a short cut past NumPy, which would cost more than the step itself.
        self._discrete = setup.plan.choices[0] if len(setup.plan.choices) == 1 else 0
        self._mask: np.ndarray | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, mask = self._start(seed, options)
        self._mask = mask
        super().reset(seed=None if seed is None else int(seed))
        if self.render_mode == "human":
            self.render()
        mask = info_mask(self.match.setup.plan, mask)
        return observation, {"action_mask": mask, "illegal_action": False}

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        match, seat = self.match, self.seat
        if type(action) in INTEGERS and 0 <= action < self._discrete:
            match.actions[seat] = action
        else:
            match.engine.actions[0, seat] = match.engine.checked(action, ())
        if self.opponents:
            self.opponents.act(match.engine)
        observation, mask, _ = match.step()
        self._mask = mask
        if not self._discrete:
            mask = info_mask(match.setup.plan, mask)
        info = {"action_mask": mask, "illegal_action": match.illegal[seat]}
        if self.render_mode == "human":
            self.render()
        if match.playing[seat]:
            return observation, match.rewards[seat], False, False, info
        truncated = match.was_truncated(seat)
        return observation, match.rewards[seat], not truncated, truncated, info | match.report(seat)

    def action_masks(self) -> np.ndarray:
        """Which actions are legal now: int8, with the heads of a `MultiDiscrete` end to end."""
        if self._mask is None:
            self._mask = self.match.observe()[1]
        return self._mask.copy()

    def observe(self) -> np.ndarray:
        """The current observation, as needed after `set_state`."""
        return self.match.observe()[0]

    def _restored(self) -> None:
        self._mask = None
