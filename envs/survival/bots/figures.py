"""What a bot in a team sees, and how it expects a fight to go."""

from enum import IntEnum
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import part
from ....core.compile.records import Array, Record, i16, i32, i64
from ....core.streams import CERTAIN
from ..config import Rules
from ..observe.sight import DEFAULT_SIGHT
from ..rules.board import cell_at
from ..rules.teams import team_of
from ..state import EMPTY, Field
from .styles import REACH, Style, Tactics

_CELLS = (2 * DEFAULT_SIGHT + 1) ** 2  # it looks no further than this window
NEAR = 3  # steps
_CORNERED = 2  # the radius of a zone that leaves no room to flee
NEXT_ROUND = _CELLS  # as a moment: after every hero's move
_GONE = -100  # the x of what was eaten or killed, which is far from all else


class Mood(IntEnum):
    CALM = 0
    RIVAL_NEAR = 1
    CORNERED = 2


class Guess(Record):
    """Where one of a rival's moves leads."""

    x: i16
    y: i16
    odds: i16  # that it takes this one, in hundredths


class Figure(Record):
    """A hero in sight."""

    power: i64  # once poison has acted, in hundredths
    support: i64  # what it adds for a teammate, likewise
    health: i32
    seat: i16
    team: i16
    wait: i16  # turns until its own
    x: i16
    y: i16
    guesses: Annotated[Array[Guess], 4]
    guessed: bool
    moved: bool  # the bot has played its move


class Food(Record):
    item: i16
    x: i16
    y: i16


class Move(Record):
    x: i64
    y: i64
    score: i64
    meal: i64  # the score of the best food near it


class Sight(Record):
    figures: Annotated[Array[Figure], _CELLS]  # in the order of their turns
    foods: Annotated[Array[Food], _CELLS]
    moves: Annotated[Array[Move], 4]
    features: Annotated[Array[Tactics], 4]  # by move


@rule
def steps_to(figure: Figure, x: int, y: int) -> int:
    return min(abs(figure.x - x) + abs(figure.y - y), REACH - 1)


@rule
def best_of(moves: Array[Move]) -> int:
    best = 0
    for direction, move in enumerate(moves):
        best = direction if move.score > moves[best].score else best
    return best


@rule
def swap_order(rules: Rules, one: Figure, other: Figure) -> bool:
    """Whoever opens this round goes last in the next one."""
    return rules.rotate_turns and min(one.wait, other.wait) == 0


@rule
def look(
    field: Field, rules: Rules, style: Style, seat: int, sight: Sight
) -> tuple[Array[Figure], Array[Food]]:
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
    field: Field, rules: Rules, style: Style, seat: int, figures: Array[Figure]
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
def play_move(figures: Array[Figure], foods: Array[Food], mover: int, move: Move) -> None:
    figure = figures[mover]
    for rival in range(mover + 1, len(figures)):
        if steps_to(figures[rival], move.x, move.y) == 0:
            figures[rival].x = _GONE  # the teammate would not attack if it were to lose
    for food in foods:
        if food.x == move.x and food.y == move.y:
            food.x = _GONE
    figure.x, figure.y, figure.moved = move.x, move.y, True


@rule
def mood_of(field: Field, rules: Rules, figures: Array[Figure], own: Figure) -> int:
    if rules.zone.drain > 0 and field.zone.radius <= _CORNERED:
        return Mood.CORNERED.value
    for other in figures:
        if other.team != own.team and steps_to(other, own.x, own.y) <= NEAR:
            return Mood.RIVAL_NEAR.value
    return Mood.CALM.value


@rule
def win_chance(
    style: Style, figures: Array[Figure], hero: int, rival: int, x: int, y: int, moment: int
) -> int:
    """That `hero` wins a fight over a cell, in hundredths."""
    lead, doubt = expected_lead(style, figures, hero, rival, x, y, moment)
    if abs(lead) > doubt:
        return 100 if lead > 0 else 0
    return 50 + 50 * lead // (doubt + 1)


@rule
def expected_lead(
    style: Style, figures: Array[Figure], hero: int, rival: int, x: int, y: int, moment: int
) -> tuple[int, int]:
    """The expected lead of `hero` in a fight over a cell, and how much of it is in doubt.

    The figures before the index `moment` have moved by then.
    """
    own, other, doubt = figures[hero], figures[rival], 0
    lead = own.power - other.power + max(-1, min(1, own.health - other.health))
    for index, helper in enumerate(figures):
        distance = steps_to(helper, x, y)
        side = (helper.team == own.team) * 1 - (helper.team == other.team) * 1
        if distance > NEAR or side == 0 or index in (hero, rival):
            continue
        if helper.moved or index > moment:
            lead += side * helper.support * (distance == 1)
        else:
            expected = helper.support * style.team.arrives[int(side < 0)][distance] // 100
            if helper.guessed:
                expected = (expected + helper.support * _odds_beside(helper, x, y) // 100) // 2
            lead, doubt = lead + side * expected, doubt + abs(expected)
    return lead, doubt


@rule
def _odds_beside(rival: Figure, x: int, y: int) -> int:
    odds = 0
    for guess in rival.guesses:
        odds += guess.odds * (abs(guess.x - x) + abs(guess.y - y) == 1)
    return odds
