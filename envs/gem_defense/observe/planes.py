"""Keeps the parts of the default observation that change rarely. They are in the state, as bytes.

The rules call these when what a part shows has changed, and never read them.
"""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import INT8_SCALE, Array
from ....core.grids import NOWHERE, UNREACHABLE
from ....core.observe.rows import as_rounding, take_rows
from ....core.streams import CERTAIN
from ...defense.units import CELL, TICKS_PER_SECOND
from ..config import Rules
from ..rules.geometry import flight_cell
from ..rules.monsters import health_of
from ..rules.stats import hit_damage, reaches, stats_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    HEIGHT,
    POWERS,
    UPGRADES,
    WIDTH,
    WORD_CELLS,
    Battle,
    GemRow,
    Plane,
    Tower,
    TowerKind,
    WaveRow,
)

FULL = INT8_SCALE  # 1.0

_EXPOSURE_REACH = 2
_EXPOSURE_A_CELL = 8
_MOST_FIREPOWER = 10_000_000  # of one tower, so that the sum of all fits
_TYPICAL_FIREPOWER = 120
_TYPICAL_DAMAGE = 40


@rule
def show_flights(battle: Battle) -> None:
    board = battle.board
    for gate in range(board.gate_count):
        for left in range(0, board.flight_lengths[gate] + 1, CELL // 2):
            battle.planes[Plane.FLIGHT][flight_cell(board, gate, left)] = FULL


@rule
def show_sites(battle: Battle) -> None:
    for cell in range(CELLS):
        battle.planes[Plane.BUILDABLE][cell] = battle.board.buildable[cell] * FULL


@rule
def show_routes(battle: Battle) -> None:
    board, planes = battle.board, battle.planes
    clear(planes[Plane.ROUTE])
    clear(planes[Plane.EXPOSURE])
    for cell in range(CELLS):
        steps = board.distances[cell]
        planes[Plane.DISTANCE][cell] = 0 if steps == UNREACHABLE else max(8, FULL - 2 * steps)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            if planes[Plane.ROUTE][cell] == 0:
                _expose_around(planes[Plane.EXPOSURE], cell)
            planes[Plane.ROUTE][cell] += FULL // board.gate_count
            cell = board.onward[cell]


@rule
def _expose_around(plane: Array[int], cell: int) -> None:
    x, y = cell % WIDTH, cell // WIDTH
    for row in range(max(0, y - _EXPOSURE_REACH), min(HEIGHT, y + _EXPOSURE_REACH + 1)):
        reach = _EXPOSURE_REACH - (abs(row - y) == _EXPOSURE_REACH)  # rounds the corners
        for near in range(row * WIDTH + max(0, x - reach), row * WIDTH + min(WIDTH, x + reach + 1)):
            plane[near] = min(FULL, plane[near] + _EXPOSURE_A_CELL)


@rule
def hide_tower(battle: Battle, rules: Rules, tower: Tower) -> None:
    """Call this before changing a tower, and `show_tower` after."""
    _spread_firepower(battle, rules, tower, -1)
    battle.planes[Plane.GEM_TOWER + tower.kind][tower.cell] = 0
    battle.planes[Plane.GEM][tower.cell] = 0


@rule
def show_tower(battle: Battle, rules: Rules, tower: Tower) -> None:
    _spread_firepower(battle, rules, tower, 1)
    level = FULL * (tower.level + 3) // (UPGRADES + 3)
    battle.planes[Plane.GEM_TOWER + tower.kind][tower.cell] = level
    if tower.kind == TowerKind.GEM:
        strength = FULL * tower.gem.damage // (tower.gem.damage + _TYPICAL_DAMAGE)
        battle.planes[Plane.GEM][tower.cell] = strength if tower.gem.damage else -FULL


@rule
def _spread_firepower(battle: Battle, rules: Rules, tower: Tower, sign: int) -> None:
    """Adds the tower's damage a second wherever it reaches, or with `sign` -1 takes it off."""
    stats, firepower = stats_of(tower, rules), battle.board.firepower
    rate = hit_damage(tower, rules) * max(1, stats.soldiers) * TICKS_PER_SECOND // stats.interval
    for word, cells in enumerate(tower.cover.words):
        for place in members(cells):
            cell = word * WORD_CELLS + place
            if reaches(tower, stats, cell):
                firepower[cell] += sign * min(_MOST_FIREPOWER, rate)
                shown = FULL * firepower[cell] // (firepower[cell] + _TYPICAL_FIREPOWER)
                battle.planes[Plane.DEFENDED][cell] = shown


@rule
def _share(top: int, bottom: int) -> float:
    """`top / bottom`, rounded down to what a byte holds."""
    return FULL * top // bottom / FULL


@rule
def show_bag(battle: Battle) -> None:
    rows, _ = take_rows(GemRow, as_rounding(battle.bag_sight), BAG_SLOTS)
    for slot, gem in enumerate(battle.bag):
        rows[slot].damage = _share(gem.damage, gem.damage + _TYPICAL_DAMAGE)
        for power in range(POWERS):
            rows[slot].powers[power] = _share(gem.powers[power], CERTAIN)


@rule
def show_forecast(battle: Battle, rules: Rules) -> None:
    """Summarises the current wave and those in view, by trait rather than by kind of monster."""
    schedule = battle.schedule
    clear(battle.forecast)
    rows, _ = take_rows(WaveRow, as_rounding(battle.forecast), 1 + rules.waves_ahead)
    for ahead, row in enumerate(rows):
        count = health = flying = armour = speed = lives = 0
        for group in part(schedule.groups, 0, schedule.size):
            if group.wave == schedule.begun - 1 + ahead:
                kind, share = rules.monsters[group.kind], group.count
                count += share
                health += share * health_of(group, rules)
                flying += share * kind.flying
                armour += share * kind.armour
                speed += share * kind.speed
                lives = max(lives, kind.lives)
        if count > 0:
            row.count, row.health = _share(count, count + 15), _share(health, health + 3000)
            row.flying, row.armour = _share(flying, count), _share(armour, armour + 5 * count)
            row.speed = _share(speed, speed + count * CELL // 4)
            row.lives = _share(lives, lives + 3)
