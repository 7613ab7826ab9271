"""The board: ranges, routes and barriers."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local_ints
from ....core.compile.records import Array
from ....core.grids import NOWHERE, flood, step_x, step_y
from ...defense.routes import column_of, find_chokepoints, find_next_cells, keep_open, row_of
from ..config import OWN_RANGE, Pattern, Rules
from ..observe.planes import show_distances, show_forecast
from ..state import (
    CELLS,
    FULL,
    HEIGHT,
    NOBODY,
    WIDTH,
    Battle,
    Plane,
    Routes,
    Terrain,
    Unit,
    enemies_of,
    gates_of,
    plane,
)


@rule
def cell_offset(pattern: Pattern, index: int, facing: int) -> tuple[int, int]:
    """How far across and down cell `index` of a pattern is."""
    ahead, aside, dx, dy = (
        pattern.ahead[index],
        pattern.aside[index],
        step_x(facing),
        step_y(facing),
    )
    return ahead * dx - aside * dy, ahead * dy + aside * dx


@rule
def pattern_cell(pattern: Pattern, index: int, origin: int, facing: int) -> int:
    """Cell `index` of a pattern laid at `origin`, or `NOWHERE` if that is off the board."""
    if pattern.everywhere:
        return index
    across, down = cell_offset(pattern, index, facing)
    x, y = column_of(origin, WIDTH) + across, row_of(origin, WIDTH) + down
    return y * WIDTH + x if (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT) else NOWHERE


@rule
def pattern_of(rules: Rules, unit: Unit, area: int) -> Pattern:
    return rules.patterns[unit.range if area == OWN_RANGE else area]


@rule
def mark_pattern(marks: Array[int], pattern: Pattern, origin: int, facing: int) -> None:
    for index in range(pattern.size):
        cell = pattern_cell(pattern, index, origin, facing)
        if cell != NOWHERE:
            marks[cell] = True


@rule
def find_routes(routes: Routes, terrain: Array[int], flying: bool, closed: int) -> None:
    """Shortest routes to the nearest base, as if the cell `closed` were a wall."""
    passable, queue = local_ints(CELLS), local_ints(CELLS)
    bases = 0
    for cell in range(CELLS):
        here = terrain[cell]
        too_high = (here == Terrain.HIGH) | (here == Terrain.BARRIER)
        passable[cell] = (here != Terrain.WALL) & (flying | (not too_high)) & (cell != closed)
        if here == Terrain.BASE:
            queue[bases] = cell
            bases += 1
    flood(routes.distances, passable, WIDTH, queue, bases)
    find_next_cells(routes.onward, routes.distances, WIDTH)


@rule
def init_board(battle: Battle, rules: Rules) -> None:
    """Computes the free cells and the routes of an empty board."""
    for cell in range(CELLS):
        here = battle.terrain[cell]
        battle.occupant[cell] = NOBODY
        plane(battle, Plane.GROUND)[cell] = FULL * (here == Terrain.GROUND)
        plane(battle, Plane.HIGH_GROUND)[cell] = FULL * (here == Terrain.HIGH)
        battle.vacant[0] += here == Terrain.GROUND
        battle.vacant[1] += here == Terrain.HIGH
    find_routes(battle.routes[1], battle.terrain, True, NOWHERE)
    reroute(battle, rules)


@rule
def reroute(battle: Battle, rules: Rules) -> None:
    routes = battle.routes[0]
    find_routes(routes, battle.terrain, False, NOWHERE)
    show_distances(battle)
    for enemy in enemies_of(battle):
        ahead = enemy.walker.target
        if not enemy.flying and ahead != routes.onward[enemy.cell]:
            enemy.walker.target = enemy.cell  # it turns back, rather than finish a wrong step
    show_forecast(battle, rules)


@rule
def mark_barrier_sites(sites: Array[int], battle: Battle, rules: Rules, who: int) -> bool:
    """Marks, in a zeroed array, where `who` may raise its barrier. False if there is nowhere."""
    unit, character = battle.units[who], rules.characters[who]
    area = character.ability.effects[character.barrier].area
    mark_pattern(sites, pattern_of(rules, unit, area), unit.cell, unit.facing)
    chokepoint = local_ints(CELLS)
    find_chokepoints(chokepoint, battle.routes[0].distances, WIDTH)
    for gate in gates_of(battle):
        keep_open(sites, chokepoint, gate)
    for enemy in enemies_of(battle):
        if not enemy.flying:
            keep_open(sites, chokepoint, enemy.cell)
    found, vacant = False, plane(battle, Plane.GROUND)
    for cell in range(CELLS):
        sites[cell] &= vacant[cell] > 0
        found |= sites[cell] > 0
    return found


@rule
def set_barrier(battle: Battle, rules: Rules, cell: int, until: int) -> None:
    """Raises a barrier, or with `until` 0 takes it down."""
    battle.barrier_until[cell] = until
    battle.terrain[cell] = Terrain.BARRIER if until else Terrain.GROUND
    plane(battle, Plane.GROUND)[cell] = -FULL if until else FULL
    battle.vacant[0] -= 1 if until else -1
    battle.barriers += 1 if until else -1
    reroute(battle, rules)
