"""The observation for `hints=False`: what is in the window, with raw stats and no odds."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local_ints, lowest_bit, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.setup import Setup
from ..config import MAX_SIGHT, Rules
from ..state import KINDS, MAX_LEVEL, Field, Hero, Kind
from .sight import blocks, first_found, nearest_rivals, scan_block
from .with_hints import (
    DOSES,
    GAME,
    HERO,
    observed_health,
    observed_power,
    ratio,
    write_doses,
    write_game,
    write_hero,
)

MAX_RIVALS = 12  # rows in the table; the window shows every rival

_WIDEST = 2 * MAX_SIGHT + 1
_PLANES = (
    *(kind.name.lower() for kind in Kind),
    *("rival", "rival_health", "rival_power", "off_field", "outside_zone"),
)
_RIVAL_PLANE, _HEALTH, _POWER, _OFF_FIELD, _OUTSIDE, _PLANE_COUNT = range(KINDS, len(_PLANES) + 1)
_RIVAL = ("present", "dx", "dy", "health", "power", "turn", *DOSES)
_GAME = (*GAME, "turn")
_RIVAL_SIZE, _DOSES_SIZE, _HERO_SIZE, _GAME_SIZE = map(len, (_RIVAL, DOSES, HERO, _GAME))


def layout_of(setup: Setup) -> Layout:
    side = 2 * setup.config.sight + 1
    return Layout(
        window=(_PLANES, side, side),
        rivals=(min(MAX_RIVALS, len(setup.plan.seats) - 1), _RIVAL),
        hero=(HERO,),
        game=(_GAME,),
    )


@rule
def observe(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, own = field.heroes[seat], len(out) - _HERO_SIZE - _GAME_SIZE
    clear(out)
    write_hero(field, rules, hero, part(out, own, _HERO_SIZE))
    if not hero.alive:
        return
    write_game(field, rules, hero.x, hero.y, part(out, own + _HERO_SIZE, _GAME_SIZE))
    out[len(out) - 1] = ratio(field.turn, len(field.heroes) - 1)
    _write_ground(field, rules, hero, out)
    if _write_things(field, rules, hero, out):
        at = _PLANE_COUNT * (2 * rules.sight + 1) * (2 * rules.sight + 1)
        for rival in nearest_rivals(field, rules, hero, local_ints(MAX_RIVALS)):
            _write_rival(field, rules, hero, field.heroes[rival], part(out, at, _RIVAL_SIZE))
            at += _RIVAL_SIZE


@rule
def _write_ground(field: Field, rules: Rules, hero: Hero, out: Array[float]) -> None:
    """The planes `off_field` and `outside_zone`, from a set of bits for each row."""
    zone, side = field.zone, 2 * rules.sight + 1
    left, top, plane = hero.x - rules.sight, hero.y - rules.sight, side * side
    columns = _run_of_bits(-left, min(side, rules.width - left))
    in_zone = _run_of_bits(zone.x - zone.radius - left, zone.x + zone.radius + 1 - left)
    for row in range(side):
        inside = columns * (0 <= top + row < rules.height)
        outside = inside & ~(in_zone * (abs(top + row - zone.y) <= zone.radius))
        _write_bits(~inside & (1 << side) - 1, out, _OFF_FIELD * plane + row * side)
        _write_bits(outside * (rules.drain > 0), out, _OUTSIDE * plane + row * side)


@rule
def _run_of_bits(start: int, stop: int) -> int:
    """Bits `start` to `stop` - 1, as far as a row of the widest window has them."""
    return ((1 << min(max(stop, 0), _WIDEST)) - 1) & -(1 << min(max(start, 0), _WIDEST))


@rule
def _write_bits(bits: int, out: Array[float], at: int) -> None:
    while bits:
        out[at + lowest_bit(bits)] = 1.0
        bits &= bits - 1


@rule
def _write_things(field: Field, rules: Rules, hero: Hero, out: Array[float]) -> bool:
    """The planes of the consumables and the rivals. Returns whether a rival is in sight."""
    sight, side, any_rivals = rules.sight, 2 * rules.sight + 1, False
    plane = side * side
    for block in range(blocks(sight)):
        food, rivals = scan_block(field, rules, hero, sight, block)
        any_rivals |= rivals != 0
        while food:
            held, column, row = first_found(field, rules, hero, sight, block, food)
            kind, level = divmod(-1 - held, MAX_LEVEL)
            out[kind * plane + row * side + column] = ratio(level + 1, MAX_LEVEL)
            food &= food - 1
        while rivals:
            held, column, row = first_found(field, rules, hero, sight, block, rivals)
            rival, at = field.heroes[held - 1], row * side + column
            out[_RIVAL_PLANE * plane + at] = 1.0
            out[_HEALTH * plane + at] = observed_health(rules, rival)
            out[_POWER * plane + at] = observed_power(rules, rival)
            rivals &= rivals - 1
    return any_rivals


@rule
def _write_rival(field: Field, rules: Rules, hero: Hero, rival: Hero, out: Array[float]) -> None:
    out[0] = 1.0
    out[1], out[2] = ratio(rival.x - hero.x, rules.sight), ratio(rival.y - hero.y, rules.sight)
    out[3], out[4] = observed_health(rules, rival), observed_power(rules, rival)
    out[5] = ratio(rival.turn, len(field.heroes) - 1)
    write_doses(rival, part(out, _RIVAL_SIZE - _DOSES_SIZE, _DOSES_SIZE))


NO_HINTS = Observer(layout_of, observe, writes_int8=True)
