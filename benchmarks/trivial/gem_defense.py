"""Fixed policies of a few lines for Gem Defense's `expert`, on the observation without hints."""

from collections.abc import Callable

import numpy as np

from playfield.envs.gem_defense.observe.no_hints import LAYOUT
from playfield.envs.gem_defense.state import COMMANDS, HEIGHT, WIDTH, Command

_PLANES = LAYOUT["board"].names
_CELLS = np.argwhere(np.ones((HEIGHT, WIDTH)))
_DISTANCES = np.linalg.norm(_CELLS[:, None] - _CELLS, axis=2)


def recipe(*commands: int, near: str = "road") -> Callable[..., np.ndarray]:
    """Gives the first of `commands` that is legal. Its cell has the most `near` around it.

    A gem goes to the gem tower with the weakest gem, and a spell to the most monsters.
    """
    wishes = np.zeros(COMMANDS)
    wishes[[Command.WAIT, *commands]] = [1, *range(len(commands) + 1, 1, -1)]

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        planes = LAYOUT.take(observations, "board").reshape(len(masks), len(_PLANES), -1)
        board, order = (
            dict(zip(_PLANES, planes.swapaxes(0, 1), strict=True)),
            LAYOUT.take(observations, "order"),
        )
        cells = (
            board[near] @ (0.6**_DISTANCES) + 5 * board["chosen"].any(1)[:, None] * board["road"]
        )
        cells = np.where(order[:, [Command.BAG_0]] > 0, 2 - board["gem"], cells)
        monsters = (board["walkers"] + board["flyers"]) @ (_DISTANCES < 1.5)
        cells = np.where(order[:, [Command.FIREBALL]] > 0, monsters, cells)
        wanted = np.tile(wishes, (len(masks), 1)) * order[:, [Command.WAIT]]
        wanted[:, Command.FIREBALL] *= monsters.max(1) > 1
        # An empty gem tower gets its gem first. With six towers, it builds no more.
        wanted[:, Command.BUILD_GEM : Command.SELL] *= board["gem"].min(1)[:, None] >= 0
        has_room = LAYOUT.take(observations, "towers")[:, 5, :1] == 0
        wanted[:, Command.BUILD_GEM : Command.UPGRADE] *= has_room
        wanted[:, Command.BUY_RED : Command.BAG_0] *= board["gem"].any(1)[:, None]
        return np.where(masks, np.hstack([wanted, 0.01 + cells]), -1).argmax(1)

    return policy


def _gems(colour: int, near: str = "road") -> Callable[..., np.ndarray]:
    return recipe(
        Command.FIREBALL, Command.BAG_0, Command.BUILD_GEM, Command.UPGRADE, colour, near=near
    )


POLICIES = {
    "gem-defense": {
        "red gems": _gems(Command.BUY_RED),
        "green gems": _gems(Command.BUY_GREEN),
        "white gems": _gems(Command.BUY_WHITE),
        "white gems at the base": _gems(Command.BUY_WHITE, near="base"),
        "barracks": recipe(Command.FIREBALL, Command.BUILD_BARRACKS, Command.UPGRADE),
        "lines": recipe(Command.FIREBALL, Command.BUILD_LINE, Command.UPGRADE),
        "mortars": recipe(Command.FIREBALL, Command.BUILD_MORTAR, Command.UPGRADE),
    }
}
