"""Plague Doctor's enums and state records. Positions are in 512ths of a tile, with y downward."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32, i64
from ...core.files.state_checks import Below, IndexOf, Used, Within
from ...core.streams import Stream

WIDTH = 54
HEIGHT = 35
CELLS = WIDTH * HEIGHT
TILE_BITS = 9
TILE = 1 << TILE_BITS
GLOW_BITS = TILE_BITS + 1  # `Village.glow` takes the rows two at a time
GLOW_BANDS = (HEIGHT * TILE >> GLOW_BITS) + 1
TICK_RATE = 30  # ticks a second

HEADINGS = 32  # clockwise from east
UNIT_BITS = 10
UNIT = 1 << UNIT_BITS  # the length of a heading's vector

SLOTS = 3
PUMPKINS_A_POTION = 5
MAX_SEATS = 11
MAX_TASKS = 24
MAX_SKULLS = 5
MAX_ITEMS = 120
MAX_PLINTHS = 32
MAX_SEARCH_SPOTS = 48
FULL_STAMINA = 1 << 20

NONE = -1  # no item, task or seat
SPENT = -2  # the holder of a pumpkin that is in a cauldron
LONG_AGO = -1 << 20  # a tick


class Tile(IntEnum):
    """In order: open ground, cover from `EAVES`, solid from `PLINTH`, opaque from `WALL`."""

    GRASS = 0
    LANE = 1
    SQUARE = 2
    SOIL = 3
    GRAVEYARD = 4
    EAVES = 5
    DOOR = 6
    FLOOR = 7
    PLINTH = 8
    GRAVE = 9
    FENCE = 10
    WELL = 11
    BARREL = 12
    WALL = 13
    TREE = 14


TILE_MARKS = ".:=~,'+_on-0b#T"  # by `Tile`, in level files and views


class ItemKind(IntEnum):
    CANDLE = 0
    CROWBAR = 1
    PUMPKIN = 2
    LANTERN = 3


class TaskKind(IntEnum):
    """Each has the value of the `ItemKind` that it needs."""

    SKULLS = 0
    COFFIN = 1
    POTION = 2


class Move(IntEnum):
    STAND = 0
    EAST = 1
    SOUTH_EAST = 2
    SOUTH = 3
    SOUTH_WEST = 4
    WEST = 5
    NORTH_WEST = 6
    NORTH = 7
    NORTH_EAST = 8


class Aim(IntEnum):
    """`HEADING + n` faces heading n at once."""

    KEEP = 0
    AHEAD = 1  # the way of the move
    HEADING = 2


class Act(IntEnum):
    NOTHING = 0
    PRIMARY = 1  # a survivor activates the item in hand, and a doctor strikes
    USE = 2
    PICK_UP = 3
    DROP = 4
    SLOT_1 = 5
    SLOT_2 = 6
    SLOT_3 = 7


class Head(IntEnum):
    MOVE = 0
    AIM = 1
    SPRINT = 2
    ACT = 3


ITEM_KINDS = len(ItemKind)
TASK_KINDS = len(TaskKind)
MOVES = len(Move)
AIMS = Aim.HEADING + HEADINGS
ACTS = len(Act)
HEADS = len(Head)
CHOICES = (MOVES, AIMS, 2, ACTS)


class Outcome(IntEnum):
    OPEN = 0
    SURVIVORS = 1
    DOCTORS = 2
    NOBODY = 3


class LeadKind(IntEnum):
    NOTHING = 0
    FLAG = 1  # a task whose prop has not been seen
    TASK = 2
    ITEM = 3
    SEARCH = 4
    PREY = 5
    LIGHT = 6


ItemOrNone = Annotated[i8, IndexOf("items", least=NONE)]
TaskOrNone = Annotated[i8, IndexOf("tasks", least=NONE)]
PastTick = Annotated[i32, Within(LONG_AGO, "tick")]


class Point(Record):
    x: i16
    y: i16


class Box(Record):
    left: i16
    top: i16
    right: i16
    bottom: i16


class Item(Record):
    x: i16  # 0 while it is neither on the ground nor burning
    y: i16
    stirred: i32  # until this tick, it counts as a light that was just lit or moved
    kind: Annotated[i8, ItemKind]
    holder: i8  # a seat, NONE on the ground, or SPENT
    lit: bool


class Task(Record):
    x: i16
    y: i16
    # Skulls lit, ticks of unbroken work, or pumpkins put in and then the stir:
    progress: Annotated[i16, Within(0, "tasks.goal")]
    goal: i16  # the progress at which it is done
    # The most progress so far; only more than this is rewarded:
    best: Annotated[i16, Within(0, "tasks.goal")]
    burning: i8  # a bit for each skull
    kind: Annotated[i8, TaskKind]
    owner: Annotated[i8, Below("rules.survivors")]
    done: bool


class Lead(Record):
    """Where a seat should go next, chosen from what it knows. See `rules/leads.py`."""

    x: i16
    y: i16
    routed: i16  # the cell that the seat's `route` leads to
    cell: i16  # where the player stood when `steps` and `move` were read from the route
    kind: Annotated[i8, LeadKind]
    index: i8  # of the task, item, search spot or tracked seat
    steps: i8
    move: Annotated[i8, Move]  # the first move of the way there
    stale: bool  # the seat has learned something since this was chosen


class Player(Record):
    x: i16
    y: i16
    health: i16
    stamina: Annotated[i32, Within(0, FULL_STAMINA)]
    # Ticks until a doctor can strike again:
    recovery: Annotated[i16, Within(0, "rules.blow.recovery_ticks")]
    jolt: i16  # after a blow lands, ticks for which the doctor is slower and the survivor faster
    seat: i8
    facing: Annotated[i8, Below(HEADINGS)]
    doctor: bool
    winded: bool  # it ran out of stamina, and cannot sprint yet
    sprinting: bool
    hand: Annotated[i8, Below(SLOTS)]  # the chosen slot
    slots: Annotated[Array[ItemOrNone], SLOTS]
    working: TaskOrNone  # the coffin being forced, or NONE
    finished: i8  # tasks done, or survivors killed

    # What it perceives, renewed by every step.
    sight: Annotated[i16, Within(0, WIDTH * TILE)]  # how far it sees what no light falls on
    peering: bool  # it stands against a wall and faces it
    glance: Box  # a box around all that it might see; x = 0 is always outside
    sees: i16  # a bit for each seat
    aimed_item: ItemOrNone
    aimed_task: TaskOrNone
    aimed_skull: Annotated[i8, Below("rules.tasks.skulls_in_group", least=NONE)]

    # What it remembers.
    known: i32  # a bit for each task whose prop it has seen
    misled: bool  # an item that it remembers may have been taken since
    nearest: Annotated[Array[ItemOrNone], ItemKind]  # of each kind, among those that it remembers
    measured: Point  # where it stood when those were chosen. For a doctor, see `tracking.py`
    trail: Point  # where it last knew a foe to be
    trail_tick: PastTick
    trail_moved: PastTick  # the tick at which that place last changed
    lead: Lead


class Notes(Record):
    """The large arrays of a seat's memory. They are apart from `Player` so that it stays small."""

    searched: Annotated[Array[i16], MAX_SEARCH_SPOTS]  # when it was last at each spot, in seconds
    route: Annotated[Array[i8], CELLS]  # steps to `lead.routed`


class Village(Record):
    # Cells of plinths and patches:
    search_spots: Annotated[Array[i16], MAX_SEARCH_SPOTS, Used("spot_count")]
    tiles: Annotated[Array[Annotated[i8, Tile]], CELLS]
    stream: Stream
    tick: Annotated[i32, Within(0, "rules.time_limit")]
    outcome: Annotated[i8, Outcome]
    done: i8  # how many tasks
    spot_count: i8
    glow: Annotated[Array[i64], GLOW_BANDS]  # a bit for each column that light may reach
    players: Array[Player]  # survivors, then doctors
    tasks: Array[Task]  # in the order of their cells, which says nothing of their kinds
    items: Array[Item]  # those that can burn come first
    recalled: Array[Point]  # by survivor, then item: where it last saw the item, or zeros
    notes: Array[Notes]  # by seat
