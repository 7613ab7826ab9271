"""The light, the fog and the place in the texture at one pixel."""

import math

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.records import Array, Record, f32
from .lightmap import FAR, light_at
from .records import (
    GROUND,
    INDEX_BITS,
    SKY,
    TEXTURE_SIDE,
    Camera,
    Colour,
    Face,
    Frame,
    Instance,
    Kind,
    Shade,
    Triangle,
    Vector,
)
from .triangles import PEEPHOLE_HEIGHT

GROUND_REPEAT = 2  # tiles that one ground texture covers

_ROWS_A_SHADE = 3
_FOG_RED, _FOG_GREEN, _FOG_BLUE = 0.085, 0.128, 0.168


class Sample(Record):
    u: f32  # in texels
    v: f32
    shade: Shade


@inlined_rule
def _set(colour: Colour, red: float, green: float, blue: float) -> None:
    colour.red, colour.green, colour.blue = red, green, blue


@rule
def sample(
    frame: Frame,
    faces: Array[Face],
    placed: Array[Instance],
    index: int,
    column: int,
    row: int,
    out: Sample,
) -> None:
    """Triangle `index` at one pixel. Pixels close together share a shade, which costs the most."""
    camera, triangle = frame.camera, frame.triangles[index]
    x, y = column + 0.5 - camera.width / 2, row + 0.5 - camera.height / 2
    depth = 1 / max(0.005, _value(triangle.nearness, x, y))
    if index == SKY:
        east, south, rise = _ray(camera, x, y)
        length = math.sqrt(east * east + south * south + rise * rise)
        spread = 0.3 * TEXTURE_SIDE / (max(0.0, rise) + 0.28 * length)  # clouds on a low dome
        out.u, out.v = east * spread + 2.2 * frame.mood.time, south * spread + frame.mood.time
    elif index == GROUND:
        east, south, _ = _ray(camera, x, y)
        out.u = (camera.place.x + east * depth) * (TEXTURE_SIDE / GROUND_REPEAT)
        out.v = (camera.place.y + south * depth) * (TEXTURE_SIDE / GROUND_REPEAT)
    else:
        vertices = faces[triangle.face].vertices
        a, b, c = vertices[0], vertices[1], vertices[2]
        wa, wb, wc = _weights(triangle, x, y, depth)
        out.u = (a.u * wa + b.u * wb + c.u * wc) * TEXTURE_SIDE
        out.v = (a.v * wa + b.v * wb + c.v * wc) * TEXTURE_SIDE
    shade, tag = frame.shades[column & ~3 | index & 3], row // _ROWS_A_SHADE << INDEX_BITS | index
    if shade.tag != tag:
        shade.tag = tag
        _shade(frame, faces, placed, index, x, y, depth, shade)
        _grade(frame, x, y, shade)
    out.shade = shade


@inlined_rule
def _value(plane: Vector, x: float, y: float) -> float:
    return plane.x * x + plane.y * y + plane.z


@inlined_rule
def _ray(camera: Camera, x: float, y: float) -> tuple[float, float, float]:
    """The way from the camera through a pixel, as far as a depth of 1."""
    across, down = x / camera.focal, y / camera.focal
    return (
        camera.ahead.x + camera.right.x * across - camera.up.x * down,
        camera.ahead.y + camera.right.y * across - camera.up.y * down,
        camera.ahead.z + camera.right.z * across - camera.up.z * down,
    )


@inlined_rule
def _weights(triangle: Triangle, x: float, y: float, depth: float) -> tuple[float, float, float]:
    """How much each vertex counts at a pixel."""
    second = min(1.0, max(0.0, _value(triangle.edges[1], x, y) * depth))
    third = min(1.0, max(0.0, _value(triangle.edges[2], x, y) * depth))
    return 1 - second - third, second, third


@inlined_rule
def _shade(
    frame: Frame,
    faces: Array[Face],
    placed: Array[Instance],
    index: int,
    x: float,
    y: float,
    depth: float,
    out: Shade,
) -> None:
    east, south, rise = _ray(frame.camera, x, y)
    length = math.sqrt(east * east + south * south + rise * rise)
    east, south, rise = east / length, south / length, rise / length
    out.blur = depth / frame.camera.focal * TEXTURE_SIDE
    if index == SKY:
        _sky(frame, east, south, rise, out)
    elif index == GROUND:
        out.blur /= GROUND_REPEAT
        _light(frame, east, south, rise, depth * length, 0.0, 0.0, 1.0, 0.0, out)
    else:
        triangle = frame.triangles[index]
        face, one = faces[triangle.face], placed[triangle.instance]
        nx, ny, nz = _normal(triangle, face, one, x, y, depth)
        scale = math.sqrt(nx * nx + ny * ny + nz * nz + 1e-9)
        nx, ny, nz = nx / scale, ny / scale, nz / scale
        out.blur *= face.repeats / scale
        distance = 0.0 if int(one.kind) == Kind.DISTANT else depth * length
        _light(frame, east, south, rise, distance, nx, ny, nz, face.glow + one.glow, out)
        out.light.red *= face.colour.red * one.tint.red
        out.light.green *= face.colour.green * one.tint.green
        out.light.blue *= face.colour.blue * one.tint.blue


@inlined_rule
def _normal(
    triangle: Triangle, face: Face, one: Instance, x: float, y: float, depth: float
) -> tuple[float, float, float]:
    """In the world. Its length is about the instance's scale."""
    a, b, c = face.vertices[0].normal, face.vertices[1].normal, face.vertices[2].normal
    wa, wb, wc = _weights(triangle, x, y, depth)
    ahead, right = a.x * wa + b.x * wb + c.x * wc, a.y * wa + b.y * wb + c.y * wc
    up = a.z * wa + b.z * wb + c.z * wc
    return (
        one.ahead.x * ahead + one.right.x * right + one.up.x * up,
        one.ahead.y * ahead + one.right.y * right + one.up.y * up,
        one.ahead.z * ahead + one.right.z * right + one.up.z * up,
    )


@inlined_rule
def _light(
    frame: Frame,
    east: float,
    south: float,
    rise: float,
    distance: float,
    nx: float,
    ny: float,
    nz: float,
    glow: float,
    out: Shade,
) -> None:
    """Lights a surface that is `distance` along a ray, and has the normal (nx, ny, nz)."""
    eye, mood = frame.camera.place, frame.mood
    x, y, z = eye.x + east * distance, eye.y + south * distance, eye.z + rise * distance
    facing = max(0.0, -(nx * east + ny * south + nz * rise))
    out.blur *= 2.6 - 1.9 * facing
    moon, fire, from_x, from_y, from_z = light_at(frame, x + 0.14 * nx, y + 0.14 * ny)
    mist = fire
    if fire > 0:
        dx, dy, dz = from_x / fire - x, from_y / fire - y, from_z / fire - z
        lean = (nx * dx + ny * dy + nz * dz) / math.sqrt(dx * dx + dy * dy + dz * dz + 1e-6)
        fire *= (0.3 + 0.85 * max(-0.2, lean)) / (1 + 0.3 * dz * dz)
        fire /= 0.8 + 0.65 * fire  # so that what is close to a flame keeps its colour
    moon = max(moon, min(1.0, (z - 2.4) * 2) * (nz > 0.1))  # roofs are above their own shadow
    moon *= 0.3 + 0.7 * max(0.0, nx * mood.moon.x + ny * mood.moon.y + nz * mood.moon.z) + 0.1 * nz
    near = max(0.0, 1 - distance / mood.sight)
    eyes = near * (2 - near) * (0.35 + 0.65 * facing)
    clear = max(0.0, 1 - distance / (FAR + 9 * max(0.0, z - 0.8))) ** 2
    shine = clear + 0.6 * (1 - clear) * min(1.0, 4 * clear)  # light carries farther through fog
    _set(
        out.light,
        (0.3 * moon + eyes * mood.sight_colour.red) * clear + (1.6 * fire + glow) * shine,
        (0.43 * moon + eyes * mood.sight_colour.green) * clear + (0.98 * fire + glow) * shine,
        (0.62 * moon + eyes * mood.sight_colour.blue) * clear + (0.44 * fire + glow) * shine,
    )
    fog = 1 - clear
    mist *= 0.1 * fog * clear
    _set(out.haze, _FOG_RED * fog + 1.6 * mist, _FOG_GREEN * fog + 0.9 * mist, _FOG_BLUE * fog)


@inlined_rule
def _sky(frame: Frame, east: float, south: float, rise: float, out: Shade) -> None:
    """Clouds are bright around the moon, and sink into the fog at the horizon."""
    mood, height = frame.mood, max(0.0, rise)
    out.blur = 0
    toward = max(0.0, east * mood.moon.x + south * mood.moon.y + rise * mood.moon.z)
    clear = min(1.0, 3.2 * height)
    cloud = clear * (0.3 + 0.25 * toward**8 + 0.4 * toward**64)
    _set(out.light, 0.6 * cloud, 0.8 * cloud, cloud)
    fog = 1 - 0.72 * clear
    _set(out.haze, _FOG_RED * fog, _FOG_GREEN * fog, _FOG_BLUE * fog)


@inlined_rule
def _grade(frame: Frame, x: float, y: float, out: Shade) -> None:
    """The dark edge of the picture, the red of fear, and the green rim of the peephole."""
    mood, light, haze = frame.mood, out.light, out.haze
    edge = (x * x + (y / PEEPHOLE_HEIGHT) ** 2) * (4 / frame.camera.width**2)
    fear = mood.dread * min(1.0, 0.7 * edge * edge)
    gain = mood.exposure * max(0.0, 1 - 0.3 * edge) * (1 - 0.6 * fear)
    _set(
        light,
        light.red * gain,
        light.green * gain * (1 - 0.7 * fear),
        light.blue * gain * (1 - 0.7 * fear),
    )
    _set(
        haze,
        haze.red * gain + 0.085 * fear,
        haze.green * gain * (1 - fear),
        haze.blue * gain * (1 - fear),
    )
    if mood.peephole > 0:
        beyond = math.sqrt(edge) - mood.peephole
        rim = max(0.0, 1 - abs(beyond) * (5 if beyond < 0 else 9)) ** 3
        _set(haze, haze.red + 0.05 * rim, haze.green + 0.3 * rim, haze.blue + 0.2 * rim)
