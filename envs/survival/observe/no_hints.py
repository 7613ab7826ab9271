"""The observation for `hints=False`: what is in the window, with raw stats and no odds."""

from ....core.compile.bit_sets import bit, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, insert_sorted, local_ints, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take, take_row, take_rows, write_bits
from ....core.setup import Setup
from ..config import MAX_HEROES, Rules
from ..rules.teams import team_of
from ..state import KINDS, MAX_LEVEL, Field, Hero, Kind
from .sight import DEFAULT_SIGHT, WIDEST, blocks, found_at, nearness_key, scan_block
from .with_hints import (
    DoseRow,
    GameRow,
    HeroRow,
    TeamRow,
    observed_health,
    observed_power,
    ratio,
    write_doses,
    write_game,
    write_hero,
    write_team,
)

MAX_RIVALS = 12  # rows in the table; the window shows every rival

_AT_ONCE = WIDEST + 1  # values of a plane
_PLANES = (
    *(kind.name.lower() for kind in Kind),
    *("rival", "rival_health", "rival_power", "off_field", "outside_zone"),
)
_RIVAL_PLANE, _OFF_FIELD, _OUTSIDE, _PLANE_COUNT = KINDS, KINDS + 3, KINDS + 4, len(_PLANES)
_TEAM_PLANES = ("rival_team", "teammate", "teammate_health", "teammate_power")
_RIVAL_TEAM, _TEAMMATE, _PLANE_COUNT_IN_TEAMS = (
    _PLANE_COUNT,
    _PLANE_COUNT + 1,
    _PLANE_COUNT + len(_TEAM_PLANES),
)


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
    config, side = setup.config, 2 * setup.config.sight + 1
    of_teams = {"teammates": (min(MAX_RIVALS, config.team_size - 1), _RivalRow), "team": TeamRow}
    return Layout(
        window=(_PLANES + _TEAM_PLANES if config.teams else _PLANES, side, side),
        rivals=(min(MAX_RIVALS, len(setup.plan.seats) - config.team_size), _RivalRow),
        hero=HeroRow,
        game=_GameAndTurnRow,
        **(of_teams if config.teams else {}),
    )


@rule
def observe(field: Field, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    if rules.sight == DEFAULT_SIGHT:
        _write_all(field, rules, seat, DEFAULT_SIGHT, out)
    else:
        _write_all(field, rules, seat, rules.sight, out)


@inlined_rule
def _write_all(field: Field, rules: Rules, seat: int, sight: int, out: Array[float]) -> None:
    hero, side, heroes = field.heroes[seat], 2 * sight + 1, len(field.heroes)
    if hero.alive:
        _write_ground(field, rules, hero, sight, out)
    window, out = take(out, (_PLANE_COUNT_IN_TEAMS if rules.teams else _PLANE_COUNT) * side * side)
    rivals, out = take_rows(_RivalRow, out, min(MAX_RIVALS, heroes - rules.team_size))
    own, out = take_row(HeroRow, out)
    write_hero(field, rules, hero, own)
    if not hero.alive:
        return
    last, out = take_row(_GameAndTurnRow, out)
    write_game(field, rules, hero.x, hero.y, last.game)
    last.turn = ratio(field.turn, heroes - 1)
    teammates, out = take_rows(_RivalRow, out, min(MAX_RIVALS, rules.team_size - 1))
    if rules.teams:
        write_team(field, rules, seat, as_row(TeamRow, out))
    _write_things(field, rules, seat, sight, window, rivals, teammates)


@inlined_rule
def _write_ground(field: Field, rules: Rules, hero: Hero, sight: int, out: Array[float]) -> None:
    """The planes `off_field` and `outside_zone`, and up to 15 zeros after them."""
    zone, side, left, top = field.zone, 2 * sight + 1, hero.x - sight, hero.y - sight
    columns = _run_of_bits(-left, min(side, rules.width - left))
    for row in range(side):
        off_field = bit(side) - 1 - columns * (0 <= top + row < rules.height)
        write_bits(_AT_ONCE, part(out, (_OFF_FIELD * side + row) * side, _AT_ONCE), off_field)
    in_zone = _run_of_bits(zone.x - zone.radius - left, zone.x + zone.radius + 1 - left)
    for row in range(side if rules.zone.drain > 0 else 0):
        outside = columns & ~(in_zone * (abs(top + row - zone.y) <= zone.radius))
        outside *= 0 <= top + row < rules.height
        write_bits(_AT_ONCE, part(out, (_OUTSIDE * side + row) * side, _AT_ONCE), outside)


@rule
def _run_of_bits(start: int, stop: int) -> int:
    """Bits `start` to `stop` - 1, as far as a row of the widest window has them."""
    return ((1 << min(max(stop, 0), WIDEST)) - 1) & -(1 << min(max(start, 0), WIDEST))


@inlined_rule
def _write_things(
    field: Field,
    rules: Rules,
    seat: int,
    sight: int,
    out: Array[float],
    rivals: Array[_RivalRow],
    teammates: Array[_RivalRow],
) -> None:
    """The planes of the consumables and the other heroes, and the tables of the nearest heroes."""
    hero, side, team = field.heroes[seat], 2 * sight + 1, team_of(rules, seat)
    rival_keys, teammate_keys = local_ints(MAX_RIVALS), local_ints(MAX_RIVALS)
    plane, rival_count, teammate_count = side * side, 0, 0
    for block in range(blocks(sight)):
        food, others = scan_block(field, rules, hero, sight, block)
        for found in members(food):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            kind, level = (-1 - held) // MAX_LEVEL, (-1 - held) % MAX_LEVEL
            out[kind * plane + row * side + column] = ratio(level + 1, MAX_LEVEL)
        for found in members(others):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            other, at = field.heroes[held - 1], row * side + column
            key, after = nearness_key(sight, column, row, held - 1), team_of(rules, held - 1) - team
            if after == 0:
                first, teammate_count = _TEAMMATE, insert_sorted(teammate_keys, teammate_count, key)
            else:
                first, rival_count = _RIVAL_PLANE, insert_sorted(rival_keys, rival_count, key)
                if rules.teams:
                    out[_RIVAL_TEAM * plane + at] = ratio(after % rules.teams, rules.teams - 1)
            out[first * plane + at] = 1.0
            out[(first + 1) * plane + at] = observed_health(rules, other)
            out[(first + 2) * plane + at] = observed_power(rules, other)
    for place in range(rival_count):
        _write_rival(field, rules, hero, rival_keys[place], rivals[place])
    for place in range(teammate_count):
        _write_rival(field, rules, hero, teammate_keys[place], teammates[place])


@rule
def _write_rival(field: Field, rules: Rules, hero: Hero, key: int, row: _RivalRow) -> None:
    rival, row.present = field.heroes[key % MAX_HEROES], 1.0
    row.dx, row.dy = ratio(rival.x - hero.x, rules.sight), ratio(rival.y - hero.y, rules.sight)
    row.health, row.power = observed_health(rules, rival), observed_power(rules, rival)
    row.turn = ratio(rival.turn, len(field.heroes) - 1)
    write_doses(rival, row.doses)


NO_HINTS = Observer(layout_of, observe)
