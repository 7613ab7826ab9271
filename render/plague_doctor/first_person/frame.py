"""Draws one picture, a band of rows at a time.

Lighting a pixel costs far more than reading its texel. So each run of pixels on one triangle is
lit only every few pixels, and those between are blended.
"""

import math

from ....core.compile.compiler import inlined_rule, kernel, rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, i32
from .lightmap import mark_visible, spread_lights
from .records import (
    BAND,
    GROUND,
    GROUND_BITS,
    GROUND_HEIGHT,
    GROUND_WIDTH,
    INDEX_BITS,
    MIP_LEVELS,
    MIP_STARTS,
    NEARNESS_SCALE,
    NOISE_LENGTH,
    SKY,
    TEXTURE_BITS,
    TEXTURE_LENGTH,
    TEXTURE_SIDE,
    Colour,
    Face,
    Frame,
    Halo,
    Instance,
    Model,
    Vector,
)
from .shading import GROUND_REPEAT, Sample, sample
from .triangles import fill_band, set_up, to_camera

_INDEX_MASK = (1 << INDEX_BITS) - 1
_STRIDE = 16  # pixels between two that are lit exactly
_SHORT = 4  # a run of so few pixels is lit only once
_BY_PLACE = -1  # in place of a texture: `Frame.ground` chooses one at each pixel
_ONE = 1 << 16  # in the fixed-point numbers of the innermost loops
_LANE = 20  # bits for each of red, green and blue, when one number holds all three
_LANE_MASK = (1 << _LANE) - 1
_GROUND_SHIFT = 16 + round(math.log2(TEXTURE_SIDE / GROUND_REPEAT)) - GROUND_BITS


@kernel("the first-person view")
def draw_frame(
    frame: Frame,
    models: Array[Model],
    faces: Array[Face],
    texels: Array[i32],
    placed: Array[Instance],
    pixels: Array[i32],
) -> None:
    """Writes `pixels`, row by row, as 0xRRGGBB."""
    width, height = frame.camera.width, frame.camera.height
    for shade in frame.shades:
        shade.tag = -1
    mark_visible(frame)
    spread_lights(frame)
    set_up(frame, models, faces, placed)
    for top in range(0, height, BAND):
        bottom = min(height, top + BAND)
        fill_band(frame, placed, top, bottom)
        for row in range(top, bottom):
            keys = part(frame.keys, (row - top) * width, width)
            _paint_row(frame, faces, texels, placed, keys, row, part(pixels, row * width, width))
        for halo in part(frame.halos, 0, frame.halo_count):
            _add_halo(frame, halo, top, bottom, pixels)


@rule
def _paint_row(
    frame: Frame,
    faces: Array[Face],
    texels: Array[int],
    placed: Array[Instance],
    keys: Array[int],
    row: int,
    pixels: Array[int],
) -> None:
    width, first, last = len(keys), local(Sample), local(Sample)
    noise = part(frame.noise, row * 1291 % NOISE_LENGTH, width)
    start = 0
    while start < width:
        index, end = keys[start] & _INDEX_MASK, _end_of_run(keys, start)
        texture = int(faces[frame.triangles[index].face].texture) * (index != SKY)
        texture = _BY_PLACE if index == GROUND else texture
        sample(frame, faces, placed, index, start, row, first)
        if end - start <= _SHORT:
            _blend(frame, texture, texels, first, first, noise, start, end, pixels)
            start = end
        while start < end:
            stop = (start + _SHORT) // _STRIDE * _STRIDE + _STRIDE
            stop = end if stop + _SHORT > end else stop
            sample(frame, faces, placed, index, min(stop, end - 1), row, last)
            _blend(frame, texture, texels, first, last, noise, start, stop, pixels)
            first, last, start = last, first, stop
    _apply_light(frame.row_light, frame.row_haze, noise, pixels)


@inlined_rule
def _end_of_run(keys: Array[int], start: int) -> int:
    """The first column after `start` that has another triangle."""
    key, end = keys[start], start + 1
    while end + 4 <= len(keys):
        differs = keys[end] ^ key | keys[end + 1] ^ key | keys[end + 2] ^ key | keys[end + 3] ^ key
        if differs & _INDEX_MASK:
            break
        end += 4
    while end < len(keys) and not (keys[end] ^ key) & _INDEX_MASK:
        end += 1
    return end


@inlined_rule
def _packed(red: float, green: float, blue: float) -> int:
    return (int(red * _ONE) << 2 * _LANE) + (int(green * _ONE) << _LANE) + int(blue * _ONE)


@inlined_rule
def _ramp(first: Colour, last: Colour, share: float) -> tuple[int, int]:
    """A packed colour, and the step that takes it `share` of the way to `last`."""
    red, green, blue = last.red - first.red, last.green - first.green, last.blue - first.blue
    return _packed(first.red, first.green, first.blue), _packed(
        red * share, green * share, blue * share
    )


@inlined_rule
def _mip_level(blur: float) -> int:
    level = 0
    while level < MIP_LEVELS - 1 and blur > 1.5 * (1 << level):
        level += 1
    return level


@inlined_rule
def _texel_index(u: int, v: int, level: int, noise: int) -> int:
    """A random shift of up to one texel blurs a near texture, as blending four texels would."""
    mask = (TEXTURE_SIDE >> level) - 1
    column = (u + (noise & 0xFFFF)) >> 16 + level & mask
    return ((v + (noise >> 14)) >> 16 + level & mask) << TEXTURE_BITS - level | column


@inlined_rule
def _blend(
    frame: Frame,
    texture: int,
    texels: Array[int],
    first: Sample,
    last: Sample,
    noise: Array[int],
    start: int,
    stop: int,
    pixels: Array[int],
) -> None:
    """Gives each pixel between two samples its texel, its light and its haze."""
    share, level = 1 / (stop - start), _mip_level(first.shade.blur)
    u, du = int(first.u * _ONE), int((last.u - first.u) * share * _ONE)
    v, dv = int(first.v * _ONE), int((last.v - first.v) * share * _ONE)
    light, light_step = _ramp(first.shade.light, last.shade.light, share)
    haze, haze_step = _ramp(first.shade.haze, last.shade.haze, share)
    base = MIP_STARTS[level]
    for column in range(start, stop):
        bits, chosen = noise[column], texture
        if texture == _BY_PLACE:
            x, y = u + (bits << 2 & 0x3FFFF) >> _GROUND_SHIFT, v + (bits >> 12) >> _GROUND_SHIFT
            chosen = frame.ground[
                min(GROUND_WIDTH * GROUND_HEIGHT - 1, max(0, y * GROUND_WIDTH + x))
            ]
        pixels[column] = texels[chosen * TEXTURE_LENGTH + base + _texel_index(u, v, level, bits)]
        frame.row_light[column], frame.row_haze[column] = light, haze
        u, v, light, haze = u + du, v + dv, light + light_step, haze + haze_step


@inlined_rule
def _apply_light(
    lights: Array[int], hazes: Array[int], noise: Array[int], pixels: Array[int]
) -> None:
    for column in range(len(pixels)):
        texel, light, haze = pixels[column], lights[column], hazes[column]
        grain = noise[column] >> 13 & 0x1FFFF  # it hides the steps in dark fog
        red = _lit(texel >> 16, light >> 2 * _LANE, haze >> 2 * _LANE, grain)
        green = _lit(texel >> 8, light >> _LANE, haze >> _LANE, grain)
        pixels[column] = red << 16 | green << 8 | _lit(texel, light, haze, grain)


@inlined_rule
def _lit(texel: int, light: int, haze: int, grain: int) -> int:
    return min(255, (texel & 255) * (light & _LANE_MASK) + ((haze & _LANE_MASK) << 8) + grain >> 16)


@rule
def _add_halo(frame: Frame, halo: Halo, top: int, bottom: int, pixels: Array[int]) -> None:
    """Brightens a disc of pixels, except those of things that stand well in front of it."""
    camera, seen, at = frame.camera, local(Vector), halo.place
    to_camera(camera, at.x - camera.place.x, at.y - camera.place.y, at.z - camera.place.z, seen)
    if not seen.z > 0.05:
        return
    width, radius = camera.width, min(0.16 * camera.width, halo.radius * camera.focal / seen.z)
    x, y = seen.x / seen.z + width / 2, seen.y / seen.z + camera.height / 2
    hidden = int(NEARNESS_SCALE / max(0.03, seen.z - min(0.3, halo.radius))) << INDEX_BITS
    red, green, blue = (
        int(255 * halo.colour.red),
        int(255 * halo.colour.green),
        int(255 * halo.colour.blue),
    )
    middle, scale = int(x), int((1 << 28) / (radius * radius + 1))
    for row in range(max(top, int(y - radius)), min(bottom, int(y + radius) + 1)):
        keys, line = part(frame.keys, (row - top) * width, width), part(pixels, row * width, width)
        rise = (row - int(y)) ** 2
        reach = int(math.sqrt(max(0.0, radius * radius - rise)))
        for column in range(max(0, middle - reach), min(width, middle + reach)):
            fall = max(0, (1 << 28) - ((column - middle) ** 2 + rise) * scale) >> 16
            fall = fall * fall >> 12
            fall = (fall * fall >> 12) * (keys[column] < hidden)
            fall = (fall + 2 * ((fall * fall >> 12) ** 2 >> 12)) >> 1
            pixel = line[column]
            line[column] = (
                min(255, (pixel >> 16) + (red * fall >> 12)) << 16
                | min(255, (pixel >> 8 & 255) + (green * fall >> 12)) << 8
                | min(255, (pixel & 255) + (blue * fall >> 12))
            )
