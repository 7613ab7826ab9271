"""A hero's observation, and the whole game as `state()` gives it."""

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, part
from ....core.compile.records import Array
from ....core.observe.layout import Layout
from ..config import Config, Rules, count_of
from ..rules.board import cell_at, zone_depth
from ..state import EMPTY, MAX_LEVEL, Field, Hero
from .sight import DEFAULT_SIGHT, blocks, fight_margin, first_found, moves_first, scan_block

_PLANES = ("rival_odds", "rival_health", "rival_first", "food_health", "food_power")
_ODDS, _RIVAL_HEALTH, _FIRST, _FOOD_HEALTH, _FOOD_POWER, _PLANE_COUNT = range(len(_PLANES) + 1)
DOSES = tuple(f"{poison}_{n}" for poison in ("mushrooms", "beers") for n in range(1, MAX_LEVEL + 1))
HERO = ("dead", "health", "power", "x", "y", "turn", *DOSES)
GAME = ("living", "time", "zone_x", "zone_y", "zone_radius", "zone_closing")
_GAME = (*GAME, "zone_depth")
_HERO_SIZE, _GAME_SIZE, _DOSES_SIZE = len(HERO), len(_GAME), len(DOSES)


def layout_of(config: Config) -> Layout:
    side = 2 * config.sight + 1
    return Layout(
        window=(_PLANES, side, side),
        ground=(("columns", "rows"), side),
        hero=(HERO,),
        game=(_GAME,),
    )


def overview_of(config: Config) -> Layout:
    return Layout(
        board=(("hero", "food_health", "food_power"), config.height, config.width),
        heroes=(count_of(config.heroes), HERO),
        game=((*_GAME, "turn"),),
    )


@rule
def observe(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, own = field.heroes[seat], len(out) - _HERO_SIZE - _GAME_SIZE
    clear(out)
    write_hero(field, rules, hero, part(out, own, _HERO_SIZE))
    if not hero.alive:
        return
    _write_game_and_depth(field, rules, hero.x, hero.y, part(out, own + _HERO_SIZE, _GAME_SIZE))
    if rules.sight == DEFAULT_SIGHT:
        _write_sight(field, rules, hero, DEFAULT_SIGHT, out)
    else:
        _write_sight(field, rules, hero, rules.sight, out)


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
def _write_sight(field: Field, rules: Rules, hero: Hero, sight: int, out: Array[float]) -> None:
    side = 2 * sight + 1
    plane, zone = side * side, field.zone
    columns, rows = (
        part(out, _PLANE_COUNT * plane, side),
        part(out, _PLANE_COUNT * plane + side, side),
    )
    _write_ground(hero.x - sight, zone.x, zone.radius, rules.width, columns)
    _write_ground(hero.y - sight, zone.y, zone.radius, rules.height, rows)
    for block in range(blocks(sight)):
        food, rivals = scan_block(field, rules, hero, sight, block)
        while food:
            held, column, row = first_found(field, rules, hero, sight, block, food)
            out[_FOOD_HEALTH * plane + row * side + column] = rules.health_observed[-1 - held]
            out[_FOOD_POWER * plane + row * side + column] = rules.power_observed[-1 - held]
            food &= food - 1
        while rivals:
            held, column, row = first_found(field, rules, hero, sight, block, rivals)
            rival, at = field.heroes[held - 1], row * side + column
            margin = fight_margin(rules, hero, rival)
            outcome = _as_float(2 * (margin > 0) - 1)
            out[_ODDS * plane + at] = (outcome + squash(margin, 2 * rules.power[1])) / _as_float(2)
            out[_RIVAL_HEALTH * plane + at] = squash(hero.health - rival.health, rules.health[1])
            out[_FIRST * plane + at] = 2 * moves_first(field, rival, hero) - 1
            rivals &= rivals - 1


@inlined_rule
def _write_ground(first: int, centre: int, radius: int, size: int, out: Array[float]) -> None:
    """The field and the zone are rectangles, so a strip along each axis says all about them."""
    for index in range(len(out)):
        place = _as_float(first) + _as_float(index)  # floats, since a vector holds many of them
        on_field = (place >= _as_float(0)) & (place < _as_float(size))
        outside = _as_float(abs(place - _as_float(centre)) > _as_float(radius))
        out[index] = outside if on_field else _as_float(-1)


@inlined_rule
def write_hero(field: Field, rules: Rules, hero: Hero, out: Array[float]) -> None:
    """The channels in `HERO`. Like the other writers here, it needs `out` to be zeros."""
    if not hero.alive:
        out[0] = 1.0
        return
    out[1], out[2] = observed_health(rules, hero), observed_power(rules, hero)
    out[3] = ratio(2 * hero.x + 1 - rules.width, rules.width)
    out[4] = ratio(2 * hero.y + 1 - rules.height, rules.height)
    out[5] = ratio(hero.turn, len(field.heroes) - 1)
    write_doses(hero, part(out, _HERO_SIZE - _DOSES_SIZE, _DOSES_SIZE))


@rule
def observed_health(rules: Rules, hero: Hero) -> float:
    return squash(hero.health, rules.health[1])


@rule
def observed_power(rules: Rules, hero: Hero) -> float:
    return squash(hero.power, 2 * rules.power[1])


@inlined_rule
def write_doses(hero: Hero, out: Array[float]) -> None:
    """The channels in `DOSES`: the doses of each poison, by the turns that they have left."""
    if hero.mushrooms.count + hero.beers.count > 0:
        for left in range(MAX_LEVEL):
            out[left] = squash(hero.mushrooms.lasting[left], 1)
            out[MAX_LEVEL + left] = squash(hero.beers.lasting[left], 1)


@inlined_rule
def write_game(field: Field, rules: Rules, x: int, y: int, out: Array[float]) -> None:
    """The channels in `GAME`. The zone is given as seen from (x, y)."""
    zone = field.zone
    out[0] = ratio(field.living, len(field.heroes))
    out[1] = ratio(field.round, rules.step_limit)
    if rules.drain > 0:
        out[2] = squash(zone.x - x, rules.sight)
        out[3] = squash(zone.y - y, rules.sight)
        out[4] = squash(zone.radius, rules.sight)
        out[5] = ratio(1, zone.wait)


@inlined_rule
def _write_game_and_depth(field: Field, rules: Rules, x: int, y: int, out: Array[float]) -> None:
    write_game(field, rules, x, y, out)
    if rules.drain > 0:
        out[_GAME_SIZE - 1] = squash(2 * zone_depth(field, x, y) + 1, rules.sight)


@rule
def overview(field: Field, rules: Rules, out: Array[float]) -> None:
    plane = rules.width * rules.height
    clear(out)
    for y in range(rules.height):
        for x in range(rules.width):
            held, at = field.cells[cell_at(rules, x, y)], y * rules.width + x
            if held > EMPTY:
                out[at] = 0.5 + 0.5 * observed_power(rules, field.heroes[held - 1])
            elif held < EMPTY:
                out[plane + at] = rules.health_observed[-1 - held]
                out[2 * plane + at] = rules.power_observed[-1 - held]
    for seat, hero in enumerate(field.heroes):
        write_hero(field, rules, hero, part(out, 3 * plane + seat * _HERO_SIZE, _HERO_SIZE))
    game = part(out, len(out) - _GAME_SIZE - 1, _GAME_SIZE + 1)
    _write_game_and_depth(field, rules, rules.width // 2, rules.height // 2, game)
    game[_GAME_SIZE] = field.turn / (len(field.heroes) - 1)
