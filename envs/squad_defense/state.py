"""The state of a battle, and the game's enums. Every timer is the tick at which it runs out."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.compiler import rule
from ...core.compile.memory import part
from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.files.state_checks import Below, IndexOf, Used, Within
from ...core.grids import Direction
from ...core.streams import Stream
from ..defense.orders import Order
from ..defense.routes import Walker
from ..defense.tally import Tally
from ..defense.units import LONGEST_TIMER, Counter, Timer
from ..defense.waves import Schedule

WIDTH, HEIGHT = 12, 8
CELLS = WIDTH * HEIGHT

MAX_CHARACTERS = 24
MAX_KINDS = 24  # of enemy
MAX_ENEMIES = 48
MAX_OFFSPRING = 8
MAX_GATES = 4
MAX_BASES = 4

NOBODY = -1
NEVER = 2**31 - 1
FULL = 100  # 1.0, in a plane of the observation
BEATS = 60  # to a tick; attacks are timed in these, so that a small haste is not rounded away


class Command(IntEnum):
    """The first actions. One for each character follows them, and then one for each cell."""

    WAIT = 0
    CANCEL = 1
    ABILITY = 2
    WITHDRAW = 3
    FACE_UP = 4  # the facings are in the order of `Direction`
    FACE_LEFT = 5
    FACE_RIGHT = 6
    FACE_DOWN = 7


FIRST_CHARACTER = len(Command)


class Stage(IntEnum):
    """What the next click is for."""

    CHARACTER = 0
    PLACE = 1  # a cell for a character from the pool
    TASK = 2  # ability, withdrawal or a cell to move to, for a character on the board
    FACING = 3
    BARRIER = 4


class Terrain(IntEnum):
    WALL = 0
    GROUND = 1
    HIGH = 2
    GATE = 3
    BASE = 4
    BARRIER = 5  # ground, for as long as a barrier stands on it


class Role(IntEnum):
    """A character's class. Those before `SNIPER` stand on the ground."""

    VANGUARD = 0
    GUARD = 1
    DEFENDER = 2
    SNIPER = 3
    MAGE = 4
    MEDIC = 5


class Do(IntEnum):
    """What an effect does. Those before `DAMAGE` last for a time, and the others happen once."""

    STATS = 0
    RANGE = 1
    TARGETS = 2
    DAMAGE = 3
    STUN = 4
    SLOW = 5
    PUSH = 6
    HEAL = 7
    SHIELD = 8
    CHARGE = 9
    CURRENCY = 10
    BARRIER = 11


class When(IntEnum):
    """What triggers an effect."""

    START = 0  # the ability is used; for a trait, the character is placed
    HIT = 1
    STRUCK = 2
    KILL = 3
    SECOND = 4


class Plane(IntEnum):
    """The board in the observation. Those before `CHARACTER` are kept in the state.

    The first two are also the rules' own record of which cells are free.
    """

    GROUND = 0
    HIGH_GROUND = 1
    DISTANCE = 2
    ROUTE = 3
    AIR_ROUTE = 4
    UNGUARDED = 5
    UNBLOCKED = 6
    COVER = 7
    CARE = 8
    CHARACTER = 9
    BLOCK = 10
    ENEMIES = 11
    FLYERS = 12
    CHOSEN = 13
    PROSPECT = 14


READY_PLANES = int(Plane.CHARACTER)
STAGES = len(Stage)

Who = Annotated[i8, Below("rules.character_count")]
WhoOrNobody = Annotated[i8, Below("rules.character_count", least=NOBODY)]


class Unit(Record):
    """A character in this battle. Its numbers are as they are now, with every effect counted."""

    cell: i8  # `NOWHERE` while it is in the pool
    facing: Annotated[i8, Direction]
    range: Annotated[i8, IndexOf("rules.patterns")]
    block: i8
    holding: i8  # enemies that it blocks now
    targets: i8
    triggers: i8  # a bit for each `When` that it has an effect for
    active: bool  # its ability is running
    pierce: i16
    aim_x: i16  # where its last attack or healing went
    aim_y: i16
    ready_at: Counter  # in beats, as is `interval`
    interval: i32
    attack: i32
    defence: i32
    health: i32
    shield: Counter
    acted_at: i32
    charged_at: Annotated[i32, Within(0, lambda battle, _: battle.tally.tick + 2 * LONGEST_TIMER)]
    active_until: i32
    returns_at: i32
    uses: Counter  # of its ability
    occasions: Annotated[Array[Counter], When]  # how often each `When` happened, for `every`


class Enemy(Record):
    walker: Walker
    cell: i8
    kind: Annotated[i8, Below("rules.kind_count")]
    held_by: WhoOrNobody
    aim: WhoOrNobody  # the character that it attacked in this tick
    killer: WhoOrNobody  # the character that hurt it last, or `NOBODY` once it has got through
    scheduled: bool  # not offspring
    flying: bool  # as its kind is
    slowed_stride: i16
    serial: Counter
    health: Annotated[i32, Within(1, "enemies.full_health")]
    full_health: i32
    hit_by: i32  # a bit for each character that hurt it in this tick
    ready_at: Timer
    stunned_until: Timer
    slowed_until: Timer


class Routes(Record):
    onward: Annotated[Array[i8], CELLS]  # the next cell toward a base
    distances: Annotated[Array[i16], CELLS]  # steps to a base
    incoming: Annotated[Array[i32], MAX_GATES]  # threat, by gate, of the waves that are in view


class Battle(Record):
    """The fields that every step reads come first, so that they fill few cache lines."""

    tally: Tally
    order: Order
    currency: Annotated[i16, Within(0, "rules.currency.most")]
    limit: Annotated[i8, Within(1, MAX_CHARACTERS)]  # how many characters may stand at once
    standing_count: Annotated[i8, Within(0, "limit")]
    enemy_count: i8
    # Places in `enemies`, counting those kept for offspring:
    reserved: Annotated[i8, Within(0, MAX_ENEMIES)]
    barriers: i8
    casualties: bool  # someone has just died or got through
    income_at: i32
    next_expiry: i32  # no ability or barrier ends before this
    pulsing: i32  # a bit for each character with an effect for every second
    on_board: i32  # a bit for each character on the board
    squad: i32  # a bit for each character that this level offers
    vacant: Annotated[Array[i8], 2]  # free cells of ground, and of high ground
    # In order of placing:
    standing: Annotated[Array[Who], MAX_CHARACTERS, Used("standing_count")]
    coming: Annotated[Array[i16], MAX_KINDS]  # by kind, in the waves that are in view
    planes: Annotated[Array[i8], READY_PLANES * CELLS]
    occupant: Annotated[Array[i8], CELLS]
    watchers: Annotated[Array[i32], CELLS]  # a bit for each character whose range has the cell
    routes: Annotated[Array[Routes], 2]  # on foot, and by air
    units: Annotated[Array[Unit], MAX_CHARACTERS]
    # In order of entering, with no gaps:
    enemies: Annotated[Array[Enemy], MAX_ENEMIES, Used("enemy_count", unread=True)]
    schedule: Schedule

    stream: Stream
    width: Annotated[i8, Within(1, WIDTH)]  # of the level, which lies in the top left corner
    height: Annotated[i8, Within(1, HEIGHT)]
    gate_count: Annotated[i8, Within(1, MAX_GATES)]
    gates: Annotated[Array[i8], MAX_GATES, Below(CELLS)]
    terrain: Annotated[Array[Annotated[i8, Terrain]], CELLS]
    barrier_until: Annotated[Array[i32], CELLS]
    entered: Counter
    placings: Counter
    moves: Counter
    falls: Counter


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
