"""The board: routes, and where a tower may stand."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, copy, fill, local_ints, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE, UNREACHABLE, flood
from ...defense.routes import cell_at, find_chokepoints, find_next_cells, keep_open, way_left
from ...defense.units import CELL
from ..config import Rules
from ..state import CELLS, HEIGHT, MAX_TOWERS, NO_TOWER, WIDTH, Battle, Board, Plane, Terrain
from .geometry import isqrt, scaled, x_of, y_of

FULL = 127  # 1.0, in a plane of the observation

_EXPOSURE_REACH = 2
_EXPOSURE_A_CELL = 8


@rule
def is_walkable(board: Board, cell: int) -> bool:
    terrain = board.terrain[cell]
    return terrain == Terrain.ROAD or (terrain == Terrain.OPEN and board.tower_at[cell] == NO_TOWER)


@rule
def is_on_map(board: Board, cell: int) -> bool:
    return cell % WIDTH < board.width and cell // WIDTH < board.height


@rule
def find_distances(distances: Array[int], board: Board, blocked: int) -> None:
    """The steps from each cell to the base, with a tower on `blocked` unless that is `NOWHERE`."""
    walkable, queue = local_ints(CELLS), local_ints(CELLS)
    for cell in range(CELLS):
        walkable[cell] = is_walkable(board, cell) and cell != blocked
    queue[0] = board.base
    flood(distances, walkable, WIDTH, queue, 1)


@rule
def flight_cell(board: Board, gate: int, way_left: int) -> int:
    return cell_at(flight_x(board, gate, way_left), flight_y(board, gate, way_left), WIDTH)


@rule
def flight_x(board: Board, gate: int, way_left: int) -> int:
    """Flyers go straight from their gate to the base."""
    x = x_of(board.base)
    return x + scaled(x_of(board.gates[gate]) - x, way_left, board.flight_lengths[gate])


@rule
def flight_y(board: Board, gate: int, way_left: int) -> int:
    y = y_of(board.base)
    return y + scaled(y_of(board.gates[gate]) - y, way_left, board.flight_lengths[gate])


@rule
def init_board(battle: Battle, rules: Rules) -> None:
    """Computes the routes, flight lines and building sites of a new map."""
    board = battle.board
    fill(board.tower_at, NO_TOWER)
    for gate in range(board.gate_count):
        dx, dy = (
            x_of(board.gates[gate]) - x_of(board.base),
            y_of(board.gates[gate]) - y_of(board.base),
        )
        board.flight_lengths[gate] = isqrt(dx * dx + dy * dy)
        for left in range(0, board.flight_lengths[gate] + 1, CELL // 2):
            battle.planes[Plane.FLIGHT][flight_cell(board, gate, left)] = FULL
    reroute(battle, rules)


@rule
def reroute(battle: Battle, rules: Rules) -> None:
    """Call after anything changes where monsters can walk."""
    board = battle.board
    find_distances(board.distances, board, NOWHERE)
    find_next_cells(board.onward, board.distances, WIDTH)
    find_chokepoints(board.chokepoint, board.distances, WIDTH)
    for monster in part(battle.monsters, 0, battle.monster_count):
        if not rules.monsters[monster.kind].flying:
            monster.way_left = way_left(monster.walker, board.distances, WIDTH)
    _update_route_planes(battle)
    find_sites(battle, rules)


@rule
def _update_route_planes(battle: Battle) -> None:
    board, planes = battle.board, battle.planes
    clear(planes[Plane.ROUTE])
    clear(planes[Plane.EXPOSURE])
    for cell in range(CELLS):
        steps = board.distances[cell]
        planes[Plane.DISTANCE][cell] = 0 if steps == UNREACHABLE else max(8, FULL - 2 * steps)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            if planes[Plane.ROUTE][cell] == 0:
                _expose_around(planes[Plane.EXPOSURE], cell)
            planes[Plane.ROUTE][cell] += FULL // board.gate_count
            cell = board.onward[cell]


@rule
def _expose_around(plane: Array[int], cell: int) -> None:
    x, y = cell % WIDTH, cell // WIDTH
    for row in range(max(0, y - _EXPOSURE_REACH), min(HEIGHT, y + _EXPOSURE_REACH + 1)):
        reach = _EXPOSURE_REACH - (abs(row - y) == _EXPOSURE_REACH)  # rounds the corners
        for near in range(row * WIDTH + max(0, x - reach), row * WIDTH + min(WIDTH, x + reach + 1)):
            plane[near] = min(FULL, plane[near] + _EXPOSURE_A_CELL)


@rule
def find_sites(battle: Battle, rules: Rules) -> None:
    """Marks the free cells where a tower would block no gate's last route."""
    board = battle.board
    has_room, mazes, route = (
        battle.tower_count < MAX_TOWERS,
        rules.mazes,
        battle.planes[Plane.ROUTE],
    )
    for cell in range(CELLS):
        terrain, free = board.terrain[cell], has_room & (board.tower_at[cell] == NO_TOWER)
        fits = (terrain >= Terrain.PLOT) & (terrain <= Terrain.RUBBLE)
        board.buildable[cell] = free & fits & (mazes | (route[cell] == 0))
    for gate in range(board.gate_count):
        keep_open(board.buildable, board.chokepoint, board.gates[gate])
    sure = 0
    for cell in range(CELLS):
        battle.planes[Plane.BUILDABLE][cell] = board.buildable[cell] * FULL
        sure += board.buildable[cell] * (board.distances[cell] == UNREACHABLE)
    board.sure_sites = sure


@rule
def mark_sites(battle: Battle, rules: Rules, out: Array[int]) -> None:
    """Where a tower may be built now: it seals no route, traps no walker and lands on none."""
    board = battle.board
    copy(out, board.buildable)
    for monster in part(battle.monsters, 0, battle.monster_count):
        if not rules.monsters[monster.kind].flying:
            out[cell_at(monster.walker.x, monster.walker.y, WIDTH)] = 0
            keep_open(out, board.chokepoint, monster.walker.target)


@rule
def has_site(battle: Battle, rules: Rules) -> bool:
    if battle.board.sure_sites > 0:
        return True
    sites = local_ints(CELLS)
    mark_sites(battle, rules, sites)
    for site in sites:
        if site:
            return True
    return False


@rule
def has_walkers(battle: Battle, rules: Rules) -> bool:
    for monster in part(battle.monsters, 0, battle.monster_count):
        if not rules.monsters[monster.kind].flying:
            return True
    return False


@rule
def remove_rubble(battle: Battle) -> None:
    board = battle.board
    board.has_rubble = False
    for cell in range(CELLS):
        if board.terrain[cell] == Terrain.RUBBLE:
            board.terrain[cell] = Terrain.OPEN
