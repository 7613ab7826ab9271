"""What must hold between the fields of a state from a file. `state.py` has their bounds."""

from typing import Any

import numpy as np

from ...core.files.state_checks import check_ranges, require, values
from ...core.setup import Setup
from .config import Rules
from .generator import BORDER
from .rules.knowledge import is_exit
from .rules.step import turn_limit
from .state import MAX_DOORS, Dungeon, Outcome, Sign


def check_state(dungeon: Dungeon, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    fewest = rules.rooms[0] if setup.level is None else len(dungeon.rooms)
    check_ranges(dungeon, {"room_count": (fewest, len(dungeon.rooms))})
    _check_rooms(dungeon)
    if setup.level is None:
        _check_grid(dungeon, rules)
    _check_knowledge(dungeon, 0 if setup.level is None else setup.level.start_index)
    _check_points(dungeon, rules)
    _check_clock(dungeon, rules)


def _of_rooms(dungeon: Dungeon, field: str) -> np.ndarray:
    return values(dungeon, f"rooms.{field}")[: dungeon.room_count]


def _check_rooms(dungeon: Dungeon) -> None:
    doors, own = _of_rooms(dungeon, "doors"), np.arange(dungeon.room_count)[:, None]
    spare = np.arange(MAX_DOORS) >= _of_rooms(dungeon, "door_count")[:, None]
    require(~spare | (doors == own), "a room's spare doors must hold its own index")
    require((doors[doors] == own[..., None]).any(axis=2) | (doors == own), "a door is one-way")
    require(dungeon.rooms[dungeon.here].door_count > 0, "the player's room has no door")


def _check_grid(dungeon: Dungeon, rules: Rules) -> None:
    count, inside = dungeon.room_count, (1, rules.side - 2)
    ranges = {
        "rooms.x": inside,
        "rooms.y": inside,
        "rooms.sides": (0, 15),
        "grid": (BORDER, count - 1),
    }
    check_ranges(dungeon, ranges, {"rooms": count})
    cells = _of_rooms(dungeon, "y") * rules.side + _of_rooms(dungeon, "x")
    grid = values(dungeon, "grid")
    require(grid[cells] == np.arange(count), "a room is not where the grid has it")
    require((grid >= 0).sum() == count, "the grid has a room twice")
    has_door = _of_rooms(dungeon, "sides")[:, None] >> np.arange(4) & 1 == 1
    beside = grid[np.add.outer(cells, [-rules.side, -1, 1, rules.side])]  # by `Direction`
    door_count = _of_rooms(dungeon, "door_count")
    require(has_door.sum(axis=1) == door_count, "a room's sides and doors do not agree")
    doors = _of_rooms(dungeon, "doors")[np.arange(MAX_DOORS) < door_count[:, None]]
    require(doors == beside[has_door], "a door does not lead to the room beside it")
    require(~values(dungeon, "rooms.seen")[count:], "a room beyond room_count is seen")


def _check_knowledge(dungeon: Dungeon, start: int) -> None:
    """A view gives a route to each room that is seen, so there must be one."""
    doors, signs = _of_rooms(dungeon, "doors"), _of_rooms(dungeon, "signs")
    visited, exits = signs & Sign.VISITED != 0, signs & Sign.DAYLIGHT != 0
    require(visited[[start, dungeon.previous, dungeon.here]], "the player's rooms are not visited")
    walked, seen = [start], {start}
    for room in walked:
        new = set(doors[room].tolist()) - seen
        walked += [near for near in new if visited[near]]
        seen |= new
    require(len(walked) == visited.sum(), "the visited rooms are not joined to the start")
    is_seen = np.isin(np.arange(dungeon.room_count), list(seen))
    require(_of_rooms(dungeon, "seen") == is_seen, "the seen rooms are not those by visited ones")
    unexplored = int((is_seen & ~visited & ~exits).sum())
    check_ranges(dungeon, {"visited": {len(walked)}, "unexplored": {unexplored}})


def _check_points(dungeon: Dungeon, rules: Rules) -> None:
    room, fight = dungeon.rooms[dungeon.here], dungeon.fight
    visited = _of_rooms(dungeon, "signs") & Sign.VISITED != 0
    content, worth = _of_rooms(dungeon, "content")[visited], _of_rooms(dungeon, "worth")[visited]
    least, most = values(rules, "contents.least")[content], values(rules, "contents.most")[content]
    require((least <= worth) & (worth <= most), "a room is worth what its content cannot be")
    ranges = {
        "fight.wounds_left": (0, rules.contents[room.content].wounds),
        "fight.strikes": (0, turn_limit(dungeon, rules)),
        "points": {int(worth.sum()) - room.worth * (fight.wounds_left > 0)},
    }
    check_ranges(dungeon, ranges)


def _check_clock(dungeon: Dungeon, rules: Rules) -> None:
    """A game that had passed its last turn and not ended would never end."""
    limit, outcome = turn_limit(dungeon, rules), Outcome.PLAYING
    if is_exit(dungeon.rooms[dungeon.here]) and dungeon.fight.wounds_left == 0:
        outcome = Outcome.ESCAPED
    elif dungeon.turns == limit:
        outcome = Outcome.DARK if rules.torch else Outcome.CUT_OFF
    check_ranges(dungeon, {"turns": (0, limit), "outcome": {outcome}})
