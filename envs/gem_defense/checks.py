"""Refuses a loaded state that the rules could not run safely. Each check raises ValueError.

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
from ...core.streams import CERTAIN
from ..defense.checks import (
    COUNTER,
    LONGEST_TIMER,
    check_derived,
    check_order,
    check_schedule,
    check_tally,
    position_ranges,
)
from ..defense.units import CELL, length
from .config import Rules
from .observe.with_hints import update_forecast
from .rules.board import init_board, reroute
from .rules.gems import MOST_DAMAGE, MOST_PARTS, update_bag_features
from .rules.monsters import MOST_GOLD, MOST_HEALTH
from .rules.orders import click, mask
from .rules.step import NEVER
from .rules.towers import add_to_planes, towers_of
from .state import (
    CELLS,
    COMMANDS,
    HEIGHT,
    MAX_GATES,
    MAX_MONSTERS,
    MAX_SHOTS,
    MAX_TOWERS,
    UPGRADES,
    WIDTH,
    Battle,
    Command,
    Targeting,
    Terrain,
    TowerKind,
)

_CELL = (0, CELLS - 1)
_LONGEST_RANGE = length(20)  # the most that a config allows
_DERIVED = (
    *("board.flight_lengths", "board.sure_sites", "board.tower_at", "board.distances"),
    *("board.onward", "board.chokepoint", "board.buildable", "board.firepower"),
    *("planes", "bag_sight", "forecast", "towers.cover.words"),
)


def check_state(battle: Battle, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    kinds, order = len(setup.config.monsters), battle.order
    check_tally(battle, rules.tick_limit, rules.lives)
    timer = (0, battle.tally.tick + LONGEST_TIMER)
    _check_counts(battle, rules, timer)
    _check_map(battle)
    check_schedule(battle, rules.pacing, kinds, battle.board.gate_count, battle.monster_count)
    _check_towers(battle, timer)
    _check_monsters(battle, kinds, timer)
    _check_shots(battle, rules)
    check_derived(battle, _rebuilt(battle, rules), _DERIVED)
    gates = values(battle, "board.gates")[: battle.board.gate_count]
    require(values(battle, "board.distances")[gates] != UNREACHABLE, "a gate has no route")
    clicks = [] if order.command == Command.WAIT else [order.command]
    clicks += [] if order.cell == NOWHERE else [COMMANDS + order.cell]
    check_order(battle, rules, clicks, mask, click)


def _gem_ranges(path: str) -> dict[str, Any]:
    ranges = {"damage": MOST_DAMAGE, "powers": CERTAIN, "colour": 255, "parts": MOST_PARTS}
    return {f"{path}.{field}": (0, most) for field, most in ranges.items()}


def _check_counts(battle: Battle, rules: Rules, timer: tuple[int, int]) -> None:
    ranges = {
        "tower_count": (0, MAX_TOWERS),
        "monster_count": (0, MAX_MONSTERS),
        "shot_count": (0, MAX_SHOTS),
        "gold": (0, MOST_GOLD),
        "mana": (0, rules.most_mana),
        "entered": (0, battle.schedule.total),
        **dict.fromkeys(("fired", "built", "combined"), COUNTER),
        **dict.fromkeys(("boosted", "spell_ready_at"), timer),
        "spell_cast_at": (NEVER, battle.tally.tick),
        "spell_cell": _CELL,
        **_gem_ranges("bag"),
    }
    check_ranges(battle, ranges)
    for name in ("tower", "monster", "shot"):  # a new one is written over zeros
        unused = as_numpy(getattr(battle, f"{name}s"))[getattr(battle, f"{name}_count") :]
        require(unused.view(np.uint8) == 0, f"the {name}s after {name}_count must be all zeros")


def _check_map(battle: Battle) -> None:
    board, terrain = battle.board, values(battle, "board.terrain")
    ranges = {
        "board.width": (1, WIDTH),
        "board.height": (1, HEIGHT),
        "board.gate_count": (1, MAX_GATES),
        "board.gates": _CELL,
        "board.base": _CELL,
        "board.terrain": Terrain,
        "board.has_rubble": {int(Terrain.RUBBLE in terrain)},
    }
    check_ranges(battle, ranges)
    rows = terrain.reshape(HEIGHT, WIDTH)
    inside = np.count_nonzero(rows[: board.height, : board.width])
    require(inside == np.count_nonzero(rows), "board.terrain must be rock outside the map")
    ends = [board.base, *values(battle, "board.gates")[: board.gate_count]]
    require(terrain[ends] == Terrain.ROAD, "the gates and the base must be on road")
    require(len(set(ends)) == len(ends), "the gates and the base must be on different cells")


def _check_towers(battle: Battle, timer: tuple[int, int]) -> None:
    used = {"towers": battle.tower_count}
    ranges = {
        "towers.cell": _CELL,
        "towers.aim": _CELL,
        "towers.kind": TowerKind,
        "towers.level": (0, UPGRADES),
        "towers.targeting": Targeting,
        "towers.spent": (1, MOST_GOLD),
        **dict.fromkeys(("towers.ready_at", "towers.fired_at", "towers.soldiers.ready_at"), timer),
        "towers.soldiers.health": (0, MOST_HEALTH),
        **position_ranges("towers.soldiers.", WIDTH, HEIGHT),
        **_gem_ranges("towers.gem"),
    }
    check_ranges(battle, ranges, used)
    check_distinct(battle, "towers.cell", used)
    for tower in towers_of(battle):
        terrain = battle.board.terrain[tower.cell]
        require(Terrain.PLOT <= terrain <= Terrain.RUBBLE, "a tower stands on rock or road")
        require(tower.kind < TowerKind.LINE or tower.aim != tower.cell, "a tower aims at itself")


def _check_monsters(battle: Battle, kinds: int, timer: tuple[int, int]) -> None:
    timers = ("slowed", "poisoned", "shattered", "frozen", "hastened", "claimed_at", "swing_at")
    ranges = {
        "monsters.kind": (0, kinds - 1),
        "monsters.gate": (0, battle.board.gate_count - 1),
        "monsters.serial": (1, battle.entered),
        "monsters.escaped": {0},
        "monsters.full_health": (1, MOST_HEALTH),
        "monsters.health": (1, values(battle, "monsters.full_health")),
        "monsters.poison": COUNTER,
        "monsters.way_left": (0, CELLS * CELL),
        "monsters.walker.target": _CELL,
        **position_ranges("monsters.walker.", WIDTH, HEIGHT),
        **position_ranges("monsters.from_", WIDTH, HEIGHT),
        **{f"monsters.{name}": timer for name in (*timers, "aura_at")},
    }
    check_ranges(battle, ranges, {"monsters": battle.monster_count})


def _check_shots(battle: Battle, rules: Rules) -> None:
    """A bolt may leave the board, but not so far that its position could overflow."""
    is_shell, far = values(battle, "shots.blast") > 0, WIDTH * CELL + 2 * _LONGEST_RANGE
    move = np.where(is_shell, WIDTH * CELL, rules.bolt_speed)
    ranges = {
        "shots.blast": (0, _LONGEST_RANGE),
        "shots.left": (1, np.where(is_shell, rules.shell_flight + 1, _LONGEST_RANGE)),
        "shots.damage": COUNTER,
        **dict.fromkeys(("shots.x", "shots.y"), (-far, far)),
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
        add_to_planes(rebuilt, rules, tower, 0)
    reroute(rebuilt, rules)
    update_bag_features(rebuilt)
    update_forecast(rebuilt, rules)
    for monster in battle.monsters:
        if rules.monsters[monster.kind].flying:
            longest = rebuilt.board.flight_lengths[monster.gate]
            require(monster.way_left <= longest, "a flyer is farther from the base than its gate")
    return rebuilt
