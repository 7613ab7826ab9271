"""The right side of the picture: the score, the map, the seat's own state and everyone's health."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record, u8
from ....core.observe.atlas import GLYPH_WIDTH, glyph
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_number,
    draw_pixel,
    draw_shape,
    draw_sprite,
    fill_rect,
    number_width,
    outline_rect,
)
from ....core.observe.pixel_runs import copy_run
from ..config import Rules
from ..rules.sight import on_map, under_cover
from ..state import (
    FULL_STAMINA,
    HEIGHT,
    NONE,
    TICK_RATE,
    TILE_BITS,
    WIDTH,
    Item,
    ItemKind,
    Player,
    TaskKind,
    Village,
)
from . import sprites
from .lighting import VIEW
from .sprites import (
    CYAN,
    GOLD,
    GREEN,
    GREY,
    INK,
    MAP_COLOURS,
    ORANGE,
    PANEL,
    PURPLE,
    RAISED,
    RED,
    SEAT_COLOURS,
    WHITE,
)

PANEL_WIDTH = WIDTH + 2  # the map has a pixel for each tile

_LEFT, _MAP_TOP = VIEW + 1, 8
_SLOTS_TOP, _BARS_TOP, _TASKS_TOP, _TEAM_TOP = 45, 57, 69, 80
_TILE_KINDS, _ITEM_KINDS, _TASK_KINDS = len(MAP_COLOURS), len(ItemKind), len(TaskKind)
_SLASH = glyph("/")


class _Palette(Record):
    colours: Annotated[Array[u8], 4 * _TILE_KINDS]  # red, green, blue and a spare byte


@rule
def item_sprite(item: Item) -> int:
    return sprites.ITEM + item.kind + _ITEM_KINDS * item.lit


@rule
def paint_panel(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    """A dead seat has only the score and everyone's health."""
    player = village.players[seat]
    fill_rect(canvas, VIEW, 0, PANEL_WIDTH, VIEW, PANEL)
    _paint_score(canvas, village, rules)
    _paint_team(canvas, village, rules, seat)
    if player.health == 0:
        return
    _paint_village(canvas, village)
    _paint_map_marks(canvas, village, rules, seat)
    _paint_bars(canvas, rules, player)
    draw_sprite(canvas, sprites.EYE + under_cover(village, player), _LEFT + 42, _SLOTS_TOP + 2)
    if player.doctor:
        ready = rules.blow.recovery_ticks - player.recovery
        colour = PURPLE if player.recovery == 0 else GREY
        draw_sprite(canvas, sprites.DOCTOR, _LEFT, _SLOTS_TOP + 1)
        draw_bar(
            canvas, _LEFT + 11, _SLOTS_TOP + 3, 28, 5, ready, rules.blow.recovery_ticks, colour, INK
        )
    else:
        _paint_slots(canvas, village, player)
        _paint_task_list(canvas, village, seat)


@rule
def _paint_score(canvas: Canvas, village: Village, rules: Rules) -> None:
    """The tasks done out of those needed, and the seconds left."""
    draw_sprite(canvas, sprites.TICK, _LEFT, 1)
    x = draw_number(canvas, village.done, _LEFT + 7, 1, WHITE)
    draw_shape(canvas, _SLASH, x, 1, GREY)
    draw_number(canvas, rules.needed, x + GLYPH_WIDTH, 1, WHITE)
    seconds = (rules.time_limit - village.tick + TICK_RATE - 1) // TICK_RATE
    x = canvas.width - number_width(seconds)
    draw_sprite(canvas, sprites.HOURGLASS, x - 7, 1)
    draw_number(canvas, seconds, x, 1, WHITE)


@rule
def _paint_village(canvas: Canvas, village: Village) -> None:
    """Moving four bytes is faster than three. The next pixel writes over the spare one."""
    palette = local(_Palette).colours
    for tile in range(_TILE_KINDS):
        for channel in range(3):
            palette[4 * tile + channel] = MAP_COLOURS[tile] >> 16 - 8 * channel & 255
        palette[4 * tile + 3] = PANEL >> 16  # the last of a row falls on the margin
    for row in range(HEIGHT):
        pixels = part(canvas.pixels, 3 * ((_MAP_TOP + row) * canvas.width + _LEFT), 3 * WIDTH + 1)
        for column, tile in enumerate(part(village.tiles, row * WIDTH, WIDTH)):
            copy_run(4, part(pixels, 3 * column, 4), part(palette, 4 * tile, 4))


@rule
def mark_on_map(canvas: Canvas, x: int, y: int, colour: int, large: bool) -> None:
    """A pixel at a point of the village, or a cross of five."""
    left, top = _LEFT + (x >> TILE_BITS), _MAP_TOP + (y >> TILE_BITS)
    draw_pixel(canvas, left, top, colour)
    if large:
        for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            draw_pixel(canvas, left + dx, top + dy, colour)


@rule
def _paint_map_marks(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    player = village.players[seat]
    for task in village.tasks:
        if task.owner == seat and not task.done:
            mark_on_map(canvas, task.x, task.y, RED, True)
    for index, other in enumerate(village.players):
        if index != seat and on_map(village, other):
            mark_on_map(canvas, other.x, other.y, PURPLE, True)
            mark_on_map(canvas, other.x, other.y, WHITE, False)
    mark_on_map(canvas, player.x, player.y, GREEN, True)
    for item in part(village.items, 0, rules.lights):
        if item.lit:
            mark_on_map(canvas, item.x, item.y, GOLD if item.kind else ORANGE, False)


@rule
def _paint_bars(canvas: Canvas, rules: Rules, player: Player) -> None:
    full, left, width = rules.roles[int(player.doctor)].health, _LEFT + 7, WIDTH - 7
    draw_sprite(canvas, sprites.HEART, _LEFT, _BARS_TOP)
    draw_bar(canvas, left, _BARS_TOP + 1, width, 3, player.health, full, RED, INK)
    draw_sprite(canvas, sprites.BOLT, _LEFT, _BARS_TOP + 6)
    colour = ORANGE if player.winded else CYAN
    draw_bar(canvas, left, _BARS_TOP + 7, width, 3, player.stamina, FULL_STAMINA, colour, INK)


@rule
def _paint_slots(canvas: Canvas, village: Village, player: Player) -> None:
    for slot, index in enumerate(player.slots):
        left = _LEFT + 13 * slot
        fill_rect(canvas, left, _SLOTS_TOP, 11, 11, RAISED)
        if slot == player.hand:
            outline_rect(canvas, left, _SLOTS_TOP, 11, 11, GOLD)
        if index != NONE:
            draw_sprite(canvas, item_sprite(village.items[index]), left + 3, _SLOTS_TOP + 3)


@rule
def _paint_task_list(canvas: Canvas, village: Village, seat: int) -> None:
    """For each kind, how many tasks are open, and a bar for the one that is most advanced."""
    for kind in range(_TASK_KINDS):
        count, progress, goal, left = 0, 0, 1, _LEFT + 18 * kind
        for task in village.tasks:
            if task.owner == seat and task.kind == kind and not task.done:
                count += 1
                if task.progress * goal > progress * task.goal:
                    progress, goal = task.progress, task.goal
        if count > 0:
            icon = sprites.SKULL_ICON if kind == TaskKind.SKULLS else sprites.PROP + kind
            fill_rect(canvas, left, _TASKS_TOP, 17, 10, RAISED)
            draw_sprite(canvas, icon, left, _TASKS_TOP)
            draw_number(canvas, count, left + 10 - (count > 9), _TASKS_TOP + 2, WHITE)
            draw_bar(canvas, left, _TASKS_TOP + 8, 17, 2, progress, goal, GREEN, INK)


@rule
def _paint_team(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    """Each survivor's health, in the colour of its figure."""
    for index, player in enumerate(part(village.players, 0, rules.survivors)):
        left, top = _LEFT + 28 * (index % 2), _TEAM_TOP + 4 * (index // 2)
        full, colour = rules.roles[0].health, SEAT_COLOURS[index]
        draw_bar(canvas, left, top, 26, 3, player.health, full, colour, INK)
