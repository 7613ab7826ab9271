"""Models of what stands still: walls, roofs, trees and the things that fill a tile.

A wall's model is one face of its tile. It stands at x = 0, and looks along x.
"""

import math
import random
from collections.abc import Callable, Collection
from functools import partial

import numpy as np

from ..records import Texture
from .meshes import Mesh, Paint, ball, beam, box, flat, join, lathe, moved, polygon, prism, tube

WALL_HEIGHT, CEILING, DOOR_HEIGHT = 3.0, 2.3, 1.95
PLINTH_HEIGHT = 0.5
_EAVES_HEIGHT, _ROOF_SLOPE = 2.15, 0.85
_FOOT = 0.5  # the height of the masonry under the plaster

TIMBER = Paint((104, 78, 58), Texture.WOOD)
IRON = Paint((84, 86, 94), Texture.ROCK, 3)
_PLASTER = Paint(texture=Texture.PLASTER)
_MASONRY = Paint(texture=Texture.MASONRY)
_STONE = Paint((225, 225, 230), Texture.ROCK)
_BOARDS = Paint((170, 160, 150), Texture.PLANKS)
_BARK = Paint((96, 86, 80), Texture.WOOD, 0.8)
_DARK = Paint((6, 6, 9))
_BLOOD = Paint((132, 16, 14), Texture.CLOTH, 2)


def _panel(x: float, half: float, bottom: float, top: float, paint: Paint) -> Mesh:
    return polygon([(x, -half, bottom), (x, half, bottom), (x, half, top), (x, -half, top)], paint)


def footing() -> Mesh:
    """The masonry at the foot of a wall. It stays when a player sees through the rest."""
    return box((-0.16, -0.53, 0), (0.03, 0.53, _FOOT), _MASONRY)


def wall(detail: str) -> Mesh:
    parts = [
        _panel(-0.01, 0.5, _FOOT, WALL_HEIGHT, _PLASTER),
        *(
            box((-0.05, y - 0.06, _FOOT), (0.04, y + 0.06, WALL_HEIGHT), TIMBER)
            for y in (-0.5, 0.5)
        ),
        *(beam((-0.02, -0.5, z), (-0.02, 0.5, z), 0.1, TIMBER) for z in (_FOOT + 0.05, 2.0)),
    ]
    if detail in ("brace", "counterbrace"):
        side = 0.46 if detail == "brace" else -0.46
        parts.append(beam((-0.025, -side, _FOOT), (-0.025, side, 2.0), 0.09, TIMBER))
    elif detail == "window":  # nailed shut, since nobody sees through a window
        parts += [
            _panel(0, 0.28, 1.02, 1.72, _DARK),
            box((0, -0.33, 0.96), (0.08, 0.33, 1.02), TIMBER),
        ]
        for z, tilt in ((1.16, 7), (1.38, -5), (1.6, 11)):
            board = box(
                (-0.01, -0.075, -0.38),
                (0.015, 0.075, 0.38),
                TIMBER._replace(colour=(150, 128, 104)),
            )
            parts.append(moved(board, (0.02, 0, z), (0, 0, 90 + tilt)))
    elif detail == "cross":  # the mark of a house with the plague
        parts.append(moved(_panel(0, 0.035, -0.42, 0.36, _BLOOD), (0.002, 0, 1.35), (0, 0, 4)))
        parts.append(moved(_panel(0, 0.033, -0.26, 0.26, _BLOOD), (0.005, 0, 1.47), (0, 0, 84)))
        parts += [
            moved(_panel(0.003, 0.006, z, 1.47, _BLOOD), (0, y, 0))
            for y, z in ((-0.2, 1.2), (0.13, 1.1), (0.22, 1.31))
        ]
    return join(*parts)


def lintel() -> Mesh:
    """The wall above a door's tile, around the middle of that tile."""
    return join(
        box((-0.49, -0.49, DOOR_HEIGHT + 0.1), (0.49, 0.49, WALL_HEIGHT), _PLASTER),
        box((-0.54, -0.54, DOOR_HEIGHT), (0.54, 0.54, DOOR_HEIGHT + 0.13), TIMBER),
    )


def ceiling() -> Mesh:
    corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)]
    boards = polygon([(x, y, CEILING) for x, y in corners], _BOARDS)
    return join(boards, beam((-0.5, 0, CEILING - 0.05), (0.5, 0, CEILING - 0.05), 0.14, TIMBER))


def roof(cells: Collection[tuple[int, int]], colour: tuple[int, ...]) -> Mesh:
    """A hipped roof over tiles of any shape, with eaves one tile wide and a chimney."""
    covered = {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    rings: dict[tuple[int, int], int] = {}  # for each corner of a tile: how far it is from the edge
    inner = set(covered)
    while inner := {(x, y) for x, y in inner if {(x - 1, y), (x, y - 1), (x - 1, y - 1)} <= inner}:
        rings.update({corner: rings.get(corner, 0) + 1 for corner in inner})
        inner = {(x, y) for x, y in inner if {(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= inner}
    slopes, eaves = [], []
    for x, y in sorted(covered):
        corners = (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)
        a, b, c, d = ((*it, _EAVES_HEIGHT + _ROOF_SLOPE * rings.get(it, 0)) for it in corners)
        halves = (
            [(a, b, c), (a, c, d)]
            if abs(a[2] - c[2]) >= abs(b[2] - d[2])
            else [(a, b, d), (b, c, d)]
        )
        slopes += halves
        eaves += [half[::-1] for half in halves if (x, y) not in cells]
    (x, y), top = max(rings.items(), key=lambda item: (item[1], item[0]))
    top = _EAVES_HEIGHT + _ROOF_SLOPE * top
    return join(
        flat(slopes, Paint(colour, Texture.SHINGLES, 0.5)),
        flat(eaves, _BOARDS._replace(repeats=0.5)),
        box((x - 0.9, y - 0.6, top - 1), (x - 0.3, y, top + 0.9), _MASONRY),
    )


def spruce() -> Mesh:
    needles = Paint(texture=Texture.NEEDLES)
    tiers = [(0.8 - 0.085 * n, 0.45 + 0.55 * n) for n in range(7)]
    cones = [
        lathe([(radius, low), (0, low + 1.3)], needles, 14 - n // 2 * 2, 0.42, 0.3)
        for n, (radius, low) in enumerate(tiers)
    ]
    trunk = lathe([(0.3, 0), (0.16, 3.4)], _BARK, 5)
    return join(trunk, *(moved(cone, turn=(47 * n, 0, 0)) for n, cone in enumerate(cones)))


def dead_tree() -> Mesh:
    chance = random.Random(4)
    parts = [lathe([(0.62, 0), (0.46, 0.3), (0.4, 1.1), (0.42, 1.8), (0.2, 2.6)], _BARK, 12, 0.16)]

    def grow(start: np.ndarray, way: np.ndarray, radius: float, length: float) -> None:
        points = [start]
        for _ in range(3):
            way = way + [chance.uniform(-0.5, 0.5) for _ in "xyz"] + (0, 0, 0.12)
            points.append(points[-1] + (way := way / np.linalg.norm(way)) * length / 3)
        last = radius < 0.05
        parts.append(
            tube(points, radius * np.linspace(1, 0.1 if last else 0.45, 4), _BARK, 3 if last else 5)
        )
        for point in () if last else points[2:]:
            grow(point, way, radius * 0.42, length * 0.68)

    for angle in np.linspace(0, 2 * np.pi, 5)[:4]:
        way = np.array([math.cos(angle), math.sin(angle), 0.9])
        grow(np.array([0, 0, 1.75]) + 0.15 * way, way, 0.22, 1.7)
    return join(*parts)


def plinth() -> Mesh:
    return join(
        box((-0.44, -0.44, 0), (0.44, 0.44, PLINTH_HEIGHT - 0.09), _MASONRY),
        box((-0.5, -0.5, PLINTH_HEIGHT - 0.09), (0.5, 0.5, PLINTH_HEIGHT), _STONE),
    )


def grave(cross: bool) -> Mesh:
    mound = ball((0.1, 0, 0), (0.46, 0.36, 0.16), Paint((170, 160, 150), Texture.DIRT), 8)
    if cross:
        stone = join(
            box((-0.05, -0.07, 0), (0.05, 0.07, 1.15), _STONE),
            box((-0.045, -0.3, 0.72), (0.045, 0.3, 0.86), _STONE),
        )
    else:
        arch = [(0.6 + 0.28 * math.sin(a), -0.28 * math.cos(a)) for a in np.linspace(0, np.pi, 7)]
        slab = moved(prism([(0, -0.28), *arch, (0, 0.28)], -0.06, 0.06, _STONE), turn=(0, 90, 0))
        cut = Paint((60, 60, 62), Texture.ROCK)
        stone = join(slab, _panel(0.063, 0.02, 0.38, 0.74, cut), _panel(0.064, 0.1, 0.6, 0.64, cut))
    return join(mound, moved(stone, (-0.3, 0, -0.03), (0, 6, 5 if cross else -4)))


def fence() -> Mesh:
    """Iron railings from the middle of a tile to its side."""
    rails = [beam((0, 0, z), (0.5, 0, z), 0.025, IRON) for z in (0.18, 0.72)]
    spike = lathe([(0.013, 0), (0.013, 0.84), (0.034, 0.87), (0, 1.02)], IRON, 3)
    return join(*rails, *(moved(spike, (x, 0, 0)) for x in (0.2, 0.4)))


def fence_post() -> Mesh:
    return lathe([(0.045, 0), (0.04, 0.95), (0.075, 1.0), (0, 1.2)], IRON, 4)


def well() -> Mesh:
    rim = [(0.52, 0), (0.52, 0.55), (0.5, 0.6), (0.38, 0.6), (0.36, 0.55), (0.36, 0.2)]
    slopes = [
        [(0.55, y, 1.72), (0.55, 0, 2.1), (-0.55, 0, 2.1), (-0.55, y, 1.72)] for y in (-0.5, 0.5)
    ]
    return join(
        lathe(rim, _MASONRY, 14),
        lathe([(0.37, 0.25), (0, 0.25)], _DARK),
        *(beam((x, 0, 0.55), (x, 0, 2.05), 0.08, TIMBER) for x in (-0.44, 0.44)),
        tube([(-0.5, 0, 1.5), (0.5, 0, 1.5)], 0.05, TIMBER),
        tube([(0, 0.04, 1.5), (0, 0.04, 0.3)], 0.009, Paint((170, 150, 110)), 4),
        *(polygon(slope, Paint((170, 160, 160), Texture.SHINGLES, 0.8), True) for slope in slopes),
    )


def barrel() -> Mesh:
    staves = lathe([(0.33, 0), (0.4, 0.25), (0.41, 0.45), (0.4, 0.65), (0.33, 0.9)], _BOARDS, 12)
    hoops = [
        lathe([(r, z), (top, z + 0.05)], IRON)
        for r, top, z in ((0.385, 0.4, 0.17), (0.4, 0.385, 0.68))
    ]
    return join(staves, *hoops, lathe([(0.33, 0.9), (0.3, 0.86), (0, 0.86)], _BOARDS))


def weeds(height: float, width: float, colour: tuple[int, ...]) -> Mesh:
    chance, blades = random.Random(7), []
    for _ in range(9):
        x, y, angle = chance.gauss(0, 0.07), chance.gauss(0, 0.07), chance.uniform(0, np.pi)
        dx, dy, tall = (
            width * math.cos(angle),
            width * math.sin(angle),
            chance.uniform(0.5, 1) * height,
        )
        blades.append([(x - dx, y - dy, 0), (x + dx, y + dy, 0), (2.2 * x, 2.2 * y, tall)])
    return flat(blades, Paint(colour), both_sides=True)


def moon() -> Mesh:
    """A disc that looks back along x."""
    rim = [(0, math.sin(a), math.cos(a)) for a in np.linspace(0, 2 * np.pi, 29)[:-1]]
    return polygon(rim, Paint((226, 238, 255), Texture.PLAIN, 0.1, glow=0.68))


MODELS: dict[str, Callable[[], Mesh]] = {
    **{
        f"wall {it}": partial(wall, it)
        for it in ("plain", "brace", "counterbrace", "window", "cross")
    },
    "footing": footing,
    "lintel": lintel,
    "ceiling": ceiling,
    "spruce": spruce,
    "dead tree": dead_tree,
    "plinth": plinth,
    "headstone": partial(grave, False),
    "stone cross": partial(grave, True),
    "fence": fence,
    "fence post": fence_post,
    "well": well,
    "barrel": barrel,
    "grass": partial(weeds, 0.3, 0.011, (92, 108, 62)),
    "leaves": partial(weeds, 0.13, 0.05, (52, 88, 44)),
    "moon": moon,
}
