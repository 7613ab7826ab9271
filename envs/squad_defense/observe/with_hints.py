"""The default observation: board planes, the battle, the order, the squad and the enemies."""

from typing import Annotated

from ....core.compile.bit_sets import has_bit
from ....core.compile.compiler import rule
from ....core.compile.lanes import to_f32
from ....core.compile.memory import clear, fill, local, local_ints, part
from ....core.compile.records import Array, Record, f32, i8
from ....core.grids import NOWHERE, Direction, neighbour, step_x, step_y
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, take, take_row, take_rows, write_scaled
from ...defense.routes import column_of, row_of
from ...defense.waves import wave_count
from ..config import Config, Rules
from ..rules.board import cell_offset, pattern_cell
from ..rules.orders import can_place, chosen, stage
from ..rules.squad import ground_kind
from ..state import (
    CELLS,
    FULL,
    HEIGHT,
    MAX_KINDS,
    NOBODY,
    READY_PLANES,
    STAGES,
    WIDTH,
    Battle,
    Plane,
    Role,
    Stage,
    Terrain,
    enemies_of,
    plane,
    standing_of,
)


class _BattleRow(Row):
    currency: float
    lives: float
    room: float
    time: float
    waves: float
    countdown: float
    entering: float
    killed: float


class _FacingRow(Row):
    route: float
    allies: float
    upstream: float
    blockers: float
    air_route: float
    prospect: float


class _CharacterRow(Row):
    placeable: float
    chosen: float
    cooldown: float
    health: float
    shield: float
    charge: float
    ready: float
    x: float
    y: float
    dx: float
    dy: float
    engaged: float


_PLANES = len(Plane)
# The board is padded with zeros on its right, so that a shifted row never meets the next row.
_PITCH = 2 * WIDTH
_SPREAD = _PITCH * HEIGHT
_THREE_SPREADS = 3 * _SPREAD  # padded above and below too

# The amounts that are observed as 1.
MOST_ENEMIES = 16  # enemies of one kind
MOST_HEALTH = 8000  # health in one cell
BLOCKS = 5
WATCHERS = 4  # characters with one cell in range
RANGE = 8  # cells of a route in one range


def layout_of(config: Config) -> Layout:
    return Layout(
        board=(Plane, HEIGHT, WIDTH),
        battle=_BattleRow,
        stage=Stage,
        facings=(Direction, _FacingRow),
        squad=(list(config.characters), _CharacterRow),
        present=(list(config.enemies),),
        coming=(list(config.enemies),),
    )


class Crowds(Record):
    """The planes of enemies on foot and of flyers, and each kind's count, as they are summed."""

    sizes: Annotated[Array[f32], 2 * CELLS]
    kinds: Annotated[Array[i8], MAX_KINDS]


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    write_scaled(out, part(battle.planes, 0, Plane.COVER * CELLS), FULL)
    for index in range(Plane.COVER * CELLS, READY_PLANES * CELLS):
        out[index] = to_f32(min(WATCHERS, battle.planes[index])) * to_f32(1 / WATCHERS)
    clear(part(out, READY_PLANES * CELLS, len(out) - READY_PLANES * CELLS))
    board, out = take(out, _PLANES * CELLS)
    row, out = take_row(_BattleRow, out)
    stages, out = take(out, STAGES)
    facings, out = take_rows(_FacingRow, out, 4)
    squad, out = take_rows(_CharacterRow, out, rules.character_count)
    present, coming = take(out, rules.kind_count)
    _observe_battle(battle, rules, row)
    stages[stage(battle)] = 1.0
    if chosen(battle) != NOBODY:
        squad[chosen(battle)].chosen = 1.0
        _observe_order(battle, rules, board, facings)
    engaged, crowds = 0, local(Crowds)
    for enemy in enemies_of(battle):
        at = enemy.flying * CELLS + enemy.cell
        crowds.sizes[at] = min(1.0, crowds.sizes[at] + 0.125 + enemy.health * (1 / MOST_HEALTH))
        crowds.kinds[enemy.kind] = min(MOST_ENEMIES, crowds.kinds[enemy.kind] + 1)
        board[Plane.ENEMIES * CELLS + at] = crowds.sizes[at]
        present[enemy.kind] = crowds.kinds[enemy.kind] * (1 / MOST_ENEMIES)
        engaged |= battle.watchers[enemy.cell]
    _observe_squad(battle, rules, engaged, board, squad)
    for kind in range(rules.kind_count):
        coming[kind] = min(MOST_ENEMIES, battle.coming[kind]) * (1 / MOST_ENEMIES)


@rule
def _observe_battle(battle: Battle, rules: Rules, row: _BattleRow) -> None:
    tally, schedule, pacing = battle.tally, battle.schedule, rules.pacing
    row.currency, row.lives = battle.currency / rules.currency.most, tally.lives / tally.full_lives
    row.room = (battle.limit - battle.standing_count) / battle.limit
    row.time, row.waves = tally.tick / tally.tick_limit, schedule.begun / wave_count(schedule)
    row.countdown = schedule.countdown / max(1, pacing.first_wave, pacing.between_waves)
    row.entering = min(1.0, schedule.entering * (0.5 / MOST_ENEMIES))
    row.killed = tally.killed / tally.scheduled


@rule
def _observe_squad(
    battle: Battle, rules: Rules, engaged: int, board: Array[float], rows: Array[_CharacterRow]
) -> None:
    now = battle.tally.tick
    for who in range(len(rows)):
        rows[who].placeable = can_place(battle, rules, who)
        rest = max(0, battle.units[who].returns_at - now) / max(1, rules.characters[who].cooldown)
        rows[who].cooldown = rest if has_bit(battle.squad, who) else -1.0
    for who in standing_of(battle):
        unit, row, per_point = battle.units[who], rows[who], 1 / rules.characters[who].health
        row.health = board[Plane.CHARACTER * CELLS + unit.cell] = unit.health * per_point
        row.shield, row.charge = min(1.0, unit.shield * per_point), charge(battle, rules, who)
        row.ready, row.engaged = (unit.charged_at <= now) & (not unit.active), has_bit(engaged, who)
        row.x = (column_of(unit.cell, WIDTH) + 1) * (1 / WIDTH)
        row.y = (row_of(unit.cell, WIDTH) + 1) * (1 / HEIGHT)
        row.dx, row.dy = step_x(unit.facing), step_y(unit.facing)
        free = min(BLOCKS, unit.block - unit.holding)
        board[Plane.BLOCK * CELLS + unit.cell] = free * (1 / BLOCKS)


@rule
def charge(battle: Battle, rules: Rules, who: int) -> float:
    """From 0 to 1 as the ability charges. While it runs, minus the share of it that is left."""
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    if unit.active:
        return (now - unit.active_until) / character.ability.duration
    return max(0.0, 1 - max(0, unit.charged_at - now) / character.ability.charge)


@rule
def _observe_order(
    battle: Battle, rules: Rules, board: Array[float], facings: Array[_FacingRow]
) -> None:
    now, who = stage(battle), chosen(battle)
    if battle.units[who].cell != NOWHERE:
        board[Plane.CHOSEN * CELLS + battle.units[who].cell] = -1.0
    if now == Stage.PLACE:
        _observe_placements(battle, rules, who, part(board, Plane.PROSPECT * CELLS, CELLS))
    elif now == Stage.FACING:
        board[Plane.CHOSEN * CELLS + battle.order.cell] = 1.0
        for facing in range(4):
            _observe_facing(battle, rules, who, facing, facings[facing])


@rule
def _interest(battle: Battle, rules: Rules, who: int, cell: int) -> int:
    """The value of a cell in range: an ally for a Medic, and for others a route or a blocker."""
    other = battle.occupant[cell]
    ally = (other != NOBODY) & (other != who)
    blocker = ally & (battle.terrain[cell] == Terrain.GROUND)
    if rules.characters[who].role == Role.MEDIC:
        return FULL * ally + FULL * blocker
    return plane(battle, Plane.UNGUARDED)[cell] * (1 + 3 * blocker)


@rule
def _observe_placements(battle: Battle, rules: Rules, who: int, out: Array[float]) -> None:
    """For each free cell, the most that the character would have in range there."""
    pattern, interest = rules.patterns[rules.characters[who].range], local_ints(_THREE_SPREADS)
    best, totals = local_ints(_SPREAD), local_ints(_SPREAD)
    for y in range(HEIGHT):
        for x in range(WIDTH):
            interest[_SPREAD + y * _PITCH + x] = _interest(battle, rules, who, y * WIDTH + x)
    for facing in range(4):
        clear(totals)
        for index in range(pattern.size):
            across, down = cell_offset(pattern, index, facing)
            if abs(across) < WIDTH and abs(down) < HEIGHT:
                shifted = part(interest, _SPREAD + down * _PITCH + across, _SPREAD)
                for at in range(_SPREAD):
                    totals[at] += shifted[at]
        for at in range(_SPREAD):
            best[at] = max(best[at], totals[at])
    if pattern.everywhere:
        fill(best, _sum_of(interest))
    vacant = plane(battle, ground_kind(rules, who))
    for y in range(HEIGHT):
        for x in range(WIDTH):
            out[y * WIDTH + x] = _as_prospect(best[y * _PITCH + x] * (vacant[y * WIDTH + x] > 0))


@rule
def _sum_of(numbers: Array[int]) -> int:
    total = 0
    for number in numbers:
        total += number
    return total


@rule
def _as_prospect(interest: int) -> float:
    return to_f32(interest) / to_f32(interest + 4 * FULL)


@rule
def _observe_facing(battle: Battle, rules: Rules, who: int, facing: int, row: _FacingRow) -> None:
    """What the chosen character would have in range with this facing."""
    origin, route, onward = battle.order.cell, plane(battle, Plane.ROUTE), battle.routes[0].onward
    pattern = rules.patterns[rules.characters[who].range]
    on_route = allies = blockers = in_air = interest = 0
    for index in range(pattern.size):
        cell = pattern_cell(pattern, index, origin, facing)
        if cell != NOWHERE:
            on_route += route[cell] > 0
            ally = battle.occupant[cell] != NOBODY and battle.occupant[cell] != who
            allies += ally
            blockers += ally and battle.terrain[cell] == Terrain.GROUND
            in_air += plane(battle, Plane.AIR_ROUTE)[cell] > 0
            interest += _interest(battle, rules, who, cell)
    row.route, row.allies = min(1.0, on_route / RANGE), min(1.0, allies / WATCHERS)
    row.blockers, row.air_route = min(1.0, blockers / WATCHERS), min(1.0, in_air / RANGE)
    row.prospect = _as_prospect(interest)
    ahead = neighbour(origin, facing, WIDTH, HEIGHT)
    if ahead != NOWHERE and route[ahead] > 0:
        row.upstream = 1.0 if onward[ahead] == origin else -1.0 if onward[origin] == ahead else 0.0
