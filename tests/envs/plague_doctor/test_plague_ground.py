"""The planes of tiles for `hints=False` are what the rules say of each tile by itself."""

import numpy as np
import pytest

import playfield
from playfield.envs.plague_doctor.rules.sight import can_see, look
from playfield.envs.plague_doctor.state import HEADINGS, HEIGHT, TILE, WIDTH, Tile


def planes_by_the_rules(village, rules, player, radius):
    planes = np.zeros((4, 2 * radius + 1, 2 * radius + 1))
    planes[1:3] = 1  # trees
    for down, across in np.ndindex(planes.shape[1:]):
        row, column = player.y // TILE + down - radius, player.x // TILE + across - radius
        if 0 <= row < HEIGHT and 0 <= column < WIDTH:
            tile, x, y = village.tiles[row * WIDTH + column], column * TILE, row * TILE
            seen = tile < Tile.WALL and can_see(
                village, rules, player, x + TILE // 2, y + TILE // 2
            )
            cover = Tile.EAVES <= tile < Tile.PLINTH
            planes[:, down, across] = cover, tile >= Tile.PLINTH, tile >= Tile.WALL, seen
    return planes


@pytest.mark.parametrize(
    ("view_radius", "cone", "sight", "dtype"),
    [(1, 10, 4, "float32"), (3, 110, 7, "int8"), (4, 180, 30, "float32"), (30, 180, 30, "int8")],
)
def test_shadows_hide_just_the_tiles_that_have_no_clear_line(view_radius, cone, sight, dtype):
    role = {"cone": cone, "dark_sight": sight}
    config = {"view_radius": view_radius, "survivor": role, "doctor": role}
    batch = playfield.make_batch("plague-doctor", 1, config=config, hints=False, dtype=dtype)
    random, rules = np.random.default_rng(view_radius), batch.engine.setup.plan.rules
    for seed in range(4 if view_radius > 10 else 20):
        batch.reset(seed=seed)
        village = batch.engine.state()
        free = np.flatnonzero(np.array(village.tiles) < Tile.PLINTH)
        for seat, player in enumerate(village.players):
            row, column = divmod(int(random.choice(free)), WIDTH)
            # From a tile's corner or its middle, many lines pass right through other corners.
            x, y = random.choice([0, TILE // 2, random.integers(TILE)], 2).tolist()
            player.x, player.y = column * TILE + x, row * TILE + y
            player.facing = int(random.integers(HEADINGS))
            look(village, rules, seat)
        ground = batch.layout.take(batch.observe()[0], "ground") / (127 if dtype == "int8" else 1)
        for seat, player in enumerate(village.players):
            expected = planes_by_the_rules(village, rules, player, view_radius + 4)
            assert np.array_equal(ground[seat], expected), (seed, seat)
