"""What `describe()` gives. Times are in seconds, and lengths in cells.

A float `x` or `y` is a position: the centre of the first cell is (0.5, 0.5).
"""

from typing import TypedDict

from ..defense.view import BattleView, Cell, Route


class BodyView(TypedDict):
    """A character's or an enemy's numbers in the config."""

    name: str
    look: str  # the key of the built-in one that it is drawn as
    health: int
    attack: int
    defence: int
    interval: float
    resistance: dict[str, float]  # to `physical` and to `magic`


class EnemyKindView(BodyView):
    text: str
    speed: float
    flying: bool
    blast: float  # the radius of its explosion, or 0


class TraitView(TypedDict):
    name: str
    text: str


class AbilityView(TraitView):
    does: list[str]  # the `do` of each effect


class UnitView(TypedDict):
    """A character on the board. Its numbers count every effect."""

    x: int
    y: int
    facing: str  # up, left, right or down
    health: int
    shield: int
    attack: int
    defence: int
    interval: float
    block: int
    holding: int  # enemies that it blocks now
    targets: int
    range: list[Cell]
    charge: float  # from 0 to 1; while the ability is active, the share of it that is left
    ready_in: float
    active: bool
    active_for: float
    can_use: bool
    uses: int
    area: list[Cell]  # of its ability
    sites: list[Cell]  # where it can raise a barrier now
    moves: list[Cell]
    acted_at: int  # the tick of its last attack or healing
    aim: list[float]  # where that went


_Class = TypedDict("_Class", {"class": str})  # a keyword cannot be a field's name


class CharacterView(BodyView, _Class):
    key: str
    action: int  # the action that picks it
    stands_on: str  # ground or high ground
    price: int
    refund: int
    block: int
    trait: TraitView
    ability: AbilityView
    cooldown: float
    returns_in: float
    can_place: bool
    unit: UnitView | None  # None while it is in the pool


class EnemyView(TypedDict):
    id: int
    kind: str  # a key of `bestiary`
    x: float
    y: float
    flying: bool
    health: int
    full_health: int
    held_by: str | None  # this and the next two are keys of characters
    attacking: str | None
    hit_by: list[str]
    stunned: bool
    slowed: bool


class BarrierView(TypedDict):
    cell: Cell
    left: float


class OrderView(TypedDict):
    stage: str  # what the next click is for: character, place, task, facing or barrier
    character: str | None
    cell: Cell | None


class View(BattleView):
    stars: int
    air_routes: list[Route]
    barriers: list[BarrierView]
    incoming: list[list[int]]  # the threat of the waves in view, by gate: on foot, then by air
    currency: int
    most_currency: int
    move_price: int
    standing: int
    limit: int  # how many characters may stand at once
    order: OrderView
    first_cell: int  # the action that clicks the cell (0, 0)
    characters: list[CharacterView]  # those of this level
    enemies: list[EnemyView]
    bestiary: dict[str, EnemyKindView]
