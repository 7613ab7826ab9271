"""A short policy for Squad Defense's `expert`."""

from typing import Any

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.squad_defense.observe.no_hints import layout
from playfield.envs.squad_defense.state import Command

from .reading import OneByOne, Seen

_CELLS = np.argwhere(np.ones((8, 12)))
_APART = np.abs(_CELLS[:, None] - _CELLS).sum(2)


def line_up(seen: Seen, mask: np.ndarray, memory: dict) -> Any:
    """Places a fixed list: blockers on the routes near the base, and the others to cover them."""
    board, squad = seen.board[tuple(_CELLS.T)], seen.squad
    if not memory:
        ground = board.ground + board.gate + board.base > 0
        steps = np.where((_APART <= 1) & ground & ground[:, None], _APART, 99)
        for cell in np.flatnonzero(ground):
            steps = np.minimum(steps, steps[:, [cell]] + steps[cell])
        home, gates = steps[board.base > 0].min(0), board.gate > 0
        memory.update(routes=steps[gates] + home == home[gates, None], home=home)
    if mask[Command.WAIT]:
        ready = np.flatnonzero(squad.ready * (board.enemies.any() + squad.is_vanguard))
        away = squad.on_board + squad.returns_in
        wanted = [it for it in (0, 1, 6, 9, 7, 2, 3, 10, 5) if not away[it]]
        return next((8 + it for it in (*ready, *wanted[:1]) if mask[8 + it]), Command.WAIT)
    routes, home, held = memory["routes"], memory["home"], np.sign(board.character)
    worth = routes.sum(0) * (1 + 3.3 * held)
    if mask[Command.FACE_UP]:
        return Command.FACE_UP + ((worth + 0.01 * (home % 99)) @ board.values[:, -4:]).argmax()
    blocks = 0.5 ** (routes @ held) @ routes * 0.7**home * (8 + board.high_ground @ (_APART <= 2))
    cells = np.where(mask[20:], np.where(home < 99, blocks, worth @ (_APART <= 2)), -1)
    return Command.ABILITY if mask[Command.ABILITY] else 20 + cells.argmax()


_LAYOUT = layout(make_setup("squad-defense", "expert"))
POLICIES = {"squad-defense": {"block the routes, and cover them": OneByOne(line_up, _LAYOUT)}}
