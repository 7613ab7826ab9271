"""The rolls. Each room has a stream of its own, so none depends on the order of visits."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.streams import Stream, below, mix
from ..config import Rules
from ..state import Dungeon, Sign

_FACES = 1 << 30


@rule
def _roll(dungeon: Dungeon, room: int, index: int, bound: int) -> int:
    stream = local(Stream)
    stream.key, stream.drawn = mix(dungeon.dice.key, room), index
    return below(stream, bound)


@rule
def roll_worth(dungeon: Dungeon, rules: Rules, room: int) -> int:
    """The points in a room's chest, or the strength of its monster."""
    content = rules.contents[dungeon.rooms[room].content]
    return content.least + _roll(dungeon, room, 0, content.most - content.least + 1)


@rule
def worth_of(dungeon: Dungeon, rules: Rules, room: int) -> int:
    """What a room paid or will pay. A reseeded game keeps the rolls that it has shown."""
    rolled = roll_worth(dungeon, rules, room)
    return dungeon.rooms[room].worth if dungeon.rooms[room].signs & Sign.VISITED else rolled


@rule
def total_points(dungeon: Dungeon, rules: Rules) -> int:
    total = 0
    for room in range(dungeon.room_count):
        total += worth_of(dungeon, rules, room)
    return total


@rule
def strike_wins(dungeon: Dungeon, room: int, strike: int, might: int, strength: int) -> bool:
    """Whether a room's strike number `strike` wins. More might never turns a win into a loss."""
    return _roll(dungeon, room, 1 + strike, _FACES) * (might + strength) < might * _FACES
