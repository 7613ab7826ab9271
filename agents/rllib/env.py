"""One game as RLlib's `MultiAgentEnv`, whose agents are the seats that are being trained."""

# pyright: reportMissingImports=false

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from ray.rllib.env.multi_agent_env import MultiAgentEnv

from ...core.engine import Engine
from ...core.observations import ObservationKind
from ...core.setup import Setup, role_of
from ...envs.adapters.spaces import action_space
from ..learner_rows import LearnerRows
from ..lineups import Cast

Ending = tuple[str, float, float]  # a seat's role, score and total reward


def masked_observation_space(setup: Setup, kind: ObservationKind) -> spaces.Box:
    """The observation and then the flat mask: RLlib batches one array far faster than a dict."""
    shape = (kind.layout(setup).size + sum(setup.plan.choices),)
    return spaces.Box(0, 255, shape, np.uint8) if kind.pixels else spaces.Box(-1.0, 1.0, shape)


class TrainingEnv(MultiAgentEnv):
    """Plays its `casts` in turn, an episode each. RLlib acts in the seats left to the caller."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        casts: Sequence[Cast] = config["casts"]
        setup, kind = casts[0].setup, config["kind"]
        plan = setup.plan
        self._engine = Engine(setup, kind=kind)
        self._rows = [LearnerRows(cast, self._engine) for cast in casts]
        self._seats = plan.seats
        self._episode_returns = np.zeros(len(plan.seats))
        self._endings: list[Ending] = []
        roles = {cast.role for cast in casts}
        self.possible_agents = [seat for seat in plan.seats if role_of(seat) in roles]
        self.agents = list(self.possible_agents)
        self.observation_spaces = dict.fromkeys(self.agents, masked_observation_space(setup, kind))
        self.action_spaces = dict.fromkeys(self.agents, action_space(plan))
        super().__init__()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        super().reset(seed=seed)
        self._rows.append(self._rows.pop(0))
        self._observed = self._engine.reset([int(self.np_random.integers(1 << 63))])
        self._rows[0].draw_opponents()
        self._acting = self._rows[0].playing().tolist()
        self._episode_returns[:] = 0
        self.agents = [self._seats[seat] for seat in self._acting]
        return self._by_name(self._seen()), {}

    def step(self, action_dict: Mapping[str, Any]) -> tuple[Any, ...]:
        engine = self._engine
        for seat in self._acting:
            engine.actions[0, seat] = action_dict[self._seats[seat]]
        self._rows[0].ask_opponents(self._observed)
        self._observed = engine.step()[:2]
        self._episode_returns += engine.rewards[0]
        observations = self._by_name(self._seen())
        rewards, terminated, truncated = (
            self._by_name(array[0].tolist())
            for array in (engine.rewards, engine.terminated, engine.truncated)
        )
        for seat in self._acting:
            if not engine.playing[0, seat]:
                score = float(engine.reports[0, seat, 0])
                self._endings.append(
                    (role_of(self._seats[seat]), score, self._episode_returns[seat])
                )
        self._acting = [seat for seat in self._acting if engine.playing[0, seat]]
        cut = not self._acting and any(truncated.values())
        terminated["__all__"], truncated["__all__"] = not self._acting and not cut, cut
        return observations, rewards, terminated, truncated, {}

    def take_endings(self) -> list[Ending]:
        """Those since the last call."""
        endings, self._endings = self._endings, []
        return endings

    def _seen(self) -> np.ndarray:
        observations, masks = (it[0].reshape(len(self._seats), -1) for it in self._observed)
        return np.concatenate([observations, masks.astype(observations.dtype)], 1)

    def _by_name(self, by_seat: Any) -> dict[str, Any]:
        return {self._seats[seat]: by_seat[seat] for seat in self._acting}
