"""A short policy for Gem Defense's `expert`."""

from typing import Any

import numpy as np

from playfield.envs.gem_defense.observe.no_hints import LAYOUT
from playfield.envs.gem_defense.state import COMMANDS, Command

from .reading import OneByOne, Seen

# Both are commands by their numbers in the manual. A spell waits for a crowd above its size.
_LIST = [3, 17, 6, 2, 6, 15, 6, 19] + [2, 18, 4, 19] * 99
_AT_ONCE = {20: -1, 26: 1.9, 27: 4.3, 28: 8}
_CELLS = np.argwhere(np.ones((10, 16)))
_APART = np.linalg.norm(_CELLS[:, None] - _CELLS, axis=2)


def shop(seen: Seen, mask: np.ndarray, memory: dict) -> Any:
    """Buys down a list. Gem towers go by the base, and others where monsters have passed."""
    board, order = seen.board[tuple(_CELLS.T)], seen.order.values.argmax()
    heat = memory.setdefault("heat", 0.3 * board.road + 0.7 * board.base)
    heat += 0.1 * board.walkers + 0.3 * board.flyers
    crowd, home = (board.walkers + board.flyers) @ (_APART <= 1.5), board.base @ _APART
    if order == Command.WAIT:
        for command, least in _AT_ONCE.items():
            if mask[command] and crowd.max() > least:
                return command
        wanted = _LIST[memory.setdefault("bought", 0)]
        memory["bought"] += int(mask[wanted] or seen.status.gold > 0.75)
        return wanted if mask[wanted] else Command.WAIT
    busy = (np.sqrt(heat) @ (_APART <= 1) + 9 * board.chosen.any() * heat) / (1 + 0.5 * home)
    levels = board.gem_tower + 0.1 * board.barracks + board.line + board.mortar
    cells = {Command.BUILD_GEM: -home, Command.UPGRADE: -levels, Command.BAG_0: -board.gem}
    cells = cells.get(order, crowd if order >= Command.FIREBALL else busy) + 0.01 * busy
    return COMMANDS + np.where(mask[COMMANDS:], cells, -np.inf).argmax()


POLICIES = {"gem-defense": {"buy down a list": OneByOne(shop, LAYOUT)}}
