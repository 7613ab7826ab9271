"""The board: ranges, routes, barriers, and the planes of the observation that show them."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local_ints, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE, UNREACHABLE, flood, step_x, step_y
from ...defense.routes import column_of, find_chokepoints, find_next_cells, keep_open, row_of
from ..config import OWN_RANGE, Pattern, Rules
from ..state import CELLS, FULL, HEIGHT, NOBODY, WIDTH, Battle, Enemy, Plane, Routes, Terrain, Unit

QUIET_ROUTE = FULL // 4  # how a route shows while no enemy in view will take it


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
def plane(battle: Battle, which: int) -> Array[int]:
    return part(battle.planes, which * CELLS, CELLS)


@rule
def enemies_of(battle: Battle) -> Array[Enemy]:
    return part(battle.enemies, 0, battle.enemy_count)


@rule
def standing_of(battle: Battle) -> Array[int]:
    return part(battle.standing, 0, battle.standing_count)


@rule
def gates_of(battle: Battle) -> Array[int]:
    return part(battle.gates, 0, battle.gate_count)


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
    routes, shown = battle.routes[0], plane(battle, Plane.DISTANCE)
    find_routes(routes, battle.terrain, False, NOWHERE)
    for cell in range(CELLS):
        steps = routes.distances[cell]
        shown[cell] = 0 if steps == UNREACHABLE else min(FULL, 4 * (steps + 1))
    for enemy in enemies_of(battle):
        ahead = enemy.walker.target
        if not enemy.flying and ahead != routes.onward[enemy.cell]:
            enemy.walker.target = enemy.cell  # it turns back, rather than finish a wrong step
    update_forecast(battle, rules)


@rule
def update_forecast(battle: Battle, rules: Rules) -> None:
    """Summarises the waves in view, which are the one that is entering and the next."""
    schedule = battle.schedule
    clear(battle.coming)
    for routes in battle.routes:
        clear(routes.incoming)
    total = 1
    for index in range(schedule.first if schedule.entering else schedule.last, schedule.size):
        group = schedule.groups[index]
        if group.wave > schedule.begun:
            break
        kind = rules.kinds[group.kind]
        battle.coming[group.kind] += group.count
        battle.routes[1 if kind.flying else 0].incoming[group.gate] += group.count * kind.threat
        total += group.count * kind.threat
    for flying in range(2):
        routes, shown = battle.routes[flying], plane(battle, Plane.ROUTE + flying)
        clear(shown)
        for gate, start in enumerate(gates_of(battle)):
            share, cell = (FULL - QUIET_ROUTE) * routes.incoming[gate] // total, start
            while cell != NOWHERE:
                shown[cell] = max(shown[cell], QUIET_ROUTE) + share
                cell = routes.onward[cell]
    update_gap_planes(battle, rules)


@rule
def update_gap_planes(battle: Battle, rules: Rules) -> None:
    """Marks each gate's route on foot: it is brighter when fewer attack or block on it."""
    onward = battle.routes[0].onward
    unguarded, unblocked = plane(battle, Plane.UNGUARDED), plane(battle, Plane.UNBLOCKED)
    clear(unguarded)
    clear(unblocked)
    for gate in gates_of(battle):
        cell, watchers, block, guards = gate, 0, 0, 0
        while cell != NOWHERE:
            watchers |= battle.watchers[cell] & ~rules.medics
            if battle.occupant[cell] != NOBODY:
                block += battle.units[battle.occupant[cell]].block
            cell = onward[cell]
        for who in standing_of(battle):
            guards += watchers >> who & 1
        cell, by_guards, by_block = gate, 2 * FULL // (2 + guards), 2 * FULL // (2 + block)
        while cell != NOWHERE:
            unguarded[cell] = max(unguarded[cell], by_guards)
            unblocked[cell] = max(unblocked[cell], by_block)
            cell = onward[cell]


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
