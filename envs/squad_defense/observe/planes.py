"""Keeps the parts of the default observation that change rarely. They are in the state.

The rules call these when what a part shows has changed.
"""

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.memory import clear
from ....core.grids import NOWHERE, UNREACHABLE
from ..config import Rules
from ..state import FULL, NOBODY, Battle, Plane, Role, gates_of, plane, standing_of

QUIET_ROUTE = FULL // 4  # how a route shows while no enemy in view will take it


@rule
def show_distances(battle: Battle) -> None:
    shown = plane(battle, Plane.DISTANCE)
    for cell, steps in enumerate(battle.routes[0].distances):
        shown[cell] = 0 if steps == UNREACHABLE else min(FULL, 4 * (steps + 1))


@rule
def show_cover(battle: Battle, rules: Rules, who: int, cell: int, sign: int) -> None:
    """Counts one more, or one fewer, among those who attack or who heal in a cell."""
    plane(battle, Plane.COVER + (rules.characters[who].role == Role.MEDIC))[cell] += sign


@rule
def show_forecast(battle: Battle, rules: Rules) -> None:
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
    show_gaps(battle, rules)


@rule
def show_gaps(battle: Battle, rules: Rules) -> None:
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
            guards += has_bit(watchers, who)
        cell, by_guards, by_block = gate, 2 * FULL // (2 + guards), 2 * FULL // (2 + block)
        while cell != NOWHERE:
            unguarded[cell] = max(unguarded[cell], by_guards)
            unblocked[cell] = max(unblocked[cell], by_block)
            cell = onward[cell]
