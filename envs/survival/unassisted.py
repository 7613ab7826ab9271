"""The observation for `hints=False`: what is in the window, with raw stats and no odds."""

from ...core.compiler import rule
from ...core.game import Observer
from ...core.layout import Layout
from ...core.memory import clear, local_ints, part
from ...core.records import Array
from ...core.setup import Setup
from .board import cell_at, on_field, zone_depth
from .config import Rules, count_of
from .observe import (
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
from .sight import nearest_rivals
from .state import EMPTY, KINDS, MAX_LEVEL, Field, Hero, Kind

MAX_RIVALS = 12  # rows in the table; the window shows every rival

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
        rivals=(min(MAX_RIVALS, count_of(setup.config.heroes) - 1), _RIVAL),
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
    _write_window(field, rules, seat, out)
    at = _PLANE_COUNT * (2 * rules.sight + 1) * (2 * rules.sight + 1)
    for rival in nearest_rivals(field, rules, hero, local_ints(MAX_RIVALS)):
        _write_rival(field, rules, hero, field.heroes[rival], part(out, at, _RIVAL_SIZE))
        at += _RIVAL_SIZE


@rule
def _write_window(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, side = field.heroes[seat], 2 * rules.sight + 1
    plane, at = side * side, 0
    for y in range(hero.y - rules.sight, hero.y + rules.sight + 1):
        for x in range(hero.x - rules.sight, hero.x + rules.sight + 1):
            held, inside = field.cells[cell_at(rules, x, y)], on_field(rules, x, y)
            out[_OFF_FIELD * plane + at] = not inside
            out[_OUTSIDE * plane + at] = inside & (rules.drain > 0) & (zone_depth(field, x, y) < 0)
            if held < EMPTY:
                kind, level = divmod(-1 - held, MAX_LEVEL)
                out[kind * plane + at] = ratio(level + 1, MAX_LEVEL)
            elif held > EMPTY and held != seat + 1:
                out[_RIVAL_PLANE * plane + at] = 1.0
                out[_HEALTH * plane + at] = observed_health(rules, field.heroes[held - 1])
                out[_POWER * plane + at] = observed_power(rules, field.heroes[held - 1])
            at += 1


@rule
def _write_rival(field: Field, rules: Rules, hero: Hero, rival: Hero, out: Array[float]) -> None:
    out[0] = 1.0
    out[1], out[2] = ratio(rival.x - hero.x, rules.sight), ratio(rival.y - hero.y, rules.sight)
    out[3], out[4] = observed_health(rules, rival), observed_power(rules, rival)
    out[5] = ratio(rival.turn, len(field.heroes) - 1)
    write_doses(rival, part(out, _RIVAL_SIZE - _DOSES_SIZE, _DOSES_SIZE))


UNASSISTED = Observer(layout_of, observe)
