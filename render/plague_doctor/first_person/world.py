"""Turns a village's tiles into all that stands still in it."""

import functools
import math
import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ....core.compile.records import as_numpy
from ....envs.plague_doctor.state import HEIGHT, WIDTH, Tile
from ..overhead.scenery import SIDES, Cell, Scenery
from .models import buildings, people, things
from .models.meshes import Mesh, rotation, vertices_of
from .models.textures import noise
from .records import GROUND_BITS, LIGHT_CELLS, Frame, Kind, Model, Texture

Placed = tuple[float, ...]  # the floats of a `records.Instance`

MOON = (-0.665, -0.645, 0.376)  # the direction to it
_MAKERS = buildings.MODELS | things.MODELS | people.MODELS
_MODEL_INDEXES = {name: index for index, name in enumerate(_MAKERS)}
_ROOF_COLOURS = ((200, 150, 150), (150, 164, 200), (180, 164, 156), (146, 180, 186))
_GROUNDS = {
    Tile.LANE: Texture.DIRT,
    Tile.SQUARE: Texture.COBBLES,
    Tile.SOIL: Texture.SOIL,
    Tile.GRAVEYARD: Texture.MOSS,
    Tile.EAVES: Texture.FLAGSTONES,
    Tile.DOOR: Texture.FLAGSTONES,
    Tile.WALL: Texture.FLAGSTONES,
    Tile.FLOOR: Texture.PLANKS,
}
_OUTER_WALLS = ("plain", "brace", "window", "counterbrace", "cross", "window", "brace")
_INNER_WALLS = ("plain", "brace", "plain", "counterbrace")


def place(
    model: str | int,
    at: Sequence[float] | np.ndarray,
    axes: np.ndarray | float = 0,
    scale: float = 1,
    *,
    tint: Sequence[float] = (1, 1, 1),
    glow: float = 0,
    opacity: float = 1,
    kind: Kind = Kind.LOW,
) -> Placed:
    """An instance of a model. `axes` is a `rotation`, or degrees to turn right."""
    if isinstance(axes, np.ndarray):
        rows = (axes * scale).ravel().tolist()
    else:
        cos, sin = scale * math.cos(math.radians(axes)), scale * math.sin(math.radians(axes))
        rows = cos, sin, 0, -sin, cos, 0, 0, 0, scale
    index = _MODEL_INDEXES[model] if isinstance(model, str) else model
    return *rows, *at, index, *tint, glow, opacity, kind


@functools.cache
def shared_meshes() -> list[Mesh]:
    return [make() for make in _MAKERS.values()]


class World:
    """One village, ready to draw. It is made from the tiles alone, which every seat's map shows."""

    def __init__(self, scenery: Scenery) -> None:
        self.key, self._tiles = scenery.key, scenery.tiles
        meshes, placed = list(shared_meshes()), []
        for n, house in enumerate(scenery.houses):
            x, y = house.box.center
            cells = {(column - x, row - y) for column, row in house.cells}
            placed.append(place(len(meshes), (x, y, 0), kind=Kind.TALL))
            meshes.append(buildings.roof(cells, _ROOF_COLOURS[n % len(_ROOF_COLOURS)]))
        self._roofed = {cell for house in scenery.houses for cell in house.cells}
        for cell in [(x, y) for y in range(-1, HEIGHT + 1) for x in range(-1, WIDTH + 1)]:
            placed += self._instances_of(cell, random.Random(cell[0] * 131 + cell[1]))
        self.placed = np.array(placed, np.float32)
        self.faces, self.models = np.concatenate(meshes), _models_of(meshes)
        self.frame = frame = Frame()
        tiles = self._grid(lambda cell: self._tiles[cell])
        as_numpy(frame.tiles)[:] = tiles.ravel()
        grounds = self._grid(lambda cell: _GROUNDS.get(scenery.ground(*cell), Texture.GRASS))
        as_numpy(frame.ground)[:] = _ragged(grounds).ravel()
        roofed = self._grid(lambda cell: cell in self._roofed)
        as_numpy(frame.light_map)["moon"] = _moonlight(tiles, roofed).ravel()
        as_numpy(frame.noise)[:] = np.random.default_rng(0).integers(1 << 30, size=len(frame.noise))
        frame.mood.moon.x, frame.mood.moon.y, frame.mood.moon.z = MOON

    def _grid(self, value_of: Callable[[Cell], int]) -> np.ndarray:
        return np.array([[value_of((x, y)) for x in range(WIDTH)] for y in range(HEIGHT)], np.uint8)

    def _tile(self, x: int, y: int) -> Tile:
        return self._tiles.get((x, y), Tile.TREE)

    def _instances_of(self, cell: Cell, chance: random.Random) -> Iterator[Placed]:
        (x, y), tile = cell, self._tile(*cell)
        middle, turn = (x + 0.5, y + 0.5, 0), chance.uniform(0, 360)
        if tile == Tile.WALL:
            yield from self._wall(x, y)
        elif tile == Tile.DOOR:
            yield place("lintel", middle, kind=Kind.WALL)
        elif cell in self._roofed:
            yield place("ceiling", middle)
        if tile == Tile.TREE:
            yield from self._tree(x, y, chance)
        elif tile == Tile.FENCE:
            yield place("fence post", middle)
            joined = [n for n, (dx, dy) in enumerate(SIDES) if self._tile(x + dx, y + dy) == tile]
            for side in joined if len(joined) > 1 else (n := [*joined, 0][0], n + 2):
                yield place("fence", middle, 90 * side)
        elif tile == Tile.GRAVE:
            yield place(chance.choice(("headstone", "stone cross")), middle, 60 + turn / 6)
        elif tile in (Tile.PLINTH, Tile.WELL, Tile.BARREL):
            yield place(tile.name.lower(), middle, turn * (tile == Tile.BARREL))
        elif tile in (Tile.GRASS, Tile.GRAVEYARD, Tile.SOIL):
            for _ in range(2):
                spot = x + chance.random(), y + chance.random(), 0
                plant = "leaves" if tile == Tile.SOIL else "grass"
                yield place(
                    plant, spot, chance.uniform(0, 360), chance.uniform(0.6, 1.2), kind=Kind.SMALL
                )

    def _wall(self, x: int, y: int) -> Iterator[Placed]:
        for side, (dx, dy) in enumerate(SIDES):
            if (beside := self._tile(x + dx, y + dy)) != Tile.WALL:
                details = _INNER_WALLS if (x + dx, y + dy) in self._roofed else _OUTER_WALLS
                detail = "plain" if beside == Tile.DOOR else details[(x + y) % len(details)]
                foot = x + 0.5 + 0.501 * dx, y + 0.5 + 0.501 * dy, 0
                yield place(f"wall {detail}", foot, 90 * side, kind=Kind.WALL)
                yield place("footing", foot, 90 * side)

    def _tree(self, x: int, y: int, chance: random.Random) -> Iterator[Placed]:
        """A tree that stands alone is dead. Only the first two rows of a wood can be seen."""
        around = [(x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3)]
        if all(self._tile(*cell) == Tile.TREE for cell in around):
            return
        open_sides = sum(self._tile(x + dx, y + dy) != Tile.TREE for dx, dy in SIDES)
        stray = 0.05 if open_sides else 0.45
        foot = x + 0.5 + chance.uniform(-stray, stray), y + 0.5 + chance.uniform(-stray, stray), 0
        scale = chance.uniform(0.8, 1) if open_sides else chance.uniform(1.1, 1.6)
        model = "dead tree" if open_sides >= 3 else "spruce"
        yield place(model, foot, rotation(chance.uniform(0, 360)), scale, kind=Kind.TALL)


def _models_of(meshes: Sequence[Mesh]) -> np.ndarray:
    rows, first = [], 0
    for mesh in meshes:
        points = vertices_of(mesh)[..., :3].reshape(-1, 3)
        middle = (points[:, 2].min() + points[:, 2].max()) / 2
        rows.append(
            (first, len(mesh), middle, np.linalg.norm(points - (0, 0, middle), axis=1).max())
        )
        first += len(mesh)
    return np.array(rows, np.dtype(Model))


def _ragged(grounds: np.ndarray) -> np.ndarray:
    """The grounds at a finer grid, where all but floors and paving have uneven edges."""
    fine = 1 << GROUND_BITS
    exact = grounds.repeat(fine, 0).repeat(fine, 1)
    (height, width), shifts = exact.shape, []
    for seed in (1, 2):
        shift = np.clip(3.2 * noise(seed, 0.9, lowest=5), -10, 10).astype(np.int16)
        shifts.append(np.tile(shift, (height // len(shift) + 1, width // len(shift) + 1)))
    rows = (np.arange(height, dtype=np.int16)[:, None] + shifts[0][:height, :width]) >> GROUND_BITS
    columns = (np.arange(width, dtype=np.int16) + shifts[1][:height, :width]) >> GROUND_BITS
    shifted = grounds.take(rows * WIDTH + columns, mode="clip")
    return np.where((exact == Texture.PLANKS) | (shifted == Texture.PLANKS), exact, shifted)


def _moonlight(tiles: np.ndarray, roofed: np.ndarray) -> np.ndarray:
    """From 0 to 1, for each cell of the light map. Houses and trees cast soft shadows."""

    def fine(grid: np.ndarray) -> np.ndarray:
        return grid.repeat(LIGHT_CELLS, 0).repeat(LIGHT_CELLS, 1).astype(np.float32)

    tall = fine((roofed > 0) | (tiles == Tile.WALL) | (tiles == Tile.EAVES))
    tall = np.maximum(tall, 0.5 * fine(tiles == Tile.TREE))
    steps = range(2, 3 * LIGHT_CELLS)
    shadow = np.max([np.roll(tall, (step, step), (0, 1)) for step in steps], 0)
    light = (1 - 0.55 * shadow) * (1 - 0.25 * fine(tiles >= Tile.PLINTH)) * (1 - 0.8 * fine(roofed))
    for axis in (0, 1):
        light = (np.roll(light, 1, axis) + light + np.roll(light, -1, axis)) / 3
    return light
