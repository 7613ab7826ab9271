"""Paints what the pictures of both games have: the two rows at the top, and health bars."""

from collections.abc import Callable

from ...core.compile.compiler import rule
from ...core.observe.atlas import GLYPH_WIDTH, glyph
from ...core.observe.painting import (
    Canvas,
    draw_bar,
    draw_number,
    draw_shape,
    draw_sprite,
    fill_rect,
    mix_colours,
    number_width,
)
from .sprites import CLOCK, DOOR, FLAG, GATE_COLOURS, HEART, INK, MUTED, PANEL, WHITE
from .tally import Tally
from .units import TICKS_PER_SECOND
from .waves import Group, Schedule, is_counting_down, wave_count

TOP = 18  # the board starts below the two rows
STATUS_Y, WAVE_Y = 1, 11  # of the digits in each row
GROUPS_X = 21  # where the groups of the next wave start

_SLASH, _PLUS, _THOUSAND = glyph("/"), glyph("+"), glyph("K")
_WEAK, _STRONG = 0xFFE040, 0xFF2080


@rule
def draw_amount(canvas: Canvas, value: int, digits: int, x: int, y: int, colour: int) -> int:
    """As `draw_number`, in at most `digits` places. A larger one becomes 12K, and then 99+."""
    limit = 10**digits
    if value < limit:
        return draw_number(canvas, value, x, y, colour)
    in_thousands = 1000 <= value < 100 * limit
    x = draw_number(canvas, value // 1000 if in_thousands else limit // 10 - 1, x, y, colour)
    draw_shape(canvas, _THOUSAND if in_thousands else _PLUS, x, y, colour)
    return x + GLYPH_WIDTH


@rule
def draw_centred(canvas: Canvas, value: int, middle: int, y: int, colour: int) -> None:
    """An amount of up to three places, such as a price."""
    draw_amount(canvas, value, 3, middle - number_width(min(value, 999)) // 2, y, colour)


@rule
def draw_counter(canvas: Canvas, icon: int, value: int, digits: int, x: int, colour: int) -> int:
    draw_sprite(canvas, icon, x, STATUS_Y)
    return draw_amount(canvas, value, digits, x + 6, STATUS_Y, colour)


@rule
def draw_fraction(canvas: Canvas, icon: int, value: int, whole: int, x: int) -> None:
    x = draw_counter(canvas, icon, value, 2, x, WHITE)
    draw_shape(canvas, _SLASH, x, STATUS_Y, MUTED)
    draw_number(canvas, whole, x + GLYPH_WIDTH, STATUS_Y, MUTED)


@rule
def draw_progress(canvas: Canvas, tally: Tally, schedule: Schedule) -> None:
    """Clears both rows. Draws lives and waves from x = 0 to 48, the time and the countdown."""
    fill_rect(canvas, 0, 0, canvas.width, TOP, PANEL)
    draw_counter(canvas, HEART, tally.lives, 3, 1, WHITE)
    draw_fraction(canvas, FLAG, schedule.begun, wave_count(schedule), 21)
    draw_bar(canvas, 0, 7, canvas.width, 1, tally.tick, tally.tick_limit, MUTED, INK)
    if schedule.entering > 0:
        draw_sprite(canvas, DOOR, 1, WAVE_Y)
        draw_amount(canvas, schedule.entering, 3, 7, WAVE_Y, WHITE)
    elif is_counting_down(schedule):
        seconds = (schedule.countdown + TICKS_PER_SECOND - 1) // TICKS_PER_SECOND
        draw_sprite(canvas, CLOCK, 1, WAVE_Y)
        draw_amount(canvas, seconds, 3, 7, WAVE_Y, WHITE)


@rule
def health_colour(full_health: int, typical: int) -> int:
    """From yellow to pink as full health grows. `typical` is halfway."""
    return mix_colours(_WEAK, _STRONG, full_health, full_health + typical)


@rule
def draw_group(canvas: Canvas, group: Group, sprite: int, size: int, colour: int, x: int) -> int:
    """Draws one group of the next wave, whose sprite is `size` wide. Returns the next one's x.

    Its count has its gate's colour, and the line below that has `colour`, its health's.
    """
    width = size + number_width(group.count)
    if x + width + GLYPH_WIDTH > canvas.width:
        draw_shape(canvas, _PLUS, canvas.width - GLYPH_WIDTH, WAVE_Y, MUTED)
        return canvas.width
    draw_sprite(canvas, sprite, x, TOP - size)
    draw_number(canvas, group.count, x + size, WAVE_Y - 1, GATE_COLOURS[group.gate])
    fill_rect(canvas, x + size, WAVE_Y + 5, width - size - 1, 1, colour)
    return x + width + 2


def corners_of(width: int, tile: int) -> tuple[Callable[[int], int], Callable[[int], int]]:
    """Rules for a cell's left and top pixel, on a board of `width` cells of `tile` pixels."""

    @rule
    def left(cell: int) -> int:
        return cell % width * tile

    @rule
    def top(cell: int) -> int:
        return TOP + cell // width * tile

    return left, top
