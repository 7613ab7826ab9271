"""The searches on bitmaps, against a plain one."""

from collections import deque
from itertools import islice

import numpy as np
from perception import moments

from playfield.core.compile.compiler import compile_kernel
from playfield.core.compile.records import Array, as_numpy, i8
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.rules.bitmaps import Bitmap, mark_tiles_below
from playfield.envs.plague_doctor.rules.geometry import cell_at
from playfield.envs.plague_doctor.rules.routes import FAR, SOLID, flood, move_down
from playfield.envs.plague_doctor.state import CELLS, HEIGHT, WIDTH, Head, Tile


def distances(tiles, goal, start, margin):
    """Breadth first, until one step more than `margin` beyond `start`."""
    steps = np.where(np.array(tiles) >= Tile.PLINTH, SOLID, FAR)
    steps[goal], queue = 0, deque([goal])
    while queue and steps[queue[0]] < min(FAR - 1, steps[start] + margin + 1):
        cell = queue.popleft()
        for near in (cell - WIDTH, cell - 1, cell + 1, cell + WIDTH):
            if steps[near] == FAR:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


def compiled_flood(steps: Array[i8], tiles: Array[i8], goal: int, start: int, margin: int) -> None:
    flood(steps, tiles, goal, start, margin)


def test_a_flood_gives_the_distances_of_a_plain_search():
    run, random = compile_kernel(compiled_flood, "a test"), np.random.default_rng(0)
    winding = np.full((HEIGHT, WIDTH), Tile.TREE, np.int8)  # one lane, longer than FAR
    winding[1:-1:2, 1:-1] = winding[2:-1:4, -2] = winding[4:-1:4, 1] = Tile.GRASS
    villages = [as_numpy(next(moments(GAME, None, [seed], 1)).state.tiles) for seed in range(3)]
    for tiles in (winding.ravel(), *villages):
        for _ in range(15):
            goal, start = random.integers(1, (HEIGHT - 1, WIDTH - 1), (2, 2)) @ (WIDTH, 1)
            arguments = int(goal), int(start), int(random.integers(10))
            run(steps := np.empty(CELLS, np.int8), tiles, *arguments)
            assert np.array_equal(steps, distances(tiles, *arguments))


def test_a_bitmap_has_the_tiles_below_a_limit():
    village = next(moments(GAME, None, [0], 1)).state
    for limit in (Tile.EAVES, Tile.PLINTH):
        mark_tiles_below(village.tiles, limit, marked := Bitmap())
        bits = as_numpy(marked.rows)[:HEIGHT, None] >> np.arange(WIDTH) & 1
        assert (bits.ravel() == (as_numpy(village.tiles) < limit)).all()


def flights():
    for match in moments(GAME, "standard", range(20), 5):
        village, doctor = match.state, match.state.players[4]
        for player in list(village.players)[:4]:
            near = abs(player.x - doctor.x) + abs(player.y - doctor.y) < 3 * 512
            fresh = player.trail_moved == village.tick and player.lead.kind
            if near and fresh and player.health and player.working < 0:
                yield match, player


def test_a_survivor_flees_to_the_best_of_all_cells_in_reach():
    checked = 0
    for match, player in islice(flights(), 40):
        tiles, here = list(match.state.tiles), cell_at(player.x, player.y)
        theirs = distances(tiles, cell_at(player.trail.x, player.trail.y), here, 14)
        if theirs[here] > 9:
            continue
        own = distances(tiles, here, here, 13)
        route = as_numpy(match.state.notes[player.seat].route).astype(int)
        scores = 4 * (3 * theirs - 2 * own) - np.minimum(route, route[here] + own)
        refuge = int(np.where(own < FAR, scores, -CELLS).argmax())
        move = move_down(distances(tiles, refuge, here, 1), tiles, here)
        assert match.suggest("scripted", player.seat)[Head.MOVE] == move
        checked += 1
    assert checked > 25
