"""Rules that paint a game's picture, for `observation="pixels"`.

    canvas = Canvas(out, tiles, WIDTH, HEIGHT)
    fill_rect(canvas, 0, 0, WIDTH, HEIGHT, 0x203020)
    draw_sprite(canvas, COIN, 2, 2)
    draw_number(canvas, state.gold, 8, 2, 0xFFD040)

Sprites come from an `Atlas` (`atlas.py`). `x` and `y` are the top left corner, and a colour
is 0xRRGGBB. Whatever falls outside the picture is cut off. Widths of 4, 8 and 12 are fastest.
"""

from typing import Annotated, Any, NamedTuple

from ..compile.compiler import inlined_rule, rule
from ..compile.memory import local, part
from ..compile.records import Array, Record, u8
from .atlas import GLYPH_WIDTH, HEADER_SIZE, OPAQUE, glyph
from .pixel_runs import blend_run, copy_run, prefetch

_MINUS = glyph("-")
_WIDEST_STRIP = 12


class Canvas(NamedTuple):
    pixels: Array[int]  # uint8, height x width x 3
    tiles: Array[int]  # from `Atlas.tiles`
    width: int
    height: int


class _Source(NamedTuple):
    """A byte for each byte of a rectangle. With a stride of 0, one strip's row is repeated."""

    data: Array[int]
    start: int
    stride: int


class _Row(Record):
    data: Annotated[Array[u8], 3 * _WIDEST_STRIP]


def _strip_rule(pixels: int) -> Any:
    """A rule that paints a strip `pixels` wide. Its width is a constant, so a row is one move."""
    size = 3 * pixels

    def strip(
        canvas: Canvas, at: int, rows: int, colours: _Source, opacity: _Source, blends: bool
    ) -> None:
        for row in range(rows):
            target = part(canvas.pixels, at + 3 * canvas.width * row, size)
            source = part(colours.data, colours.start + colours.stride * row, size)
            if blends:
                weights = part(opacity.data, opacity.start + opacity.stride * row, size)
                blend_run(size, target, source, weights)
            else:
                copy_run(size, target, source)
                # A batch's pictures lie end to end, and do not fit in the cache together.
                prefetch(target, len(canvas.pixels))

    return inlined_rule(strip)


_strip_12, _strip_8, _strip_4, _strip_2, _strip_1 = map(_strip_rule, (_WIDEST_STRIP, 8, 4, 2, 1))


@inlined_rule
def _moved(source: _Source, x: int, y: int) -> _Source:
    start = source.start + source.stride * y + 3 * x if source.stride else source.start
    return _Source(source.data, start, source.stride)


@inlined_rule
def _paint(
    canvas: Canvas,
    x: int,
    y: int,
    width: int,
    height: int,
    colours: _Source,
    opacity: _Source,
    blends: bool,
) -> None:
    """Paints the part of a rectangle that is in the picture, in strips from left to right."""
    left, right = max(x, 0), min(x + width, canvas.width)
    top, bottom = max(y, 0), min(y + height, canvas.height)
    while left < right and top < bottom:
        at, rows = 3 * (top * canvas.width + left), bottom - top
        source, weights = _moved(colours, left - x, top - y), _moved(opacity, left - x, top - y)
        if right - left >= 12:
            _strip_12(canvas, at, rows, source, weights, blends)
            left += 12
        elif right - left >= 8:
            _strip_8(canvas, at, rows, source, weights, blends)
            left += 8
        elif right - left >= 4:
            _strip_4(canvas, at, rows, source, weights, blends)
            left += 4
        elif right - left >= 2:
            _strip_2(canvas, at, rows, source, weights, blends)
            left += 2
        else:
            _strip_1(canvas, at, rows, source, weights, blends)
            left += 1


@inlined_rule
def _repeated(row: _Row, colour: int) -> _Source:
    for pixel in range(_WIDEST_STRIP):
        row.data[3 * pixel] = colour >> 16 & 255
        row.data[3 * pixel + 1] = colour >> 8 & 255
        row.data[3 * pixel + 2] = colour & 255
    return _Source(row.data, 0, 0)


@inlined_rule
def _sprite(tiles: Array[int], sprite: int) -> tuple[int, int, _Source, _Source]:
    """A sprite's width, height, colours and opacity."""
    header = part(tiles, HEADER_SIZE * sprite, HEADER_SIZE)
    start = int(header[0]) | int(header[1]) << 8 | int(header[2]) << 16 | int(header[3]) << 24
    width, height = int(header[4]), int(header[5])
    opacity = _Source(tiles, start + 3 * width * height, 3 * width)
    return width, height, _Source(tiles, start, 3 * width), opacity


@rule
def draw_tile(canvas: Canvas, sprite: int, x: int, y: int) -> None:
    """Copies a sprite that has no transparent pixel. It is faster than `draw_sprite`."""
    width, height, colours, opacity = _sprite(canvas.tiles, sprite)
    _paint(canvas, x, y, width, height, colours, opacity, False)


@rule
def draw_sprite(canvas: Canvas, sprite: int, x: int, y: int) -> None:
    """Draws a sprite over what is there."""
    width, height, colours, opacity = _sprite(canvas.tiles, sprite)
    _paint(canvas, x, y, width, height, colours, opacity, True)


@rule
def draw_shape(canvas: Canvas, sprite: int, x: int, y: int, colour: int) -> None:
    """Draws a sprite's shape in one colour."""
    width, height, _, opacity = _sprite(canvas.tiles, sprite)
    _paint(canvas, x, y, width, height, _repeated(local(_Row), colour), opacity, True)


@rule
def fill_rect(canvas: Canvas, x: int, y: int, width: int, height: int, colour: int) -> None:
    colours = _repeated(local(_Row), colour)
    _paint(canvas, x, y, width, height, colours, colours, False)


@rule
def tint_rect(
    canvas: Canvas, x: int, y: int, width: int, height: int, colour: int, percent: int
) -> None:
    """Moves a rectangle `percent` (0 to 100) of the way to `colour`. With black, it shades."""
    opacity = _repeated(local(_Row), percent * OPAQUE // 100 * 0x010101)
    _paint(canvas, x, y, width, height, _repeated(local(_Row), colour), opacity, True)


@rule
def outline_rect(canvas: Canvas, x: int, y: int, width: int, height: int, colour: int) -> None:
    """Paints the outermost pixels of a rectangle."""
    fill_rect(canvas, x, y, width, 1, colour)
    fill_rect(canvas, x, y + height - 1, width, 1, colour)
    fill_rect(canvas, x, y, 1, height, colour)
    fill_rect(canvas, x + width - 1, y, 1, height, colour)


@inlined_rule
def draw_pixel(canvas: Canvas, x: int, y: int, colour: int) -> None:
    if 0 <= x < canvas.width and 0 <= y < canvas.height:
        pixel = part(canvas.pixels, 3 * (y * canvas.width + x), 3)
        pixel[0], pixel[1], pixel[2] = colour >> 16 & 255, colour >> 8 & 255, colour & 255


@rule
def mix_colours(first: int, second: int, share: int, whole: int) -> int:
    """The colour `share / whole` of the way from `first` to `second`. `whole` is above 0."""
    weight = min(max(share, 0), whole) * 256 // whole
    red_and_blue = (first & 0xFF00FF) * (256 - weight) + (second & 0xFF00FF) * weight
    green = (first & 0x00FF00) * (256 - weight) + (second & 0x00FF00) * weight
    return (red_and_blue >> 8 & 0xFF00FF) | (green >> 8 & 0x00FF00)


@rule
def draw_bar(
    canvas: Canvas,
    x: int,
    y: int,
    width: int,
    height: int,
    value: int,
    most: int,
    colour: int,
    background: int,
) -> None:
    """A bar that is `value / most` full, from the left.

    Its last column is partly lit, so that a short bar still shows a small change.
    """
    most = max(most, 1)
    filled, rest = divmod(min(max(value, 0), most) * width, most)
    fill_rect(canvas, x, y, filled, height, colour)
    fill_rect(canvas, x + filled, y, width - filled, height, background)
    if rest:  # from a quarter lit, so that a little differs from none
        edge = mix_colours(background, colour, most + 3 * rest, 4 * most)
        fill_rect(canvas, x + filled, y, 1, height, edge)


@rule
def number_width(value: int) -> int:
    """The pixels that `draw_number` uses, with the blank column after the last digit."""
    width, rest = GLYPH_WIDTH * (2 if value < 0 else 1), abs(value)
    while rest >= 10:
        width, rest = width + GLYPH_WIDTH, rest // 10
    return width


@rule
def draw_number(canvas: Canvas, value: int, x: int, y: int, colour: int) -> int:
    """Draws `value` in digits of 3 x 5 pixels, and returns the `x` after it."""
    end, rest = x + number_width(value), abs(value)
    if value < 0:
        draw_shape(canvas, _MINUS, x, y, colour)
        x += GLYPH_WIDTH
    for left in range(end - GLYPH_WIDTH, x - 1, -GLYPH_WIDTH):
        draw_shape(canvas, rest % 10, left, y, colour)
        rest //= 10
    return end
