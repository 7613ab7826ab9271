"""The observation for `hints=False`: what is in the window, with raw stats and no odds."""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local_ints
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take, take_row, take_rows
from ....core.setup import Setup
from ..config import MAX_SIGHT, Rules
from ..state import KINDS, MAX_LEVEL, Field, Hero, Kind
from .sight import blocks, found_at, nearest_rivals, scan_block
from .with_hints import (
    DoseRow,
    GameRow,
    HeroRow,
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


class _RivalRow(Row):
    present: float
    dx: float
    dy: float
    health: float
    power: float
    turn: float
    doses: DoseRow


class _GameAndTurnRow(Row):
    game: GameRow
    turn: float


def layout_of(setup: Setup) -> Layout:
    side = 2 * setup.config.sight + 1
    return Layout(
        window=(_PLANES, side, side),
        rivals=(min(MAX_RIVALS, len(setup.plan.seats) - 1), _RivalRow),
        hero=HeroRow,
        game=_GameAndTurnRow,
    )


@rule
def observe(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    hero, side, last_turn = field.heroes[seat], 2 * rules.sight + 1, len(field.heroes) - 1
    clear(out)
    window, out = take(out, _PLANE_COUNT * side * side)
    rivals, out = take_rows(_RivalRow, out, min(MAX_RIVALS, last_turn))
    own, out = take_row(HeroRow, out)
    write_hero(field, rules, hero, own)
    if not hero.alive:
        return
    last = as_row(_GameAndTurnRow, out)
    write_game(field, rules, hero.x, hero.y, last.game)
    last.turn = ratio(field.turn, last_turn)
    _write_ground(field, rules, hero, window)
    if _write_things(field, rules, hero, window):
        for index, rival in enumerate(nearest_rivals(field, rules, hero, local_ints(MAX_RIVALS))):
            _write_rival(field, rules, hero, field.heroes[rival], rivals[index])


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
        _write_bits(outside * (rules.zone.drain > 0), out, _OUTSIDE * plane + row * side)


@rule
def _run_of_bits(start: int, stop: int) -> int:
    """Bits `start` to `stop` - 1, as far as a row of the widest window has them."""
    return ((1 << min(max(stop, 0), _WIDEST)) - 1) & -(1 << min(max(start, 0), _WIDEST))


@rule
def _write_bits(bits: int, out: Array[float], at: int) -> None:
    for column in members(bits):
        out[at + column] = 1.0


@rule
def _write_things(field: Field, rules: Rules, hero: Hero, out: Array[float]) -> bool:
    """The planes of the consumables and the rivals. Returns whether a rival is in sight."""
    sight, side, any_rivals = rules.sight, 2 * rules.sight + 1, False
    plane = side * side
    for block in range(blocks(sight)):
        food, rivals = scan_block(field, rules, hero, sight, block)
        any_rivals |= rivals != 0
        for found in members(food):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            kind, level = divmod(-1 - held, MAX_LEVEL)
            out[kind * plane + row * side + column] = ratio(level + 1, MAX_LEVEL)
        for found in members(rivals):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            rival, at = field.heroes[held - 1], row * side + column
            out[_RIVAL_PLANE * plane + at] = 1.0
            out[_HEALTH * plane + at] = observed_health(rules, rival)
            out[_POWER * plane + at] = observed_power(rules, rival)
    return any_rivals


@rule
def _write_rival(field: Field, rules: Rules, hero: Hero, rival: Hero, row: _RivalRow) -> None:
    row.present = 1.0
    row.dx, row.dy = ratio(rival.x - hero.x, rules.sight), ratio(rival.y - hero.y, rules.sight)
    row.health, row.power = observed_health(rules, rival), observed_power(rules, rival)
    row.turn = ratio(rival.turn, len(field.heroes) - 1)
    write_doses(rival, row.doses)


NO_HINTS = Observer(layout_of, observe)
