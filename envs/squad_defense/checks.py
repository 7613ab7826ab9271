"""What must hold between the fields of a state from a file. `state.py` has their bounds.

The map, characters and waves are checked first. What the state caches about them is then computed
again, and must be the same.
"""

from typing import Any

import numpy as np

from ...core.compile.memory import clear
from ...core.compile.records import clone
from ...core.files.state_checks import check_distinct, check_ranges, require, values
from ...core.grids import NOWHERE, UNREACHABLE
from ...core.setup import Setup
from ..defense.checks import check_derived, check_order, check_schedule, check_tally, walker_ranges
from ..defense.routes import cell_at
from ..defense.units import LONGEST_TIMER
from ..defense.waves import MOST_GROUP_HEALTH
from .config import Rules
from .rules.board import init_board
from .rules.orders import click, mask
from .rules.squad import ground_kind, step_on, update_stats
from .state import (
    CELLS,
    FIRST_CHARACTER,
    FULL,
    HEIGHT,
    MAX_CHARACTERS,
    NEVER,
    WIDTH,
    Battle,
    Command,
    Plane,
    Terrain,
    enemies_of,
    gates_of,
    plane,
    standing_of,
)

_DERIVED = (
    *("vacant", "coming", "planes", "occupant", "watchers", "on_board", "pulsing"),
    *("routes.onward", "routes.distances", "routes.incoming"),
    *("units.range", "units.block", "units.targets", "units.triggers", "units.pierce"),
    *("units.interval", "units.attack", "units.defence"),
)


def check_state(battle: Battle, setup: Setup) -> None:
    rules: Any = setup.plan.rules
    blank: Any = setup.plan.blank
    check_tally(battle, blank.tally.tick_limit, blank.tally.full_lives)
    _check_counts(battle, rules)
    _check_map(battle)
    scheduled = sum(enemy.scheduled for enemy in enemies_of(battle))
    check_schedule(battle, rules.pacing, rules.kind_count, battle.gate_count, scheduled)
    _check_units(battle, rules)
    _check_enemies(battle, rules)
    check_derived(battle, _rebuilt(battle, rules), _DERIVED)
    for gate in gates_of(battle):
        require(battle.routes[0].distances[gate] != UNREACHABLE, "a gate has no route")
    check_order(battle, rules, _clicks(battle, rules), mask, click)


def _check_counts(battle: Battle, rules: Rules) -> None:
    ranges = {
        "income_at": (0, battle.tally.tick + rules.currency.interval),
        "squad": (1, (1 << rules.character_count) - 1),
        "order.cell": (NOWHERE, CELLS - 1),
    }
    check_ranges(battle, ranges)


def _check_map(battle: Battle) -> None:
    terrain, now = values(battle, "terrain"), battle.tally.tick
    is_barrier = terrain == Terrain.BARRIER
    ranges = {
        "barriers": {int(is_barrier.sum())},
        "barrier_until": (is_barrier * (now + 1), is_barrier * (now + LONGEST_TIMER)),
    }
    check_ranges(battle, ranges)
    rows = terrain.reshape(HEIGHT, WIDTH)
    inside = np.count_nonzero(rows[: battle.height, : battle.width])
    require(inside == np.count_nonzero(rows), "terrain must be wall outside the map")
    gates = np.flatnonzero(terrain == Terrain.GATE).tolist()
    require(gates == list(gates_of(battle)), "gates must list the gates of the terrain, in order")


def _check_units(battle: Battle, rules: Rules) -> None:
    now, listed = battle.tally.tick, {"standing": battle.standing_count}
    check_distinct(battle, "standing", listed)
    stands = np.isin(np.arange(MAX_CHARACTERS), list(standing_of(battle)))
    duration, active = values(rules, "characters.ability.duration"), values(battle, "units.active")
    held_by = values(battle, "enemies.held_by")[: battle.enemy_count]
    holding = (held_by == np.arange(MAX_CHARACTERS)[:, None]).sum(axis=1)
    ranges = {
        "units.cell": (np.where(stands, 0, NOWHERE), np.where(stands, CELLS - 1, NOWHERE)),
        "units.health": (stands * 1, values(rules, "characters.health")),
        "units.holding": (holding, np.minimum(holding, stands * values(battle, "units.block"))),
        "units.active": (0, stands * 1),
        "units.active_until": (active * (now + 1), now + duration),
        "units.returns_at": (0, now + values(rules, "characters.cooldown")),
    }
    check_ranges(battle, ranges)
    check_distinct(battle, "units.cell", {"units": stands})
    for who in standing_of(battle):
        fits = battle.terrain[battle.units[who].cell] == Terrain.GROUND + ground_kind(rules, who)
        require(fits, "a character stands on the wrong kind of ground")
        require(battle.squad >> who & 1, "a character on the board is not in the squad")
    ends = [*values(battle, "units.active_until")[active], *filter(None, battle.barrier_until)]
    check_ranges(battle, {"next_expiry": (0, min(ends, default=NEVER))})


def _check_enemies(battle: Battle, rules: Rules) -> None:
    walkers = walker_ranges("enemies.walker", WIDTH, HEIGHT)
    check_ranges(battle, walkers, {"enemies": battle.enemy_count})
    reserved = 0
    for enemy in enemies_of(battle):
        kind, walker = rules.kinds[enemy.kind], enemy.walker
        require(enemy.cell == cell_at(walker.x, walker.y, WIDTH), "an enemy is not in its cell")
        require(enemy.flying == kind.flying, "an enemy must fly if its kind does, and only then")
        require(0 <= enemy.slowed_stride <= kind.speed, "a slowed enemy is faster than its kind")
        most_health = kind.health * MOST_GROUP_HEALTH // 100
        require(enemy.full_health <= most_health, "an enemy has more health than a wave can give")
        reserved += 1 + kind.splits.count
    check_ranges(battle, {"reserved": {reserved}})


def _rebuilt(battle: Battle, rules: Rules) -> Battle:
    """A copy in which all of `_DERIVED` is computed from nothing."""
    rebuilt = clone(battle)
    for array in (rebuilt.vacant, rebuilt.planes, rebuilt.watchers):
        clear(array)
    rebuilt.standing_count = 0
    init_board(rebuilt, rules)
    for cell, terrain in enumerate(rebuilt.terrain):
        if terrain == Terrain.BARRIER:
            plane(rebuilt, Plane.GROUND)[cell] = -FULL
    rebuilt.standing_count = battle.standing_count
    for who in standing_of(battle):
        step_on(rebuilt, rules, who, battle.units[who].cell, battle.units[who].facing)
    update_stats(rebuilt, rules, True)
    return rebuilt


def _clicks(battle: Battle, rules: Rules) -> list[int]:
    """The clicks that would make the half-made order."""
    command, cell = battle.order.command, battle.order.cell
    if command == Command.ABILITY and cell != NOWHERE:
        return [FIRST_CHARACTER + battle.occupant[cell], command]
    clicks = [] if command == Command.WAIT else [command]
    return clicks if cell == NOWHERE else [*clicks, rules.first_cell + cell]
