"""What `describe()` gives. Times are in seconds, and lengths in cells.

A float `x` or `y` is a position: the centre of the first cell is (0.5, 0.5).
"""

from typing import Literal, NotRequired, TypedDict

from ..defense.view import BattleView, Cell


class GemView(TypedDict):
    damage: int
    colour: list[int]  # red, green, blue
    parts: int  # how many bought gems went into it
    # The chance of each power, from 0 to 1:
    critical: float
    slow: float
    poison: float
    shatter: float
    splash: float


class PricedGemView(GemView):
    price: int


class StatsView(TypedDict):
    price: int
    range: float
    interval: float
    damage: NotRequired[int]  # missing for a gem tower in the shop or in `upgrade`
    power: NotRequired[float]  # a gem tower's: it multiplies the gem's damage
    soldiers: NotRequired[int]  # this and `health` are a barracks'
    health: NotRequired[int]
    blast: NotRequired[float]  # a mortar's radius


class HitView(TypedDict):
    x: float
    y: float
    powers: list[str]


class SoldierView(TypedDict):
    x: float
    y: float
    health: int  # 0 while dead
    full_health: int
    foe: int | None  # the id of the monster that it fights
    returns_in: float


class TowerView(TypedDict):
    kind: str  # gem, barracks, line or mortar
    x: int
    y: int
    level: int  # upgrades bought
    stats: StatsView
    upgrade: StatsView | None  # after the next upgrade
    sale: int  # the gold for selling it
    targeting: str | None  # a tower has either this or `aim`
    aim: Cell | None
    gem: GemView | None
    fired_at: int | None  # a tick
    struck: HitView | None  # a gem tower's last hit
    soldiers: list[SoldierView]


class MonsterView(TypedDict):
    id: int
    kind: str  # a key of `bestiary`
    x: float
    y: float
    heading_for: Cell | None  # None for a flyer
    way_left: float  # the distance to the base, along its route
    flying: bool
    health: int
    full_health: int
    effects: list[str]  # of slowed, poisoned, shattered, frozen, hastened and held


class BoltView(TypedDict):
    id: int
    x: float
    y: float
    kind: Literal["bolt"]
    dx: float  # its move in one tick
    dy: float


class ShellView(TypedDict):
    id: int
    x: float  # of its mortar
    y: float
    kind: Literal["shell"]
    to: list[float]
    progress: float  # from 0 to 1
    blast: float


ShotView = BoltView | ShellView


class SpellView(TypedDict):
    mana: int
    cooldown: float
    ready_in: float
    radius: float
    time: float
    damage: float  # for the boost, the towers' multiplier
    cast_at: int | None  # the tick of the last cast
    cell: Cell | None  # of the last cast


class OrderView(TypedDict):
    command: str  # `wait` when no order is half made
    cell: Cell | None


class ShopView(TypedDict):
    towers: dict[str, StatsView]
    gems: dict[str, PricedGemView]  # by colour


class MonsterKindView(TypedDict):
    health: int
    speed: float
    bounty: int
    armour: int
    lives: int
    flying: bool
    heal: float
    hasten: float
    aura_radius: float


class View(BattleView):
    base: Cell
    gold: int
    mana: float
    most_mana: int
    boost_left: float
    order: OrderView
    bag: list[GemView | None]
    spells: dict[str, SpellView]
    towers: list[TowerView]
    monsters: list[MonsterView]
    shots: list[ShotView]
    shop: ShopView
    bestiary: dict[str, MonsterKindView]
