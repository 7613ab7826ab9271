"""The observation for `hints=False`: what is in the window, with raw stats and no odds."""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local_ints, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, take, take_row, take_rows
from ....core.setup import Setup
from ..config import MAX_SIGHT, Rules
from ..rules.teams import team_of
from ..state import KINDS, MAX_LEVEL, Field, Hero, Kind
from .sight import blocks, found_at, nearest_heroes, scan_block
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

_WIDEST = 2 * MAX_SIGHT + 1
_MOST_SEEN = _WIDEST * _WIDEST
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
    hero, side, heroes = field.heroes[seat], 2 * rules.sight + 1, len(field.heroes)
    clear(out)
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
    _write_ground(field, rules, hero, window)
    others = _write_things(field, rules, seat, window)
    if others:
        _write_tables(field, rules, seat, others, rivals, teammates)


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
def _write_things(field: Field, rules: Rules, seat: int, out: Array[float]) -> int:
    """The planes of the consumables and the other heroes. Returns how many of those it sees."""
    hero, sight, side, others = field.heroes[seat], rules.sight, 2 * rules.sight + 1, 0
    plane, team = side * side, team_of(rules, seat)
    for block in range(blocks(sight)):
        food, rivals = scan_block(field, rules, hero, sight, block)
        for found in members(food):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            kind, level = divmod(-1 - held, MAX_LEVEL)
            out[kind * plane + row * side + column] = ratio(level + 1, MAX_LEVEL)
        for found in members(rivals):
            held, column, row = found_at(field, rules, hero, sight, block, found)
            other, at, first = field.heroes[held - 1], row * side + column, _RIVAL_PLANE
            if team_of(rules, held - 1) == team:
                first = _TEAMMATE
            elif rules.teams:
                after = (team_of(rules, held - 1) - team) % rules.teams
                out[_RIVAL_TEAM * plane + at] = ratio(after, rules.teams - 1)
            out[first * plane + at] = 1.0
            out[(first + 1) * plane + at] = observed_health(rules, other)
            out[(first + 2) * plane + at] = observed_power(rules, other)
            others += 1
    return others


@rule
def _write_tables(
    field: Field,
    rules: Rules,
    seat: int,
    others: int,
    rivals: Array[_RivalRow],
    teammates: Array[_RivalRow],
) -> None:
    hero, team, rival_rows, teammate_rows = field.heroes[seat], team_of(rules, seat), 0, 0
    for other in nearest_heroes(field, rules, hero, part(local_ints(_MOST_SEEN), 0, others)):
        if team_of(rules, other) != team:
            if rival_rows < len(rivals):
                _write_rival(field, rules, hero, field.heroes[other], rivals[rival_rows])
            rival_rows += 1
        elif teammate_rows < len(teammates):
            _write_rival(field, rules, hero, field.heroes[other], teammates[teammate_rows])
            teammate_rows += 1


@rule
def _write_rival(field: Field, rules: Rules, hero: Hero, rival: Hero, row: _RivalRow) -> None:
    row.present = 1.0
    row.dx, row.dy = ratio(rival.x - hero.x, rules.sight), ratio(rival.y - hero.y, rules.sight)
    row.health, row.power = observed_health(rules, rival), observed_power(rules, rival)
    row.turn = ratio(rival.turn, len(field.heroes) - 1)
    write_doses(rival, row.doses)


NO_HINTS = Observer(layout_of, observe)
