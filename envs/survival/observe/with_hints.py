"""A hero's observation, and the whole game as `state()` gives it."""

from enum import IntEnum
from typing import Annotated

from ....core.compile.bit_sets import bit_if, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take, take_row
from ..config import Config, Rules, count_of
from ..rules.board import cell_at, zone_depth
from ..rules.teams import living_in, team_of
from ..state import EMPTY, MAX_LEVEL, Field, Hero
from .sight import (
    DEFAULT_SIGHT,
    blocks,
    fight_margin,
    found_at,
    lead_in_block,
    lead_in_support,
    moves_first,
    scan_block,
)


class Plane(IntEnum):
    RIVAL_ODDS = 0
    RIVAL_HEALTH = 1
    RIVAL_FIRST = 2
    FOOD_HEALTH = 3
    FOOD_POWER = 4


_PLANES = len(Plane)
# With teams, the second and third planes show teammates too.
_PLANES_IN_TEAMS = (
    "rival_odds",
    "hero_health",
    "hero_first",
    "food_health",
    "food_power",
    "teammate",
)
_TEAMMATE = _PLANES
_TURNS_LEFT = range(1, MAX_LEVEL + 1)


class DoseRow(Row):
    mushrooms: Annotated[Array[float], tuple(f"mushrooms_{n}" for n in _TURNS_LEFT)]
    beers: Annotated[Array[float], tuple(f"beers_{n}" for n in _TURNS_LEFT)]


class HeroRow(Row):
    dead: float
    health: float
    power: float
    x: float
    y: float
    turn: float
    doses: DoseRow


class GameRow(Row):
    living: float
    time: float
    zone_x: float
    zone_y: float
    zone_radius: float
    zone_closing: float


class _HintedGameRow(Row):
    game: GameRow
    zone_depth: float


class TeamRow(Row):
    living: float


class _WholeGameRow(Row):
    hinted: _HintedGameRow
    turn: float


def layout_of(config: Config) -> Layout:
    side = 2 * config.sight + 1
    return Layout(
        window=(_PLANES_IN_TEAMS if config.teams else Plane, side, side),
        ground=(("columns", "rows"), side),
        hero=HeroRow,
        game=_HintedGameRow,
        **({"team": TeamRow} if config.teams else {}),
    )


def overview_of(config: Config) -> Layout:
    planes = ("hero", "food_health", "food_power", *(["team"] if config.teams else []))
    return Layout(
        board=(planes, config.height, config.width),
        heroes=(count_of(config.heroes), HeroRow),
        game=_WholeGameRow,
    )


@rule
def observe(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, side = field.heroes[seat], 2 * rules.sight + 1
    clear(out)
    window, out = take(out, (_PLANES + (rules.teams > 0)) * side * side)
    ground, out = take(out, 2 * side)
    own, out = take_row(HeroRow, out)
    write_hero(field, rules, hero, own)
    if not hero.alive:
        return
    game, out = take_row(_HintedGameRow, out)
    _write_hinted_game(field, rules, hero.x, hero.y, game)
    if rules.teams:
        write_team(field, rules, seat, as_row(TeamRow, out))
    # With constants, each of the usual cases gets code of its own.
    if rules.sight != DEFAULT_SIGHT:
        _write_sight(field, rules, seat, rules.sight, rules.teams > 0, window, ground)
    elif rules.teams:
        _write_sight(field, rules, seat, DEFAULT_SIGHT, True, window, ground)
    else:
        _write_sight(field, rules, seat, DEFAULT_SIGHT, False, window, ground)


@rule
def _as_float(value: int) -> float:
    """Compiled, this has single precision. Dividing integers would be done in double."""
    return value


@rule
def ratio(top: int, bottom: int) -> float:
    return _as_float(top) / _as_float(bottom)


@rule
def squash(value: int, half: int) -> float:
    """Keeps the sign and the order, within [-1, 1]. It is 0.5 at `half`."""
    return ratio(value, abs(value) + half)


@inlined_rule
def _write_sight(
    field: Field,
    rules: Rules,
    seat: int,
    sight: int,
    in_teams: bool,
    window: Array[float],
    ground: Array[float],
) -> None:
    hero, side = field.heroes[seat], 2 * sight + 1
    plane, zone = side * side, field.zone
    columns, rows = part(ground, 0, side), part(ground, side, side)
    _write_ground(hero.x - sight, zone.x, zone.radius, rules.width, columns)
    _write_ground(hero.y - sight, zone.y, zone.radius, rules.height, rows)
    for block in range(blocks(sight)):
        food, others = scan_block(field, rules, hero, sight, block)
        for found in members(food):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            at = row * side + column
            window[Plane.FOOD_HEALTH * plane + at] = rules.health_observed[-1 - held]
            window[Plane.FOOD_POWER * plane + at] = rules.power_observed[-1 - held]
        teammates = 0
        for found in members(others):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            other, at = field.heroes[held - 1], row * side + column
            healthier = squash(hero.health - other.health, rules.health[1])
            window[Plane.RIVAL_HEALTH * plane + at] = healthier
            window[Plane.RIVAL_FIRST * plane + at] = 2 * moves_first(field, other, hero) - 1
            if in_teams:
                is_teammate = team_of(rules, held - 1) == team_of(rules, seat)
                window[_TEAMMATE * plane + at] = _marked_power(rules, other) * _as_float(
                    is_teammate
                )
                teammates |= bit_if(found, is_teammate)
            else:
                window[Plane.RIVAL_ODDS * plane + at] = _odds(rules, hero, other, 0)
        for found in members(others & ~teammates if in_teams else 0):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            if blocks(sight) == 1:
                support = lead_in_block(field, rules, seat, held - 1, sight, others, found)
            else:
                support = lead_in_support(field, rules, seat, held - 1)
            odds = _odds(rules, hero, field.heroes[held - 1], support)
            window[Plane.RIVAL_ODDS * plane + row * side + column] = odds


@inlined_rule
def _odds(rules: Rules, hero: Hero, rival: Hero, support: int) -> float:
    margin = fight_margin(rules, hero, rival, support)
    return (_as_float(2 * (margin > 0) - 1) + squash(margin, 2 * rules.power[1])) / _as_float(2)


@inlined_rule
def _write_ground(first: int, centre: int, radius: int, size: int, out: Array[float]) -> None:
    """The field and the zone are rectangles, so a strip along each axis says all about them."""
    for index in range(len(out)):
        place = _as_float(first) + _as_float(index)  # floats, since a vector holds many of them
        on_field = (place >= _as_float(0)) & (place < _as_float(size))
        outside = _as_float(abs(place - _as_float(centre)) > _as_float(radius))
        out[index] = outside if on_field else _as_float(-1)


@inlined_rule
def write_hero(field: Field, rules: Rules, hero: Hero, row: HeroRow) -> None:
    """Like the other writers here, it needs `row` to be zeros."""
    if not hero.alive:
        row.dead = 1.0
        return
    row.health, row.power = observed_health(rules, hero), observed_power(rules, hero)
    row.x = ratio(2 * hero.x + 1 - rules.width, rules.width)
    row.y = ratio(2 * hero.y + 1 - rules.height, rules.height)
    row.turn = ratio(hero.turn, len(field.heroes) - 1)
    write_doses(hero, row.doses)


@rule
def observed_health(rules: Rules, hero: Hero) -> float:
    return squash(hero.health, rules.health[1])


@rule
def observed_power(rules: Rules, hero: Hero) -> float:
    return squash(hero.power, 2 * rules.power[1])


@rule
def _marked_power(rules: Rules, hero: Hero) -> float:
    """From 0.5 up, so that a hero with no power still shows."""
    return 0.5 + 0.5 * observed_power(rules, hero)


@inlined_rule
def write_team(field: Field, rules: Rules, seat: int, row: TeamRow) -> None:
    row.living = ratio(living_in(field, rules, team_of(rules, seat)), rules.team_size)


@inlined_rule
def write_doses(hero: Hero, row: DoseRow) -> None:
    """The doses of each poison, by the turns that they have left."""
    if hero.mushrooms.count + hero.beers.count > 0:
        for left in range(MAX_LEVEL):
            row.mushrooms[left] = squash(hero.mushrooms.lasting[left], 1)
            row.beers[left] = squash(hero.beers.lasting[left], 1)


@inlined_rule
def write_game(field: Field, rules: Rules, x: int, y: int, row: GameRow) -> None:
    """The zone is given as seen from (x, y)."""
    zone = field.zone
    row.living = ratio(field.living, len(field.heroes))
    row.time = ratio(field.round, rules.step_limit)
    if rules.zone.drain > 0:
        row.zone_x, row.zone_y = squash(zone.x - x, rules.sight), squash(zone.y - y, rules.sight)
        row.zone_radius, row.zone_closing = squash(zone.radius, rules.sight), ratio(1, zone.wait)


@inlined_rule
def _write_hinted_game(field: Field, rules: Rules, x: int, y: int, row: _HintedGameRow) -> None:
    write_game(field, rules, x, y, row.game)
    if rules.zone.drain > 0:
        row.zone_depth = squash(2 * zone_depth(field, x, y) + 1, rules.sight)


@rule
def overview(field: Field, rules: Rules, out: Array[float]) -> None:
    clear(out)
    powers, out = take(out, rules.width * rules.height)
    food_health, out = take(out, len(powers))
    food_power, out = take(out, len(powers))
    teams, out = take(out, len(powers) if rules.teams else 0)
    for y in range(rules.height):
        for x in range(rules.width):
            held, at = field.cells[cell_at(rules, x, y)], y * rules.width + x
            if held > EMPTY:
                powers[at] = _marked_power(rules, field.heroes[held - 1])
                if rules.teams:
                    teams[at] = ratio(team_of(rules, held - 1) + 1, rules.teams)
            elif held < EMPTY:
                food_health[at] = rules.health_observed[-1 - held]
                food_power[at] = rules.power_observed[-1 - held]
    for hero in field.heroes:
        row, out = take_row(HeroRow, out)
        write_hero(field, rules, hero, row)
    game = as_row(_WholeGameRow, out)
    _write_hinted_game(field, rules, rules.width // 2, rules.height // 2, game.hinted)
    game.turn = field.turn / (len(field.heroes) - 1)
