import networkx
from hypothesis import given
from hypothesis import strategies as st

from playfield.core.grids import UNREACHABLE, flood
from playfield.envs.defense.routes import (
    Walker,
    find_chokepoints,
    find_next_cells,
    keep_open,
    place_walker,
    walk,
    way_left,
)

WIDTH, HEIGHT = 6, 5
CELLS = WIDTH * HEIGHT

boards = st.tuples(
    st.sets(st.integers(0, CELLS - 1), min_size=4, max_size=14),
    st.sets(st.integers(0, CELLS - 1), min_size=1, max_size=3),
)


def distances_of(walls, bases):
    distances = [0] * CELLS
    walkable = [cell not in walls for cell in range(CELLS)]
    flood(distances, walkable, WIDTH, [*bases] + [0] * CELLS, len(bases))
    return distances


def independent_distances(walls, bases):
    graph = networkx.convert_node_labels_to_integers(networkx.grid_2d_graph(HEIGHT, WIDTH))
    graph.remove_nodes_from(walls)
    found = (
        networkx.multi_source_dijkstra_path_length(graph, bases - walls) if bases - walls else {}
    )
    return [found.get(cell, UNREACHABLE) for cell in range(CELLS)]


@given(boards)
def test_distances_equal_an_independent_search(board):
    walls, bases = board[0] - board[1], board[1]
    assert distances_of(walls, bases) == independent_distances(walls, bases)


def test_a_flood_that_reaches_every_cell_needs_no_spare_room():
    distances, queue = [0] * 6, [4] + [0] * 5
    assert flood(distances, [True] * 6, 3, queue, 1) == 6
    assert (distances, queue) == ([2, 1, 2, 1, 0, 1], [4, 1, 3, 5, 0, 2])


@given(boards)
def test_chokepoints_are_the_cells_whose_blocking_cuts_a_cell_off(board):
    walls, bases = board[0] - board[1], board[1]
    distances, chokepoint = distances_of(walls, bases), [0] * CELLS
    find_chokepoints(chokepoint, distances, WIDTH)
    blocked = [independent_distances(walls | {cell}, bases) for cell in range(CELLS)]
    for start in range(CELLS):
        if distances[start] != UNREACHABLE:
            allowed = [True] * CELLS
            keep_open(allowed, chokepoint, start)
            assert allowed == [after[start] != UNREACHABLE for after in blocked]


@given(boards, st.integers(0, CELLS - 1), st.integers(1, 700))
def test_a_walker_covers_exactly_its_stride_round_corners(board, start, stride):
    distances, onward, walker = distances_of(board[0] - board[1], board[1]), [0] * CELLS, Walker()
    if distances[start] == UNREACHABLE:
        start = min(board[1])
    find_next_cells(onward, distances, WIDTH)
    place_walker(walker, start, WIDTH)
    left = distances[start] * 256
    while not walk(walker, onward, WIDTH, stride):
        left -= stride
        assert way_left(walker, distances, WIDTH) == left
    assert 0 <= left <= stride
    assert walker.target in board[1]
