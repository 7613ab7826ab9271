"""Generated levels: a lane from each gate, links between lanes, high ground beside them, waves.

Lanes are carved from gate to base, so every level has its routes by construction.
"""

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, local, local_ints, part
from ...core.compile.records import Array
from ...core.grids import NOWHERE, neighbour
from ...core.splits import MAX_REDRAWS, hash_layout, split_of
from ...core.streams import Stream, below, between, happens, seed_stream, weighted
from ..defense.redraw import count_enemies, groups_from, redraw_groups, ticks_waited
from ..defense.waves import MAX_IN_GROUP, Group, add_group
from .config import Generator, Rules
from .state import CELLS, HEIGHT, MAX_KINDS, WIDTH, Battle, Terrain

LAST = WIDTH - 1


@rule
def generate(battle: Battle, rules: Rules) -> None:
    plan, terrain = rules.generator, battle.terrain
    for _ in range(MAX_REDRAWS):
        clear(terrain)
        _carve(terrain, battle.stream, plan)
        _raise_high_ground(terrain, battle.stream, plan.high_ground)
        _mirror(terrain, battle.stream)
        if split_of(hash_layout(0, terrain)) == rules.split:
            break
    battle.width, battle.height = WIDTH, HEIGHT
    for cell in range(CELLS):
        if terrain[cell] == Terrain.GATE:
            battle.gates[battle.gate_count] = cell
            battle.gate_count += 1
    _add_waves(battle, rules)


@rule
def _dig(terrain: Array[int], x: int, y: int, to_x: int, to_y: int) -> None:
    """Turns the walls of a straight line into ground."""
    for row in range(min(y, to_y), max(y, to_y) + 1):
        for column in range(min(x, to_x), max(x, to_x) + 1):
            if terrain[row * WIDTH + column] == Terrain.WALL:
                terrain[row * WIDTH + column] = Terrain.GROUND


@rule
def _carve(terrain: Array[int], stream: Stream, plan: Generator) -> None:
    """Each lane winds from left to right within its own band of rows."""
    lanes = between(stream, plan.least_gates, plan.most_gates)
    shared, base_row = happens(stream, plan.shared_base), between(stream, 3, 4)
    rows = local_ints(WIDTH)  # where the lane above crosses each column
    for lane in range(lanes):
        top, bottom = lane * (HEIGHT + 1) // lanes, (lane + 1) * (HEIGHT + 1) // lanes - 2
        x, y = 0, between(stream, top, bottom)
        terrain[y * WIDTH] = Terrain.GATE
        early, late = between(stream, 1, 4), between(stream, 6, LAST - 2)
        while x < LAST:
            to_x = x + between(stream, 2, 4)
            to_x = LAST if to_x >= LAST - 1 else to_x
            _dig(terrain, x, y, to_x, y)
            for column in range(x, to_x):
                if lane > 0 and column in (early, late):
                    _dig(terrain, column, rows[column], column, y)
                rows[column] = y
            x = to_x
            if x < LAST:
                to_y = between(stream, top, bottom)
                _dig(terrain, x, y, x, to_y)
                y = to_y
        end = base_row if shared else y
        _dig(terrain, LAST, y, LAST, end)
        terrain[end * WIDTH + LAST] = Terrain.BASE
    if lanes == 1:
        _add_bypass(terrain, stream, rows)


@rule
def _add_bypass(terrain: Array[int], stream: Stream, rows: Array[int]) -> None:
    """A second way for a single lane, so that a barrier has somewhere to send enemies."""
    first, last, row = between(stream, 1, 4), between(stream, 6, LAST - 2), below(stream, HEIGHT)
    _dig(terrain, first, rows[first], first, row)
    _dig(terrain, first, row, last, row)
    _dig(terrain, last, row, last, rows[last])


@rule
def _raise_high_ground(terrain: Array[int], stream: Stream, chance: int) -> None:
    """Only beside a lane, and at least every second such cell, so that each lane has some."""
    missed = False
    for cell in range(CELLS):
        if terrain[cell] != Terrain.WALL or cell % WIDTH == 0:
            continue
        beside = False
        for direction in range(4):
            near = neighbour(cell, direction, WIDTH, HEIGHT)
            beside |= near != NOWHERE and terrain[near] == Terrain.GROUND
        if beside:
            missed = not missed and not happens(stream, chance)
            if not missed:
                terrain[cell] = Terrain.HIGH


@rule
def _mirror(terrain: Array[int], stream: Stream) -> None:
    if below(stream, 2):
        for y in range(HEIGHT):
            row = part(terrain, y * WIDTH, WIDTH)
            for x in range(WIDTH // 2):
                row[x], row[LAST - x] = row[LAST - x], row[x]


@rule
def _add_waves(battle: Battle, rules: Rules) -> None:
    plan, schedule = rules.generator, battle.schedule
    for wave in range(plan.waves):
        kinds = 0
        for kind in part(rules.kinds, 0, rules.kind_count):
            kinds += kind.frequency > 0 and kind.first_wave <= wave + 1
        for _ in range(min(kinds, 1 + min(2, (wave + 1) // 2))):
            add_group(schedule, wave, 0, 1)
    _draw_groups(battle, rules, battle.stream, groups_from(schedule, 0))
    if plan.boss >= 0:
        boss = add_group(schedule, plan.waves - 1, plan.boss, 1)
        boss.gate = below(battle.stream, battle.gate_count)
        _draw_timing(boss, plan, battle.stream, 0)
    for group in groups_from(schedule, 0):
        group.health = plan.health + plan.health_growth * group.wave
    schedule.total = count_enemies(groups_from(schedule, 0))


@rule
def _draw_groups(battle: Battle, rules: Rules, stream: Stream, groups: Array[Group]) -> None:
    """Shares each wave's threat among its groups, which get different kinds, gate after gate."""
    plan, weights = rules.generator, local_ints(MAX_KINDS)
    wave, threat, gate = -1, 0, 0
    for first, group in enumerate(groups):
        if group.wave != wave:
            wave, end = group.wave, first
            while end < len(groups) and groups[end].wave == wave:
                end += 1
            threat = (plan.threat + plan.threat_growth * wave) // (end - first)
            gate = below(stream, battle.gate_count)
            for index in range(rules.kind_count):
                kind = rules.kinds[index]
                weights[index] = kind.frequency if kind.first_wave <= wave + 1 else 0
        group.kind, group.gate = weighted(stream, weights), gate % battle.gate_count
        weights[group.kind], gate = 0, gate + 1
        each = rules.kinds[group.kind].threat
        group.count = group.left = max(1, min(MAX_IN_GROUP, (threat + each // 2) // each))
        _draw_timing(group, plan, stream, 0)


@rule
def _draw_timing(group: Group, plan: Generator, stream: Stream, least_delay: int) -> None:
    most_delay = plan.wave_ticks // 3
    group.delay = between(stream, min(least_delay, most_delay), most_delay)
    group.gap = max(1, (plan.wave_ticks - group.delay) // group.count)


@rule
def redraw_hidden(battle: Battle, rules: Rules, seat: int, seed: int) -> None:
    """Draws again the waves after the next, and the timing of groups that have not begun.

    A level from a file is the same in every game, so nothing in it is hidden.
    """
    plan, schedule, stream, now = rules.generator, battle.schedule, local(Stream), battle.tally.tick
    if not plan.in_use:
        return
    seed_stream(stream, seed, 2)
    hidden = groups_from(schedule, schedule.begun + 1)
    if plan.boss >= 0 and len(hidden) > 0:  # the last group is the boss
        hidden[len(hidden) - 1].gate = below(stream, battle.gate_count)
        hidden = part(hidden, 0, len(hidden) - 1)
    redraw_groups(battle, rules, stream, hidden, _draw_groups)
    for group in groups_from(schedule, schedule.begun - 1):
        waited = ticks_waited(group, now)
        if group.wave >= schedule.begun:
            _draw_timing(group, plan, stream, 0)
        elif waited >= 0:
            _draw_timing(group, plan, stream, waited + 1)
            group.due = now - waited + group.delay
