"""The scripted hero in a team. It cannot talk, so it works out what the others will do.

All choose at once, and move in turn. So it first plays the moves of the teammates near it that come
before it, as it would choose them in their place. Then it gives its own four moves a plain score,
with the support that each hero is sure of and the support that may arrive. A style that looks ahead
also guesses the moves of the rivals near it by their plain scores, and then `tactics.py` has the
last word. It uses only what it sees.
"""

from ....core.compile.compiler import rule
from ....core.compile.memory import local
from ....core.compile.records import Array
from ....core.grids import step_x, step_y
from ....core.streams import Stream, below
from ..config import Rules
from ..observe.sight import DEFAULT_SIGHT
from ..rules.board import on_field
from ..rules.teams import team_of
from ..state import MAX_LEVEL, Field, Kind
from .figures import (
    NEAR,
    NEXT_ROUND,
    Figure,
    Food,
    Move,
    Sight,
    best_of,
    expected_lead,
    look,
    mood_of,
    play_move,
    steps_to,
    swap_order,
    win_chance,
)
from .styles import REACH, Style
from .tactics import guess_move, rescore
from .zone import score_zone


@rule
def team_move(field: Field, rules: Rules, style: Style, seat: int, stream: Stream) -> int:
    if not field.heroes[seat].alive:
        return 0
    sight = local(Sight)
    weigh_moves(field, rules, style, seat, sight)
    for move in sight.moves:
        move.score += below(stream, style.noise)
    return best_of(sight.moves)


@rule
def weigh_moves(field: Field, rules: Rules, style: Style, seat: int, sight: Sight) -> None:
    """Leaves the scores of a living hero's moves in `sight`, which must be zeros."""
    hero, team = field.heroes[seat], team_of(rules, seat)
    figures, foods = look(field, rules, style, seat, sight)
    for mover, figure in enumerate(figures):
        is_near = steps_to(figure, hero.x, hero.y) <= NEAR
        if style.team.looks_ahead and figure.team != team and is_near:
            _score_moves(field, rules, style, figures, foods, mover, sight.moves)
            guess_move(figure, sight.moves)
    for mover, figure in enumerate(figures):
        if figure.team != team or steps_to(figure, hero.x, hero.y) > NEAR:
            continue
        _score_moves(field, rules, style, figures, foods, mover, sight.moves)
        if style.team.looks_ahead:
            rescore(field, rules, style, figures, foods, mover, sight)
        if figure.seat == seat:
            return
        play_move(figures, foods, mover, sight.moves[best_of(sight.moves)])


@rule
def _score_moves(
    field: Field,
    rules: Rules,
    style: Style,
    figures: Array[Figure],
    foods: Array[Food],
    mover: int,
    moves: Array[Move],
) -> None:
    own, zone = figures[mover], field.zone
    hero, mood = field.heroes[own.seat], mood_of(field, rules, figures, own)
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
            _score_rival(style, figures, mover, index, swap_order(rules, own, other), moves)
    for move in moves:
        move.score += move.meal // 100


@rule
def _score_food(
    rules: Rules,
    style: Style,
    figures: Array[Figure],
    own: Figure,
    food: Food,
    moves: Array[Move],
) -> None:
    """Food that another hero is nearer to is worth less, so teammates spread out to eat."""
    if food.item >= Kind.MUSHROOM * MAX_LEVEL:
        level = style.mushroom if food.item < Kind.BEER * MAX_LEVEL else style.beer
        for move in moves:
            eats = (move.x == food.x) & (move.y == food.y)
            move.score += level * (food.item % MAX_LEVEL + 1) * eats
        return
    share, steps = 100, steps_to(own, food.x, food.y)
    for other in figures:
        lead = steps_to(other, food.x, food.y) + other.moved - steps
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
    style: Style, figures: Array[Figure], mover: int, mate: int, mood: int, moves: Array[Move]
) -> None:
    own, other, order, needed = figures[mover], figures[mate], int(mate < mover), False
    for rival in figures:
        if rival.team != own.team and steps_to(rival, other.x, other.y) < NEAR:
            needed |= other.power <= rival.power < other.power + own.support
    for move in moves:
        distance = steps_to(other, move.x, move.y)
        move.score += style.team.together[mood][order][distance]
        move.score += style.team.guard[order][distance] * needed


@rule
def _score_rival(
    style: Style, figures: Array[Figure], mover: int, rival: int, swaps: bool, moves: Array[Move]
) -> None:
    team, other = style.team, figures[rival]
    attack = win_chance(style, figures, mover, rival, other.x, other.y, NEXT_ROUND)
    pins = rival > mover and _can_pin(style, figures, mover, rival)
    for move in moves:
        distance = steps_to(other, move.x, move.y)
        order = int((rival < mover) ^ (swaps and distance > 1))
        score = team.chase[order][distance] * attack + team.fear[order][distance] * (100 - attack)
        if distance < NEAR:
            # A fight over that cell comes with this move, with the rival's, or in the next round.
            moment = mover if distance == 0 else max(mover, rival) if distance == 1 else NEXT_ROUND
            chance = win_chance(style, figures, mover, rival, move.x, move.y, moment)
            score += team.win[order][distance] * chance
            score += team.lose[order][distance] * (100 - chance)
        move.score += score // 100 + team.pin * (pins and distance == 1)


@rule
def _can_pin(style: Style, figures: Array[Figure], mover: int, rival: int) -> bool:
    """Whether a teammate could beat the rival before it moves, but only with the mover's help."""
    own, other = figures[mover], figures[rival]
    for mate in range(mover + 1, rival):
        if figures[mate].team == own.team and steps_to(figures[mate], other.x, other.y) == 1:
            lead, _ = expected_lead(style, figures, mate, rival, other.x, other.y, mate)
            if -own.support < lead <= 0:
                return True
    return False
