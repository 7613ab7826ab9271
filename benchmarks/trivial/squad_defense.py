"""Fixed policies of a few lines for Squad Defense's `expert`, on the observation without hints."""

from collections.abc import Callable

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.squad_defense.observe.no_hints import layout
from playfield.envs.squad_defense.state import FIRST_CHARACTER, HEIGHT, WIDTH, Command

LAYOUT = layout(make_setup("squad-defense", "expert"))

_PLANES, (_NAMES, _COLUMNS) = LAYOUT["board"].names, LAYOUT["squad"].axes
_CELLS = np.argwhere(np.ones((HEIGHT, WIDTH)))
_NEARNESS = 0.5 ** np.abs(_CELLS[:, None] - _CELLS).sum(2)


def line_up(*names: str, near: str = "base") -> Callable[..., np.ndarray]:
    """Places `names` in this order, close to `near`, facing the most ground. It uses each ability
    as soon as it is ready."""
    ranks = np.array([len(names) - names.index(it) if it in names else 0 for it in _NAMES])

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        planes = LAYOUT.take(observations, "board").reshape(len(masks), len(_PLANES), -1)
        board = dict(zip(_PLANES, planes.swapaxes(0, 1), strict=True))
        squad = dict(
            zip(_COLUMNS, np.moveaxis(LAYOUT.take(observations, "squad"), 2, 0), strict=True)
        )
        wanted = np.zeros(masks.shape)
        wanted[:, Command.WAIT], wanted[:, Command.CANCEL], wanted[:, Command.ABILITY] = (
            0.5,
            0.001,
            99,
        )
        ranges = planes[:, _PLANES.index("range_up") :]
        wanted[:, Command.FACE_UP : FIRST_CHARACTER] = 1 + (ranges * board["ground"][:, None]).sum(
            2
        )
        wanted[:, FIRST_CHARACTER:][:, : len(_NAMES)] = (
            ranks * squad["placeable"] + 0.7 * squad["ready"]
        )
        wanted[:, -len(_CELLS) :] = 0.01 + np.minimum(1, (board[near] > 0) @ _NEARNESS)
        return np.where(masks, wanted, -1).argmax(1)

    return policy


_MIXED = ("odda", "juniper", "brann", "cinder", "heron", "knell", "sorrel")

POLICIES = {
    "squad-defense": {
        "guard the base": line_up(*_MIXED),
        "guard the gates": line_up(*_MIXED, near="gate"),
        "follow the enemies": line_up(*_MIXED, near="enemies"),
        "the cheapest first": line_up(
            "wren", "tamsin", "juniper", "sorrel", "odda", "brann", "rime"
        ),
    }
}
