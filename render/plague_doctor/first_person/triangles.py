"""Puts the faces of each instance on screen, and finds the nearest triangle at each pixel.

A triangle's edges are kept as lines through the camera's homogeneous space. So a face that passes
behind the camera needs no clipping.
"""

import math

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record
from .lightmap import FAR, tile_index
from .records import (
    GROUND,
    INDEX_BITS,
    MOST_TRIANGLES,
    NEARNESS_SCALE,
    Border,
    Camera,
    Face,
    Frame,
    Instance,
    Kind,
    Model,
    Triangle,
    Vector,
)

_NEAR = 0.02
_REACHES = (30, FAR, FAR, 8, 100)  # tiles, by `Kind`
_POSITIVE = (1 << 63) - 1
PEEPHOLE_HEIGHT = 0.62  # of its width


class _Scratch(Record):
    """An instance's axes and place as the camera sees them, and the face in hand."""

    ahead: Vector
    right: Vector
    up: Vector
    place: Vector
    a: Vector
    b: Vector
    c: Vector


@inlined_rule
def to_camera(camera: Camera, x: float, y: float, z: float, out: Vector) -> None:
    """An offset from the camera, as (column * depth, row * depth, depth)."""
    out.x = (x * camera.right.x + y * camera.right.y + z * camera.right.z) * camera.focal
    out.y = -(x * camera.up.x + y * camera.up.y + z * camera.up.z) * camera.focal
    out.z = x * camera.ahead.x + y * camera.ahead.y + z * camera.ahead.z


@rule
def set_up(frame: Frame, models: Array[Model], faces: Array[Face], placed: Array[Instance]) -> None:
    """Fills `frame.triangles`."""
    camera, seen, ground = frame.camera, local(_Scratch), frame.triangles[GROUND].nearness
    eye = camera.place
    ground.x = -camera.right.z / (camera.focal * eye.z)
    ground.y, ground.z = camera.up.z / (camera.focal * eye.z), -camera.ahead.z / eye.z
    frame.triangle_count = GROUND + 1
    for index, one in enumerate(placed):
        x, y = one.place.x - eye.x, one.place.y - eye.y
        distance, kind = math.sqrt(x * x + y * y), int(one.kind)
        hidden = not frame.visible[tile_index(one.place.x, one.place.y)]
        if distance > _REACHES[kind] or (hidden and Kind.LOW <= kind <= Kind.SMALL):
            continue
        to_camera(camera, x, y, one.place.z - eye.z, seen.place)
        to_camera(camera, one.up.x, one.up.y, one.up.z, seen.up)
        model, scale = models[int(one.model)], math.sqrt(one.up.x**2 + one.up.y**2 + one.up.z**2)
        if not _in_view(camera, seen, model.middle, model.radius * scale):
            continue
        to_camera(camera, one.ahead.x, one.ahead.y, one.ahead.z, seen.ahead)
        to_camera(camera, one.right.x, one.right.y, one.right.z, seen.right)
        opens = kind == Kind.WALL and frame.mood.peephole > 0 and distance < frame.mood.wall_sight
        for face in range(model.first, model.first + model.count):
            if frame.triangle_count < MOST_TRIANGLES:
                triangle = frame.triangles[frame.triangle_count]
                if _project(camera, seen, faces[face], triangle):
                    triangle.face, triangle.instance, triangle.opens = face, index, opens
                    frame.triangle_count += 1


@rule
def _in_view(camera: Camera, seen: _Scratch, middle: float, radius: float) -> bool:
    """Whether a sphere may reach into the picture."""
    depth = seen.place.z + seen.up.z * middle
    column, row = seen.place.x + seen.up.x * middle, seen.place.y + seen.up.y * middle
    width, height = camera.width / 2, camera.height / 2
    beside = abs(column) - width * depth > radius * math.sqrt(width**2 + camera.focal**2)
    above = abs(row) - height * depth > radius * math.sqrt(height**2 + camera.focal**2)
    return depth > -radius and not (beside or above)


@inlined_rule
def _transform(seen: _Scratch, at: Vector, out: Vector) -> None:
    out.x = seen.place.x + at.x * seen.ahead.x + at.y * seen.right.x + at.z * seen.up.x
    out.y = seen.place.y + at.x * seen.ahead.y + at.y * seen.right.y + at.z * seen.up.y
    out.z = seen.place.z + at.x * seen.ahead.z + at.y * seen.right.z + at.z * seen.up.z


@inlined_rule
def _edge(start: Vector, end: Vector, scale: float, out: Vector) -> None:
    """The cross product of the two, times `scale`. By their difference it rounds far less."""
    x, y, z = end.x - start.x, end.y - start.y, end.z - start.z
    out.x = (start.y * z - start.z * y) * scale
    out.y = (start.z * x - start.x * z) * scale
    out.z = (start.x * y - start.y * x) * scale


@rule
def _project(camera: Camera, seen: _Scratch, face: Face, out: Triangle) -> bool:
    """Writes the face's triangle. Returns False if it faces away or is outside the picture."""
    a, b, c = seen.a, seen.b, seen.c
    _transform(seen, face.vertices[0].place, a)
    _transform(seen, face.vertices[1].place, b)
    _transform(seen, face.vertices[2].place, c)
    bx, by, bz, cx, cy, cz = b.x - a.x, b.y - a.y, b.z - a.z, c.x - a.x, c.y - a.y, c.z - a.z
    nx, ny, nz = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
    volume, width, height = a.x * nx + a.y * ny + a.z * nz, camera.width / 2, camera.height / 2
    if not volume > 1e-9 or max(a.z, b.z, c.z) < _NEAR:
        return False
    if min(a.x - width * a.z, b.x - width * b.z, c.x - width * c.z) > 0:
        return False
    if max(a.x + width * a.z, b.x + width * b.z, c.x + width * c.z) < 0:
        return False
    top, bottom = -height, height
    if min(a.z, b.z, c.z) > _NEAR:
        first, second, third = a.y / a.z, b.y / b.z, c.y / c.z
        top = min(height, max(top, min(first, second, third)))
        bottom = max(-height, min(bottom, max(first, second, third)))
    out.top, out.bottom = int(top + height + 0.49), int(bottom + height + 0.51)
    scale = 1 / volume
    out.nearness.x, out.nearness.y, out.nearness.z = nx * scale, ny * scale, nz * scale
    _edge(b, c, scale, out.edges[0])
    _edge(c, a, scale, out.edges[1])
    _edge(a, b, scale, out.edges[2])
    for n in range(3):
        _border(out.edges[n], out.borders[n])
    return out.top < out.bottom


@inlined_rule
def _border(edge: Vector, out: Border) -> None:
    """A level edge is tilted by a hair, so that it too limits the columns."""
    across = math.copysign(max(abs(edge.x), 1e-6 * abs(edge.y), 1e-20), edge.x)
    out.slope, column = -edge.y / across, -edge.z / across
    out.left, out.right = (column, math.inf) if across > 0 else (-math.inf, column)


@rule
def fill_band(frame: Frame, placed: Array[Instance], top: int, bottom: int) -> None:
    """Fills `frame.keys` for the rows from `top` up to `bottom`."""
    width, height = frame.camera.width, frame.camera.height
    for row in range(top, bottom):
        keys = part(frame.keys, (row - top) * width, width)
        for column in range(width):
            keys[column] = int(NEARNESS_SCALE / 200) << INDEX_BITS  # the sky
        _fill(keys, frame.triangles[GROUND].nearness, GROUND, 0, width, row + 0.5 - height / 2)
    for index in range(GROUND + 1, frame.triangle_count):
        triangle = frame.triangles[index]
        if triangle.bottom <= top or triangle.top >= bottom:
            continue
        shown = int(8 * placed[triangle.instance].opacity)  # of every 8 rows
        for row in range(max(top, triangle.top), min(bottom, triangle.bottom)):
            y, keys = row + 0.5 - height / 2, part(frame.keys, (row - top) * width, width)
            start, end = _span(triangle, y, width)
            if start >= end or row * 3 & 7 >= shown:
                continue
            if triangle.opens:
                left, right = _peephole(frame, y)
                _fill(keys, triangle.nearness, index, start, min(end, left), y)
                start = max(start, right)
            _fill(keys, triangle.nearness, index, start, end, y)


@inlined_rule
def _span(triangle: Triangle, y: float, width: int) -> tuple[int, int]:
    """The first column of a row that is inside the triangle, and the one after the last."""
    half, a, b, c = width / 2, triangle.borders[0], triangle.borders[1], triangle.borders[2]
    left = max(-half, a.slope * y + a.left, b.slope * y + b.left, c.slope * y + c.left)
    right = min(half, a.slope * y + a.right, b.slope * y + b.right, c.slope * y + c.right)
    if not left <= right:
        return 0, 0
    # Neighbours overlap by a hair, so that rounding leaves no crack between them.
    return int(left + half + 0.49), min(width, int(right + half + 0.51))


@rule
def _peephole(frame: Frame, y: float) -> tuple[int, int]:
    """The columns of a row between which near walls are left out."""
    half, time = frame.camera.width / 2, frame.mood.time
    radius, down = frame.mood.peephole * half, y / half
    reach = math.sqrt(max(0.0, radius**2 - (y / PEEPHOLE_HEIGHT) ** 2))
    left = reach * (1 + 0.025 * math.sin(19 * down + 2.3 * time) * math.sin(7 * down - time))
    right = reach * (1 + 0.025 * math.sin(17 * down - 1.9 * time) * math.sin(8 * down + time))
    return int(max(0.0, half - left)), int(half + right)


@inlined_rule
def _fill(keys: Array[int], nearness: Vector, index: int, start: int, end: int, y: float) -> None:
    near = nearness.x * (start + 0.5 - len(keys) / 2) + nearness.y * y + nearness.z
    key = int(max(-1000.0, min(1000.0, near)) * NEARNESS_SCALE) << INDEX_BITS | index
    step = int(max(-1.0, min(1.0, nearness.x)) * NEARNESS_SCALE) << INDEX_BITS
    for column in range(start, end):
        # Without the mask this compiles to a conditional store, which is slow on AMD's CPUs.
        keys[column] = max(keys[column], key) & _POSITIVE
        key += step
