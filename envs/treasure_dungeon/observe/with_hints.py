"""The observation: each door of this room, the fight, and a summary of the explored map."""

from typing import Annotated

from ....core.compile.bit_sets import add_at_bits, bit, bit_if
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import INT8_SCALE, Array, Record, i8
from ....core.grids import UNREACHABLE
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, columns_of, take, take_row, write_scaled
from ..config import MAX_WOUNDS, Rules
from ..state import GRID_DOORS, MAX_DOORS, Dungeon


class _Door(Row):
    daylight: float
    glint: float
    growl: float
    visited: float
    present: float
    came_from: float
    towards_exit: float
    towards_unexplored: float


class _Fight(Row):
    fighting: float
    strength: float
    wounds_left: float
    preparation: float
    chance: float
    chance_if_prepared: float


class _Journey(Row):
    exit_seen: float
    exit_distance: float
    any_unexplored: float
    unexplored_distance: float
    unexplored_rooms: float
    visited_rooms: float
    points: float
    torch: float
    spare_turns: float
    must_leave: float


LAYOUT = Layout(doors=(MAX_DOORS, _Door), fight=_Fight, journey=_Journey)

_DOOR_COLUMNS = len(columns_of(_Door))
# What lies between these two is not always written.
_GRID_COLUMNS, _JOURNEY_AT = GRID_DOORS * _DOOR_COLUMNS, LAYOUT["journey"].slice.start
_PRESENT, _CAME_FROM, _TOWARDS_EXIT, _TOWARDS_UNEXPLORED = map(
    columns_of(_Door).index, ("present", "came_from", "towards_exit", "towards_unexplored")
)


class _DoorBytes(Record):
    columns: Annotated[Array[i8], _DOOR_COLUMNS]


@rule
def observe(dungeon: Dungeon, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(part(out, _GRID_COLUMNS, _JOURNEY_AT - _GRID_COLUMNS))
    doors, out = take(out, MAX_DOORS * _DOOR_COLUMNS)
    for door in range(GRID_DOORS):  # the room's own count could not be predicted
        _observe_door(dungeon, door, part(doors, door * _DOOR_COLUMNS, _DOOR_COLUMNS))
    for door in range(GRID_DOORS, dungeon.most_doors):
        _observe_door(dungeon, door, part(doors, door * _DOOR_COLUMNS, _DOOR_COLUMNS))
    fight, out = take_row(_Fight, out)
    if dungeon.fight.wounds_left > 0:
        _observe_fight(dungeon, rules, fight)
    _observe_journey(dungeon, rules, as_row(_Journey, out))


@rule
def squash(count: int, half: int) -> float:
    """Maps any count into [0, 1), and `half` to 0.5, so that every size of dungeon fits."""
    return count / (count + half)


@rule
def _observe_door(dungeon: Dungeon, door: int, out: Array[float]) -> None:
    """Writes the whole row at once, from the set of its columns that are 1. `Sign` has four."""
    room = dungeon.rooms[dungeon.here]
    index = room.doors[door]
    near = dungeon.rooms[index]
    ones = near.signs | bit(_PRESENT) | bit_if(_CAME_FROM, index == dungeon.previous)
    ones |= bit_if(_TOWARDS_EXIT, near.to_exit < room.to_exit)
    ones |= bit_if(_TOWARDS_UNEXPLORED, near.to_unexplored < room.to_unexplored)
    columns = local(_DoorBytes).columns
    add_at_bits(_DOOR_COLUMNS, columns, ones * (door < room.door_count), INT8_SCALE)
    write_scaled(out, columns, INT8_SCALE)


@rule
def _observe_fight(dungeon: Dungeon, rules: Rules, row: _Fight) -> None:
    fight, strength = dungeon.fight, dungeon.rooms[dungeon.here].worth
    prepared = min(fight.preparation + 1, rules.most_preparation)
    row.fighting, row.strength = 1.0, squash(strength, 50)
    row.wounds_left = fight.wounds_left / MAX_WOUNDS
    row.preparation = fight.preparation / rules.most_preparation
    row.chance = squash(rules.might[fight.preparation], strength)
    row.chance_if_prepared = squash(rules.might[prepared], strength)


@rule
def _observe_journey(dungeon: Dungeon, rules: Rules, row: _Journey) -> None:
    room = dungeon.rooms[dungeon.here]
    exit_seen, any_unexplored = room.to_exit < UNREACHABLE, room.to_unexplored < UNREACHABLE
    way_out = room.to_exit * exit_seen
    row.exit_seen, row.exit_distance = exit_seen, squash(way_out, 5)
    row.any_unexplored = any_unexplored
    row.unexplored_distance = squash(room.to_unexplored * any_unexplored, 3)
    row.unexplored_rooms = squash(dungeon.unexplored, 3)
    row.visited_rooms, row.points = squash(dungeon.visited, 12), squash(dungeon.points, 200)
    if rules.torch:
        left = rules.torch - dungeon.turns
        row.torch = left / rules.torch
        row.spare_turns = (left - way_out) / (abs(left - way_out) + 8)
        row.must_leave = exit_seen & (left - way_out < 2)  # no time for one step aside and back
    else:
        row.torch, row.spare_turns, row.must_leave = 1.0, 1.0, 0.0
