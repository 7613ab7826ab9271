"""The board: routes, and where a tower may stand."""

from ....core.compile.compiler import rule
from ....core.compile.memory import copy, fill, local_ints, part
from ....core.compile.records import Array
from ....core.grids import NOWHERE, UNREACHABLE, flood
from ...defense.routes import cell_at, find_chokepoints, find_next_cells, keep_open, way_left
from ..config import Rules
from ..observe.planes import show_flights, show_routes, show_sites
from ..state import CELLS, MAX_TOWERS, NO_TOWER, WIDTH, Battle, Board, Terrain
from .geometry import isqrt, x_of, y_of
from .monsters import monsters_of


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
def init_board(battle: Battle, rules: Rules) -> None:
    """Computes the routes, flight lines and building sites of a new map."""
    board = battle.board
    fill(board.tower_at, NO_TOWER)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        dx, dy = x_of(cell) - x_of(board.base), y_of(cell) - y_of(board.base)
        board.flight_lengths[gate] = isqrt(dx * dx + dy * dy)
    show_flights(battle)
    reroute(battle, rules)


@rule
def reroute(battle: Battle, rules: Rules) -> None:
    """Call after anything changes where monsters can walk."""
    board = battle.board
    find_distances(board.distances, board, NOWHERE)
    find_next_cells(board.onward, board.distances, WIDTH)
    find_chokepoints(board.chokepoint, board.distances, WIDTH)
    for monster in monsters_of(battle):
        if not rules.monsters[monster.kind].flying:
            monster.way_left = way_left(monster.walker, board.distances, WIDTH)
    show_routes(battle)
    find_sites(battle, rules)


@rule
def find_sites(battle: Battle, rules: Rules) -> None:
    """Marks the free cells where a tower would block no gate's last route."""
    board, has_room = battle.board, battle.tower_count < MAX_TOWERS
    for cell in range(CELLS):
        terrain, free = board.terrain[cell], has_room & (board.tower_at[cell] == NO_TOWER)
        board.buildable[cell] = free & (terrain >= Terrain.PLOT) & (terrain <= Terrain.RUBBLE)
    for gate in part(board.gates, 0, board.gate_count):
        # Without mazes the whole route stays open, and with them only the cells that it must cross.
        keep_open(board.buildable, board.chokepoint if rules.mazes else board.onward, gate)
    sure = 0
    for cell in range(CELLS):
        sure += board.buildable[cell] * (board.distances[cell] == UNREACHABLE)
    board.sure_sites = sure
    show_sites(battle)


@rule
def mark_sites(battle: Battle, rules: Rules, out: Array[int]) -> None:
    """Where a tower may be built now: it seals no route, traps no walker and lands on none."""
    board = battle.board
    copy(out, board.buildable)
    for monster in monsters_of(battle):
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
    for monster in monsters_of(battle):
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
