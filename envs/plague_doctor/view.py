"""The types of what `describe()` returns. It is all plain JSON data.

Lengths are in `village["tile"]`ths of a tile, with y downward. Times are in ticks.
"""

from typing import NotRequired, TypedDict


class PlaceView(TypedDict):
    x: int
    y: int


class RoleView(TypedDict):
    health: int
    cone: float  # degrees
    wall_sight: int


class BlowView(TypedDict):
    reach: int
    arc: float  # degrees
    recovery: int


class VillageView(TypedDict):
    """All that stays the same through a match."""

    rows: list[str]  # of `TILE_MARKS`
    tile: int
    headings: int
    tick_rate: int
    tick_limit: int
    seats: list[str]
    survivors: int  # they have the first seats
    tasks: int
    tasks_needed: int
    roles: dict[str, RoleView]  # survivor and doctor
    reach: int
    all_round: int
    toward_light: int
    pools: dict[str, int]  # the radius of the light of a candle, and of a lantern
    blow: BlowView


class CarriedView(TypedDict):
    kind: str  # candle, crowbar, pumpkin or lantern
    lit: bool


class ItemView(CarriedView, PlaceView):
    """An item on the ground."""


class FigureView(PlaceView):
    """A player in sight, living or dead."""

    seat: int
    facing: int  # a heading, clockwise from east
    holding: CarriedView | None
    sprinting: bool
    working: bool  # at a coffin
    recovery: int  # until a doctor can strike again


class TaskView(TypedDict):
    kind: str  # skulls, coffin or potion
    progress: int  # skulls lit, ticks of work, or pumpkins put in
    goal: int
    done: bool


class SkullView(PlaceView):
    lit: bool


class PropView(TaskView, PlaceView):
    """The thing at which a task is done."""

    skulls: NotRequired[list[SkullView]]


class AimedTaskView(PlaceView):
    skull: int  # an index into the prop's `skulls`, and 0 for other props


class LeadView(PlaceView):
    """A hint: where the seat should go next."""

    kind: str  # flag, task, item, search, prey or light
    move: str  # the first `Move` of the route, in lower case
    steps: int  # tiles along the route


class PrivateView(TypedDict):
    """What only a seat knows of itself."""

    seat: int
    stamina: int  # per cent
    winded: bool
    sight: int  # how far it sees in the dark
    peering: bool  # it stands against a wall and sees through it
    under_cover: bool
    slots: list[CarriedView | None]  # a doctor has none
    hand: int  # an index into `slots`
    tasks: list[TaskView]  # sorted, so that the order does not tell which flag is which
    acts: list[str]  # each `Act` that applies now, in lower case
    aimed_item: ItemView | None
    aimed_task: AimedTaskView | None
    lead: LeadView | None


class LightView(PlaceView):
    kind: str  # candle or lantern


class DoctorView(PlaceView):
    seat: int


class FlagView(PlaceView):
    kind: str | None  # of the task, once the seat has seen its prop
    owner: NotRequired[int]  # a seat, in the whole game's view only


class MapView(TypedDict):
    lights: list[LightView]
    doctors: list[DoctorView]  # those who are not under cover
    flags: list[FlagView]  # the seat's open tasks


class View(TypedDict):
    village: VillageView
    tick: int
    outcome: str | None  # who won: survivors, doctors or nobody
    tasks_done: int
    health: list[int]  # by seat
    seat: int | None  # whose view this is; None for the whole game
    you: PrivateView | None  # for a dead seat, the teammate that it watches
    figures: list[FigureView]  # those in sight, as are `props` and `items`
    props: list[PropView]
    items: list[ItemView]
    map: MapView
    everyone: NotRequired[list[PrivateView]]  # by seat, in the whole game's view only
