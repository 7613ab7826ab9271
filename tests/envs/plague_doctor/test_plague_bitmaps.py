"""The bots' searches on bitmaps against the plain flood."""

from itertools import islice

import numpy as np
from perception import moments

from playfield.core.records import as_numpy
from playfield.envs.plague_doctor import GAME
from playfield.envs.plague_doctor.bitmaps import Bitmap, mark_tiles_below
from playfield.envs.plague_doctor.geometry import cell_at
from playfield.envs.plague_doctor.routes import FAR, flood, move_down
from playfield.envs.plague_doctor.state import CELLS, HEIGHT, WIDTH, Head, Tile


def distances(tiles, goal, start, margin):
    steps = [0] * CELLS
    flood(steps, tiles, goal, start, margin)
    return np.array(steps)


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
