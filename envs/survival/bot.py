"""The scripted hero: it weighs its four moves by what it can see, as its style's taste says."""

from typing import Annotated

from ...core.compiler import inlined_rule, rule
from ...core.grids import step_x, step_y
from ...core.memory import local
from ...core.records import Array, Record, i64
from ...core.streams import Stream, below
from .numbers import Rules
from .sight import USUAL_SIGHT, blocks, first_of, lead, look, moves_first
from .state import MAX_LEVEL, Field, Hero, Kind
from .tastes import REACH, Taste

_SOON = 3  # rounds


class _Move(Record):
    column: i64  # where it leads, in the hero's window
    row: i64
    worth: i64
    meal: i64  # the best that it comes nearer to; a sum would stall between two


class _Moves(Record):
    each: Annotated[Array[_Move], 4]


@rule
def bot(field: Field, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]) -> None:
    hero, taste, moves = field.heroes[seat], rules.tastes[style], local(_Moves).each
    for direction, move in enumerate(moves):
        x = min(max(hero.x + step_x(direction), 0), rules.width - 1)
        y = min(max(hero.y + step_y(direction), 0), rules.height - 1)
        move.column, move.row = x - hero.x + rules.sight, y - hero.y + rules.sight
        move.worth = below(stream, taste.whim) + _ground_worth(field, rules, taste, hero, x, y)
    moves[hero.facing].worth += taste.onward

    if rules.sight == USUAL_SIGHT:
        _weigh_sight(field, rules, taste, hero, USUAL_SIGHT, moves)
    else:
        _weigh_sight(field, rules, taste, hero, rules.sight, moves)

    best = 0
    for direction, move in enumerate(moves):
        move.worth += move.meal // 100
        best = direction if move.worth > moves[best].worth else best
    out[0] = best


@inlined_rule
def _weigh_sight(
    field: Field, rules: Rules, taste: Taste, hero: Hero, sight: int, moves: Array[_Move]
) -> None:
    for block in range(blocks(sight)):
        food, rivals = look(field, rules, hero, sight, block)
        while food:
            held, column, row = first_of(field, rules, hero, sight, block, food)
            _weigh_consumable(rules, taste, -1 - held, column, row, moves)
            food &= food - 1
        while rivals:
            held, column, row = first_of(field, rules, hero, sight, block, rivals)
            rival = field.heroes[held - 1]
            ahead = lead(rules, hero, rival)
            standing = (ahead > -rules.upset) * 1 + (ahead > 0) * 1 + (ahead > rules.upset) * 1
            by_distance = taste.rival[2 * standing + moves_first(field, rival, hero)]
            for move in moves:
                move.worth += by_distance[_distance(move, column, row)]
            rivals &= rivals - 1


@rule
def _distance(move: _Move, column: int, row: int) -> int:
    return min(abs(column - move.column) + abs(row - move.row), REACH - 1)


@rule
def _ground_worth(field: Field, rules: Rules, taste: Taste, hero: Hero, x: int, y: int) -> int:
    zone = field.zone
    if rules.drain == 0 or zone.radius < 0:
        return 0
    radius = zone.radius - (zone.wait == 1)  # as it will be when it next drains
    across, down = abs(x - zone.x), abs(y - zone.y)
    astray = max(0, across - radius) + max(0, down - radius)
    ring = max(0, min(radius - max(across, down), len(taste.ring) - 1))
    worth = taste.ring[ring] - taste.inward * (across + down)
    if zone.wait <= _SOON:
        worth += taste.closing * (ring == 0)
    if astray > 0:
        drained = 100 * astray * rules.drain // (hero.health + 1)
        worth += taste.stray * astray + taste.drained * drained + taste.doomed * (drained >= 100)
    return worth


@inlined_rule
def _weigh_consumable(
    rules: Rules, taste: Taste, item: int, column: int, row: int, moves: Array[_Move]
) -> None:
    if item < Kind.MUSHROOM * MAX_LEVEL:
        meal = taste.health * rules.health_gain[item] + taste.power * rules.power_gain[item]
        for move in moves:
            move.meal = max(move.meal, meal * taste.meal[_distance(move, column, row)])
    else:
        level = taste.mushroom if item < Kind.BEER * MAX_LEVEL else taste.beer
        for move in moves:
            move.worth += level * (item % MAX_LEVEL + 1) * (_distance(move, column, row) == 0)
