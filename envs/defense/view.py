"""The parts of `describe()` that the two tower defences share. Times are in seconds."""

from typing import Literal, TypedDict

Cell = list[int]  # [x, y], from the top left corner
Route = list[Cell]  # from a gate to a base, both included


class TallyView(TypedDict):
    tick: int
    lives: int
    full_lives: int
    killed: int
    scheduled: int  # enemies in all the waves
    score: float
    result: Literal["won", "lost", "out of time"] | None  # None while the battle goes on


class GroupView(TypedDict):
    enemy: str
    count: int
    gate: int  # an index in `gates`
    health: float  # multiplies the enemy's own


class WavesView(TypedDict):
    begun: int
    count: int
    entering: int  # enemies of the latest wave that are still to enter
    next: list[GroupView]
    next_in: float | None  # None while a wave is entering, and when none is left


class BattleView(TallyView):
    level: str | None  # the name of a level from a file
    hint: str
    width: int
    height: int
    map: list[str]  # a string for each row, as in a level file
    gates: list[Cell]
    routes: list[Route]  # on foot, one for each gate
    waves: WavesView
