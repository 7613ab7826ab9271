"""The state of a battle, and the game's enums."""

from enum import IntEnum, auto
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32, i64
from ...core.files.state_checks import Below, Used, Within
from ...core.observe.rows import Row, columns_of
from ...core.streams import CERTAIN, Stream
from ..defense.orders import Order
from ..defense.routes import Walker
from ..defense.tally import Tally
from ..defense.units import CELL, Counter, Timer, length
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
NEVER = -1  # a tick

MOST_GOLD = 1_000_000_000
MOST_HEALTH = 100_000_000
MOST_DAMAGE = 1_000_000  # of a gem
MOST_PARTS = 9999
LONGEST_RANGE = length(20)  # the most that a config allows
_FARTHEST_SHOT = WIDTH * CELL + 2 * LONGEST_RANGE  # a bolt may leave the board

CellIndex = Annotated[i16, Below(CELLS)]
X = Annotated[i16, Below(WIDTH * CELL)]
Y = Annotated[i16, Below(HEIGHT * CELL)]


class Terrain(IntEnum):
    ROCK = 0
    PLOT = 1  # build only
    OPEN = 2  # build or walk
    RUBBLE = 3  # open ground that blocks walkers until the last of them is gone
    ROAD = 4  # walk only, as are the gates and the base


class TowerKind(IntEnum):
    """Those from `LINE` are aimed. Each has a `Command` and a `Plane`, in this order."""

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
    CANCEL = auto()
    BUILD_GEM = auto()
    BUILD_BARRACKS = auto()
    BUILD_LINE = auto()
    BUILD_MORTAR = auto()
    UPGRADE = auto()
    SELL = auto()
    AIM = auto()
    UNSOCKET = auto()
    TARGET_FIRST = auto()
    TARGET_LAST = auto()
    TARGET_CLOSEST = auto()
    TARGET_STRONGEST = auto()
    TARGET_WEAKEST = auto()
    BUY_RED = auto()
    BUY_BLUE = auto()
    BUY_GREEN = auto()
    BUY_YELLOW = auto()
    BUY_WHITE = auto()
    BAG_0 = auto()
    BAG_1 = auto()
    BAG_2 = auto()
    BAG_3 = auto()
    BAG_4 = auto()
    BAG_5 = auto()
    FIREBALL = auto()
    FREEZE = auto()
    BOOST = auto()


class Plane(IntEnum):
    """The observation's board. Those before `WALKERS` change rarely, and are kept in the state."""

    DISTANCE = 0
    BUILDABLE = auto()
    ROUTE = auto()
    FLIGHT = auto()
    EXPOSURE = auto()
    GEM_TOWER = auto()
    BARRACKS = auto()
    LINE = auto()
    MORTAR = auto()
    GEM = auto()
    DEFENDED = auto()
    WALKERS = auto()
    FLYERS = auto()
    CHOSEN = auto()


TOWER_KINDS = len(TowerKind)
COLOURS = len(Colour)
POWERS = len(Power)
SPELLS = len(Spell)
COMMANDS = len(Command)
ACTIONS = COMMANDS + CELLS
KEPT_PLANES = int(Plane.WALKERS)

FORECAST_WAVES = 3
WORD_CELLS = 54


class GemRow(Row):
    damage: float
    powers: Annotated[Array[float], Power]


class WaveRow(Row):
    count: float
    health: float
    flying: float
    armour: float
    speed: float
    lives: float


class CellSet(Record):
    words: Annotated[Array[i64], 3]  # a bit for each cell, `WORD_CELLS` to a word


class Gem(Record):
    damage: Annotated[i32, Within(0, MOST_DAMAGE)]  # 0 where there is no gem
    powers: Annotated[Array[i16], POWERS, Within(0, CERTAIN)]  # chances
    colour: Annotated[Array[i16], 3, Within(0, 255)]  # red, green, blue
    parts: Annotated[i16, Within(0, MOST_PARTS)]  # how many bought gems went into it


class Monster(Record):
    walker: Walker  # a flyer uses only its position
    from_x: X  # where it was when the tick began
    from_y: Y
    # From 1, in order of entering; ties go to the lowest:
    serial: Annotated[i16, Within(1, "entered")]
    kind: i8
    gate: Annotated[i8, Below("board.gate_count")]
    held: bool  # by a soldier, for its next move
    escaped: bool
    way_left: Annotated[i32, Within(0, CELLS * CELL)]  # the distance to the base, along its route
    health: Annotated[i32, Within(1, "monsters.full_health")]
    full_health: Annotated[i32, Within(1, MOST_HEALTH)]
    poison: Counter  # damage a tick
    # Each effect lasts while the tick is at most this.
    slowed: Timer
    poisoned: Timer
    shattered: Timer
    frozen: Timer
    hastened: Timer
    claimed_at: Timer  # by a soldier
    swing_at: Timer
    aura_at: Timer


class Soldier(Record):
    x: X
    y: Y
    foe: i16  # a monster's serial, or 0
    fighting: bool
    foe_index: Annotated[i8, Below(MAX_MONSTERS)]  # where to look for it first. It may have moved.
    health: Annotated[i32, Within(0, MOST_HEALTH)]  # 0 while dead
    ready_at: Timer  # for its next blow, or to return


class Tower(Record):
    cover: CellSet  # the cells in which a monster may be in range
    ready_at: Timer
    cell: CellIndex
    aim: CellIndex  # a line's or a mortar's spot; for a barracks, where its soldiers gather
    kind: Annotated[i8, TowerKind]
    level: Annotated[i8, Within(0, UPGRADES)]  # upgrades bought
    targeting: Annotated[i8, Targeting]
    resting: bool  # a barracks that can be skipped until a monster comes near
    spent: Annotated[i32, Within(1, MOST_GOLD)]
    fired_at: Timer  # this and the next three are for drawing
    struck_x: i16
    struck_y: i16
    struck_powers: i8  # a bit for each `Power` that the last hit rolled
    gem: Gem
    soldiers: Annotated[Array[Soldier], MAX_SOLDIERS]


class Shot(Record):
    """A line's bolt, or a mortar's shell."""

    # A shell stays at its mortar until it lands:
    x: Annotated[i16, Within(-_FARTHEST_SHOT, _FARTHEST_SHOT)]
    y: Annotated[i16, Within(-_FARTHEST_SHOT, _FARTHEST_SHOT)]
    dx: i16  # a bolt's move in a tick; for a shell, the whole way
    dy: i16
    left: i16  # a bolt's length still to fly; a shell's ticks
    blast: Annotated[i16, Within(0, LONGEST_RANGE)]  # 0 for a bolt
    serial: i32
    damage: Counter


class Board(Record):
    width: Annotated[i8, Within(1, WIDTH)]
    height: Annotated[i8, Within(1, HEIGHT)]
    gate_count: Annotated[i8, Within(1, MAX_GATES)]
    base: CellIndex
    gates: Annotated[Array[CellIndex], MAX_GATES]
    flight_lengths: Annotated[Array[i16], MAX_GATES]
    has_rubble: bool
    sure_sites: i16  # buildable cells that no walker can reach
    terrain: Annotated[Array[Annotated[i8, Terrain]], CELLS]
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
    gold: Annotated[i32, Within(0, MOST_GOLD)]
    mana: Annotated[i32, Within(0, "rules.spells.most_mana")]  # in hundredths
    boosted: Timer  # while the tick is at most this
    tower_count: i16
    monster_count: i16
    shot_count: i16
    entered: Annotated[i16, Within(0, "schedule.total")]
    fired: Counter
    built: Counter
    combined: Counter
    casualties: bool  # a monster has died or escaped, and is still in `monsters`
    ground: CellSet  # where the monsters are
    air: CellSet
    spell_ready_at: Annotated[Array[Timer], SPELLS]
    # This and the next are for drawing:
    spell_cast_at: Annotated[Array[i32], SPELLS, Within(NEVER, "tally.tick")]
    spell_cell: Annotated[Array[CellIndex], SPELLS]
    bag: Annotated[Array[Gem], BAG_SLOTS]
    # Parts of the observation, in 127ths, which `observe/planes.py` keeps up to date.
    planes: Annotated[Array[Annotated[Array[i8], CELLS]], KEPT_PLANES]
    bag_sight: Annotated[Array[i8], BAG_SLOTS * len(columns_of(GemRow))]
    forecast: Annotated[Array[i8], FORECAST_WAVES * len(columns_of(WaveRow))]
    board: Board
    schedule: Schedule
    shots: Annotated[Array[Shot], MAX_SHOTS, Used("shot_count", unread=True)]
    monsters: Annotated[Array[Monster], MAX_MONSTERS, Used("monster_count", unread=True)]
    towers: Annotated[Array[Tower], MAX_TOWERS, Used("tower_count", unread=True)]
