"""A doctor that may see everything, which shows that Plague Doctor's expert task can be won."""

from typing import Any

import numpy as np

import playfield
from playfield.agents.search import PEEKS
from playfield.core.compile.compiler import kernel
from playfield.envs.plague_doctor.config import Rules
from playfield.envs.plague_doctor.rules.leads import renew_lead
from playfield.envs.plague_doctor.state import Village
from playfield.envs.seating.policy import Request


@kernel("the doctor that sees everything")
def _show_everyone(village: Village, rules: Rules, seat: int) -> None:
    village.players[seat].sees = (1 << len(village.players)) - 1
    renew_lead(village, rules, seat)


class SeeingDoctor(playfield.Policy):
    """The scripted doctor, which is shown every survivor before each move."""

    def act(self, observations: Any, masks: Any, ids: Any, starts: Any) -> Any:
        raise NotImplementedError("It reads the game itself.")

    def act_on(self, request: Request) -> np.ndarray:
        engine = request.engine
        for row, (env, seat) in enumerate(zip(request.envs, request.seats.tolist(), strict=True)):
            _show_everyone(engine.state(env), engine.setup.plan.rules, seat)
            request.count(row, PEEKS, 1)
        return engine.suggest("scripted", request.seats[0])[request.envs, request.seats]
