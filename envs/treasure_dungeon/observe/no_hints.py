"""The observation for `hints=False`: this room and its doors, with no map and no odds."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import clear
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take_row, take_rows
from ..config import MAX_WOUNDS, Rules
from ..rules.knowledge import is_exit, offset_to
from ..state import MAX_DOORS, Content, Dungeon, Sign
from .with_hints import squash

_HALF_STRENGTH = 50  # might has the same scale, so that the two can be compared


class _Door(Row):
    present: float
    daylight: float
    glint: float
    growl: float
    came_from: float
    east: float
    south: float


class _Room(Row):
    content: Annotated[Array[float], Content]
    exit: float


class _Fight(Row):
    fighting: float
    strength: float
    wounds_left: float
    preparation: float
    might: float
    might_if_prepared: float


class _Hero(Row):
    points: float
    torch: float
    turns_left: float


LAYOUT = Layout(doors=(MAX_DOORS, _Door), room=_Room, fight=_Fight, hero=_Hero)


@rule
def observe(dungeon: Dungeon, rules: Rules, seat: int, out: Array[float]) -> None:
    here = dungeon.rooms[dungeon.here]
    clear(out)
    doors, out = take_rows(_Door, out, MAX_DOORS)
    for door in range(here.door_count):
        _observe_door(dungeon, rules, here.doors[door], doors[door])
    room, out = take_row(_Room, out)
    room.content[here.content], room.exit = 1.0, is_exit(here)
    fight, out = take_row(_Fight, out)
    if dungeon.fight.wounds_left > 0:
        _observe_fight(dungeon, rules, fight)
    _observe_hero(dungeon, rules, as_row(_Hero, out))


@rule
def _observe_door(dungeon: Dungeon, rules: Rules, index: int, row: _Door) -> None:
    signs = dungeon.rooms[index].signs
    east, south = offset_to(dungeon, rules, index)
    row.present, row.came_from = 1.0, index == dungeon.previous
    row.daylight = signs & Sign.DAYLIGHT != 0
    row.glint, row.growl = signs & Sign.GLINT != 0, signs & Sign.GROWL != 0
    row.east, row.south = max(-1, min(1, east)), max(-1, min(1, south))


@rule
def _observe_fight(dungeon: Dungeon, rules: Rules, row: _Fight) -> None:
    fight = dungeon.fight
    prepared = min(fight.preparation + 1, rules.most_preparation)
    row.fighting, row.strength = 1.0, squash(dungeon.rooms[dungeon.here].worth, _HALF_STRENGTH)
    row.wounds_left = fight.wounds_left / MAX_WOUNDS
    row.preparation = fight.preparation / rules.most_preparation
    row.might = squash(rules.might[fight.preparation], _HALF_STRENGTH)
    row.might_if_prepared = squash(rules.might[prepared], _HALF_STRENGTH)


@rule
def _observe_hero(dungeon: Dungeon, rules: Rules, row: _Hero) -> None:
    row.points, row.torch, row.turns_left = squash(dungeon.points, 200), 1.0, 1.0
    if rules.torch:
        left = rules.torch - dungeon.turns
        row.torch, row.turns_left = left / rules.torch, squash(left, 16)


NO_HINTS = Observer(lambda setup: LAYOUT, observe)
