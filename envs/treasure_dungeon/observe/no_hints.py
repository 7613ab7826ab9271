"""The observation for `hints=False`: this room and its doors, with no map and no odds."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ..config import MAX_WOUNDS, Rules
from ..rules.knowledge import is_exit, offset_to
from ..state import CONTENTS, MAX_DOORS, Content, Dungeon, Sign
from .with_hints import squash

_DOOR = ("present", "daylight", "glint", "growl", "came_from", "east", "south")
_ROOM = (*(content.name.lower() for content in Content), "exit")
_FIGHT = ("fighting", "strength", "wounds_left", "preparation", "might", "might_if_prepared")
_HERO = ("points", "torch", "turns_left")

LAYOUT = Layout(doors=(MAX_DOORS, _DOOR), room=(_ROOM,), fight=(_FIGHT,), hero=(_HERO,))

_DOOR_SIZE, _FIGHT_SIZE, _HERO_SIZE = map(len, (_DOOR, _FIGHT, _HERO))
_ROOM_AT, _FIGHT_AT, _HERO_AT = (LAYOUT[name].slice.start for name in ("room", "fight", "hero"))
_HALF_STRENGTH = 50  # might has the same scale, so that the two can be compared


@rule
def observe(dungeon: Dungeon, rules: Rules, seat: int, out: Array[float]) -> None:
    room = dungeon.rooms[dungeon.here]
    clear(out)
    for door in range(room.door_count):
        _observe_door(dungeon, rules, room.doors[door], part(out, door * _DOOR_SIZE, _DOOR_SIZE))
    out[_ROOM_AT + room.content] = 1.0
    out[_ROOM_AT + CONTENTS] = is_exit(room)
    if dungeon.fight.wounds_left > 0:
        _observe_fight(dungeon, rules, part(out, _FIGHT_AT, _FIGHT_SIZE))
    _observe_hero(dungeon, rules, part(out, _HERO_AT, _HERO_SIZE))


@rule
def _observe_door(dungeon: Dungeon, rules: Rules, index: int, out: Array[float]) -> None:
    signs = dungeon.rooms[index].signs
    east, south = offset_to(dungeon, rules, index)
    out[0] = 1.0
    out[1] = signs & Sign.DAYLIGHT != 0
    out[2] = signs & Sign.GLINT != 0
    out[3] = signs & Sign.GROWL != 0
    out[4] = index == dungeon.previous
    out[5], out[6] = max(-1, min(1, east)), max(-1, min(1, south))


@rule
def _observe_fight(dungeon: Dungeon, rules: Rules, out: Array[float]) -> None:
    fight = dungeon.fight
    prepared = min(fight.preparation + 1, rules.most_preparation)
    out[0] = 1.0
    out[1] = squash(dungeon.rooms[dungeon.here].worth, _HALF_STRENGTH)
    out[2] = fight.wounds_left / MAX_WOUNDS
    out[3] = fight.preparation / rules.most_preparation
    out[4] = squash(rules.might[fight.preparation], _HALF_STRENGTH)
    out[5] = squash(rules.might[prepared], _HALF_STRENGTH)


@rule
def _observe_hero(dungeon: Dungeon, rules: Rules, out: Array[float]) -> None:
    out[0] = squash(dungeon.points, 200)
    out[1], out[2] = 1.0, 1.0
    if rules.torch:
        left = rules.torch - dungeon.turns
        out[1], out[2] = left / rules.torch, squash(left, 16)


NO_HINTS = Observer(lambda setup: LAYOUT, observe)
