"""All that stands still in one village: its ground, its walls and its roofs."""

import itertools
import math
import random
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect, Rect, Vector2

from ....envs.plague_doctor.state import TILE_MARKS, Tile
from ...canvas import HEIGHT, WIDTH, Canvas
from ...palette import INK, Colour, darker, faded, lighter
from ...sprites import cached
from . import tiles

Cell = tuple[int, int]

_CHUNK = 6  # tiles; the ground is painted in squares, each when it first comes on screen
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_INDOORS = (Tile.WALL, Tile.FLOOR, Tile.DOOR, Tile.PLINTH, Tile.BARREL)
_TRODDEN = (Tile.LANE, Tile.SOIL, Tile.SQUARE, Tile.EAVES)  # grass creeps over these
_ROOFS = ((104, 62, 76), (62, 74, 118), (96, 80, 84), (56, 86, 102))  # as the moon lights them


class Camera(NamedTuple):
    """Turns tiles into canvas units."""

    origin: Vector2
    size: float  # of a tile; a whole number of pixels, so that tiles meet without seams

    def spot(self, place: Vector2 | tuple[float, float]) -> Vector2:
        return self.origin + Vector2(place) * self.size

    @property
    def area(self) -> FRect:
        """The tiles on screen."""
        return FRect(-self.origin / self.size, (WIDTH / self.size, HEIGHT / self.size))


@dataclass(frozen=True, eq=False)
class House:
    box: Rect
    cells: frozenset[Cell]
    doors: tuple[tuple[Cell, int], ...]  # outer ones, each with the degrees that it faces


class Scenery:
    def __init__(self, rows: list[str]) -> None:
        self.key = "\n".join(rows)
        self.width, self.height = len(rows[0]), len(rows)
        self.tiles = {
            (x, y): Tile(TILE_MARKS.index(mark))
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
        }
        self.blocks = _blocks({cell for cell, tile in self.tiles.items() if tile >= Tile.WALL})
        self.houses = self._houses()
        cleared = [Rect(*cell, 1, 1) for cell, tile in self.tiles.items() if tile != Tile.TREE]
        self.clearing = cleared[0].unionall(cleared) if cleared else Rect(0, 0, 1, 1)

    def draw_ground(self, canvas: Canvas, camera: Camera) -> None:
        shifted, size = canvas.moved(camera.origin), camera.size
        area = camera.area
        for top in range(int(area.top // _CHUNK) * _CHUNK, math.ceil(area.bottom), _CHUNK):
            for left in range(int(area.left // _CHUNK) * _CHUNK, math.ceil(area.right), _CHUNK):
                chunk = Rect(left, top, _CHUNK, _CHUNK)
                box = [side * size for side in chunk]
                shifted.layer((self.key, left, top), box, partial(self._paint, chunk, size))

    def roof_of(self, house: House, canvas: Canvas, camera: Camera) -> pygame.Surface:
        side = round(camera.size * canvas.scale)
        return cached((house.cells, side), lambda: _roof(house, side))

    def draw_roof(self, canvas: Canvas, camera: Camera, house: House, opacity: float) -> None:
        if opacity < 0.02 or not camera.area.colliderect(house.box.inflate(2, 2)):
            return
        roof = self.roof_of(house, canvas, camera)
        roof.set_alpha(round(255 * opacity))
        canvas.surface.blit(roof, canvas.pixel(camera.spot((house.box.x - 1, house.box.y - 1))))
        for (x, y), degrees in house.doors:
            spot = camera.spot(Vector2(x + 0.5, y + 0.5) + Vector2(0.2, 0).rotate(degrees))
            canvas.sprite(tiles.doorway, spot, 1.5 * camera.size, turn=degrees, opacity=opacity)

    def _paint(self, chunk: Rect, size: float, canvas: Canvas) -> None:
        around = chunk.inflate(2, 2)
        cells = [
            ((x, y), self.tiles.get((x, y), Tile.TREE), (x * 7 + y * 13 + x * y) % tiles.VARIANTS)
            for y in range(around.top, around.bottom)
            for x in range(around.left, around.right)
        ]
        for (x, y), tile, variant in cells:
            centre = (x + 0.5) * size, (y + 0.5) * size
            canvas.sprite(tiles.ground, centre, size, self.ground(x, y), variant)
            for side, (dx, dy) in enumerate(SIDES if tile in _TRODDEN else ()):
                if (beside := self.ground(x + dx, y + dy)) in (Tile.GRASS, Tile.GRAVEYARD):
                    canvas.sprite(tiles.verge, centre, size, beside, variant, turn=90 * side)
        for (x, y), tile, variant in cells:
            centre = (x + 0.5) * size, (y + 0.5) * size
            if tile == Tile.WALL:
                self._outline_wall(canvas, x, y, size)
            elif tile == Tile.FENCE:
                upright = Tile.FENCE not in (self.tiles.get((x - 1, y)), self.tiles.get((x + 1, y)))
                canvas.sprite(tiles.fixture, centre, size, tile, int(upright))
            elif tile >= Tile.PLINTH:
                wild = Vector2(size / 3, 0).rotate(x * x * 47 + y * y * 83)
                at = centre + wild * ((x, y) not in self.tiles)  # the wood beyond the village
                canvas.sprite(
                    tiles.fixture, at, size * (1.7 if tile == Tile.TREE else 1), tile, variant
                )

    def ground(self, x: int, y: int) -> Tile:
        """What stands on a tile stands on the ground beside it."""
        tile = self.tiles.get((x, y), Tile.TREE)
        if tile < Tile.PLINTH or tile == Tile.WALL:
            return tile
        beside = [self.tiles.get((x + dx, y + dy)) for dx, dy in SIDES]
        kinds = Tile.FLOOR, Tile.GRAVEYARD, Tile.SQUARE
        return next((kind for kind in kinds if kind in beside and tile != Tile.TREE), Tile.GRASS)

    def _outline_wall(self, canvas: Canvas, x: int, y: int, size: float) -> None:
        for dx, dy in SIDES:
            if self.tiles.get((x + dx, y + dy)) != Tile.WALL:
                thick = 0.2 if dy > 0 else 0.07  # the south face shows a little
                edge = FRect(0, 0, thick if dx else 1, thick if dy else 1)
                edge.topleft = x + (1 - thick) * (dx > 0), y + (1 - thick) * (dy > 0)
                canvas.box((66, 60, 68), [side * size for side in edge])

    def _houses(self) -> list[House]:
        left = {cell for cell, tile in self.tiles.items() if tile in _INDOORS}
        houses = []
        for start in [cell for cell, tile in self.tiles.items() if tile == Tile.FLOOR]:
            if start not in left:
                continue
            left.remove(start)
            cells = [start]
            for x, y in cells:
                near = left & {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
                left -= near
                cells.extend(near)
            doors = [
                ((x, y), 90 * side)
                for x, y in sorted(cells)
                for side, (dx, dy) in enumerate(SIDES)
                if self.tiles[x, y] == Tile.DOOR and self.tiles[x + dx, y + dy] <= Tile.EAVES
            ]
            box = Rect(*start, 1, 1).unionall([Rect(*cell, 1, 1) for cell in cells])
            houses.append(House(box, frozenset(cells), tuple(doors)))
        return houses


def _blocks(cells: set[Cell]) -> list[Rect]:
    """Runs of opaque tiles, each of which casts one shadow. They overlap, so no light leaks."""
    blocks = []
    for x, y in sorted(cells):
        alone = cells.isdisjoint((x + dx, y + dy) for dx, dy in SIDES)
        for dx, dy in ((1, 0), (0, 1)):
            length = 0
            while (x + dx * length, y + dy * length) in cells:
                length += 1
            if (x - dx, y - dy) not in cells and (length > 1 or (alone and dx)):
                blocks.append(Rect(x, y, length if dx else 1, length if dy else 1))
    return blocks


def _roof(house: House, side: int) -> pygame.Surface:
    """Shingles over the house, and a see-through overhang over its eaves."""
    box, chance = house.box, random.Random(hash(tuple(house.box)))
    colour = chance.choice(_ROOFS)
    shingles = _hipped((box.width * side, box.height * side), side, colour, chance)
    roof = pygame.Surface(((box.width + 2) * side, (box.height + 2) * side), pygame.SRCALPHA)
    squares = [Rect((x - box.x) * side, (y - box.y) * side, side, side) for x, y in house.cells]
    layers = (
        (1.7, faded(darker(colour, 0.2), 0.6)),
        (1.62, faded(darker(colour, 0.3), 0.24)),
        (0.16, INK),
    )
    for spread, shade in layers:
        for square in squares:
            roof.fill(shade, square.move(side, side).inflate(spread * side, spread * side))
    for square in squares:
        roof.blit(shingles, square.move(side, side), square)
    return roof


def _hipped(size: Cell, side: int, colour: Colour, chance: random.Random) -> pygame.Surface:
    """Four slopes round a ridge, lit from the north-west, and a chimney."""
    (width, height), hip = size, min(size) * 0.42
    sheet = _shingles(size, side, colour, chance)
    ends = pygame.transform.rotate(_shingles((height, width), side, colour, chance), 90)
    west, east = (hip, height / 2), (width - hip, height / 2)
    slopes = [(0, 0), west, (0, height)], [(width, 0), east, (width, height)]
    stencil = pygame.Surface(size, 0, 32)
    for slope, light in zip(slopes, (215, 150), strict=True):
        pygame.draw.polygon(sheet, (0, 0, 0), slope)
        pygame.draw.polygon(stencil, [light] * 3, slope)
    ends.blit(stencil, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    sheet.fill([160] * 3, (0, height // 2, width, height), pygame.BLEND_RGB_MULT)
    sheet.blit(ends, (0, 0), special_flags=pygame.BLEND_RGB_ADD)
    for ridge in (*slopes, [west, east]):
        for start, end in itertools.pairwise(ridge):
            pygame.draw.aaline(sheet, lighter(colour, 0.08), start, end, max(1, side // 9))
    stack = Rect(chance.uniform(0.3, 0.6) * width, 0.2 * height, 0.7 * side, 0.7 * side)
    sheet.fill(darker(colour, 0.65), stack.move(side // 6, side // 5))
    sheet.fill((112, 108, 130), stack)
    sheet.fill(INK, stack.scale_by(0.55))
    return sheet


def _shingles(size: Cell, side: int, colour: Colour, chance: random.Random) -> pygame.Surface:
    sheet = pygame.Surface(size, 0, 32)
    sheet.fill(darker(colour, 0.6))
    across, down = max(4, side // 2), max(3, side // 3)
    for row, y in enumerate(range(0, size[1], down)):
        for x in range(-(row % 2) * across // 2, size[0], across):
            shade = darker(colour, chance.uniform(0, 0.2))
            pygame.draw.rect(sheet, shade, (x, y, across - 1, down - 1), border_radius=down // 5)
    return sheet
