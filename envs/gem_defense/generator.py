"""Generated levels: a winding road through a meadow, and waves that grow."""

from ...core.compile.compiler import rule
from ...core.compile.memory import clear, fill, local, local_ints, part
from ...core.compile.records import Array
from ...core.grids import NOWHERE
from ...core.splits import MAX_REDRAWS, hash_layout, split_of
from ...core.streams import CERTAIN, Stream, below, between, happens, seed_stream, weighted
from ..defense.redraw import count_enemies, groups_from, redraw_groups, ticks_waited
from ..defense.waves import MAX_IN_GROUP, Group, add_group
from .config import MAX_KINDS, Generator, Rules
from .rules.board import find_distances
from .state import CELLS, HEIGHT, NO_TOWER, WIDTH, Battle, Board, Terrain

_USUAL_ROUTE = 25  # cells; monsters on a longer route get more health
_MOST_HEALTH = 300 * CERTAIN
_LEAST_DELAY, _MOST_DELAY = 5, 15  # ticks, for each earlier group of the wave


@rule
def generate(battle: Battle, rules: Rules, seed: int) -> None:
    stream, board = local(Stream), battle.board
    seed_stream(stream, seed, 1)
    for _ in range(MAX_REDRAWS):
        _generate_map(board, rules.generator, stream)
        if split_of(hash_layout(0, board.terrain)) == rules.generator.split:
            break
    _generate_waves(battle, rules, stream)


@rule
def _generate_map(board: Board, generator: Generator, stream: Stream) -> None:
    clear(board.terrain)
    board.width, board.height = WIDTH, HEIGHT
    middle = _lay_road(board, stream)
    for _ in range(between(stream, 1, generator.most_gates) - 1):
        _lay_side_road(board, stream)
    _open_meadow(board, stream, middle, generator.meadow)
    _scatter_plots(board, stream, generator.plots)
    if happens(stream, CERTAIN // 2):
        _mirror(board)


@rule
def _lay_road(board: Board, stream: Stream) -> int:
    """Runs from the left edge to the right in bends. Returns a cell near its middle."""
    x, y, middle = 0, between(stream, 1, HEIGHT - 2), 0
    clear(board.gates)
    board.gates[0], board.gate_count = y * WIDTH, 1
    while True:
        bend = min(WIDTH - 1, x + between(stream, 2, 4))
        fill(part(board.terrain, y * WIDTH + x, bend - x + 1), Terrain.ROAD)
        x = bend
        if x == WIDTH - 1:
            board.base = y * WIDTH + x
            return middle
        if x == WIDTH - 2:
            continue  # no bend right beside the base
        turn = 1 + (y - 1 + between(stream, 2, HEIGHT - 4)) % (HEIGHT - 2)
        for row in range(min(y, turn), max(y, turn) + 1):
            board.terrain[row * WIDTH + x] = Terrain.ROAD
        if x <= WIDTH // 2 + 1:
            middle = (y + turn) // 2 * WIDTH + x
        y = turn


@rule
def _lay_side_road(board: Board, stream: Stream) -> None:
    """Runs from the top or the bottom edge to the first road, which crosses every column."""
    x, downward = between(stream, 2, 5), happens(stream, CERTAIN // 2)
    cell = x if downward else CELLS - WIDTH + x
    if board.terrain[cell] == Terrain.ROAD:
        return
    board.gates[board.gate_count] = cell
    board.gate_count += 1
    while board.terrain[cell] != Terrain.ROAD:
        board.terrain[cell] = Terrain.ROAD
        cell += WIDTH if downward else -WIDTH


@rule
def _open_meadow(board: Board, stream: Stream, middle: int, extra: int) -> None:
    """Turns a patch into open ground, its road included, so that towers there make a maze."""
    width, height = between(stream, 3, 5) + 2 * extra, between(stream, 4, 6) + extra
    left = max(1, min(WIDTH - 1 - width, middle % WIDTH - below(stream, width - 1)))
    top = max(1, min(HEIGHT - 1 - height, middle // WIDTH - below(stream, height)))
    for row in range(top, top + height):
        fill(part(board.terrain, row * WIDTH + left, width), Terrain.OPEN)


@rule
def _scatter_plots(board: Board, stream: Stream, chance: int) -> None:
    """Most stand beside the road. A few stand far from it, where a tower is nearly useless."""
    terrain = board.terrain
    for cell in range(CELLS):
        if terrain[cell] != Terrain.ROCK:
            continue
        beside_road = (
            (cell >= WIDTH and terrain[cell - WIDTH] == Terrain.ROAD)
            or (cell + WIDTH < CELLS and terrain[cell + WIDTH] == Terrain.ROAD)
            or (cell % WIDTH > 0 and terrain[cell - 1] == Terrain.ROAD)
            or (cell % WIDTH < WIDTH - 1 and terrain[cell + 1] == Terrain.ROAD)
        )
        if happens(stream, chance if beside_road else chance // 2):
            terrain[cell] = Terrain.PLOT


@rule
def _mirrored(cell: int) -> int:
    return cell - cell % WIDTH + WIDTH - 1 - cell % WIDTH


@rule
def _mirror(board: Board) -> None:
    terrain = board.terrain
    for cell in range(CELLS):
        other = _mirrored(cell)
        if cell < other:
            terrain[cell], terrain[other] = terrain[other], terrain[cell]
    board.base = _mirrored(board.base)
    for gate in range(board.gate_count):
        board.gates[gate] = _mirrored(board.gates[gate])


@rule
def _first_health(board: Board, generator: Generator) -> int:
    """Evens out the difficulty: a long route is easier to defend, and an extra gate harder."""
    distances, total = local_ints(CELLS), 0
    fill(board.tower_at, NO_TOWER)
    find_distances(distances, board, NOWHERE)
    for gate in range(board.gate_count):
        total += distances[board.gates[gate]]
    scale = CERTAIN + (total // board.gate_count - _USUAL_ROUTE) * generator.route_bonus
    relief = CERTAIN - (board.gate_count - 1) * generator.gate_relief
    return generator.health * scale // CERTAIN * relief // CERTAIN


@rule
def _generate_waves(battle: Battle, rules: Rules, stream: Stream) -> None:
    generator, schedule = rules.generator, battle.schedule
    health = _first_health(battle.board, generator)
    for wave in range(generator.waves):
        for _ in range(_group_count(wave) + (wave == generator.waves - 1)):
            add_group(schedule, wave, generator.boss, 1).health = max(1, health * 100 // CERTAIN)
        health = min(_MOST_HEALTH, health * generator.health_growth // CERTAIN)
    groups = groups_from(schedule, 0)
    _draw_groups(battle, rules, stream, groups)
    schedule.total = count_enemies(groups)


@rule
def _group_count(wave: int) -> int:
    """Not counting the boss, which is one more group in the last wave."""
    return 1 if wave < 2 else 2


@rule
def _draw_groups(battle: Battle, rules: Rules, stream: Stream, groups: Array[Group]) -> None:
    """Draws the kind, count, gate and delay of each group. `groups` starts with a wave's first."""
    generator, weights = rules.generator, local_ints(MAX_KINDS)
    wave = index = -1
    for group in groups:
        index = index + 1 if group.wave == wave else 0
        wave = group.wave
        if index < _group_count(wave):
            for kind in range(MAX_KINDS):
                monster = rules.monsters[kind]
                weights[kind] = monster.weight if monster.first_wave <= wave + 1 else 0
            group.kind = weighted(stream, weights)
            size = generator.count * CERTAIN + wave * generator.count_growth
            share = size * rules.monsters[group.kind].pack // _group_count(wave)
            count = (share + CERTAIN * CERTAIN // 2) // (CERTAIN * CERTAIN)
            group.count = group.left = max(1, min(MAX_IN_GROUP, count))
        group.gate, group.gap = (
            below(stream, battle.board.gate_count),
            rules.monsters[group.kind].gap,
        )
        group.delay = index * between(stream, _LEAST_DELAY, _MOST_DELAY)


@rule
def redraw_hidden(battle: Battle, rules: Rules, seat: int, seed: int) -> None:
    """Draws again the waves that are not in view, and the delays of groups that have not begun.

    A level from a file is the same in every game, so nothing in it is hidden.
    """
    if not rules.generator.in_use:
        return
    schedule, stream = battle.schedule, local(Stream)
    seed_stream(stream, seed, 2)
    hidden = groups_from(schedule, schedule.begun + rules.waves_ahead)
    if len(hidden) > 0:  # the last group is the boss
        redraw_groups(battle, rules, stream, part(hidden, 0, len(hidden) - 1), _draw_groups)
    wave = index = -1
    for at in range(schedule.first, schedule.size):
        group = schedule.groups[at]
        index = index + 1 if group.wave == wave else 0
        wave = group.wave
        # The forecast of the wave after the next shows neither its gates nor its groups' order.
        if wave > schedule.begun:
            if index == 0 and _group_count(wave) == 2 and at + 1 < schedule.size:
                _shuffle_pair(group, schedule.groups[at + 1], stream)
            group.gate = below(stream, battle.board.gate_count)
        waited = ticks_waited(group, battle.tally.tick)
        if wave >= schedule.begun:
            group.delay = index * between(stream, _LEAST_DELAY, _MOST_DELAY)
        elif index > 0 and waited >= 0:
            least = min(_MOST_DELAY, max(_LEAST_DELAY, waited // index + 1))
            group.delay = index * between(stream, least, _MOST_DELAY)
            group.due = battle.tally.tick - waited + group.delay


@rule
def _shuffle_pair(one: Group, other: Group, stream: Stream) -> None:
    """Puts two groups in a random order, which does not depend on the order that they had."""
    in_order = one.kind < other.kind or (one.kind == other.kind and one.count < other.count)
    if in_order == happens(stream, CERTAIN // 2):
        one.kind, other.kind, one.gap, other.gap = other.kind, one.kind, other.gap, one.gap
        one.count, other.count, one.left, other.left = other.count, one.count, other.left, one.left
