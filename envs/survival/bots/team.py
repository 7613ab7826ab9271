"""The scripted hero in a team. It cannot talk, so it works out what its teammates will do.

All choose at once, and move in turn. So it first plays the moves of the teammates near it that come
before it, as it would choose them in their place. Then it scores its own four moves, with the
support that each hero is sure of and the support that may arrive. It uses only what it sees.
"""

from enum import IntEnum
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record, i16, i32, i64
from ....core.grids import step_x, step_y
from ....core.streams import CERTAIN, Stream, below
from ..config import Rules
from ..observe.sight import DEFAULT_SIGHT
from ..rules.board import cell_at, on_field
from ..rules.teams import team_of
from ..state import EMPTY, MAX_LEVEL, Field, Kind
from .styles import REACH, Style
from .zone import score_zone

_CELLS = (2 * DEFAULT_SIGHT + 1) ** 2  # it looks no further than this window
_NEAR = 3  # steps
_CORNERED = 2  # the radius of a zone that leaves no room to flee
_NEXT_ROUND = _CELLS  # as a moment: after every hero's move
_GONE = -100  # the x of what was eaten or killed, which is far from all else


class _Mood(IntEnum):
    CALM = 0
    RIVAL_NEAR = 1
    CORNERED = 2


class _Figure(Record):
    """A hero in sight."""

    power: i64  # once poison has acted, in hundredths
    support: i64  # what it adds for a teammate, likewise
    health: i32
    seat: i16
    team: i16
    wait: i16  # turns until its own
    x: i16
    y: i16
    moved: bool  # the bot has played its move


class _Food(Record):
    item: i16
    x: i16
    y: i16


class _Move(Record):
    x: i64
    y: i64
    score: i64
    meal: i64  # the score of the best food near it


class _Sight(Record):
    figures: Annotated[Array[_Figure], _CELLS]  # in the order of their turns
    foods: Annotated[Array[_Food], _CELLS]
    moves: Annotated[Array[_Move], 4]


@rule
def team_move(field: Field, rules: Rules, style: Style, seat: int, stream: Stream) -> int:
    hero, team, sight = field.heroes[seat], team_of(rules, seat), local(_Sight)
    if not hero.alive:
        return 0
    figures, foods = _look(field, rules, style, seat, sight)
    for mover, figure in enumerate(figures):
        if figure.team != team or _steps(figure, hero.x, hero.y) > _NEAR:
            continue
        _score_moves(field, rules, style, figures, foods, mover, sight.moves)
        best = 0
        for direction, move in enumerate(sight.moves):
            move.score += below(stream, style.noise) if figure.seat == seat else 0
            best = direction if move.score > sight.moves[best].score else best
        if figure.seat == seat:
            return best
        _play(figures, foods, mover, sight.moves[best])
    return 0


@rule
def _steps(figure: _Figure, x: int, y: int) -> int:
    return min(abs(figure.x - x) + abs(figure.y - y), REACH - 1)


@rule
def _look(
    field: Field, rules: Rules, style: Style, seat: int, sight: _Sight
) -> tuple[Array[_Figure], Array[_Food]]:
    hero, reach, figures, foods = field.heroes[seat], min(rules.sight, DEFAULT_SIGHT), 0, 0
    for y in range(hero.y - reach, hero.y + reach + 1):
        row = part(field.cells, cell_at(rules, hero.x - reach, y), 2 * reach + 1)
        for column, held in enumerate(row):
            if held > EMPTY:
                figures += 1
                _add_figure(field, rules, style, held - 1, part(sight.figures, 0, figures))
            food = sight.foods[foods]
            food.item, food.x, food.y = -1 - held, hero.x - reach + column, y
            foods += held < EMPTY
    return part(sight.figures, 0, figures), part(sight.foods, 0, foods)


@rule
def _add_figure(
    field: Field, rules: Rules, style: Style, seat: int, figures: Array[_Figure]
) -> None:
    """The last of `figures` is free."""
    hero, at = field.heroes[seat], len(figures) - 1
    wait = hero.turn - field.turn + len(field.heroes) * (hero.turn < field.turn)
    while at > 0 and figures[at - 1].wait > wait:
        figures[at] = figures[at - 1]
        at -= 1
    figure = figures[at]
    figure.seat, figure.team, figure.wait = seat, team_of(rules, seat), wait
    figure.x, figure.y = hero.x, hero.y
    figure.health = hero.health - hero.mushrooms.count * rules.effects.mushroom_health
    figure.power = 100 * max(0, hero.power - hero.beers.count * rules.effects.beer_power)
    figure.support = hero.power * rules.support * style.team.support // CERTAIN


@rule
def _play(figures: Array[_Figure], foods: Array[_Food], mover: int, move: _Move) -> None:
    figure = figures[mover]
    for rival in range(mover + 1, len(figures)):
        if _steps(figures[rival], move.x, move.y) == 0:
            figures[rival].x = _GONE  # the teammate would not attack if it were to lose
    for food in foods:
        if food.x == move.x and food.y == move.y:
            food.x = _GONE
    figure.x, figure.y, figure.moved = move.x, move.y, True


@rule
def _score_moves(
    field: Field,
    rules: Rules,
    style: Style,
    figures: Array[_Figure],
    foods: Array[_Food],
    mover: int,
    moves: Array[_Move],
) -> None:
    own, zone = figures[mover], field.zone
    hero, mood = field.heroes[own.seat], _mood(field, rules, figures, own)
    for direction, move in enumerate(moves):
        x, y = own.x + step_x(direction), own.y + step_y(direction)
        stays = not on_field(rules, x, y)
        for other in figures:
            stays |= (other.team == own.team) & (other.x == x) & (other.y == y)
        move.x, move.y = (own.x, own.y) if stays else (x, y)
        move.score = score_zone(field, rules, style, hero, move.x, move.y)
        move.score -= style.team.inward[mood] * (abs(move.x - zone.x) + abs(move.y - zone.y))
        move.score += style.team.stay[mood] * stays + style.same_way * (direction == hero.facing)
        move.meal = 0
    for food in foods:
        if max(abs(food.x - own.x), abs(food.y - own.y)) <= DEFAULT_SIGHT:
            _score_food(rules, style, figures, own, food, moves)
    for index, other in enumerate(figures):
        if index == mover or max(abs(other.x - own.x), abs(other.y - own.y)) > DEFAULT_SIGHT:
            continue
        if other.team == own.team:
            _score_teammate(style, figures, mover, index, mood, moves)
        else:
            # Whoever opens this round goes last in the next one.
            swaps = rules.rotate_turns and min(own.wait, other.wait) == 0
            _score_rival(style, figures, mover, index, swaps, moves)
    for move in moves:
        move.score += move.meal // 100


@rule
def _mood(field: Field, rules: Rules, figures: Array[_Figure], own: _Figure) -> int:
    if rules.zone.drain > 0 and field.zone.radius <= _CORNERED:
        return _Mood.CORNERED.value
    for other in figures:
        if other.team != own.team and _steps(other, own.x, own.y) <= _NEAR:
            return _Mood.RIVAL_NEAR.value
    return _Mood.CALM.value


@rule
def _score_food(
    rules: Rules,
    style: Style,
    figures: Array[_Figure],
    own: _Figure,
    food: _Food,
    moves: Array[_Move],
) -> None:
    """Food that another hero is nearer to is worth less, so teammates spread out to eat."""
    if food.item >= Kind.MUSHROOM * MAX_LEVEL:
        level = style.mushroom if food.item < Kind.BEER * MAX_LEVEL else style.beer
        for move in moves:
            eats = (move.x == food.x) & (move.y == food.y)
            move.score += level * (food.item % MAX_LEVEL + 1) * eats
        return
    share, steps = 100, _steps(own, food.x, food.y)
    for other in figures:
        lead = _steps(other, food.x, food.y) + other.moved - steps
        if lead <= 1 and other.seat != own.seat:
            is_teammate, stronger = other.team == own.team, int(other.power > own.power)
            shares = style.team.shared[stronger] if is_teammate else style.contested
            share = min(share, shares[max(lead, -2) + 2])
    meal = style.health * rules.health_gain[food.item] + style.power * rules.power_gain[food.item]
    meal = meal * share // 100
    for move in moves:
        distance = min(abs(food.x - move.x) + abs(food.y - move.y), REACH - 1)
        move.meal = max(move.meal, meal * style.meal[distance])
        move.score += meal * style.team.plenty[distance] // 100


@rule
def _score_teammate(
    style: Style, figures: Array[_Figure], mover: int, mate: int, mood: int, moves: Array[_Move]
) -> None:
    own, other, order, needed = figures[mover], figures[mate], int(mate < mover), False
    for rival in figures:
        if rival.team != own.team and _steps(rival, other.x, other.y) < _NEAR:
            needed |= other.power <= rival.power < other.power + own.support
    for move in moves:
        distance = _steps(other, move.x, move.y)
        move.score += style.team.together[mood][order][distance]
        move.score += style.team.guard[order][distance] * needed


@rule
def _score_rival(
    style: Style, figures: Array[_Figure], mover: int, rival: int, swaps: bool, moves: Array[_Move]
) -> None:
    team, other = style.team, figures[rival]
    attack = _chance(style, figures, mover, rival, other.x, other.y, _NEXT_ROUND)
    pins = rival > mover and _can_pin(style, figures, mover, rival)
    for move in moves:
        distance = _steps(other, move.x, move.y)
        order = int((rival < mover) ^ (swaps and distance > 1))
        score = team.chase[order][distance] * attack + team.fear[order][distance] * (100 - attack)
        if distance < _NEAR:
            # A fight over that cell comes with this move, with the rival's, or in the next round.
            moment = mover if distance == 0 else max(mover, rival) if distance == 1 else _NEXT_ROUND
            chance = _chance(style, figures, mover, rival, move.x, move.y, moment)
            score += team.win[order][distance] * chance
            score += team.lose[order][distance] * (100 - chance)
        move.score += score // 100 + team.pin * (pins and distance == 1)


@rule
def _can_pin(style: Style, figures: Array[_Figure], mover: int, rival: int) -> bool:
    """Whether a teammate could beat the rival before it moves, but only with the mover's help."""
    own, other = figures[mover], figures[rival]
    for mate in range(mover + 1, rival):
        if figures[mate].team == own.team and _steps(figures[mate], other.x, other.y) == 1:
            lead, _ = _lead(style, figures, mate, rival, other.x, other.y, mate)
            if -own.support < lead <= 0:
                return True
    return False


@rule
def _chance(
    style: Style, figures: Array[_Figure], hero: int, rival: int, x: int, y: int, moment: int
) -> int:
    """That `hero` wins a fight over a cell, in hundredths."""
    lead, doubt = _lead(style, figures, hero, rival, x, y, moment)
    if abs(lead) > doubt:
        return 100 if lead > 0 else 0
    return 50 + 50 * lead // (doubt + 1)


@rule
def _lead(
    style: Style, figures: Array[_Figure], hero: int, rival: int, x: int, y: int, moment: int
) -> tuple[int, int]:
    """The expected lead of `hero` in a fight over a cell, and how much of it is in doubt.

    The figures before the index `moment` have moved by then.
    """
    own, other, doubt = figures[hero], figures[rival], 0
    lead = own.power - other.power + max(-1, min(1, own.health - other.health))
    for index, helper in enumerate(figures):
        distance = _steps(helper, x, y)
        side = (helper.team == own.team) * 1 - (helper.team == other.team) * 1
        if distance > _NEAR or side == 0 or index in (hero, rival):
            continue
        if helper.moved or index > moment:
            lead += side * helper.support * (distance == 1)
        else:
            expected = helper.support * style.team.arrives[int(side < 0)][distance] // 100
            lead, doubt = lead + side * expected, doubt + abs(expected)
    return lead, doubt
