"""Simple solids, from which the models are put together.

A mesh is a float32 array with a row for each `records.Face`.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..records import Texture

Mesh = np.ndarray
Point = Sequence[float]

_VERTEX = 8  # floats: a place, a normal, and u and v


class Paint(NamedTuple):
    colour: Sequence[int] = (255, 255, 255)  # multiplies the texture
    texture: Texture = Texture.PLAIN
    repeats: float = 1  # of the texture, in a tile
    glow: float = 0  # its own light


def join(*meshes: Mesh) -> Mesh:
    return np.concatenate(meshes)


def rotation(yaw: float = 0, pitch: float = 0, roll: float = 0) -> np.ndarray:
    """Rows for where x, y and z point after turning right, then up, then rolling right. Degrees."""
    (cy, sy), (cp, sp), (cr, sr) = (
        (math.cos(math.radians(angle)), math.sin(math.radians(angle)))
        for angle in (yaw, pitch, roll)
    )
    ahead = cy * cp, sy * cp, sp
    right = -sy * cr + cy * sp * sr, cy * cr + sy * sp * sr, -cp * sr
    up = -sy * sr - cy * sp * cr, cy * sr - sy * sp * cr, cp * cr
    return np.array([ahead, right, up])


def vertices_of(mesh: Mesh) -> np.ndarray:
    """A view of shape (faces, 3, 8)."""
    return mesh[:, : 3 * _VERTEX].reshape(-1, 3, _VERTEX)


def moved(mesh: Mesh, to: Point = (0, 0, 0), turn: Point = (0, 0, 0), scale: ArrayLike = 1) -> Mesh:
    """A copy that is scaled, then turned by `rotation(*turn)`, then moved."""
    mesh, axes, factors = mesh.copy(), rotation(*turn), np.asarray(scale)
    vertices = vertices_of(mesh)
    vertices[..., :3] = (vertices[..., :3] * factors) @ axes + to
    vertices[..., 3:6] = _unit((vertices[..., 3:6] / factors) @ axes)
    return mesh


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(1e-9, np.linalg.norm(vectors, axis=-1, keepdims=True))


def _faces(vertices: np.ndarray, paint: Paint) -> Mesh:
    """From an array of shape (faces, 3, 8) whose u and v are in tiles. Empty faces are dropped."""
    a, b, c = np.moveaxis(vertices[..., :3], 1, 0)
    vertices = vertices[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-9]
    vertices[..., 6:] *= paint.repeats
    look = [*np.divide(paint.colour, 255), paint.glow, paint.texture, paint.repeats]
    rows = vertices.reshape(len(vertices), 3 * _VERTEX)
    return np.hstack([rows, np.tile(look, (len(rows), 1))]).astype(np.float32)


def flat(triangles: ArrayLike, paint: Paint, both_sides: bool = False) -> Mesh:
    """Flat faces, from points of shape (faces, 3, 3). The texture's v runs up any slope.

    The front of the face a, b, c is the side to which (b - a) x (c - a) points.
    """
    points = np.asarray(triangles, float).reshape(-1, 3, 3)
    if both_sides:
        points = np.concatenate([points, points[:, ::-1]])
    normal = _unit(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]))
    level = abs(normal[:, 2:]) > 0.999
    along = np.where(level, (1, 0, 0), _unit(np.cross((0, 0, 1), normal)))
    u, v = (np.einsum("fvk,fk->fv", points, axis) for axis in (along, np.cross(normal, along)))
    normals = np.repeat(normal[:, None], 3, 1)
    return _faces(np.concatenate([points, normals, u[..., None], v[..., None]], 2), paint)


def polygon(points: Sequence[Point], paint: Paint, both_sides: bool = False) -> Mesh:
    """A flat, convex shape."""
    fan = [(points[0], points[n], points[n + 1]) for n in range(1, len(points) - 1)]
    return flat(fan, paint, both_sides)


def prism(outline: Sequence[Point], bottom: float, top: float, paint: Paint) -> Mesh:
    """A convex outline of (x, y) points, in the order of rising angle, made solid along z."""
    low, high = ([(x, y, z) for x, y in outline] for z in (bottom, top))
    sides = [(low[n - 1], low[n], high[n], high[n - 1]) for n in range(len(outline))]
    fans = [
        (points[0], points[n], points[n + 1])
        for points in (*sides, high, low[::-1])
        for n in range(1, len(points) - 1)
    ]
    return flat(fans, paint)


def box(low: Point, high: Point, paint: Paint) -> Mesh:
    (x, y, bottom), (far_x, far_y, top) = low, high
    return prism([(x, y), (far_x, y), (far_x, far_y), (x, far_y)], bottom, top, paint)


def beam(start: Point, end: Point, thickness: float, paint: Paint) -> Mesh:
    """A square bar, with the grain of its texture along it."""
    (x, y, z), half = np.subtract(end, start), thickness / 2
    bar = box((-half, -half, 0), (half, half, math.hypot(x, y, z)), paint)
    yaw, pitch = math.degrees(math.atan2(y, x)), math.degrees(math.atan2(z, math.hypot(x, y)))
    return moved(bar, start, (yaw, pitch - 90, 0))


def skin(rings: np.ndarray, paint: Paint) -> Mesh:
    """A smooth surface over closed rings of points, of shape (rings, sides, 3)."""
    around = np.roll(rings, -1, 1) - np.roll(rings, 1, 1)
    along = np.gradient(rings, axis=0)
    normals = np.cross(around, along)
    tips = np.linalg.norm(normals, axis=2, keepdims=True) < 1e-9  # where a ring is one point
    normals = _unit(np.where(tips, rings - rings.mean((0, 1)), normals))
    rings, normals = (np.concatenate([it, it[:, :1]], 1) for it in (rings, normals))
    girth = np.linalg.norm(np.diff(rings, axis=1), axis=2).sum(1).max()
    steps = np.linalg.norm(np.diff(rings, axis=0), axis=2).mean(1)
    u, v = np.meshgrid(np.linspace(0, girth, rings.shape[1]), [0, *np.cumsum(steps)])
    grid = np.concatenate([rings, normals, u[..., None], v[..., None]], 2)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return _faces(np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, _VERTEX), paint)


def lathe(
    profile: Sequence[Point], paint: Paint, sides: int = 12, folds: float = 0, fringe: float = 0
) -> Mesh:
    """Turns (radius, z) points, given from the bottom up, around the z axis.

    `folds` pulls every other side in by that share. `fringe` makes the first ring ragged.
    """
    radii, heights = np.asarray(profile, float).T[..., None]
    angles, odd = np.arange(sides) * 2 * np.pi / sides, np.arange(sides) % 2
    radii, heights = radii * (1 - folds * odd), np.repeat(heights, sides, 1)
    heights[0] += fringe * (odd + 0.45 * np.sin(np.arange(sides) ** 2))
    return skin(np.stack([radii * np.cos(angles), radii * np.sin(angles), heights], 2), paint)


def ball(centre: Point, radii: ArrayLike, paint: Paint, sides: int = 10, folds: float = 0) -> Mesh:
    angles = np.linspace(0, np.pi, max(4, min(9, sides // 2 + 2)))
    profile = np.stack([np.sin(angles).round(9), -np.cos(angles)], 1).tolist()
    return moved(lathe(profile, paint, sides, folds), centre, scale=radii)


def tube(points: ArrayLike, radii: ArrayLike, paint: Paint, sides: int = 7) -> Mesh:
    """A round limb through `points`, with one radius or one for each point."""
    path = np.asarray(points, float)
    ways = _unit(np.gradient(path, axis=0))
    side, angles, rings = np.array([0.13, 0.99, 0.07]), np.arange(sides) * 2 * np.pi / sides, []
    for point, way, radius in zip(path, ways, np.broadcast_to(radii, len(path)), strict=True):
        side = _unit(side - way * (side @ way))
        spokes = np.outer(np.cos(angles), side) + np.outer(np.sin(angles), np.cross(way, side))
        rings.append(point + radius * spokes)
    return skin(np.array(rings), paint)
