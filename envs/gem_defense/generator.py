"""Generated levels: a winding road through a meadow, and waves that grow."""

from ...core.compiler import rule
from ...core.grids import NOWHERE
from ...core.memory import clear, fill, local, local_ints, part
from ...core.splits import MAX_REDRAWS, hash_layout, split_of
from ...core.streams import CERTAIN, Stream, below, between, happens, seed_stream, weighted
from ..defense.waves import add_group
from .board import find_distances
from .config import MAX_KINDS, Generator, Rules
from .state import CELLS, HEIGHT, NO_TOWER, WIDTH, Battle, Board, Terrain

_USUAL_ROUTE = 25  # cells; monsters on a longer route get more health
_MOST_HEALTH = 300 * CERTAIN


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
    _open_meadow(board, stream, middle)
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
def _open_meadow(board: Board, stream: Stream, middle: int) -> None:
    """Turns a patch into open ground, its road included, so that towers there make a maze."""
    width, height = between(stream, 3, 5), between(stream, 4, 6)
    left = max(1, middle % WIDTH - below(stream, width - 1))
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
    generator, gates = rules.generator, battle.board.gate_count
    health, weights = _first_health(battle.board, generator), local_ints(MAX_KINDS)
    for wave in range(generator.waves):
        for kind in range(MAX_KINDS):
            monster = rules.monsters[kind]
            weights[kind] = monster.weight if monster.first_wave <= wave + 1 else 0
        size = generator.count * CERTAIN + wave * generator.count_growth
        groups = 1 if wave < 2 else 2
        for index in range(groups + (wave == generator.waves - 1)):
            kind = weighted(stream, weights) if index < groups else generator.boss
            share = size * rules.monsters[kind].pack // groups
            count = max(1, (share + CERTAIN * CERTAIN // 2) // (CERTAIN * CERTAIN))
            group = add_group(battle.schedule, wave, kind, count if index < groups else 1)
            group.gate, group.gap = below(stream, gates), rules.monsters[kind].gap
            group.delay = index * between(stream, 5, 15)
            group.health = max(1, health * 100 // CERTAIN)
        health = min(_MOST_HEALTH, health * generator.health_growth // CERTAIN)
