"""The observation: each door of this room, the fight, and a summary of the explored map."""

from typing import Annotated

from ....core.compile.bit_sets import add_at_bits
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array, Record, i8
from ....core.grids import UNREACHABLE
from ....core.observe.int8_rows import write_scaled
from ....core.observe.kinds import INT8_SCALE
from ....core.observe.layout import Layout
from ..config import MAX_WOUNDS, Rules
from ..state import GRID_DOORS, MAX_DOORS, Dungeon

_DOOR = (
    "daylight",
    "glint",
    "growl",
    "visited",
    "present",
    "came_from",
    "towards_exit",
    "towards_unexplored",
)
_FIGHT = ("fighting", "strength", "wounds_left", "preparation", "chance", "chance_if_prepared")
_JOURNEY = (
    "exit_seen",
    "exit_distance",
    "any_unexplored",
    "unexplored_distance",
    "unexplored_rooms",
    "visited_rooms",
    "points",
    "torch",
    "spare_turns",
    "must_leave",
)
_DOOR_SIZE = len(_DOOR)

LAYOUT = Layout(doors=(MAX_DOORS, _DOOR), fight=(_FIGHT,), journey=(_JOURNEY,))

_FIGHT_AT, _FIGHT_SIZE = LAYOUT["fight"].slice.start, len(_FIGHT)
_JOURNEY_AT, _JOURNEY_SIZE = LAYOUT["journey"].slice.start, len(_JOURNEY)


class _Door(Record):
    channels: Annotated[Array[i8], _DOOR_SIZE]


@rule
def observe(dungeon: Dungeon, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(part(out, GRID_DOORS * _DOOR_SIZE, _JOURNEY_AT - GRID_DOORS * _DOOR_SIZE))
    for door in range(GRID_DOORS):  # the room's own count could not be predicted
        _observe_door(dungeon, door, part(out, door * _DOOR_SIZE, _DOOR_SIZE))
    for door in range(GRID_DOORS, dungeon.most_doors):
        _observe_door(dungeon, door, part(out, door * _DOOR_SIZE, _DOOR_SIZE))
    if dungeon.fight.wounds_left > 0:
        _observe_fight(dungeon, rules, part(out, _FIGHT_AT, _FIGHT_SIZE))
    _observe_journey(dungeon, rules, part(out, _JOURNEY_AT, _JOURNEY_SIZE))


@rule
def squash(count: int, half: int) -> float:
    """Maps any count into [0, 1), and `half` to 0.5, so that every size of dungeon fits."""
    return count / (count + half)


@rule
def _observe_door(dungeon: Dungeon, door: int, out: Array[float]) -> None:
    """The channels in `_DOOR` are the bits of one number, and `Sign` has the first four."""
    room = dungeon.rooms[dungeon.here]
    index = room.doors[door]
    near = dungeon.rooms[index]
    bits = near.signs | 1 << 4 | (index == dungeon.previous) << 5
    bits |= (near.to_exit < room.to_exit) << 6 | (near.to_unexplored < room.to_unexplored) << 7
    channels = local(_Door).channels
    add_at_bits(_DOOR_SIZE, channels, bits * (door < room.door_count), INT8_SCALE)
    write_scaled(out, 0, channels, INT8_SCALE)


@rule
def _observe_fight(dungeon: Dungeon, rules: Rules, out: Array[float]) -> None:
    fight, strength = dungeon.fight, dungeon.rooms[dungeon.here].worth
    prepared = min(fight.preparation + 1, rules.most_preparation)
    out[0] = 1.0
    out[1] = squash(strength, 50)
    out[2] = fight.wounds_left / MAX_WOUNDS
    out[3] = fight.preparation / rules.most_preparation
    out[4] = squash(rules.might[fight.preparation], strength)
    out[5] = squash(rules.might[prepared], strength)


@rule
def _observe_journey(dungeon: Dungeon, rules: Rules, out: Array[float]) -> None:
    room = dungeon.rooms[dungeon.here]
    exit_seen, any_unexplored = room.to_exit < UNREACHABLE, room.to_unexplored < UNREACHABLE
    way_out = room.to_exit * exit_seen
    out[0] = exit_seen
    out[1] = squash(way_out, 5)
    out[2] = any_unexplored
    out[3] = squash(room.to_unexplored * any_unexplored, 3)
    out[4] = squash(dungeon.unexplored, 3)
    out[5] = squash(dungeon.visited, 12)
    out[6] = squash(dungeon.points, 200)
    if rules.torch:
        left = rules.torch - dungeon.turns
        out[7] = left / rules.torch
        out[8] = (left - way_out) / (abs(left - way_out) + 8)
        out[9] = exit_seen & (left - way_out < 2)  # too few turns for one step aside and back
    else:
        out[7], out[8], out[9] = 1.0, 1.0, 0.0
