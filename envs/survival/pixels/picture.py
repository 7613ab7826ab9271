"""The picture for `observation="pixels"`: the hero's window, and a panel of stats beside it."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local_ints, part
from ....core.compile.records import Array
from ....core.game import Painter
from ....core.observe.atlas import GLYPH_WIDTH, glyph
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_number,
    draw_pixel,
    draw_shape,
    draw_sprite,
    draw_tile,
    fill_rect,
    mix_colours,
    number_width,
    outline_rect,
)
from ....core.setup import Setup
from ..config import Rules
from ..observe.sight import fight_margin, lead_in_support, moves_first, nearest_heroes
from ..rules.board import cell_at, on_field, zone_depth
from ..rules.teams import team_of
from ..state import EMPTY, MAX_LEVEL, Doses, Field, Hero, Kind
from . import sprites
from .sprites import (
    GOLD,
    GRASS,
    GREEN,
    GREY,
    INK,
    LARGE_CELL,
    PANEL,
    PINK,
    PURPLE,
    RAISED,
    RED,
    SEAT_COLOURS,
    SMALL_CELL,
    STORM,
    WHITE,
)

_MOST_WIDTH = 160
_LEAST_BOARD = 7 * LARGE_CELL  # the default window
_MOST_LARGE_SIGHT = 4  # a wider window has small cells
_PANEL_WIDTH, _MARGINS = 40, 4
_MAP_SIZE = 16
_LIST_TOP, _ROW_HEIGHT, _ROWS = 30, 6, 9  # the list has the hero and its nearest rivals
_THOUSANDS, _MILLIONS = glyph("K"), glyph("M")
_COLOURS = len(SEAT_COLOURS)


@rule
def _cell_size(sight: int) -> int:
    return LARGE_CELL if sight <= _MOST_LARGE_SIGHT else SMALL_CELL


@rule
def _size(sight: int) -> tuple[int, int]:
    """The height, which is also the width of the board, and the width."""
    board = max(_LEAST_BOARD, (2 * sight + 1) * _cell_size(sight))
    return board, min(_MOST_WIDTH, board + _PANEL_WIDTH + _MARGINS)


def size_of(setup: Setup) -> tuple[int, int]:
    return _size(setup.config.sight)


@rule
def paint(
    field: Field, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    board, width = _size(rules.sight)
    canvas, left = Canvas(out, tiles, width, board), (board + width - _PANEL_WIDTH) // 2
    hero = field.heroes[seat]
    fill_rect(canvas, board, 0, width - board, board, PANEL)
    if not hero.alive or (2 * rules.sight + 1) * _cell_size(rules.sight) < board:
        fill_rect(canvas, 0, 0, board, board, INK)
    if not hero.alive:
        draw_sprite(canvas, sprites.SKULL, board // 2 - 6, board // 2 - 6)
        return
    _paint_window(canvas, field, rules, seat, hints)
    _paint_map(canvas, field, rules, hero, left, 2)
    _paint_counts(canvas, field, rules, left + _MAP_SIZE + 2)
    _paint_list(canvas, field, rules, seat, left)


@rule
def _paint_window(canvas: Canvas, field: Field, rules: Rules, seat: int, hints: bool) -> None:
    hero, side, size = field.heroes[seat], 2 * rules.sight + 1, _cell_size(rules.sight)
    ground = sprites.LARGE_GROUND if size == LARGE_CELL else sprites.SMALL_GROUND
    corner = (canvas.height - side * size) // 2
    for row in range(side):
        for column in range(side):
            x, y = hero.x - rules.sight + column, hero.y - rules.sight + row
            left, top = corner + column * size, corner + row * size
            if not on_field(rules, x, y):
                fill_rect(canvas, left, top, size, size, INK)
                continue
            outside = rules.zone.drain > 0 and zone_depth(field, x, y) < 0
            draw_tile(canvas, ground + 2 * outside + (x + y) % 2, left, top)
            held = field.cells[cell_at(rules, x, y)]
            if held < EMPTY:
                _paint_consumable(canvas, -1 - held, left, top, size)
            elif held > EMPTY:
                _paint_hero(canvas, field, rules, seat, held - 1, hints, left, top)


@rule
def _paint_consumable(canvas: Canvas, item: int, left: int, top: int, size: int) -> None:
    """Under it is a dot for each level: white for food, and red for poison."""
    kind, level, large = item // MAX_LEVEL, item % MAX_LEVEL + 1, size == LARGE_CELL
    draw_sprite(canvas, sprites.CONSUMABLE + kind, left + 2 * large, top + large)
    colour = RED if kind >= Kind.MUSHROOM else WHITE
    if large:
        fill_rect(canvas, left + 5 - level, top + 9, 2 * level + 1, 3, INK)
        for dot in range(level):
            draw_pixel(canvas, left + 6 - level + 2 * dot, top + 10, colour)
    else:
        fill_rect(canvas, left + 1, top + size - 1, MAX_LEVEL, 1, INK)
        fill_rect(canvas, left + 1, top + size - 1, level, 1, colour)


@rule
def _paint_hero(
    canvas: Canvas,
    field: Field,
    rules: Rules,
    seat: int,
    shown: int,
    hints: bool,
    left: int,
    top: int,
) -> None:
    """In a large cell, its power is under it. As a hint, the colour tells who would win."""
    hero, other, size = field.heroes[seat], field.heroes[shown], _cell_size(rules.sight)
    sprite, colour = sprites.HERO + _look_of(rules, seat, shown), WHITE
    if hints and sprite != sprites.OWN_HERO:
        support = lead_in_support(field, rules, seat, shown)
        colour = GREEN if fight_margin(rules, hero, other, support) > 0 else RED
    draw_sprite(canvas, sprite, left + (size - SMALL_CELL) // 2, top)
    if size == LARGE_CELL:
        power = min(other.power, 999)
        width = number_width(power)
        x = left + (size - width) // 2
        fill_rect(canvas, max(left, x - 1), top + 6, min(size, width + 1), 6, INK)
        draw_number(canvas, power, x, top + 7, colour)
    else:
        fill_rect(canvas, left + 1, top + size - 1, size - 2, 1, colour)
    if moves_first(field, other, hero):
        fill_rect(canvas, left, top, 2, 2, GOLD)


@rule
def _look_of(rules: Rules, seat: int, shown: int) -> int:
    """An index of `SEAT_COLOURS` for a rival's team, and the one after those for the hero's own."""
    team, own = team_of(rules, shown), team_of(rules, seat)
    if team == own:
        return _COLOURS
    return ((team - own - 1) % rules.teams if rules.teams else team) % _COLOURS


@rule
def _paint_map(canvas: Canvas, field: Field, rules: Rules, hero: Hero, left: int, top: int) -> None:
    """The whole field, with only the zone and the hero on it."""
    zone, span = field.zone, max(rules.width, rules.height)
    x, y, width, height = _on_map(rules, span, 0, 0, span)
    fill_rect(canvas, left, top, width, height, STORM if rules.zone.drain > 0 else GRASS)
    if rules.zone.drain > 0 and zone.radius >= 0:
        x, y, width, height = _on_map(rules, span, zone.x, zone.y, zone.radius)
        fill_rect(canvas, left + x, top + y, width, height, GRASS)
        x, y, width, height = _on_map(rules, span, zone.x, zone.y, 0)
        fill_rect(canvas, left + x, top + y, width, height, GREEN)
    x, y, width, height = _on_map(rules, span, hero.x, hero.y, 0)
    outline_rect(canvas, left + x, top + y, width, height, WHITE)


@rule
def _on_map(rules: Rules, span: int, x: int, y: int, radius: int) -> tuple[int, int, int, int]:
    """The left, top, width and height in pixels of the cells within `radius` of a cell."""
    left, top = max(0, x - radius) * _MAP_SIZE // span, max(0, y - radius) * _MAP_SIZE // span
    right = min(rules.width, x + radius + 1) * _MAP_SIZE // span
    bottom = min(rules.height, y + radius + 1) * _MAP_SIZE // span
    return left, top, max(1, right - left), max(1, bottom - top)


@rule
def _paint_counts(canvas: Canvas, field: Field, rules: Rules, left: int) -> None:
    """The heroes alive, the rounds until the zone closes, and a bar of the rounds left."""
    draw_sprite(canvas, sprites.PERSON, left, 2)
    draw_number(canvas, field.living, left + 7, 2, WHITE)
    if rules.zone.drain > 0 and field.zone.radius >= 0:
        draw_sprite(canvas, sprites.HOURGLASS, left, 9)
        _draw_stat(
            canvas, field.zone.wait, left + 7 + number_width(min(field.zone.wait, 9999)), 9, PURPLE
        )
    rounds_left = rules.step_limit - field.round
    draw_bar(canvas, left, 16, 22, 2, rounds_left, rules.step_limit, GREY, INK)


@rule
def _paint_list(canvas: Canvas, field: Field, rules: Rules, seat: int, left: int) -> None:
    """The hero and the nearest rivals in sight, in the order in which they will move."""
    draw_sprite(canvas, sprites.SWORD, left + 12, _LIST_TOP - 7)
    draw_sprite(canvas, sprites.HEART, left + 28, _LIST_TOP - 7)
    draw_sprite(canvas, sprites.POISON, left + 35, _LIST_TOP - 7)
    seats = local_ints(_ROWS)
    seats[0] = seat
    count = 1 + len(nearest_heroes(field, rules, field.heroes[seat], part(seats, 1, _ROWS - 1)))
    for shown in part(seats, 0, count):
        hero, top = field.heroes[shown], _LIST_TOP
        for other in part(seats, 0, count):
            top += _ROW_HEIGHT * moves_first(field, field.heroes[other], hero)
        if shown == seat:
            fill_rect(canvas, left, top, _PANEL_WIDTH, 5, RAISED)
        look = _look_of(rules, seat, shown)
        fill_rect(canvas, left, top, 2, 5, WHITE if look == _COLOURS else SEAT_COLOURS[look])
        _draw_stat(canvas, hero.power, left + 19, top, WHITE)
        _draw_stat(canvas, hero.health, left + 35, top, PINK)
        _paint_doses(canvas, hero.mushrooms, left + 35, top, PURPLE)
        _paint_doses(canvas, hero.beers, left + 35, top + 3, GOLD)


@rule
def _draw_stat(canvas: Canvas, value: int, right: int, top: int, colour: int) -> None:
    """A number in up to four characters, such as 9999, 10K or 2M, that ends at `right`."""
    if value >= 10_000:
        right -= GLYPH_WIDTH
        draw_shape(canvas, _THOUSANDS if value < 1_000_000 else _MILLIONS, right, top, colour)
        value //= 1000 if value < 1_000_000 else 1_000_000
    draw_number(canvas, value, right - number_width(value), top, colour)


@rule
def _paint_doses(canvas: Canvas, doses: Doses, left: int, top: int, colour: int) -> None:
    """A column for each coming turn in which the poison acts. More doses make it whiter."""
    acting = doses.count
    for turn in range(MAX_LEVEL):
        if acting > 0:
            fill_rect(canvas, left + turn, top, 1, 2, mix_colours(colour, WHITE, acting - 1, 4))
        acting -= doses.lasting[turn]


PAINTER = Painter(size_of, lambda setup: sprites.TILES, paint)
