"""The state of a battle, and the game's enums."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32, i64
from ...core.streams import Stream
from ..defense.orders import Order
from ..defense.routes import Walker
from ..defense.tally import Tally
from ..defense.waves import Schedule

WIDTH, HEIGHT = 16, 10
CELLS = WIDTH * HEIGHT

MAX_GATES = 3
MAX_TOWERS = 40
MAX_MONSTERS = 64
MAX_SHOTS = 48
MAX_SOLDIERS = 3
BAG_SLOTS = 6
UPGRADES = 3
NO_TOWER = -1


class Terrain(IntEnum):
    ROCK = 0
    PLOT = 1  # build only
    OPEN = 2  # build or walk
    RUBBLE = 3  # open ground that blocks walkers until the last of them is gone
    ROAD = 4  # walk only, as are the gates and the base


class TowerKind(IntEnum):
    GEM = 0
    BARRACKS = 1
    LINE = 2
    MORTAR = 3


class Targeting(IntEnum):
    FIRST = 0
    LAST = 1
    CLOSEST = 2
    STRONGEST = 3
    WEAKEST = 4


class Colour(IntEnum):
    RED = 0
    BLUE = 1
    GREEN = 2
    YELLOW = 3
    WHITE = 4


class Power(IntEnum):
    """What a gem's hit has a chance to do."""

    CRITICAL = 0
    SLOW = 1
    POISON = 2
    SHATTER = 3
    SPLASH = 4


class Spell(IntEnum):
    FIREBALL = 0
    FREEZE = 1
    BOOST = 2


class Command(IntEnum):
    """The first actions. Cell (x, y) follows them, as `COMMANDS + y * WIDTH + x`."""

    WAIT = 0
    CANCEL = 1
    BUILD_GEM = 2
    BUILD_BARRACKS = 3
    BUILD_LINE = 4
    BUILD_MORTAR = 5
    UPGRADE = 6
    SELL = 7
    AIM = 8
    UNSOCKET = 9
    TARGET_FIRST = 10
    TARGET_LAST = 11
    TARGET_CLOSEST = 12
    TARGET_STRONGEST = 13
    TARGET_WEAKEST = 14
    BUY_RED = 15
    BUY_BLUE = 16
    BUY_GREEN = 17
    BUY_YELLOW = 18
    BUY_WHITE = 19
    BAG_0 = 20
    BAG_1 = 21
    BAG_2 = 22
    BAG_3 = 23
    BAG_4 = 24
    BAG_5 = 25
    FIREBALL = 26
    FREEZE = 27
    BOOST = 28


class Plane(IntEnum):
    """The observation's board. Those before `WALKERS` change rarely, and are kept in the state."""

    DISTANCE = 0
    BUILDABLE = 1
    ROUTE = 2
    FLIGHT = 3
    EXPOSURE = 4
    GEM_TOWER = 5
    BARRACKS = 6
    LINE = 7
    MORTAR = 8
    GEM = 9
    DEFENDED = 10
    WALKERS = 11
    FLYERS = 12
    CHOSEN = 13


TOWER_KINDS = len(TowerKind)
TARGETINGS = len(Targeting)
COLOURS = len(Colour)
POWERS = len(Power)
SPELLS = len(Spell)
COMMANDS = len(Command)
ACTIONS = COMMANDS + CELLS
KEPT_PLANES = int(Plane.WALKERS)

FORECAST_WAVES = 3
FORECAST_TRAITS = ("count", "health", "flying", "armour", "speed", "lives")
FORECAST_SIZE = FORECAST_WAVES * len(FORECAST_TRAITS)
GEM_TRAITS = 1 + POWERS

WORD_CELLS = 54


class CellSet(Record):
    words: Annotated[Array[i64], 3]  # a bit for each cell, `WORD_CELLS` to a word


class Gem(Record):
    damage: i32  # 0 where there is no gem
    powers: Annotated[Array[i16], POWERS]  # chances
    colour: Annotated[Array[i16], 3]  # red, green, blue
    parts: i16  # how many bought gems went into it


class Monster(Record):
    walker: Walker  # a flyer uses only its position
    from_x: i16  # where it was when the tick began
    from_y: i16
    serial: i16  # from 1, in order of entering; ties go to the lowest
    kind: i8
    gate: i8
    held: bool  # by a soldier, for its next move
    escaped: bool
    way_left: i32  # the distance to the base, along its route
    health: i32
    full_health: i32
    poison: i32  # damage a tick
    # Each effect lasts while the tick is at most this.
    slowed: i32
    poisoned: i32
    shattered: i32
    frozen: i32
    hastened: i32
    claimed_at: i32  # by a soldier
    swing_at: i32
    aura_at: i32


class Soldier(Record):
    x: i16
    y: i16
    foe: i16  # a monster's serial, or 0
    fighting: bool
    health: i32  # 0 while dead
    ready_at: i32  # for its next blow, or to return


class Tower(Record):
    cover: CellSet  # the cells in which a monster may be in range
    ready_at: i32
    cell: i16
    aim: i16  # a line's or a mortar's spot; for a barracks, where its soldiers gather
    kind: i8
    level: i8  # upgrades bought
    targeting: i8
    resting: bool  # a barracks that can be skipped until a monster comes near
    spent: i32
    fired_at: i32  # this and the next three are for drawing
    struck_x: i16
    struck_y: i16
    struck_powers: i8  # a bit for each `Power` that the last hit rolled
    gem: Gem
    soldiers: Annotated[Array[Soldier], MAX_SOLDIERS]


class Shot(Record):
    """A line's bolt, or a mortar's shell."""

    x: i16  # a shell stays at its mortar until it lands
    y: i16
    dx: i16  # a bolt's move in a tick; for a shell, the whole way
    dy: i16
    left: i16  # a bolt's length still to fly; a shell's ticks
    blast: i16  # 0 for a bolt
    serial: i32
    damage: i32


class Board(Record):
    width: i8
    height: i8
    gate_count: i8
    base: i16
    gates: Annotated[Array[i16], MAX_GATES]
    flight_lengths: Annotated[Array[i16], MAX_GATES]
    has_rubble: bool
    sure_sites: i16  # buildable cells that no walker can reach
    terrain: Annotated[Array[i8], CELLS]
    tower_at: Annotated[Array[i8], CELLS]
    distances: Annotated[Array[i16], CELLS]  # steps to the base
    onward: Annotated[Array[i16], CELLS]  # the next cell toward the base
    chokepoint: Annotated[Array[i16], CELLS]  # see `find_chokepoints`
    buildable: Annotated[Array[i8], CELLS]  # not counting the monsters on the board
    firepower: Annotated[Array[i32], CELLS]  # damage a second that reaches the cell


class Battle(Record):
    stream: Stream
    tally: Tally
    order: Order
    gold: i32
    mana: i32  # in hundredths
    boosted: i32  # while the tick is at most this
    tower_count: i16
    monster_count: i16
    shot_count: i16
    entered: i16
    fired: i32
    built: i32
    combined: i32
    casualties: bool  # a monster has died or escaped, and is still in `monsters`
    ground: CellSet  # where the monsters are
    air: CellSet
    spell_ready_at: Annotated[Array[i32], SPELLS]
    spell_cast_at: Annotated[Array[i32], SPELLS]  # this and the next are for drawing
    spell_cell: Annotated[Array[i16], SPELLS]
    bag: Annotated[Array[Gem], BAG_SLOTS]
    # Parts of the observation, in 127ths, rewritten only when what they show changes.
    planes: Annotated[Array[Annotated[Array[i8], CELLS]], KEPT_PLANES]
    bag_sight: Annotated[Array[i8], BAG_SLOTS * GEM_TRAITS]
    forecast: Annotated[Array[i8], FORECAST_SIZE]
    board: Board
    schedule: Schedule
    shots: Annotated[Array[Shot], MAX_SHOTS]
    monsters: Annotated[Array[Monster], MAX_MONSTERS]
    towers: Annotated[Array[Tower], MAX_TOWERS]
