"""The picture for `observation="pixels"`: this room, the map, and two lines of numbers."""

from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.game import Painter
from ....core.grids import UNREACHABLE
from ....core.observe.atlas import glyph
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_number,
    draw_pixel,
    draw_shape,
    draw_sprite,
    draw_tile,
    fill_rect,
    outline_rect,
    tint_rect,
)
from ..config import Rules
from ..rules.knowledge import is_exit, is_visited, offset_to
from ..state import MAX_DOORS, Content, Dungeon, Event, Outcome, Room, Sign
from . import sprites
from .sprites import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PANEL, RED, ROOM_SIZE, SKY, WALL, WHITE

WIDTH, HEIGHT = 128, 80

# The eight places for a door, clockwise from north: its corner, and that of its number.
_DOOR_X = (26, 52, 52, 52, 26, 0, 0, 0)
_DOOR_Y = (0, 0, 26, 52, 52, 52, 26, 0)
_LABEL_X = (39, 47, 56, 47, 20, 13, 4, 13)
_LABEL_Y = (3, 3, 39, 55, 55, 55, 18, 3)
_PLACE_BY_OFFSET = (7, 0, 1, 6, 0, 2, 5, 4, 3)  # a 3 x 3 grid of directions, row by row

_PITCH, _MAP_RADIUS = 7, 4  # pixels from room to room, and rooms each way from the middle
_MAP_X, _MAP_Y = 96, 32  # the middle pixel
_PARCHMENT = 0xB09C78
_FIRST_LINE, _SECOND_LINE = 66, 73
_PERCENT = glyph("%")


@rule
def paint(
    dungeon: Dungeon, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    canvas = Canvas(out, tiles, WIDTH, HEIGHT)
    draw_tile(canvas, sprites.ROOM, 0, 0)
    _paint_doors(canvas, dungeon, rules, hints)
    _paint_contents(canvas, dungeon)
    if dungeon.outcome == Outcome.DARK:
        tint_rect(canvas, 0, 0, ROOM_SIZE, ROOM_SIZE, 0, 80)
    fill_rect(canvas, ROOM_SIZE, 0, WIDTH - ROOM_SIZE, ROOM_SIZE, INK)
    _paint_map(canvas, dungeon, rules, hints)
    fill_rect(canvas, 0, ROOM_SIZE, WIDTH, HEIGHT - ROOM_SIZE, PANEL)
    _paint_journey(canvas, dungeon, rules, hints)
    if dungeon.fight.wounds_left > 0:
        _paint_fight(canvas, dungeon, rules, hints)


@rule
def _sign(value: int) -> int:
    return max(-1, min(1, value))


@rule
def _paint_doors(canvas: Canvas, dungeon: Dungeon, rules: Rules, hints: bool) -> None:
    """A door faces the room that it leads to. If that place is taken, it has the next one."""
    room, taken = dungeon.rooms[dungeon.here], 0
    for door in range(room.door_count):
        near = dungeon.rooms[room.doors[door]]
        east, south = offset_to(dungeon, rules, room.doors[door])
        place = _PLACE_BY_OFFSET[3 * _sign(south) + _sign(east) + 4]
        while taken >> place & 1:
            place = (place + 1) % MAX_DOORS
        taken |= 1 << place
        x, y = _DOOR_X[place], _DOOR_Y[place]
        _paint_door(canvas, near, hints, x, y)
        if room.doors[door] == dungeon.previous:
            draw_sprite(canvas, sprites.DOOR_FRAME, x, y)
        if hints and near.to_exit < room.to_exit:
            fill_rect(canvas, x + 2, y + WALL - 1, 4, 1, GREEN)
        if hints and near.to_unexplored < room.to_unexplored:
            fill_rect(canvas, x + 6, y + WALL - 1, 4, 1, BLUE)
        fill_rect(canvas, _LABEL_X[place], _LABEL_Y[place] - 1, 5, 7, INK)
        draw_shape(canvas, door, _LABEL_X[place] + 1, _LABEL_Y[place], WHITE)


@rule
def _paint_door(canvas: Canvas, near: Room, hints: bool, x: int, y: int) -> None:
    look = 2 if is_exit(near) else int(hints and is_visited(near))
    draw_sprite(canvas, sprites.DOOR + look, x, y)
    if near.signs & Sign.GLINT:
        draw_sprite(canvas, sprites.GLINT, x + 2, y + 2)
    if near.signs & Sign.GROWL:
        draw_sprite(canvas, sprites.GROWL, x + 2, y + 2)


@rule
def _paint_contents(canvas: Canvas, dungeon: Dungeon) -> None:
    room = dungeon.rooms[dungeon.here]
    if is_exit(room):
        draw_sprite(canvas, sprites.SUNLIGHT, WALL, WALL)
    draw_sprite(canvas, sprites.HERO, 27 if room.content == Content.EMPTY else 17, 25)
    if dungeon.fight.wounds_left > 0:
        draw_sprite(canvas, sprites.MONSTER + room.content - Content.COMMON_MONSTER, 32, 23)
    elif room.content >= Content.COMMON_MONSTER:
        draw_sprite(canvas, sprites.BONES, 32, 33)
    elif room.content != Content.EMPTY:
        draw_sprite(canvas, sprites.CHEST + room.content - Content.COMMON_CHEST, 32, 23)
    if dungeon.event == Event.OPENED or dungeon.event == Event.SLEW:
        draw_sprite(canvas, sprites.COINS, 36, 30)
        draw_number(canvas, room.worth, 36, 20, GOLD)


@rule
def _paint_map(canvas: Canvas, dungeon: Dungeon, rules: Rules, hints: bool) -> None:
    """With hints, every room seen so far. Without, only this room and those behind its doors."""
    here, x, y = dungeon.rooms[dungeon.here], _MAP_X, _MAP_Y
    if hints:
        east, south = _map_middle(dungeon, rules)
        x, y = x - _PITCH * east, y - _PITCH * south
        for index in range(dungeon.room_count):
            if is_visited(dungeon.rooms[index]):
                _paint_passages(canvas, dungeon, rules, index, x, y)
            if dungeon.rooms[index].seen:
                _paint_map_room(canvas, dungeon, rules, index, True, x, y)
    else:
        _paint_passages(canvas, dungeon, rules, dungeon.here, x, y)
        for door in range(here.door_count):
            _paint_map_room(canvas, dungeon, rules, here.doors[door], False, x, y)
    fill_rect(canvas, x - 2, y - 2, 5, 5, WHITE)
    fill_rect(canvas, x - 1, y - 1, 3, 3, BLUE)


@rule
def _map_middle(dungeon: Dungeon, rules: Rules) -> tuple[int, int]:
    """The player's room, moved as little as it takes to show all the seen rooms, if they fit."""
    left = top = right = bottom = 0
    for index in range(dungeon.room_count):
        if dungeon.rooms[index].seen:
            east, south = offset_to(dungeon, rules, index)
            left, right = min(left, east), max(right, east)
            top, bottom = min(top, south), max(bottom, south)
    return _middle_between(left, right), _middle_between(top, bottom)


@rule
def _middle_between(low: int, high: int) -> int:
    if high - low > 2 * _MAP_RADIUS:
        return 0
    return max(high - _MAP_RADIUS, min(0, low + _MAP_RADIUS))


@rule
def _on_map(x: int, y: int) -> bool:
    return max(abs(x - _MAP_X), abs(y - _MAP_Y)) <= _PITCH * _MAP_RADIUS


@rule
def _paint_passages(
    canvas: Canvas, dungeon: Dungeon, rules: Rules, index: int, player_x: int, player_y: int
) -> None:
    """A passage to a room that is not next to this one is only a stub, in another colour."""
    room, (east, south) = dungeon.rooms[index], offset_to(dungeon, rules, index)
    x, y = player_x + _PITCH * east, player_y + _PITCH * south
    for door in range(room.door_count * _on_map(x, y)):
        to_east, to_south = offset_to(dungeon, rules, room.doors[door])
        dx, dy = _sign(to_east - east), _sign(to_south - south)
        colour = _PARCHMENT if to_east - east == dx and to_south - south == dy else ORANGE
        if dx or dy:
            draw_pixel(canvas, x + 3 * dx, y + 3 * dy, colour)
            draw_pixel(canvas, x + 4 * dx, y + 4 * dy, colour)


@rule
def _paint_map_room(
    canvas: Canvas,
    dungeon: Dungeon,
    rules: Rules,
    index: int,
    remembers: bool,
    player_x: int,
    player_y: int,
) -> None:
    room, (east, south) = dungeon.rooms[index], offset_to(dungeon, rules, index)
    x, y = player_x + _PITCH * east, player_y + _PITCH * south
    if not _on_map(x, y):
        return
    if is_exit(room) or (remembers and is_visited(room)):
        fill_rect(canvas, x - 2, y - 2, 5, 5, SKY if is_exit(room) else _PARCHMENT)
    else:
        outline_rect(canvas, x - 2, y - 2, 5, 5, GREY)
    if room.signs & (Sign.GLINT + Sign.GROWL):
        fill_rect(canvas, x - 1, y - 1, 3, 3, GOLD if room.signs & Sign.GLINT else RED)


@rule
def _paint_journey(canvas: Canvas, dungeon: Dungeon, rules: Rules, hints: bool) -> None:
    """The points, the turns left, and as a hint the steps to the exit."""
    draw_sprite(canvas, sprites.COIN, 2, _FIRST_LINE)
    draw_number(canvas, dungeon.points, 9, _FIRST_LINE, GOLD)
    if rules.torch:
        left = rules.torch - dungeon.turns
        draw_sprite(canvas, sprites.TORCH, 38, _FIRST_LINE)
        x = max(56, draw_number(canvas, left, 44, _FIRST_LINE, ORANGE))
        draw_bar(canvas, x, _FIRST_LINE + 1, 101 - x, 3, left, rules.torch, ORANGE, INK)
    to_exit = dungeon.rooms[dungeon.here].to_exit
    if hints and to_exit < UNREACHABLE:
        draw_sprite(canvas, sprites.EXIT, 106, _FIRST_LINE)
        draw_number(canvas, to_exit, 113, _FIRST_LINE, SKY)


@rule
def _paint_fight(canvas: Canvas, dungeon: Dungeon, rules: Rules, hints: bool) -> None:
    """The hero's might and preparation, the monster's strength and wounds, and the chance."""
    fight, strength = dungeon.fight, dungeon.rooms[dungeon.here].worth
    might = rules.might[fight.preparation]
    draw_sprite(canvas, sprites.MIGHT, 2, _SECOND_LINE)
    draw_number(canvas, might, 9, _SECOND_LINE, BLUE)
    for turn in range(rules.most_preparation):
        fill_rect(canvas, 17 + 4 * turn, 42, 3, 3, BLUE if turn < fight.preparation else INK)
    draw_sprite(canvas, sprites.SWORD, 38, _SECOND_LINE)
    draw_number(canvas, strength, 44, _SECOND_LINE, RED)
    for wound in range(fight.wounds_left):
        draw_sprite(canvas, sprites.HEART, 61 + 6 * wound, _SECOND_LINE)
    if hints:
        x = draw_number(canvas, 100 * might // (might + strength), 113, _SECOND_LINE, WHITE)
        draw_shape(canvas, _PERCENT, x, _SECOND_LINE, WHITE)


PAINTER = Painter(lambda setup: (HEIGHT, WIDTH), lambda setup: sprites.TILES, paint)
