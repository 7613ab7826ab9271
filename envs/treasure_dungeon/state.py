"""The state of a dungeon, and the names for what is in it."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.files.state_checks import IndexOf, Used, Within
from ...core.grids import UNREACHABLE
from ...core.streams import Stream

MAX_ROOMS = 1000
MAX_DOORS = 8
GRID_DOORS = 4  # the most that a generated room has

# Actions 0 to 7 take a door.
STRIKE = MAX_DOORS
PREPARE = MAX_DOORS + 1
ACTIONS = MAX_DOORS + 2


class Content(IntEnum):
    EMPTY = 0
    COMMON_CHEST = 1
    RARE_CHEST = 2
    LEGENDARY_CHEST = 3
    COMMON_MONSTER = 4
    CHAMPION_MONSTER = 5
    BOSS_MONSTER = 6
    LEGENDARY_MONSTER = 7

    @property
    def grade(self) -> str:
        """A chest's rarity or a monster's type, as files spell it."""
        return self.name.partition("_")[0]


CONTENTS = len(Content)
CHESTS = {content.grade: content for content in Content if content.name.endswith("CHEST")}
MONSTERS = {content.grade: content for content in Content if content.name.endswith("MONSTER")}


class Sign(IntEnum):
    """Bits of `Room.signs`. The first three can be seen or heard from the next room."""

    DAYLIGHT = 1  # it is an exit
    GLINT = 2  # it holds a closed chest
    GROWL = 4  # it holds a monster that has not been met
    VISITED = 8


class Event(IntEnum):
    """What the last turn brought."""

    ENTERED = 0  # a new room, which is empty
    RETURNED = 1
    OPENED = 2
    MET = 3
    PREPARED = 4
    MISSED = 5
    WOUNDED = 6
    SLEW = 7
    WASTED = 8


class Outcome(IntEnum):
    PLAYING = 0
    ESCAPED = 1
    DARK = 2  # the torch went out
    CUT_OFF = 3  # by the step limit


RoomIndex = Annotated[i16, IndexOf("rooms")]
Distance = Annotated[i16, Within(0, UNREACHABLE)]


class Room(Record):
    # Indexes of rooms. Spare slots hold this room's own, so that a search needs no test for them.
    doors: Annotated[Array[RoomIndex], MAX_DOORS]
    door_count: Annotated[i8, Within(0, "most_doors")]
    content: Annotated[i8, Content]
    signs: Annotated[i8, Within(0, sum(Sign))]  # bits of `Sign`
    seen: bool  # from within, or through a door
    x: i8  # x, y and sides are for generated rooms only
    y: i8
    sides: i8  # a bit for each `Direction` that has a door
    worth: i16  # the chest's points or the monster's strength, rolled on entering
    # Steps through visited rooms, or UNREACHABLE:
    to_exit: Distance
    to_unexplored: Distance


class Fight(Record):
    wounds_left: i8  # 0 when there is no fight
    preparation: Annotated[i8, Within(0, "rules.most_preparation")]
    strikes: i32


class Dungeon(Record):
    dice: Stream  # only its key is used: with a room's index, it gives that room's stream
    room_count: i16
    most_doors: Annotated[i8, Within(1, MAX_DOORS)]  # that any room may have
    outcome: Annotated[i8, Outcome]
    event: Annotated[i8, Event]
    stale: bool  # `to_unexplored` is out of date away from this room
    here: RoomIndex
    previous: RoomIndex
    visited: i16  # how many rooms
    unexplored: i16  # rooms that are seen and not visited, exits aside
    chests: Annotated[i16, Within(0, "visited")]  # opened
    monsters: Annotated[i16, Within(0, "visited")]  # beaten
    turns: i32
    points: i32
    rewarded: Annotated[i32, Within(0, "points")]  # points that a reward has been given for
    fight: Fight
    rooms: Annotated[Array[Room], Used("room_count", least=1)]
    queue: Array[i16]  # scratch, one longer than `rooms`
    grid: Array[i16]  # the generator's scratch
