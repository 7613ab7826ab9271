"""What must hold between the fields of a state from a file. `state.py` has their bounds.

The map, towers and waves are checked first. What the state caches about them is then computed
again, and must be the same.
"""

from typing import Any

import numpy as np

from ...core.compile.memory import clear
from ...core.compile.records import as_numpy, clone
from ...core.files.state_checks import check_distinct, check_ranges, require, values
from ...core.grids import NOWHERE, UNREACHABLE
from ...core.setup import Setup
from ..defense.checks import check_derived, check_order, check_schedule, check_tally, walker_ranges
from ..defense.units import CELL
from .config import Rules
from .observe.planes import show_bag, show_forecast, show_tower
from .rules.board import init_board, reroute
from .rules.orders import click, mask
from .rules.stats import find_cover, is_aimed, towers_of
from .state import COMMANDS, HEIGHT, LONGEST_RANGE, WIDTH, Battle, Command, Terrain

_DERIVED = (
    *("board.flight_lengths", "board.sure_sites", "board.tower_at", "board.distances"),
    *("board.onward", "board.chokepoint", "board.buildable", "board.firepower"),
    *("planes", "bag_sight", "forecast", "towers.cover.words"),
)


def check_state(battle: Battle, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    kinds, order = len(setup.config.monsters), battle.order
    check_tally(battle, rules.time_limit, rules.lives)
    for name in ("tower", "monster", "shot"):  # a new one is written over zeros
        unused = as_numpy(getattr(battle, f"{name}s"))[getattr(battle, f"{name}_count") :]
        require(unused.view(np.uint8) == 0, f"the {name}s after {name}_count must be all zeros")
    _check_map(battle)
    check_schedule(battle, rules.pacing, kinds, battle.board.gate_count, battle.monster_count)
    _check_towers(battle)
    _check_monsters(battle, kinds)
    _check_shots(battle, rules)
    check_derived(battle, _rebuilt(battle, rules), _DERIVED)
    gates = values(battle, "board.gates")[: battle.board.gate_count]
    require(values(battle, "board.distances")[gates] != UNREACHABLE, "a gate has no route")
    clicks = [] if order.command == Command.WAIT else [order.command]
    clicks += [] if order.cell == NOWHERE else [COMMANDS + order.cell]
    check_order(battle, rules, clicks, mask, click)


def _check_map(battle: Battle) -> None:
    board, terrain = battle.board, values(battle, "board.terrain")
    check_ranges(battle, {"board.has_rubble": {int(Terrain.RUBBLE in terrain)}})
    rows = terrain.reshape(HEIGHT, WIDTH)
    inside = np.count_nonzero(rows[: board.height, : board.width])
    require(inside == np.count_nonzero(rows), "board.terrain must be rock outside the map")
    ends = [board.base, *values(battle, "board.gates")[: board.gate_count]]
    require(terrain[ends] == Terrain.ROAD, "the gates and the base must be on road")
    require(len(set(ends)) == len(ends), "the gates and the base must be on different cells")


def _check_towers(battle: Battle) -> None:
    check_distinct(battle, "towers.cell", {"towers": battle.tower_count})
    for tower in towers_of(battle):
        terrain = battle.board.terrain[tower.cell]
        require(Terrain.PLOT <= terrain <= Terrain.RUBBLE, "a tower stands on rock or road")
        require(not is_aimed(tower.kind) or tower.aim != tower.cell, "a tower aims at itself")


def _check_monsters(battle: Battle, kinds: int) -> None:
    ranges = {
        "monsters.kind": (0, kinds - 1),
        "monsters.escaped": {0},
        **walker_ranges("monsters.walker", WIDTH, HEIGHT),
    }
    check_ranges(battle, ranges, {"monsters": battle.monster_count})


def _check_shots(battle: Battle, rules: Rules) -> None:
    is_shell = values(battle, "shots.blast") > 0
    move = np.where(is_shell, WIDTH * CELL, rules.towers.line.shot_speed)
    ranges = {
        "shots.left": (1, np.where(is_shell, rules.towers.mortar.flight + 1, LONGEST_RANGE)),
        **dict.fromkeys(("shots.dx", "shots.dy"), (-move, move)),
    }
    check_ranges(battle, ranges, {"shots": battle.shot_count})


def _rebuilt(battle: Battle, rules: Rules) -> Battle:
    """A copy in which all of `_DERIVED` is computed from nothing."""
    rebuilt = clone(battle)
    clear(rebuilt.planes)
    clear(rebuilt.board.firepower)
    init_board(rebuilt, rules)
    for index, tower in enumerate(towers_of(rebuilt)):
        rebuilt.board.tower_at[tower.cell] = index
        find_cover(tower, rules)
        show_tower(rebuilt, rules, tower)
    reroute(rebuilt, rules)
    show_bag(rebuilt)
    show_forecast(rebuilt, rules)
    for monster in battle.monsters:
        if rules.monsters[monster.kind].flying:
            longest = rebuilt.board.flight_lengths[monster.gate]
            require(monster.way_left <= longest, "a flyer is farther from the base than its gate")
    return rebuilt
