"""The types of what `describe()` returns. It is all plain JSON data."""

from typing import NotRequired, TypedDict


class DoseView(TypedDict):
    kind: str  # mushroom or beer
    turns: int  # for which it will still act


class BodyView(TypedDict):
    """The part of a hero that only those who see it know. For the others it is all None."""

    x: int | None
    y: int | None
    health: int | None
    power: int | None
    facing: str | None  # up, left, right or down
    doses: list[DoseView] | None


class HeroView(BodyView):
    name: str
    initial: str
    seat: str  # hero_0, hero_1, ...
    alive: bool
    turn: int  # its position in the order of turns
    kills: int
    rank: float | None  # once it has ended: 1 for the winner, and a mean if it is shared
    team: NotRequired[int]  # an index into `teams`. Its `rank` is then its team's


class TeamView(TypedDict):
    name: str
    living: int  # heroes
    rank: float | None


class ItemView(TypedDict):
    kind: str  # a `Kind`, in lower case
    level: int
    poison: bool
    health: int  # all that it gives or takes, over all its turns
    power: int


class ConsumableView(ItemView):
    x: int
    y: int


class ZoneView(TypedDict):
    x: int  # of its centre
    y: int
    radius: int  # -1 once it is gone
    next_radius: int
    closes_in: int | None  # rounds
    drain: int


class EventView(TypedDict):
    round: int
    hero: int  # an index into `heroes`
    cause: str  # meal, or why the hero died: poison, zone, power, health or tie
    # A meal has the keys of `ItemView`:
    kind: NotRequired[str]
    level: NotRequired[int]
    poison: NotRequired[bool]
    health: NotRequired[int]
    power: NotRequired[int]
    # A fight has these:
    rival: NotRequired[int]
    stats: NotRequired[list[int] | None]  # the hero's, then the rival's; None for other seats


class View(TypedDict):
    width: int
    height: int
    round: int  # how many are complete
    tick: int
    step_limit: int
    seat: int | None  # whose view this is; None for the whole game
    sight: int
    heroes: list[HeroView]  # by seat
    consumables: list[ConsumableView]  # those in sight
    zone: ZoneView | None
    effects: dict[str, int]  # the config's table of that name
    mover: int | None  # the seat whose turn it is
    over: bool
    winner: str | None  # the name of a hero, or of a team
    log: list[EventView]  # oldest first
    # A game with teams has these:
    teams: NotRequired[list[TeamView]]
    support: NotRequired[float]  # the share of its power that a teammate adds, from 0 to 1
