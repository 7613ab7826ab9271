"""The scripted hero: it scores its four moves by what it sees, with the weights of its style."""

from typing import Annotated

from ....core.compile.bit_sets import members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import local, local_ints
from ....core.compile.records import Array, Record, i64
from ....core.grids import step_x, step_y
from ....core.streams import Stream, below
from ..config import Rules
from ..observe.sight import DEFAULT_SIGHT, blocks, fight_margin, found_at, moves_first, scan_block
from ..rules.board import on_field
from ..state import MAX_LEVEL, Field, Hero, Kind
from .routes import score_routes
from .styles import REACH, Style
from .team import team_move
from .zone import score_zone


class _Move(Record):
    column: i64  # where it leads, in the hero's window
    row: i64
    score: i64
    meal: i64  # the score of the best food near it; with a sum, the hero would stall between two


class _Moves(Record):
    each: Annotated[Array[_Move], 4]


@rule
def bot(
    field: Field, rules: Rules, seat: int, style_index: int, stream: Stream, out: Array[int]
) -> None:
    style = rules.styles[style_index]
    if rules.teams:
        out[0] = team_move(field, rules, style, seat, stream)
    else:
        out[0] = _lone_move(field, rules, style, field.heroes[seat], stream)


@inlined_rule
def _lone_move(field: Field, rules: Rules, style: Style, hero: Hero, stream: Stream) -> int:
    moves = local(_Moves).each
    for direction, move in enumerate(moves):
        free = on_field(rules, hero.x + step_x(direction), hero.y + step_y(direction))
        x, y = hero.x + step_x(direction) * free, hero.y + step_y(direction) * free
        move.column, move.row = x - hero.x + rules.sight, y - hero.y + rules.sight
        move.score = below(stream, style.noise) + score_zone(field, rules, style, hero, x, y)
        move.score += style.same_way * (direction == hero.facing)

    if rules.sight == DEFAULT_SIGHT:
        _score_sight(field, rules, style, hero, DEFAULT_SIGHT, moves)
    else:
        _score_sight(field, rules, style, hero, rules.sight, moves)

    routes, best, most = local_ints(4), 0, 0
    if style.route[0] != 0:
        score_routes(field, rules, style, hero, routes)
    for direction, move in enumerate(moves):
        move.score += move.meal // 100 + routes[direction]
        if direction == 0 or move.score > most:
            best, most = direction, move.score
    return best


@inlined_rule
def _score_sight(
    field: Field, rules: Rules, style: Style, hero: Hero, sight: int, moves: Array[_Move]
) -> None:
    for block in range(blocks(sight)):
        food, rivals = scan_block(field, rules, hero, sight, block)
        for found in members(food):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            _score_consumable(rules, style, -1 - held, column, row, moves)
        for found in members(rivals):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            _score_rival(field, rules, style, hero, field.heroes[held - 1], column, row, moves)


@inlined_rule
def _score_rival(
    field: Field,
    rules: Rules,
    style: Style,
    hero: Hero,
    rival: Hero,
    column: int,
    row: int,
    moves: Array[_Move],
) -> None:
    margin, close = fight_margin(rules, hero, rival, 0), rules.close_margin
    standing = (margin > -close) * 1 + (margin > 0) * 1 + (margin > close) * 1
    # Whoever opens this round goes last in the next one.
    swaps = rules.rotate_turns and min(hero.turn, rival.turn) == field.turn
    by_distance = style.rival[8 * swaps + 2 * standing + moves_first(field, rival, hero)]
    for move in moves:
        move.score += by_distance[_distance(move, column, row)]
    if style.diagonal[standing]:
        for move in moves:
            diagonal = (abs(move.column - column) == 1) & (abs(move.row - row) == 1)
            move.score += style.diagonal[standing] * diagonal


@rule
def _distance(move: _Move, column: int, row: int) -> int:
    return min(abs(column - move.column) + abs(row - move.row), REACH - 1)


@inlined_rule
def _score_consumable(
    rules: Rules, style: Style, item: int, column: int, row: int, moves: Array[_Move]
) -> None:
    if item < Kind.MUSHROOM * MAX_LEVEL:
        meal = style.health * rules.health_gain[item] + style.power * rules.power_gain[item]
        for move in moves:
            move.meal = max(move.meal, meal * style.meal[_distance(move, column, row)])
    elif abs(column - rules.sight) + abs(row - rules.sight) == 1:  # no move reaches other poison
        level = style.mushroom if item < Kind.BEER * MAX_LEVEL else style.beer
        for move in moves:
            move.score += level * (item % MAX_LEVEL + 1) * (_distance(move, column, row) == 0)
