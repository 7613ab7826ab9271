"""The picture for `observation="pixels"`: the village from above, around the player.

`lighting.py` paints the ground and `panel.py` the right side. This file paints what stands on the
ground. Something in sight beyond the view is a diamond on the view's edge, and a dot on the map.
"""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.game import Painter
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_pixel,
    draw_shape,
    draw_sprite,
    fill_rect,
    outline_rect,
)
from ..config import Rules
from ..rules.geometry import heading_of_move
from ..rules.memory import FOE_MEMORY_TICKS, remembered_items
from ..rules.sight import in_sight, on_map
from ..state import NONE, UNIT, UNIT_BITS, LeadKind, Move, Player, Task, TaskKind, Village
from . import sprites
from .lighting import PIXEL_BITS, VIEW, paint_ground, to_view
from .panel import PANEL_WIDTH, item_sprite, mark_on_map, paint_panel
from .sprites import CYAN, GOLD, GREEN, GREY, INK, ORANGE, PINK, PURPLE, RED, SEAT_COLOURS, WHITE

WIDTH, HEIGHT = VIEW + PANEL_WIDTH, VIEW

_MIDDLE = VIEW // 2
_EDGE = _MIDDLE - 3  # pixels from the middle, beyond which a thing is only a diamond
_ITEM_COLOURS = (0xEEE2C8, CYAN, 0xC85C1C, GOLD)  # by `ItemKind`
_TASK_COLOURS = (WHITE, 0xA06C40, PINK)  # by `TaskKind`
_TASK_KINDS = len(TaskKind)


@rule
def paint(
    village: Village, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    canvas, player = Canvas(out, tiles, WIDTH, HEIGHT), village.players[seat]
    if player.health == 0:
        fill_rect(canvas, 0, 0, VIEW, VIEW, INK)
        draw_sprite(canvas, sprites.SKULL_ICON, _MIDDLE - 4, _MIDDLE - 4)
        paint_panel(canvas, village, rules, seat)
        return
    paint_ground(canvas, village, rules, player)
    if hints:
        _paint_memories(canvas, village, rules, seat)
    _paint_props(canvas, village, rules, seat)
    _paint_items(canvas, village, rules, player)
    _paint_players(canvas, village, rules, seat)
    if hints and player.lead.kind != LeadKind.NOTHING:
        _paint_lead(canvas, rules, player)
    if player.jolt > 0:
        outline_rect(canvas, 0, 0, VIEW, VIEW, RED)
    paint_panel(canvas, village, rules, seat)  # it covers what spilled past the view
    _paint_far_things(canvas, village, rules, seat)


@rule
def _in_view(x: int, y: int) -> bool:
    return max(abs(x - _MIDDLE), abs(y - _MIDDLE)) <= _EDGE


@rule
def _along(rules: Rules, heading: int, x: int, y: int, pixels: int) -> tuple[int, int]:
    """The pixel that lies so many pixels from another, toward a heading."""
    return (
        x + (rules.heading_x[heading] * pixels + UNIT // 2 >> UNIT_BITS),
        y + (rules.heading_y[heading] * pixels + UNIT // 2 >> UNIT_BITS),
    )


@rule
def _paint_props(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    """The props in sight, and the seat's flags, which are on its map."""
    player = village.players[seat]
    for index, task in enumerate(village.tasks):
        x, y = to_view(player, task.x, task.y)
        if not _in_view(x, y):
            continue
        own = task.owner == seat and not task.done
        if in_sight(village, rules, player, task.x, task.y):
            _paint_prop(canvas, rules, player, task, own and index == player.aimed_task)
        if own:
            draw_sprite(canvas, sprites.FLAG, x + 4, y - 9)


@rule
def _paint_prop(canvas: Canvas, rules: Rules, player: Player, task: Task, aimed: bool) -> None:
    """What the player aims at is outlined."""
    x, y = to_view(player, task.x, task.y)
    draw_sprite(canvas, sprites.PROP + task.kind + _TASK_KINDS * task.done, x - 4, y - 4)
    if task.kind != TaskKind.SKULLS:
        if aimed:
            outline_rect(canvas, x - 5, y - 5, 10, 10, GREEN)
        if task.progress > 0 and not task.done:
            draw_bar(canvas, x - 6, y + 5, 12, 2, task.progress, task.goal, GREEN, INK)
        return
    for skull in range(rules.tasks.skulls_in_group):
        offset = rules.skull_offsets[skull]
        x, y = to_view(player, task.x + offset.x, task.y + offset.y)
        if aimed and skull == player.aimed_skull:
            fill_rect(canvas, x - 2, y - 2, 5, 5, GREEN)
        draw_sprite(canvas, sprites.SKULL + (task.burning >> skull & 1), x - 1, y - 1)


@rule
def _paint_items(canvas: Canvas, village: Village, rules: Rules, player: Player) -> None:
    """The items in sight. A light that is only on the map is a flame, whoever holds it."""
    for index, item in enumerate(village.items):
        x, y = to_view(player, item.x, item.y)
        if not _in_view(x, y):
            continue
        if item.holder == NONE and in_sight(village, rules, player, item.x, item.y):
            if index == player.aimed_item and not player.doctor:
                outline_rect(canvas, x - 3, y - 3, 7, 7, GREEN)
            draw_sprite(canvas, item_sprite(item), x - 2, y - 2)
        elif item.lit:
            draw_sprite(canvas, sprites.FLAME, x - 1, y - 1)


@rule
def _paint_players(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    """The player itself is under the others, who matter more. A ring is a doctor on the map."""
    player = village.players[seat]
    reach = (rules.blow.reach if player.doctor else rules.items.reach) >> PIXEL_BITS
    _paint_figure(canvas, village, rules, player, _MIDDLE, _MIDDLE, reach)
    for index, other in enumerate(village.players):
        x, y = to_view(player, other.x, other.y)
        if index == seat or not _in_view(x, y):
            continue
        if player.sees >> index & 1:
            _paint_figure(canvas, village, rules, other, x, y, 0)
        elif on_map(village, other):
            draw_shape(canvas, sprites.RING, x - 4, y - 4, PURPLE)


@rule
def _paint_figure(
    canvas: Canvas, village: Village, rules: Rules, figure: Player, x: int, y: int, reach: int
) -> None:
    """A line shows where it faces. The player's own is as long as its reach."""
    if figure.health == 0:
        draw_sprite(canvas, sprites.SURVIVOR + 2 * figure.seat + 1, x - 3, y - 5)
        return
    for pixels in range(5, max(8, reach) + 1):
        dot_x, dot_y = _along(rules, figure.facing, x, y, pixels)
        draw_pixel(canvas, dot_x, dot_y, RED if figure.doctor else WHITE)
    west = rules.heading_x[figure.facing] < 0
    if figure.doctor:
        draw_sprite(canvas, sprites.DOCTOR + west, x - 4, y - 4)
    else:
        draw_sprite(canvas, sprites.SURVIVOR + 2 * figure.seat, x - 3, y - 4)
    held = figure.slots[figure.hand]
    if held != NONE:
        draw_sprite(canvas, item_sprite(village.items[held]), x - 6 if west else x + 2, y - 1)
    if figure.recovery > 0:
        draw_bar(canvas, x - 4, y - 6, 9, 1, figure.recovery, rules.blow.recovery_ticks, WHITE, INK)
    if figure.working != NONE or figure.sprinting:
        fill_rect(canvas, x - 2, y + 5, 5, 1, CYAN if figure.sprinting else ORANGE)


@rule
def _paint_far_things(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    player = village.players[seat]
    for item in village.items:
        if item.holder == NONE and _is_far_and_seen(village, rules, player, item.x, item.y):
            _paint_far_thing(canvas, player, item.x, item.y, _ITEM_COLOURS[item.kind], False)
    for task in village.tasks:
        if not task.done and _is_far_and_seen(village, rules, player, task.x, task.y):
            _paint_far_thing(canvas, player, task.x, task.y, _TASK_COLOURS[task.kind], False)
    for index, other in enumerate(village.players):
        x, y = to_view(player, other.x, other.y)
        if player.sees >> index & 1 and other.health > 0 and not _in_view(x, y):
            colour = PURPLE if other.doctor else SEAT_COLOURS[index]
            _paint_far_thing(canvas, player, other.x, other.y, colour, True)


@rule
def _is_far_and_seen(village: Village, rules: Rules, player: Player, x: int, y: int) -> bool:
    view_x, view_y = to_view(player, x, y)
    return not _in_view(view_x, view_y) and in_sight(village, rules, player, x, y)


@rule
def _paint_far_thing(
    canvas: Canvas, player: Player, x: int, y: int, colour: int, is_player: bool
) -> None:
    mark_on_map(canvas, x, y, colour, is_player)
    dx, dy = x - player.x, y - player.y
    far = max(abs(dx), abs(dy))
    left, top = _MIDDLE + dx * _EDGE // far, _MIDDLE + dy * _EDGE // far
    if is_player:
        draw_shape(canvas, sprites.DIAMOND, left - 2, top - 2, colour)
    else:
        fill_rect(canvas, left - 1, top - 1, 2, 2, colour)


@rule
def _paint_memories(canvas: Canvas, village: Village, rules: Rules, seat: int) -> None:
    """Hints: grey shapes of the props and items seen before, and a cross where a foe last was."""
    player = village.players[seat]
    for index, task in enumerate(village.tasks):
        x, y = to_view(player, task.x, task.y)
        if player.known >> index & 1 and _in_view(x, y):
            fill_rect(canvas, x - 2, y - 2, 4, 4, _TASK_COLOURS[task.kind])
    if not player.doctor:
        for index, place in enumerate(remembered_items(village, seat)):
            x, y = to_view(player, place.x, place.y)
            if place.x != 0 and _in_view(x, y):
                draw_shape(canvas, sprites.ITEM + village.items[index].kind, x - 2, y - 2, GREY)
    x, y = to_view(player, player.trail.x, player.trail.y)
    if 0 < village.tick - player.trail_tick < FOE_MEMORY_TICKS and _in_view(x, y):
        draw_shape(canvas, sprites.CROSS, x - 2, y - 2, RED)


@rule
def _paint_lead(canvas: Canvas, rules: Rules, player: Player) -> None:
    """Hints: a gold ring around the lead, and a gold diamond toward the route's first move."""
    lead = player.lead
    x, y = to_view(player, lead.x, lead.y)
    if _in_view(x, y):
        draw_shape(canvas, sprites.RING, x - 4, y - 4, GOLD)
    if lead.move != Move.STAND:
        x, y = _along(rules, heading_of_move(lead.move), _MIDDLE, _MIDDLE, 18)
        draw_shape(canvas, sprites.DIAMOND, x - 2, y - 2, GOLD)


PAINTER = Painter(lambda setup: (HEIGHT, WIDTH), lambda setup: sprites.TILES, paint)
